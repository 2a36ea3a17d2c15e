import { shared, sharedCopy, withRoom } from './arrays.js';
import { InputError } from './errors.js';
import { checkSize } from './limits.js';
import { mix } from './random.js';

/**
 * Node ids, numbered as they first appear: a hash table in typed arrays, since a `Map` stops at 2^24 entries and
 * threads cannot share one. Ids are text, but one that reads as a plain whole number is kept as that number.
 */
export interface Ids {
  count: number;
  /** The id itself, or for text `-1 - offset`, where `text` holds a 32-bit length and then UTF-8. */
  keys: Float64Array;
  text: Uint8Array;
  textLength: number;
  /** Open addressing with double hashing. A slot holds an id's position plus 1. */
  slots: Int32Array;
  /** Set by `shareIds` if every id is a number that is less than the number of slots. Each then has the slot of that number. */
  isDense?: boolean;
}

/** An accent may be typed as part of its letter or after it, and a Korean syllable whole or in parts. */
const LOOSE_ACCENT = /[\p{M}\u1160-\u11ff]/u;
const MAX_TEXT_BYTES = 2 ** 31;
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
/** The text being looked up, laid out as in `Ids.text`. */
let wanted = new Uint8Array(256);

export function emptyIds(): Ids {
  return {
    count: 0,
    keys: new Float64Array(64),
    text: new Uint8Array(64),
    textLength: 0,
    slots: shared(Int32Array, 64),
  };
}

/** The ids at the positions in `copies` are repeated after the last. A lookup finds only the originals. */
export function shareIds(ids: Ids, copies: Int32Array = new Int32Array(0)): Ids {
  const keys = shared(Float64Array, ids.count + copies.length);
  keys.set(ids.keys.subarray(0, ids.count));
  for (let i = 0; i < copies.length; i++) keys[ids.count + i] = keys[copies[i]];
  let isDense = ids.textLength === 0;
  for (let i = 0; i < ids.count && isDense; i++) isDense = keys[i] < ids.slots.length;
  return { ...ids, keys, text: sharedCopy(ids.text, ids.textLength), isDense };
}

export function idAt({ keys, text }: Ids, position: number): string {
  if (keys[position] >= 0) return String(keys[position]);
  const offset = -1 - keys[position];
  return decoder.decode(text.slice(offset + 4, offset + sizeAt(text, offset)));
}

/** The id if it is a plain whole number, and otherwise a negative one. */
export function numberAt({ keys }: Ids, position: number): number {
  return keys[position];
}

/** The id's position, or -1. */
export function findId(ids: Ids, id: string): number {
  const number = plainWhole(id);
  return number < 0 ? ids.slots[textSlot(ids, id)] - 1 : findNumber(ids, number);
}

/** As `findId`, for an id that was given to `internNumber`. */
export function findNumber(ids: Ids, id: number): number {
  if (ids.isDense) return id < ids.slots.length ? ids.slots[id] - 1 : -1;
  return ids.slots[numberSlot(ids, id)] - 1;
}

/** As `internId`, for any whole number. */
export function internWhole(ids: Ids, id: number): number {
  return id >= 0 && id < 1e15 ? internNumber(ids, id) : internId(ids, String(id));
}

/** The id's position, which is new if the id is. */
export function internId(ids: Ids, id: string): number {
  const number = plainWhole(id);
  if (number >= 0) return internNumber(ids, number);
  const slot = textSlot(ids, id);
  if (ids.slots[slot] > 0) return ids.slots[slot] - 1;
  const offset = ids.textLength;
  ids.textLength += sizeAt(wanted, 0);
  if (ids.textLength > MAX_TEXT_BYTES) throw new InputError('the node ids are past the limit of 2 GiB of text');
  ids.text = withRoom(ids.text, ids.textLength);
  ids.text.set(wanted.subarray(0, ids.textLength - offset), offset);
  return add(ids, slot, -1 - offset);
}

/** `id` must be a safe integer from 0. `findId` finds only those below 10^15. */
export function internNumber(ids: Ids, id: number): number {
  const slot = numberSlot(ids, id);
  return ids.slots[slot] > 0 ? ids.slots[slot] - 1 : add(ids, slot, id);
}

/** The number that up to 15 digits without a leading zero stand for, or else -1. */
function plainWhole(id: string): number {
  if (id.length === 0 || id.length > 15 || (id.length > 1 && id[0] === '0')) return -1;
  let number = 0;
  for (let i = 0; i < id.length; i++) {
    const digit = id.charCodeAt(i) - 48;
    if (digit < 0 || digit > 9) return -1;
    number = 10 * number + digit;
  }
  return number;
}

function add(ids: Ids, slot: number, key: number): number {
  checkSize('nodes', ids.count + 1);
  if (ids.count === ids.keys.length) ids.keys = withRoom(ids.keys, ids.count + 1);
  ids.keys[ids.count] = key;
  ids.slots[slot] = ++ids.count;
  if (ids.count > 0.7 * ids.slots.length) rehash(ids, 2 * ids.slots.length);
  return ids.count - 1;
}

/** Makes room for `count` ids, which spares the copies that growing leaves behind. */
export function reserveIds(ids: Ids, count: number): void {
  ids.keys = withRoom(ids.keys, count + 1);
  if (count > 0.7 * ids.slots.length) rehash(ids, 2 ** Math.ceil(Math.log2((count + 1) / 0.7)));
}

function rehash(ids: Ids, slotCount: number): void {
  ids.slots = shared(Int32Array, slotCount);
  for (let position = 0; position < ids.count; position++) {
    const key = ids.keys[position];
    ids.slots[key >= 0 ? numberSlot(ids, key) : bytesSlot(ids, ids.text, -1 - key)] = position + 1;
  }
}

/** The first probe is the number itself, so that ids 1 to n never collide and neighbours share a cache line. */
function numberSlot({ slots, keys }: Ids, id: number): number {
  const mask = slots.length - 1;
  let slot = id & mask;
  while (slots[slot] !== 0 && keys[slots[slot] - 1] !== id) slot = (slot + stride(id ^ mix(id / 2 ** 32))) & mask;
  return slot;
}

function textSlot(ids: Ids, given: string): number {
  const id = LOOSE_ACCENT.test(given) ? given.normalize() : given;
  wanted = withRoom(wanted, 4 + 3 * id.length);
  const size = 4 + encoder.encodeInto(id, wanted.subarray(4)).written;
  for (let i = 0; i < 4; i++) wanted[i] = size >> (8 * i);
  return bytesSlot(ids, wanted, 0);
}

function bytesSlot({ slots, keys, text }: Ids, bytes: Uint8Array, from: number): number {
  const size = sizeAt(bytes, from);
  let hash = 0;
  for (let i = 0; i < size; i++) hash = Math.imul(hash ^ bytes[from + i], 0x01000193);
  const mask = slots.length - 1;
  for (let slot = mix(~hash) & mask; ; slot = (slot + stride(hash)) & mask) {
    if (slots[slot] === 0) return slot;
    const offset = -1 - keys[slots[slot] - 1];
    let same = 0;
    while (offset >= 0 && same < size && text[offset + same] === bytes[from + same]) same++;
    if (same === size) return slot;
  }
}

function sizeAt(bytes: Uint8Array, offset: number): number {
  return bytes[offset] | (bytes[offset + 1] << 8) | (bytes[offset + 2] << 16) | (bytes[offset + 3] << 24);
}

/** Odd, so that a probe sequence visits every slot. */
function stride(hash: number): number {
  return (mix(hash) >>> 3) | 1;
}
