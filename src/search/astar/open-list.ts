import { UNSET_DOUBLE } from '../../base/double.js';
import { SHIFT } from '../bucket-queue.js';
import { CLOSED } from '../node-states.js';

export const TIE_BREAKS = ['goal', 'start'] as const;
export type TieBreak = (typeof TIE_BREAKS)[number];

const RING = 2 ** 14;
const SPARES = 64;
/** All keys from this bucket on share it. */
const LAST = 2 ** 29;
const NONE = LAST + RING;
/** An entry that would sink deeper in the stack goes to the heap. So do those of a stack of more than `FEW` when f falls. */
const [DEEP, FEW] = [2 * 32, 2 * 8];
/** Far above rounding, yet a chain of ties stays within a cost's 1e-8. */
export const TIED = 2e-10;

export class OpenListFull extends Error {}

export interface OpenList {
  readonly state: {
    /** The f that `insert` will take, and the g: negated if the smaller is to come first. */
    f: number;
    g: number;
    /** The f of the entry that was taken last. */
    lastF: number;
    /** Values are tied if they differ by at most this share of f, and at most by `widest`. */
    share: number;
    widest: number;
    /** How many buckets there are to each unit of f. */
    perUnit: number;
  };
  clear(): void;
  bucketOf(f: number): number;
  /** The caller gives the bucket, since it has f in a register. Throws `OpenListFull` past the list's capacity. */
  insert(node: number, bucket: number): void;
  /** Returns the least node, or -1 if none is left. It may leave out closed ones. */
  pop(): number;
}

/**
 * An open list with a stated order: least f, then the larger g, then the lower node. Values that differ only by rounding
 * are ties, so two ways to compute one heuristic expand the same nodes in the same order.
 *
 * Entries wait unsorted in a ring of narrow buckets of f. The least bucket is a sorted stack, since a child with its parent's
 * f has the largest g and stays on top. A heap takes whatever would make those two slow. `marks` are those of `NodeStates`.
 */
export function createOpenList(capacity: number, marks: Int32Array): OpenList {
  const room = 2 * capacity;
  // An entry has an even index. Its f and g are doubles, and its node and (in the pool) the next entry are words.
  const [stack, pool] = [new Float64Array(2 * capacity + 4), new Float64Array(2 * capacity + 4)];
  const [stackNodes, links] = [new Int32Array(stack.length), new Int32Array(pool.length)];
  const [first, filled, heap] = [new Int32Array(RING), new Int32Array(RING / 32), new Int32Array(capacity + 2)];
  const state = {
    f: UNSET_DOUBLE,
    g: UNSET_DOUBLE,
    lastF: UNSET_DOUBLE,
    share: TIED,
    widest: UNSET_DOUBLE,
    perUnit: UNSET_DOUBLE,
  };
  /** The stack's top and bucket, the first spare and the last used entry, and the sizes of the ring and the heap. */
  const at = { top: 0, bucket: 0, spare: 0, used: 0, listed: 0, heaped: 0, heapBucket: NONE };
  // The bottom of the stack precedes nothing.
  [stack[0], stack[1]] = [Infinity, -Infinity];

  function bucketOf(f: number): number {
    const scaled = f * state.perUnit + SHIFT;
    return scaled < LAST ? scaled | 0 : LAST;
  }

  function precedes(f: number, g: number, node: number, otherF: number, otherG: number, other: number): boolean {
    const noise = Math.min(otherF * state.share, state.widest);
    if (Math.abs(f - otherF) > noise) return f < otherF;
    return Math.abs(g - otherG) > noise ? g > otherG : node < other;
  }

  const isBefore = (a: number, b: number): boolean =>
    precedes(pool[a], pool[a | 1], links[a], pool[b], pool[b | 1], links[b]);

  function newEntry(f: number, g: number, node: number): number {
    const entry = at.spare !== 0 ? at.spare : extend();
    at.spare = links[entry | 1];
    pool[entry] = f;
    pool[entry | 1] = g;
    links[entry] = node;
    return entry;
  }

  /** Links many spare entries at once. V8 then finds the call rare, and spends its budget for inlining on others. */
  function extend(): number {
    const from = at.used + 2;
    at.used = Math.min(at.used + 2 * SPARES, room);
    if (at.used < from) throw new OpenListFull();
    for (let entry = from; entry < at.used; entry += 2) links[entry | 1] = entry + 2;
    links[at.used | 1] = 0;
    return from;
  }

  function release(entry: number): void {
    links[entry | 1] = at.spare;
    at.spare = entry;
  }

  function link(entry: number, bucket: number): void {
    const slot = bucket & (RING - 1);
    links[entry | 1] = first[slot];
    first[slot] = entry;
    filled[slot >> 5] |= 1 << slot;
    at.listed++;
  }

  function stackUp(f: number, g: number, node: number): void {
    const top = at.top + 2;
    at.top = top;
    stack[top] = f;
    stack[top | 1] = g;
    stackNodes[top] = node;
    // This is the usual case of `precedes`, and short enough for V8 to inline.
    const noise = Math.min(f * state.share, state.widest);
    if (!(f - stack[top - 2] <= noise && g - stack[top - 1] > noise && top < room)) sink();
  }

  /** Sorts the stack's top entry down to its place. It takes no arguments, since V8 would allocate each double to pass it. */
  function sink(): void {
    const { top } = at;
    const f = stack[top];
    const g = stack[top | 1];
    const node = stackNodes[top];
    if (top > room) throw new OpenListFull();
    if (!precedes(stack[top - 2], stack[top - 1], stackNodes[top - 2], f, g, node)) return;
    if (top > DEEP && precedes(stack[top - DEEP], stack[top - DEEP + 1], stackNodes[top - DEEP], f, g, node)) {
      heapPush(newEntry(f, g, node));
      at.top -= 2;
      return;
    }
    let hole = top;
    do {
      stack[hole] = stack[hole - 2];
      stack[hole | 1] = stack[hole - 1];
      stackNodes[hole] = stackNodes[hole - 2];
      hole -= 2;
    } while (precedes(stack[hole - 2], stack[hole - 1], stackNodes[hole - 2], f, g, node));
    stack[hole] = f;
    stack[hole | 1] = g;
    stackNodes[hole] = node;
  }

  function heapPush(entry: number): void {
    let hole = ++at.heaped;
    for (; hole > 1 && isBefore(entry, heap[hole >> 1]); hole >>= 1) heap[hole] = heap[hole >> 1];
    heap[hole] = entry;
    at.heapBucket = bucketOf(pool[heap[1]]);
  }

  /** Moves the heap's least entry to the stack, if it is the least of all. */
  function offerFromHeap(): void {
    const entry = heap[1];
    const { top } = at;
    if (top > 0 && !precedes(pool[entry], pool[entry | 1], links[entry], stack[top], stack[top | 1], stackNodes[top]))
      return;
    const last = heap[at.heaped--];
    let hole = 1;
    for (let child = 2; child <= at.heaped; hole = child, child *= 2) {
      if (child < at.heaped && isBefore(heap[child + 1], heap[child])) child++;
      if (!isBefore(heap[child], last)) break;
      heap[hole] = heap[child];
    }
    heap[hole] = last;
    at.heapBucket = at.heaped > 0 ? bucketOf(pool[heap[1]]) : NONE;
    release(entry);
    stack[top + 2] = pool[entry];
    stack[top + 3] = pool[entry | 1];
    stackNodes[top + 2] = links[entry];
    at.top += 2;
  }

  /** Empties the stack, when f has fallen below its bucket. */
  function spill(): void {
    for (let i = 2; i <= at.top; i += 2) {
      const entry = newEntry(stack[i], stack[i | 1], stackNodes[i]);
      if (at.top <= FEW) link(entry, at.bucket);
      else heapPush(entry);
    }
    at.top = 0;
  }

  /** Sorts the next bucket onto the empty stack, unless the heap comes first. Returns whether it did. */
  function openBucket(): boolean {
    let word = at.bucket >> 5;
    let bits = filled[word & (RING / 32 - 1)] & (-1 << at.bucket);
    while (bits === 0) bits = filled[++word & (RING / 32 - 1)];
    const bucket = (word << 5) | (31 ^ Math.clz32(bits & (0 - bits)));
    at.bucket = Math.min(bucket, at.heapBucket);
    if (bucket > at.heapBucket) return false;
    const slot = bucket & (RING - 1);
    let entry = first[slot];
    first[slot] = 0;
    filled[slot >> 5] &= ~(1 << slot);
    for (let next = 0; entry !== 0; entry = next, at.listed--) {
      next = links[entry | 1];
      if (marks[4 * links[entry] + 2] & CLOSED) release(entry);
      // An entry of a later lap of the ring is met once, and then waits in the heap.
      else if (bucketOf(pool[entry]) !== bucket) heapPush(entry);
      else {
        release(entry);
        stackUp(pool[entry], pool[entry | 1], links[entry]);
      }
    }
    return true;
  }

  /** Puts the least entry on the stack, if there is any. */
  function refill(): void {
    while (at.top === 0 && at.listed > 0 && openBucket() === true);
    if (at.heaped > 0 && (at.top === 0 || at.heapBucket <= at.bucket)) {
      if (at.top === 0) at.bucket = at.heapBucket;
      offerFromHeap();
    }
  }

  return {
    state,
    clear() {
      for (let word = 0; at.listed > 0 && word < RING / 32; word++) {
        for (let bits = filled[word]; bits !== 0; bits &= bits - 1)
          first[32 * word + 31 - Math.clz32(bits & -bits)] = 0;
        filled[word] = 0;
      }
      at.top = at.spare = at.used = at.listed = at.heaped = 0;
      at.bucket = at.heapBucket = NONE;
    },
    bucketOf,
    insert(node, bucket) {
      const { f, g } = state;
      const current = at.bucket;
      if (bucket > current) link(newEntry(f, g, node), bucket);
      else {
        if (bucket < current && at.top > 0) spill();
        at.bucket = bucket;
        stackUp(f, g, node);
      }
    },
    pop() {
      if (at.top === 0 || at.heapBucket <= at.bucket) refill();
      const { top } = at;
      if (top === 0) return -1;
      at.top = top - 2;
      state.lastF = stack[top];
      return stackNodes[top];
    },
  };
}
