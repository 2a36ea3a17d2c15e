// Node reads and writes a file on a pool thread, and cannot exit while that thread waits. So a pipe, which may wait for
// ever, is opened without blocking and handled as a socket.
import { constants, createReadStream, createWriteStream, fstatSync, openSync, statSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { codeOf, InputError, messageOf } from '../base/errors.js';
import { STDIN } from './paths.js';

/** Standard input can be read only once, even if it is a file. */
export function isStandardInput(path: string): boolean {
  return path === STDIN || path === '/dev/stdin';
}

/** `size` is in bytes, or NaN for a pipe. */
export function openInput(path: string, highWaterMark: number): { stream: Readable; size: number } {
  try {
    const isStandard = isStandardInput(path);
    const stats = isStandard ? fstatSync(0) : statSync(path);
    const size = stats.isFile() ? stats.size : NaN;
    if (isStandard) return { stream: process.stdin, size };
    if (!stats.isFIFO()) return { stream: createReadStream(path, { highWaterMark }), size };
    return {
      stream: new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false }),
      size,
    };
  } catch (error) {
    throw InputError.of(path, messageOf(error));
  }
}

/** Opens a device, a descriptor or a named pipe for writing. It waits until a pipe has a reader. */
export async function openSink(path: string, signal?: AbortSignal): Promise<Writable> {
  if (!statSync(path).isFIFO()) return createWriteStream(path, { flags: 'a' });
  for (; ; await setTimeout(20, undefined, { signal })) {
    try {
      return new Socket({ fd: openSync(path, constants.O_WRONLY | constants.O_NONBLOCK), readable: false });
    } catch (error) {
      if (codeOf(error) !== 'ENXIO') throw error;
    }
  }
}
