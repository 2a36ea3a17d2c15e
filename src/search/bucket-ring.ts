import { IntList, withRoom } from '../base/arrays.js';

/** Nodes by the numbers of their buckets, which go round a ring. A bucket is a linked list, in no order. */
export class BucketRing {
  /** The nodes of the bucket that was last taken. */
  readonly taken = new IntList();
  size = 0;
  /** The number of that bucket. No node may be added a whole ring beyond it. */
  current = 0;
  private readonly first: Int32Array;
  /** A bit for each bucket that is not empty. */
  private readonly filled: Int32Array;
  private readonly mask: number;
  /** Entry e has its node at e, and the next entry or 0 after that. */
  private entries = new Int32Array(4096);
  private used = 2;
  private spare = 0;

  /** `reach` is how many buckets a step can cross. */
  constructor(reach: number) {
    const length = 2 ** Math.max(5, Math.ceil(Math.log2(reach + 3)));
    this.first = new Int32Array(length);
    this.filled = new Int32Array(length / 32);
    this.mask = length - 1;
  }

  clear(): void {
    while (this.size > 0) this.take();
    this.current = 0;
  }

  /** Into the bucket so far `ahead` of the current one. */
  add(ahead: number, node: number): void {
    const bucket = (this.current + ahead) & this.mask;
    const entry = this.spare !== 0 ? this.spare : this.newEntry();
    const { entries, first } = this;
    this.spare = entries[entry + 1];
    entries[entry] = node;
    entries[entry + 1] = first[bucket];
    first[bucket] = entry;
    this.filled[bucket >> 5] |= 1 << bucket;
    this.size++;
  }

  /** Empties the first bucket that has anything, from the current one on. There must be one. */
  take(): IntList {
    const { filled, first, entries, taken, mask } = this;
    const from = this.current & mask;
    let word = from >> 5;
    let bits = filled[word] & (-1 << from);
    while (bits === 0) {
      word = (word + 1) & (mask >> 5);
      bits = filled[word];
    }
    const bucket = 32 * word + (31 ^ Math.clz32(bits & (0 - bits)));
    this.current += (bucket - from) & mask;
    taken.length = 0;
    let last = 0;
    for (let entry = first[bucket]; entry !== 0; entry = entries[entry + 1]) {
      taken.push(entries[entry]);
      last = entry;
    }
    entries[last + 1] = this.spare;
    this.spare = first[bucket];
    first[bucket] = 0;
    filled[word] &= ~(1 << bucket);
    this.size -= taken.length;
    return taken;
  }

  private newEntry(): number {
    this.entries = withRoom(this.entries, this.used + 2);
    this.used += 2;
    return this.used - 2;
  }
}
