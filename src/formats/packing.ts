import { createHash } from 'node:crypto';
import { InputError } from '../base/errors.js';
import { bufferOfMemory, MOST_MEMORY, PAGE_BYTES, reserveMemory } from '../base/wasm-memory.js';

const ARRAY_TYPES = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

/**
 * Plain data in two parts: JSON for its structure, and the bytes of its typed arrays in the order that it lists them.
 */
interface Packed {
  skeleton: string;
  buffers: ArrayBufferView[];
}

/** `["object", entries]`, `["list", items]`, `[array type, length]`, `["memory", bytes]`, `["number", text]` or `["same", count]`. */
type Encoded = [kind: string, content: unknown] | string | number | boolean | null;

/** An object that occurs twice is stored once, and is one object again when unpacked. */
export function pack(value: unknown): Packed {
  const buffers: ArrayBufferView[] = [];
  const seen = new Map<unknown, number>();
  const encode = (part: unknown): Encoded => {
    if (typeof part === 'number' && !Number.isFinite(part)) return ['number', String(part)];
    if (typeof part !== 'object' || part === null) return (part ?? null) as Encoded;
    if (seen.has(part)) return ['same', seen.get(part)];
    seen.set(part, seen.size);
    if (Array.isArray(part)) return ['list', part.map(encode)];
    const type = Object.entries(ARRAY_TYPES).find(([, Type]) => part instanceof Type)?.[0];
    if (type) {
      const array = part as Uint8Array;
      buffers.push(array);
      return [type, array.length];
    }
    const memory = bufferOfMemory(part);
    if (memory) {
      buffers.push({ buffer: memory, byteOffset: 0, byteLength: memory.byteLength });
      return ['memory', memory.byteLength];
    }
    if (Object.prototype.toString.call(part) !== '[object Object]')
      throw new InputError(
        `a ${part.constructor.name} cannot be sent to other machines, only plain objects and arrays`,
      );
    return ['object', Object.entries(part).flatMap(([key, item]) => (item === undefined ? [] : [[key, encode(item)]]))];
  };
  return { skeleton: JSON.stringify(encode(value)), buffers };
}

/**
 * `supply` gives the bytes of each array in turn. A WebAssembly memory comes with its `own` buffer, which `supply` may return,
 * and fill later. Any other is copied there.
 */
export function unpack(skeleton: string, supply: (bytes: number, own?: ArrayBufferLike) => ArrayBufferLike): unknown {
  const seen: unknown[] = [];
  const decode = (encoded: Encoded): unknown => {
    if (!Array.isArray(encoded)) return encoded;
    const [kind, content] = encoded;
    if (kind === 'number') return Number(content);
    if (kind === 'same') return seen[content as number];
    const place = seen.push(undefined) - 1;
    if (kind === 'list') seen[place] = (content as Encoded[]).map(decode);
    else if (kind === 'object')
      seen[place] = Object.fromEntries((content as [string, Encoded][]).map(([key, item]) => [key, decode(item)]));
    else if (kind === 'memory') seen[place] = memoryOf(content as number, supply);
    else {
      if (!Object.hasOwn(ARRAY_TYPES, kind)) throw new TypeError('unknown kind of array');
      const Type = ARRAY_TYPES[kind as 'Int32Array'];
      if (!(Number.isSafeInteger(content) && (content as number) >= 0)) throw new TypeError('an array has no length');
      seen[place] = new Type(supply(Type.BYTES_PER_ELEMENT * (content as number)));
    }
    return seen[place];
  };
  return decode(JSON.parse(skeleton));
}

function memoryOf(bytes: number, supply: Parameters<typeof unpack>[1]): WebAssembly.Memory {
  if (!(bytes % PAGE_BYTES === 0 && bytes >= 0 && bytes <= MOST_MEMORY)) throw new TypeError('a memory has no size');
  const memory = reserveMemory(bytes, true);
  const given = supply(bytes, memory.buffer);
  if (given !== memory.buffer) new Int32Array(memory.buffer).set(new Int32Array(given));
  return memory;
}

/** The bytes of the buffers, in pieces of at most `size`. On Node 20 one byte array cannot span more than 4 GiB. */
export function* piecesOf(buffers: ArrayBufferView[], size = 2 ** 24): Generator<Uint8Array> {
  for (const { buffer, byteOffset, byteLength } of buffers)
    for (let at = 0; at < byteLength; at += size)
      yield new Uint8Array(buffer, byteOffset + at, Math.min(size, byteLength - at));
}

export function hashOf({ skeleton, buffers }: Packed): string {
  const hash = createHash('sha256').update(skeleton);
  for (const piece of piecesOf(buffers)) hash.update(piece);
  return hash.digest('hex');
}
