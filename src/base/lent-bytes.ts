// Rows reach the coordinator in shared buffers that are used again and again. A message would copy them twice, into fresh memory
// that must then be collected, and with paths that takes as long as making them.

import { shared } from './arrays.js';

/** The first byte of a buffer is 1 while it is lent. The rows start at a whole word, from where they are quick to copy. */
const HEADER = 8;
/** Fewer bytes are as quick to send. */
const LEAST_LENT = 2 ** 16;
/** More than a thread can have under way. A reader that gives none back therefore pins only this many. */
const MOST_BUFFERS = 16;
const buffers: Uint8Array[] = [];

/** A copy of `bytes`, for a reader that calls `giveBack` once it has written them. */
export function lend(bytes: Uint8Array): Uint8Array {
  const free = buffers.findIndex((buffer) => Atomics.load(buffer, 0) === 0);
  const place = free < 0 ? buffers.length : free;
  if (bytes.length < LEAST_LENT || place === MOST_BUFFERS) return bytes.slice();
  if (!(buffers[place]?.length >= HEADER + bytes.length)) buffers[place] = shared(Uint8Array, 2 * bytes.length);
  buffers[place][0] = 1;
  buffers[place].set(bytes, HEADER);
  return buffers[place].subarray(HEADER, HEADER + bytes.length);
}

export function giveBack({ buffer, byteOffset }: Uint8Array): void {
  if (buffer instanceof SharedArrayBuffer && byteOffset === HEADER) Atomics.store(new Uint8Array(buffer), 0, 0);
}
