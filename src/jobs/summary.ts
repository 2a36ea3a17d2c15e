import type { IndexSummary } from './prepare.js';
import type { Check, CostRange, Tally } from './run/tally.js';

/** What the summaries of `run` and `matrix` share. */
export interface Summary {
  map: string;
  algorithm: string;
  /** Why `auto` chose it. */
  reason?: string;
  /** Whether every cost is guaranteed to be the least. */
  optimal: boolean;
  workers: number;
  statuses: Tally['statuses'];
  /** Absent if nothing is `ok`. */
  cost?: CostRange;
  index?: IndexSummary;
  verified?: Check;
  /** By the clock, but for `threads`, which adds up the time that workers spent on chunks. */
  seconds: { load: number; prepare: number; queries: number; threads: number; total: number };
}

/** Times a job's stages, in seconds. */
export class Stopwatch {
  private readonly began = performance.now();
  private last = this.began;

  /** Since the last lap. */
  lap(): number {
    const before = this.last;
    this.last = performance.now();
    return (this.last - before) / 1000;
  }

  total(): number {
    return (performance.now() - this.began) / 1000;
  }
}
