export type NumberArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float64Array;

interface ArrayType<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike): T;
}

/** A zeroed array that threads can read without copying it. */
export function shared<T extends NumberArray>(Type: ArrayType<T>, length: number): T {
  return new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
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

/** A growing list of 32-bit integers. */
export class IntList {
  items: Int32Array = new Int32Array(64);
  length = 0;

  push(item: number): void {
    if (this.length === this.items.length) this.items = withRoom(this.items, this.length + 1);
    this.items[this.length++] = item;
  }

  /** Valid until the next push. */
  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}

/** The bytes in all the typed arrays that `value` holds, at any depth. */
export function bytesIn(value: unknown, seen = new Set<unknown>()): number {
  if (typeof value !== 'object' || value === null || seen.has(value)) return 0;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return value.byteLength;
  return Object.values(value).reduce((sum: number, part) => sum + bytesIn(part, seen), 0);
}
