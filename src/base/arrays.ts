import { bufferOfMemory } from './wasm-memory.js';

type NumberArray = Uint8Array | Int16Array | Uint16Array | Int32Array | Float32Array | Float64Array;

interface ArrayType<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike): T;
}

/** Only Node's threads share a map. Most pages have no shared memory, and a browser's TextDecoder refuses it. */
const Memory = (globalThis.process?.versions?.node && globalThis.SharedArrayBuffer) || ArrayBuffer;

/** A zeroed array that threads can read without copying it. */
export function shared<T extends NumberArray>(Type: ArrayType<T>, length: number): T {
  return new Type(new Memory(length * Type.BYTES_PER_ELEMENT));
}

export function sharedCopy<T extends NumberArray>(array: T, length = array.length): T {
  const copy = shared(array.constructor as ArrayType<T>, length);
  copy.set(array.subarray(0, length));
  return copy;
}

/** `array` itself if it holds `length` items, else a copy at least twice as long. */
export function withRoom<T extends NumberArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
}

/** One or more arrays end to end. */
export function joinArrays<T extends NumberArray>(parts: T[]): T {
  const Type = parts[0].constructor as new (length: number) => T;
  const joined = new Type(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** A growing list of 32-bit integers. */
export class IntList {
  items: Int32Array = new Int32Array(64);
  length = 0;

  push(item: number): void {
    if (this.length === this.items.length) this.items = withRoom(this.items, this.length + 1);
    this.items[this.length++] = item;
  }

  /** Makes the list `count` longer, and returns the array in which to fill those items. */
  extend(count: number): Int32Array {
    this.length += count;
    if (this.length > this.items.length) this.items = withRoom(this.items, this.length);
    return this.items;
  }

  /** Valid until the next push. */
  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}

export function copyOf(list: IntList): IntList {
  const copy = new IntList();
  copy.extend(list.length).set(list.view());
  return copy;
}

/** A growing list of numbers. */
export class FloatList {
  items: Float64Array = new Float64Array(64);
  length = 0;

  push(item: number): void {
    if (this.length === this.items.length) this.items = withRoom(this.items, this.length + 1);
    this.items[this.length++] = item;
  }

  /** Makes the list `count` longer, and returns the array in which to fill those items. */
  extend(count: number): Float64Array {
    this.length += count;
    if (this.length > this.items.length) this.items = withRoom(this.items, this.length);
    return this.items;
  }

  /** Valid until the next push. */
  view(): Float64Array {
    return this.items.subarray(0, this.length);
  }
}

/** Turns the end of a list round, from a place on. For a short list this is quicker than making a view of it. */
export function reverse({ items, length }: IntList, from: number): void {
  for (let low = from, high = length - 1; low < high; low++, high--) {
    const item = items[low];
    items[low] = items[high];
    items[high] = item;
  }
}

/** `values[order[i]]` for each i, in shared memory. */
export function gather<T extends NumberArray>(values: T, order: Int32Array): T {
  const gathered = shared(values.constructor as ArrayType<T>, order.length);
  for (let i = 0; i < order.length; i++) gathered[i] = values[order[i]];
  return gathered;
}

/**
 * Sorts a range of ascending indices, stably. Nearly every range is a few items long, less than a call to `sort` costs.
 */
export function sortByKey(items: Int32Array, from: number, to: number, key: Int32Array | Float64Array): void {
  if (to - from > 32) {
    items.subarray(from, to).sort((a, b) => key[a] - key[b] || a - b);
    return;
  }
  for (let i = from + 1; i < to; i++) {
    const item = items[i];
    let slot = i;
    for (; slot > from && key[items[slot - 1]] > key[item]; slot--) items[slot] = items[slot - 1];
    items[slot] = item;
  }
}

/** The indices of `keys`, which are from 0 and below `end`, in the order of those keys. This is a radix sort, and stable. */
export function sortedBy(keys: Int32Array, end: number): Int32Array {
  const bits = 32 - Math.clz32(end - 1);
  const step = Math.ceil(bits / Math.ceil(bits / 12)) || 1;
  let order = new Int32Array(keys.length);
  let spare = new Int32Array(keys.length);
  for (let i = 0; i < order.length; i++) order[i] = i;
  for (let shift = 0, mask = (1 << step) - 1; shift < bits; shift += step) {
    const next = new Int32Array(mask + 2);
    for (let i = 0; i < keys.length; i++) next[((keys[i] >> shift) & mask) + 1]++;
    for (let digit = 0; digit < mask; digit++) next[digit + 1] += next[digit];
    for (let i = 0; i < order.length; i++) spare[next[(keys[order[i]] >> shift) & mask]++] = order[i];
    [order, spare] = [spare, order];
  }
  return order;
}

/**
 * The place of the last of the ascending `items` that is at most `wanted`, or `from`. No branch depends on the items.
 */
export function lastAtMost(items: Int32Array, wanted: number, from = 0, to = items.length): number {
  let low = from;
  for (let count = to - from; count > 1; count -= count >> 1)
    low += (count >> 1) & ((items[low + (count >> 1)] - wanted - 1) >> 31);
  return low;
}

/** The first place from `from` up to `to` that is not `isBefore`, where all that are come first. */
export function partitionPoint(from: number, to: number, isBefore: (place: number) => boolean): number {
  let low = from;
  for (let high = to; low < high; ) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The values above `floor` in an evenly spread sample, in ascending order. */
export function sampleAbove(values: ArrayLike<number>, floor: number): Float64Array {
  const sample = new Float64Array(999);
  let count = 0;
  for (let i = 0; i < sample.length; i++) {
    sample[count] = values[Math.floor((i * values.length) / sample.length)];
    if (sample[count] > floor) count++;
  }
  return sample.subarray(0, count).sort();
}

/** The bytes in all the typed arrays that `value` holds, at any depth. */
export function bytesIn(value: unknown, seen = new Set<unknown>()): number {
  if (typeof value !== 'object' || value === null || seen.has(value)) return 0;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return value.byteLength;
  const own = bufferOfMemory(value)?.byteLength ?? 0;
  return Object.values(value).reduce((sum: number, part) => sum + bytesIn(part, seen), own);
}

/** `value` with each typed array in it, at any depth of plain objects and arrays, copied to shared memory. */
export function shareAll(value: unknown): unknown {
  if (ArrayBuffer.isView(value) && 'length' in value) return sharedCopy(value as NumberArray);
  if (Array.isArray(value)) return value.map(shareAll);
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, shareAll(part)]));
}
