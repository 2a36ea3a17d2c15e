import type { Identity } from '../formats/checkpoint/journal.js';
import type { CutOff, SnapSummary } from '../routing/snap-summary.js';
import type { IndexSummary } from './prepare.js';
import type { Check, CostRange, Totals } from './totals.js';

/** What every job that writes a report says of itself. */
export interface Summary {
  map: string;
  algorithm: string;
  /** Why `auto` chose it. */
  reason?: string;
  /** Whether every cost is guaranteed to be the least. */
  optimal: boolean;
  workers: number;
  /** How many answers have each status. */
  statuses: Totals['statuses'];
  /** Absent if nothing is `ok`. */
  cost?: CostRange;
  /** `seconds` or `metres`. Absent if costs are in the map's own units. */
  costUnit?: string;
  /** `metres`. Absent if snap distances are in the units of the map's coordinates. */
  snapUnit?: string;
  /** Absent unless points were snapped. */
  snaps?: SnapSummary;
  /** The points with no route to or from the rest. Absent if there are none. */
  cutOff?: CutOff;
  /** Each file that was read, by its role. */
  inputs: Record<string, string>;
  /** The inputs' hashes, and the options that decide the report. Known only for a report that is a file. */
  identity?: Identity;
  /** Absent if the method needs none. */
  index?: IndexSummary;
  /** The result of `verify`. */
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
