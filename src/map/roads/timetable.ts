// Travel times that depend on the time of day. Speeds are steps over time, as in Ichoua, Gendreau and Potvin, "Vehicle
// Dispatching with Time-Dependent Travel Times", 2003, so leaving later never arrives sooner.

import { lastAtMost } from '../../base/arrays.js';
import type { EdgeTable, InnerNodes } from './edge-table.js';
import { RowSegments } from './segments.js';

/** Every row that a route can enter from each node, parallel ones and loops too. Node v has those from `first[v]` up to `first[v + 1]`. */
export interface Entrances {
  first: Int32Array;
  row: Int32Array;
  /** The node at the row's end. */
  head: Int32Array;
  /** What the turn into it costs. */
  turn?: Float64Array;
}

export const DAY = 86_400;
/** In place of a row's profile: it has one speed all day, or its segments have profiles of their own. */
export const [ALL_DAY, BY_SEGMENT] = [-1, -2];

/** Speeds by the time of day. Each row's cost is its time at its highest speed. A *profile* says what share of that speed holds in each period. */
export interface Timetable {
  /** The second of the day at which each period starts, ascending. The last goes on past midnight. */
  starts: Int32Array;
  /** For each profile in turn, its share in each period. */
  rates: Float64Array;
  ofRow: Int32Array;
  ofSegment?: Int32Array;
  /** The departure of a trip that has none of its own, or NaN. */
  depart: number;
  entrances: Entrances;
}

/** The second of the day at which a route leaves a spot: its own, or else the timetable's. NaN if there is neither. */
export function departureAt({ depart }: { depart: number }, timetable?: Timetable): number {
  return Number.isNaN(depart) ? (timetable?.depart ?? 0) : depart;
}

export class TravelTimes {
  private readonly segments: RowSegments;
  private readonly table: EdgeTable;
  private readonly timetable: Timetable;

  constructor(graph: { edges?: EdgeTable; inner?: InnerNodes; timetable?: Timetable }) {
    this.segments = new RowSegments(graph);
    this.table = graph.edges as EdgeTable;
    this.timetable = graph.timetable as Timetable;
  }

  /** The seconds that a whole row takes, if it is entered at `time`. */
  through(row: number, time: number): number {
    const profile = this.timetable.ofRow[row];
    return profile === BY_SEGMENT ? this.along(row, 0, 1, time) : this.take(profile, this.table.cost[row], time);
  }

  /** The same for the `length` of a row after `from`. Both are shares of it. */
  along(row: number, from: number, length: number, time: number): number {
    const { segments, timetable } = this;
    const { cost, uneven } = this.table;
    const profile = timetable.ofRow[row];
    if (profile !== BY_SEGMENT) return this.take(profile, segments.part(cost, uneven, row, from, length), time);
    let seconds = 0;
    for (let segment = 0, count = segments.countOf(row); segment < count && seconds < Infinity; segment++) {
      const share = segments.overlap(row, segment, from, length);
      const own = (timetable.ofSegment as Int32Array)[segments.firstOf(row) + segment];
      if (share > 0) seconds += this.take(own, share * segments.valueOf(cost, uneven, row, segment), time + seconds);
    }
    return seconds;
  }

  /** The least that each row can take between two times, the first of which is before midnight. */
  leastBetween(from: number, to: number): Float64Array {
    const { segments } = this;
    const { starts, rates, ofRow, ofSegment } = this.timetable;
    const { cost, uneven } = this.table;
    const periods = [...starts.keys()].filter((period) =>
      [-DAY, 0, DAY].some((day) => day + starts[period] < to && day + (starts[period + 1] ?? starts[0] + DAY) > from),
    );
    const slowed = (least: number, profile: number): number => {
      let rate = profile === ALL_DAY || least === 0 ? 1 : 0;
      for (let i = 0; i < periods.length && rate < 1; i++)
        rate = Math.max(rate, rates[profile * starts.length + periods[i]]);
      return least / rate;
    };
    return cost.map((least, row) => {
      if (ofRow[row] !== BY_SEGMENT) return slowed(least, ofRow[row]);
      let sum = 0;
      for (let segment = 0; segment < segments.countOf(row); segment++)
        sum += slowed(
          segments.valueOf(cost, uneven, row, segment),
          (ofSegment as Int32Array)[segments.firstOf(row) + segment],
        );
      return sum;
    });
  }

  /** How long it takes from `time` to cover what takes `least` seconds at the highest speed. At a speed of 0 it waits. */
  private take(profile: number, least: number, time: number): number {
    if (profile === ALL_DAY || least === 0 || least === Infinity) return least;
    const { starts, rates } = this.timetable;
    const count = starts.length;
    let clock = time - DAY * Math.floor((time - starts[0]) / DAY);
    let period = lastAtMost(starts, clock | 0);
    let left = least;
    for (let seconds = 0, steps = 0, dayBefore = 0; ; steps++) {
      const rate = rates[profile * count + period];
      const span = (period + 1 < count ? starts[period + 1] : starts[0] + DAY) - clock;
      if (left <= span * rate) return seconds + left / rate;
      left -= span * rate;
      seconds += span;
      period = period + 1 < count ? period + 1 : 0;
      clock = starts[period];
      if (steps === 0) dayBefore = left;
      else if (steps === count) {
        // A whole day has passed, and every further one covers as much.
        const days = Math.ceil(left / (dayBefore - left)) - 1;
        left -= days * (dayBefore - left);
        seconds += days * DAY;
      }
    }
  }
}
