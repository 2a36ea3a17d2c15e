import { IntList } from '../../base/arrays.js';

/** A further measure along the paths of a search tree. A node's sum is worked out once, when it is first asked for. */
export class PathSums {
  private readonly sums: Float64Array;
  private readonly stamps: Int32Array;
  private readonly pending = new IntList();
  private stamp = 0;

  /** `parentOf` gives -1, or the node itself, at a seed. */
  constructor(
    nodeCount: number,
    private readonly parentOf: (node: number) => number,
    private readonly ofArc: (parent: number, node: number) => number,
    private readonly ofSeed: (node: number) => number,
  ) {
    this.sums = new Float64Array(nodeCount);
    this.stamps = new Int32Array(nodeCount);
  }

  /** Call it for each new tree. */
  reset(): void {
    this.stamp++;
  }

  /** The path to `node` must be final. */
  at(node: number): number {
    const { sums, stamps, pending, stamp } = this;
    let known = node;
    while (stamps[known] !== stamp) {
      const parent = this.parentOf(known);
      if (parent < 0 || parent === known) {
        sums[known] = this.ofSeed(known);
        stamps[known] = stamp;
      } else {
        pending.push(known);
        known = parent;
      }
    }
    while (pending.length > 0) {
      const next = pending.items[--pending.length];
      sums[next] = sums[known] + this.ofArc(known, next);
      stamps[next] = stamp;
      known = next;
    }
    return sums[node];
  }
}
