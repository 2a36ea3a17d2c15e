import { setImmediate } from 'node:timers/promises';
import type { BuildContext } from '../search/build-context.js';

/** How far a step of a job has come. */
export interface Progress {
  /** What is being counted, such as "queries". */
  unit: string;
  done: number;
  /** May be an estimate, and is NaN where there is none. */
  total: number;
}

export interface ProgressOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

const TICK_MS = 50;

/** Returns the function that a long loop on this thread awaits, to report progress and to see an abort. */
export function ticker({ signal, onProgress }: ProgressOptions): BuildContext['tick'] {
  let last = performance.now();
  return async (unit, done, total) => {
    if (performance.now() - last < TICK_MS) return;
    onProgress?.({ unit, done, total });
    await setImmediate();
    signal?.throwIfAborted();
    last = performance.now();
  };
}
