// Denardo and Fox, "Shortest-Route Methods: 1. Reaching, Pruning, and Buckets", 1979, with a heap for the current bucket.

import { sampleAbove, withRoom } from '../base/arrays.js';
import { MinHeap } from '../base/heap.js';
import type { Searchable } from '../map/map.js';

const RING = 8192;
/** Keeps the edges of buckets off round numbers, where rounding would part keys that are really equal. */
export const SHIFT = 0.371;
/** About as many as there are nodes on a large search's frontier, so that a bucket holds about one. */
const BUCKETS_PER_STEP = 1024;
/** Bucket numbers below this, and a ring's length past it, are exact. From here on the queue is one heap. */
const LAST_BUCKET = 2 ** 52;

/** About how long a step at any angle is. */
const CELLS_IN_SIGHT = 16;

/** The median cost of a sample of the map's steps. */
export function medianStep(map: Searchable): number {
  if ('grid' in map) return CELLS_IN_SIGHT * map.grid.minCost;
  const positive = sampleAbove('weight' in map ? map.weight : (map.cost ?? [map.minCost]), 1e-100);
  return positive[positive.length >> 1] ?? 1;
}

export function queueFor(map: Searchable): BucketQueue {
  return new BucketQueue(BUCKETS_PER_STEP / medianStep(map));
}

/**
 * An exact priority queue that takes nearly constant time when keys grow in small steps, as they do in a search.
 *
 * Keys a little past the least one wait unsorted in a ring of narrow buckets. Only the current bucket is sorted, in a
 * heap that seldom holds more than a few. A key below it joins that heap, and one beyond the ring waits in another,
 * so any keys come out in order, and at worst at the speed of a heap.
 */
export class BucketQueue {
  size = 0;
  private readonly near = new MinHeap();
  private readonly far = new MinHeap();
  /** The number of the current bucket, and its place in the ring. */
  private current = 0;
  private cursor = 0;
  /** The first entry of each bucket, or 0, and a bit for each bucket that has one. */
  private readonly first = new Int32Array(RING);
  private readonly filled = new Int32Array(RING / 32);
  /** Entry e has its key at `keys[e]`, its node at `links[2e + 2]` and the next entry at `links[2e + 3]`. e is even. */
  private keys = new Float64Array(4096);
  private links = new Int32Array(this.keys.buffer);
  private spare = 0;
  private used = 0;
  /** The key that `insert` will take. */
  incoming = NaN;

  constructor(private readonly bucketsPerUnit: number) {}

  clear(): void {
    for (let word = 0; this.size > this.near.size + this.far.size && word < RING / 32; word++) {
      if (this.filled[word] !== 0) this.first.fill(0, 32 * word, 32 * word + 32);
      this.filled[word] = 0;
    }
    this.near.clear();
    this.far.clear();
    this.size = this.current = this.cursor = this.spare = this.used = 0;
  }

  /** Kept small for the same reason as `MinHeap.push`. */
  push(node: number, key: number): void {
    this.incoming = key;
    this.insert(node);
  }

  insert(node: number): void {
    const key = this.incoming;
    this.size++;
    const ahead = Math.floor(key * this.bucketsPerUnit + SHIFT) - this.current;
    if (!(ahead > 0 && ahead < RING)) {
      const heap = ahead > 0 ? this.far : this.near;
      heap.incoming = key;
      heap.insert(node);
      return;
    }
    const entry = this.spare || this.newEntry();
    const { links, first } = this;
    const bucket = (this.cursor + (ahead | 0)) & (RING - 1);
    this.spare = links[2 * entry + 3];
    this.keys[entry] = key;
    links[2 * entry + 2] = node;
    links[2 * entry + 3] = first[bucket];
    first[bucket] = entry;
    this.filled[bucket >> 5] |= 1 << bucket;
  }

  pop(): number {
    const node = this.near.size > 0 ? this.near.pop() : this.advance();
    this.size--;
    return node;
  }

  /** Moves on to the next bucket that has anything, and takes its least. */
  private advance(): number {
    const { near, far, filled, cursor, links } = this;
    let ahead = Infinity;
    if (this.size > far.size) {
      let word = cursor >> 5;
      let bits = filled[word] & (-1 << cursor);
      while (bits === 0) {
        word = (word + 1) & (RING / 32 - 1);
        bits = filled[word];
      }
      ahead = (32 * word + (31 ^ Math.clz32(bits & (0 - bits))) - cursor) & (RING - 1);
    }
    if (far.size > 0) {
      const least = Math.floor(far.minKey() * this.bucketsPerUnit + SHIFT);
      if (least < LAST_BUCKET) ahead = Math.min(ahead, least - this.current);
    }
    this.current += ahead;
    const bucket = (cursor + (ahead | 0)) & (RING - 1);
    this.cursor = bucket;
    while (far.size > 0 && Math.floor(far.minKey() * this.bucketsPerUnit + SHIFT) <= this.current) {
      near.incoming = far.minKey();
      near.insert(far.pop());
    }
    let entry = this.first[bucket];
    this.first[bucket] = 0;
    filled[bucket >> 5] &= ~(1 << bucket);
    while (entry !== 0) {
      const next = links[2 * entry + 3];
      links[2 * entry + 3] = this.spare;
      this.spare = entry;
      if (next === 0 && near.size === 0) return links[2 * entry + 2];
      near.incoming = this.keys[entry];
      near.insert(links[2 * entry + 2]);
      entry = next;
    }
    return near.pop();
  }

  private newEntry(): number {
    this.used += 2;
    if (this.used === this.keys.length) {
      this.keys = withRoom(this.keys, this.used + 2);
      this.links = new Int32Array(this.keys.buffer);
    }
    this.links[2 * this.used + 3] = 0;
    return this.used;
  }
}
