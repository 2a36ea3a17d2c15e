import { withRoom } from '../../base/arrays.js';
import { UNSET_DOUBLE } from '../../base/double.js';
import { MinHeap } from '../../base/heap.js';
import type { RouteMap } from '../../map/map.js';
import { medianStep, SHIFT } from '../bucket-queue.js';
import { CLOSED, type NodeStates } from '../node-states.js';

export const TIE_BREAKS = ['goal', 'start'] as const;
export type TieBreak = (typeof TIE_BREAKS)[number];

const BUCKETS = 2 ** 19;
const BUCKETS_PER_STEP = 512;
/** A heap of at most this many goes back to its buckets when a lower key comes. */
const FEW = 8;

/**
 * An open list with a stated order: least f, then the larger or the smaller g, then the lower node. Values that differ
 * only by rounding are ties, so two ways to compute one heuristic expand the same nodes in the same order.
 *
 * Entries wait unsorted in narrow buckets of f, and only the least bucket is sorted, in a heap. The buckets span a window
 * on both sides of the first key, since f falls under a weight. Keys above the window wait in another heap.
 */
export class OpenList {
  size = 0;
  /** The f of the entry that was taken last. */
  lastF = UNSET_DOUBLE;
  /** The key that `insert` will take. */
  incoming = UNSET_DOUBLE;
  /** Entry e has f and the signed g at `keys[e]` and the next, its node at `links[2e + 4]`, and its successor after that. */
  private keys = new Float64Array(3 * 1024);
  private links = new Int32Array(this.keys.buffer);
  private spare = 0;
  private used = 0;
  /** The first entry of each bucket or 0, a bit for each bucket that has one, and a bit for each word of those. */
  private readonly first = new Int32Array(BUCKETS);
  private readonly filled = new Int32Array(BUCKETS / 32);
  private readonly filledWords = new Int32Array(BUCKETS / 1024);
  private bucketed = 0;
  /** No bucket below this has an entry. */
  private cursor = 0;
  /** While the heap has entries, it has all those of the buckets up to this. `BUCKETS` stands for every key. */
  private current = 0;
  private heap = new Int32Array(256);
  private heapSize = 0;
  private readonly far = new MinHeap();
  private readonly perUnit: number;
  /** What a key times `perUnit` needs to become its bucket. */
  private origin = UNSET_DOUBLE;
  private readonly sign: number;
  private readonly widest: number;

  /** The list drops the entries of closed nodes where it can. With `integral`, costs stay exact however large they are. */
  constructor(
    map: RouteMap,
    tieBreak: TieBreak,
    private readonly nodes: NodeStates,
    integral: boolean,
  ) {
    this.perUnit = BUCKETS_PER_STEP / medianStep(map);
    this.sign = tieBreak === 'goal' ? -1 : 1;
    this.widest = integral ? 0.01 : 1e200;
  }

  clear(): void {
    for (let bucket = this.cursor; this.bucketed > 0; this.bucketed--) {
      bucket = this.nextBucket(bucket);
      this.empty(bucket);
    }
    this.far.clear();
    this.size = this.heapSize = this.spare = this.used = 0;
    this.cursor = BUCKETS;
  }

  /** The node's g must be set. */
  insert(node: number): void {
    const entry = this.spare || this.newEntry();
    const { keys, links, incoming } = this;
    this.spare = links[2 * entry + 5];
    keys[entry] = incoming;
    keys[entry + 1] = this.sign * this.nodes.g[2 * node];
    links[2 * entry + 4] = node;
    if (this.size++ === 0 && this.used === 3) this.centreOn(entry);
    const position = incoming * this.perUnit + this.origin;
    if (position >= 0 && position < BUCKETS && (this.heapSize === 0 || position >= this.current + 1))
      this.link(entry, position | 0);
    else this.place(entry);
  }

  private place(entry: number): void {
    const position = this.keys[entry] * this.perUnit + this.origin;
    if (this.heapSize > 0 && (position < this.current + 1 || this.current === BUCKETS)) {
      if (position >= this.current || this.heapSize > FEW || this.current === BUCKETS || !this.unsort()) {
        this.rise(entry, ++this.heapSize);
        return;
      }
    }
    if (position >= 0 && position < BUCKETS) this.link(entry, position | 0);
    else if (position < 0) {
      this.current = -1;
      this.rise(entry, ++this.heapSize);
    } else this.far.push(entry, this.keys[entry]);
  }

  private link(entry: number, bucket: number): void {
    const next = this.first[bucket];
    this.links[2 * entry + 5] = next;
    this.first[bucket] = entry;
    this.filled[bucket >> 5] |= 1 << bucket;
    this.filledWords[bucket >> 10] |= 1 << (bucket >> 5);
    this.bucketed += +(next === 0);
    if (bucket < this.cursor) this.cursor = bucket;
  }

  /** Puts the heap's few entries back in their buckets, unless one is below the window. */
  private unsort(): boolean {
    const { heap, keys, perUnit, origin } = this;
    for (let i = 1; i <= this.heapSize; i++) if (keys[heap[i]] * perUnit + origin < 0) return false;
    for (; this.heapSize > 0; this.heapSize--)
      this.link(heap[this.heapSize], (keys[heap[this.heapSize]] * perUnit + origin) | 0);
    return true;
  }

  /** Returns the least node, or -1 if only closed ones were left. */
  pop(): number {
    const { keys, links } = this;
    const { state } = this.nodes;
    while (this.heapSize === 0) {
      if (this.size === 0) return -1;
      if (this.bucketed === 0) {
        this.moveWindow();
        continue;
      }
      const bucket = this.nextBucket(this.cursor);
      let entry = this.first[bucket];
      this.cursor = this.current = bucket;
      this.bucketed--;
      this.empty(bucket);
      while (entry !== 0) {
        const next = links[2 * entry + 5];
        if (state[4 * links[2 * entry + 4] + 2] & CLOSED) this.release(entry);
        else if (next === 0 && this.heapSize === 0) {
          this.lastF = keys[entry];
          return this.release(entry);
        } else this.rise(entry, ++this.heapSize);
        entry = next;
      }
    }
    const { heap } = this;
    const top = heap[1];
    const last = heap[this.heapSize--];
    let hole = 1;
    for (let child = 2; child <= this.heapSize; child = 2 * hole) {
      if (child < this.heapSize && this.precedes(heap[child + 1], heap[child])) child++;
      heap[hole] = heap[child];
      hole = child;
    }
    this.rise(last, hole);
    this.lastF = keys[top];
    return this.release(top);
  }

  private release(entry: number): number {
    this.links[2 * entry + 5] = this.spare;
    this.spare = entry;
    this.size--;
    return this.links[2 * entry + 4];
  }

  private rise(entry: number, from: number): void {
    if (from === this.heap.length) this.heap = withRoom(this.heap, from + 1);
    const { heap } = this;
    let hole = from;
    for (; hole > 1 && this.precedes(entry, heap[hole >> 1]); hole >>= 1) heap[hole] = heap[hole >> 1];
    heap[hole] = entry;
  }

  private precedes(a: number, b: number): boolean {
    const { keys } = this;
    // Far above rounding, yet a chain of ties through the heap stays within the cost's 1e-8.
    const share = 1e-10 * Math.abs(keys[a] + keys[b]);
    const noise = Math.min(share, this.widest);
    const byF = keys[a] - keys[b];
    if (Math.abs(byF) > noise) return byF < 0;
    const byG = keys[a + 1] - keys[b + 1];
    return Math.abs(byG) > noise ? byG < 0 : this.links[2 * a + 4] < this.links[2 * b + 4];
  }

  /** The first from `from` on that has an entry. There must be one. */
  private nextBucket(from: number): number {
    const { filled, filledWords } = this;
    let word = from >> 5;
    let bits = filled[word] & (-1 << from);
    if (bits === 0) {
      let group = ++word >> 5;
      let words = filledWords[group] & (-1 << word);
      while (words === 0) words = filledWords[++group];
      word = 32 * group + (31 ^ Math.clz32(words & (0 - words)));
      bits = filled[word];
    }
    return 32 * word + (31 ^ Math.clz32(bits & (0 - bits)));
  }

  private empty(bucket: number): void {
    const left = this.filled[bucket >> 5] & ~(1 << bucket);
    this.first[bucket] = 0;
    this.filled[bucket >> 5] = left;
    this.filledWords[bucket >> 10] &= ~(+(left === 0) << (bucket >> 5));
  }

  /** Returns false if the key is too large to be told from its neighbours. */
  private centreOn(entry: number): boolean {
    const position = Math.floor(this.keys[entry] * this.perUnit);
    const isExact = Math.abs(position) < 2 ** 50;
    this.origin = BUCKETS / 2 + SHIFT - (isExact ? position : 0);
    return isExact;
  }

  /** All that is left lies above the window. */
  private moveWindow(): void {
    const { far } = this;
    const least = far.pop();
    if (this.centreOn(least)) {
      this.place(least);
      while (far.size > 0 && far.minKey() * this.perUnit + this.origin < BUCKETS) this.place(far.pop());
      return;
    }
    this.current = BUCKETS;
    this.rise(least, ++this.heapSize);
    while (far.size > 0) this.rise(far.pop(), ++this.heapSize);
  }

  private newEntry(): number {
    this.used += 3;
    if (this.used + 3 > this.keys.length) {
      this.keys = withRoom(this.keys, this.used + 3);
      this.links = new Int32Array(this.keys.buffer);
    }
    this.links[2 * this.used + 5] = 0;
    return this.used;
  }
}
