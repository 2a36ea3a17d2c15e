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

/** Reports progress and lets other work in. Rejects if the job has been aborted. */
export type Tick = (unit: string, done: number, total: number) => Promise<void>;

const TICK_MS = 50;

/** Lets events in. A browser has no `setImmediate`. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
}

/** Returns the function that a long loop on this thread awaits, to report progress and to see an abort. */
export function ticker({ signal, onProgress }: ProgressOptions): Tick {
  let last = performance.now();
  return async (unit, done, total) => {
    if (performance.now() - last < TICK_MS) return;
    onProgress?.({ unit, done, total });
    await nextTurn();
    signal?.throwIfAborted();
    last = performance.now();
  };
}

/** Reports progress from a step that holds its thread. */
export type Reporter = (unit: string, done: number, total: number) => void;

export function reporter({ onProgress }: ProgressOptions = {}): Reporter {
  let last = performance.now();
  return (unit, done, total) => {
    if (performance.now() - last < TICK_MS) return;
    onProgress?.({ unit, done, total });
    last = performance.now();
  };
}

/** A long loop reports at each multiple of this. */
export const REPORT_STEP = 2 ** 14;

/** Calls `slice` for the numbers below `count`, a range at a time, and ticks between them. */
export async function inSlices(
  tick: Tick,
  unit: string,
  count: number,
  slice: (from: number, to: number) => void,
  length = 2 ** 14,
): Promise<void> {
  for (let from = 0; from < count; from += length) {
    await tick(unit, from, count);
    slice(from, Math.min(count, from + length));
  }
}

export interface Notes {
  /** Told of whatever was skipped or assumed on the way. */
  onNote?: (note: string) => void;
}
