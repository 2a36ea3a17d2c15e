import { shared, sharedCopy } from '../../base/arrays.js';
import type { Network } from '../../map/network.js';

/** A list longer than this is not searched at each change, but tidied now and then: a star must not take n^2 time. */
const LONG = 512;

/** What threads read of the lists. It is valid until they next change. */
export type Arcs = Pick<ArcLists, 'first' | 'size' | 'head' | 'weight' | 'hops'>;

/**
 * The arcs on one side of each node, while contraction adds and removes them. Node v has the slots from `first[v]` up
 * to `first[v] + size[v]`. Once v is contracted its list stays as it is, and is its arcs in the hierarchy.
 */
export class ArcLists {
  readonly first: Int32Array;
  readonly size: Int32Array;
  head: Int32Array;
  weight: Float64Array;
  /** The node that a shortcut bypasses, or -1. */
  middle: Int32Array;
  /** How many arcs of the input it stands for. */
  hops: Int32Array;
  /** How many slots have been given out. */
  used: number;
  private readonly room: Int32Array;
  /** Changes to a long list that `tidy` has yet to make. */
  private readonly pending: Int32Array;
  private readonly slotOf: Int32Array;

  constructor(
    { nodeCount, firstOut, head, weight }: Network,
    private readonly contracted: Uint8Array,
  ) {
    this.used = head.length;
    this.first = sharedCopy(firstOut, nodeCount);
    this.size = shared(Int32Array, nodeCount);
    for (let node = 0; node < nodeCount; node++) this.size[node] = firstOut[node + 1] - firstOut[node];
    this.room = this.size.slice();
    this.pending = new Int32Array(nodeCount);
    this.slotOf = new Int32Array(nodeCount);
    // Pages that are never written cost no memory, and most graphs never need more than this.
    const capacity = Math.min(2 ** 31 - 1, 4 * head.length);
    this.head = enlarged(head, capacity);
    this.weight = enlarged(weight, capacity);
    this.middle = shared(Int32Array, capacity).fill(-1, 0, head.length);
    this.hops = shared(Int32Array, capacity).fill(1, 0, head.length);
  }

  view(): Arcs {
    const { first, size, head, weight, hops } = this;
    return { first, size, head, weight, hops };
  }

  /** Adds the arc, or improves the one that is there. Returns whether the list grew. */
  offer(node: number, head: number, weight: number, middle: number, hops: number): boolean {
    let slot = this.find(node, head);
    const grew = slot < 0;
    if (grew) {
      if (this.size[node] === this.room[node]) this.relocate(node);
      slot = this.first[node] + this.size[node]++;
    } else if (weight >= this.weight[slot]) return false;
    this.head[slot] = head;
    this.weight[slot] = weight;
    this.middle[slot] = middle;
    this.hops[slot] = hops;
    return grew;
  }

  /** `head` must have been marked as contracted. */
  remove(node: number, head: number): void {
    const slot = this.find(node, head);
    if (slot >= 0) this.copy(this.first[node] + --this.size[node], slot);
    if (2 * this.pending[node] > this.size[node]) this.tidy(node);
  }

  /** Drops arcs to contracted nodes, and the dearer of parallel ones. */
  tidy(node: number): void {
    if (this.pending[node] === 0) return;
    const { head, weight, slotOf } = this;
    const first = this.first[node];
    let kept = first;
    for (let slot = first; slot < first + this.size[node]; slot++) {
      if (this.contracted[head[slot]]) continue;
      const twin = slotOf[head[slot]];
      if (twin < first || twin >= kept || head[twin] !== head[slot]) {
        slotOf[head[slot]] = kept;
        this.copy(slot, kept++);
      } else if (weight[slot] < weight[twin]) this.copy(slot, twin);
    }
    this.size[node] = kept - first;
    this.pending[node] = 0;
  }

  private find(node: number, head: number): number {
    if (this.size[node] > LONG || this.pending[node] > 0) this.pending[node]++;
    else
      for (let slot = this.first[node], end = slot + this.size[node]; slot < end; slot++)
        if (this.head[slot] === head) return slot;
    return -1;
  }

  private relocate(node: number): void {
    const from = this.first[node];
    this.first[node] = this.used;
    this.room[node] = 2 * this.size[node] + 2;
    this.used += this.room[node];
    if (this.used > this.head.length) {
      this.head = enlarged(this.head, 2 * this.used);
      this.weight = enlarged(this.weight, 2 * this.used);
      this.middle = enlarged(this.middle, 2 * this.used);
      this.hops = enlarged(this.hops, 2 * this.used);
    }
    for (let i = 0; i < this.size[node]; i++) this.copy(from + i, this.first[node] + i);
  }

  private copy(from: number, to: number): void {
    this.head[to] = this.head[from];
    this.weight[to] = this.weight[from];
    this.middle[to] = this.middle[from];
    this.hops[to] = this.hops[from];
  }
}

function enlarged<T extends Int32Array | Float64Array>(array: T, length: number): T {
  const larger = (array instanceof Int32Array ? shared(Int32Array, length) : shared(Float64Array, length)) as T;
  larger.set(array);
  return larger;
}
