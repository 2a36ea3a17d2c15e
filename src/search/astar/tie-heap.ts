import { withRoom } from '../../map/arrays.js';

export const TIE_BREAKS = ['goal', 'start'] as const;
export type TieBreak = (typeof TIE_BREAKS)[number];

/**
 * An open list with a stated order: least f, then the larger or the smaller g, then the lower node. Values that differ
 * only by rounding are ties, so two ways to compute one heuristic expand the same nodes in the same order.
 */
export class TieHeap {
  size = 0;
  /** The f of the entry that was taken last. */
  lastF = NaN;
  /** The f that `insert` will take. */
  incoming = NaN;
  /** f and the signed g of each entry in turn. Entries start at 1, and 0 is the one being placed. */
  private keys = new Float64Array(2048);
  private nodes = new Int32Array(1024);
  private readonly sign: number;
  private readonly widest: number;

  /** `g` is the search's own array, with a node's g at twice its number. */
  constructor(
    tieBreak: TieBreak,
    private readonly g: Float64Array,
    integral: boolean,
  ) {
    this.sign = tieBreak === 'goal' ? -1 : 1;
    // Whole costs must stay exact however large they are.
    this.widest = integral ? 0.01 : 1e200;
  }

  clear(): void {
    this.size = 0;
  }

  insert(node: number): void {
    if (++this.size === this.nodes.length) {
      this.nodes = withRoom(this.nodes, this.size + 1);
      this.keys = withRoom(this.keys, 2 * this.nodes.length);
    }
    this.keys[0] = this.incoming;
    this.keys[1] = this.sign * this.g[2 * node];
    this.nodes[0] = node;
    this.rise(this.size);
  }

  pop(): number {
    const top = this.nodes[1];
    this.lastF = this.keys[2];
    this.move(this.size--, 0);
    let hole = 1;
    for (let child = 2; child <= this.size; child = 2 * hole) {
      if (child < this.size && this.precedes(child + 1, child)) child++;
      this.move(child, hole);
      hole = child;
    }
    this.rise(hole);
    return top;
  }

  private rise(from: number): void {
    let hole = from;
    for (; hole > 1 && this.precedes(0, hole >> 1); hole >>= 1) this.move(hole >> 1, hole);
    this.move(0, hole);
  }

  private precedes(a: number, b: number): boolean {
    const { keys } = this;
    // Far above rounding, yet a chain of ties through the heap stays within the cost's 1e-8.
    const share = 1e-10 * (keys[2 * a] + keys[2 * b]);
    const noise = Math.min(share, this.widest);
    const byF = keys[2 * a] - keys[2 * b];
    if (Math.abs(byF) > noise) return byF < 0;
    const byG = keys[2 * a + 1] - keys[2 * b + 1];
    return Math.abs(byG) > noise ? byG < 0 : this.nodes[a] < this.nodes[b];
  }

  private move(from: number, to: number): void {
    const { keys, nodes } = this;
    keys[2 * to] = keys[2 * from];
    keys[2 * to + 1] = keys[2 * from + 1];
    nodes[to] = nodes[from];
  }
}
