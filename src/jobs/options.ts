import { defaultThreadCount } from '../batch/capacity.js';
import { wholeInRange } from '../errors.js';

/** How far a step of a job has come. */
export interface Progress {
  /** What is being counted, such as "queries". */
  unit: string;
  done: number;
  /** May be an estimate, and is NaN where there is none. */
  total: number;
}

/** What every long job takes. */
export interface JobOptions {
  /** The default is one a core, or fewer if a CPU quota or the free memory demands it. */
  workers?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Told of whatever was skipped or assumed on the way. */
  onNote?: (note: string) => void;
}

export function threadCount({ workers }: JobOptions, scratchBytes = 0): number {
  return workers === undefined ? defaultThreadCount(scratchBytes) : wholeInRange('--workers', workers, 1, 1024);
}
