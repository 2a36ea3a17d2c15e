import { RunError } from './errors.js';

export const PAGE_BYTES = 2 ** 16;
/** All that one WebAssembly memory can hold. */
export const MOST_MEMORY = 2 ** 32;

/** A memory of at least so many bytes. One that `isShared` can be sent to other threads, and can grow. */
export function reserveMemory(bytes: number, isShared: boolean): WebAssembly.Memory {
  const initial = Math.ceil(bytes / PAGE_BYTES);
  try {
    return new WebAssembly.Memory({
      initial,
      maximum: isShared ? MOST_MEMORY / PAGE_BYTES : initial,
      shared: isShared,
    });
  } catch (cause) {
    // V8 reserves that much for each memory, however small, so that it need not check bounds.
    throw new RunError(
      'WebAssembly cannot reserve its memory, which takes 10 GB of address space for each thread. ' +
        'Raise any limit set by ulimit -v, or set NODE_OPTIONS=--disable-wasm-trap-handler',
      { cause },
    );
  }
}

/** The memory's buffer, if `value` is one. Some runtimes have no WebAssembly at all. */
export function bufferOfMemory(value: object): ArrayBufferLike | undefined {
  return Object.prototype.toString.call(value) === '[object WebAssembly.Memory]'
    ? (value as WebAssembly.Memory).buffer
    : undefined;
}
