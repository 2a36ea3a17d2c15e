// A graph at a user's speeds. They become changes of its costs, and a timetable if they vary over the day.

import { FloatList, shared, sharedCopy } from '../../base/arrays.js';
import { checkSize } from '../../base/limits.js';
import { addChange, WHOLE_ROW } from '../changes.js';
import { changedGraph } from './changes.js';
import type { Graph } from './graph.js';
import { entrancesOf } from './links.js';
import { NO_SPEEDS, type SpeedTable } from './speed-table.js';
import { ALL_DAY, BY_SEGMENT, type Timetable } from './timetable.js';

interface SpeedRules {
  /** By row. */
  metres: (row: number) => number;
  /** Unless the cost is seconds, speeds change it only by closing. */
  isCostSeconds: boolean;
  /** Set if there are several periods. */
  periods?: Pick<Timetable, 'starts' | 'depart'>;
}

/** The graph's measures of seconds must be marked as such. */
export function withSpeeds(graph: Graph, table: SpeedTable, { metres, isCostSeconds, periods }: SpeedRules): Graph {
  const { segments, hasSegments } = table;
  const ofRow = table.slotsOfRows();
  const { cost } = table.finder.table;
  const [times, closures] = [new FloatList(), new FloatList()];
  const profiles = new Profiles(table);
  const timetable = periods && {
    ...periods,
    ofRow: shared(Int32Array, cost.length).fill(ALL_DAY),
    ofSegment: hasSegments ? shared(Int32Array, segments.count).fill(ALL_DAY) : undefined,
  };
  const set = (row: number, segment: number, slot: number, length: number): void => {
    // With one period, a blank leaves nothing to do.
    const own = periods ? length / cost[row] : NaN;
    const top = profiles.topSpeed(slot, own);
    if (Number.isNaN(top)) return;
    const seconds =
      top === 0 ? Infinity : (length * (segment === WHOLE_ROW ? 1 : segments.lengthOf(row, segment))) / top;
    addChange(times, row, seconds, false, segment);
    if (top === 0) addChange(closures, row, Infinity, false, segment);
    if (!timetable || top === 0) return;
    timetable.ofRow[row] = segment === WHOLE_ROW ? profiles.of(slot, own) : BY_SEGMENT;
    if (segment !== WHOLE_ROW)
      (timetable.ofSegment as Int32Array)[segments.firstOf(row) + segment] = profiles.of(slot, own);
  };
  for (let row = 0; row < cost.length; row++) {
    const [first, count] = hasSegments ? [segments.firstOf(row), segments.countOf(row)] : [0, 0];
    let isUneven = false;
    for (let i = first; i < first + count; i++) isUneven ||= table.slotOfSegment(i, ofRow[row]) !== ofRow[row];
    if (!isUneven && ofRow[row] === NO_SPEEDS) continue;
    const length = metres(row);
    if (!isUneven) set(row, WHOLE_ROW, ofRow[row], length);
    for (let segment = 0; isUneven && segment < count; segment++) {
      const slot = table.slotOfSegment(first + segment, ofRow[row]);
      if (slot !== NO_SPEEDS) set(row, segment, slot, length);
    }
  }
  const changed = changedGraph(graph, (isCostSeconds ? times : closures).view());
  const measures = graph.measures.map((measure) =>
    measure.isSeconds ? { ...measure, ...segments.changed(measure, times.view()) } : measure,
  );
  return {
    ...changed,
    measures,
    edges: changed.edges && { ...changed.edges, measures },
    timetable: timetable && { ...timetable, rates: sharedCopy(profiles.rates.view()), entrances: entrancesOf(graph) },
  };
}

/** The slots of a table as profiles. One with a blank has a profile for each speed that the map gives its rows. */
class Profiles {
  readonly rates = new FloatList();
  /** By slot: its last profile plus 1, and the speed that stood for a blank in that. */
  private readonly known: Int32Array;
  private readonly blanks: Float64Array;
  private readonly count: number;

  constructor(private readonly table: SpeedTable) {
    this.count = table.given.length;
    this.known = new Int32Array(table.slotCount);
    this.blanks = new Float64Array(this.known.length).fill(NaN);
  }

  topSpeed(slot: number, own: number): number {
    let top = 0;
    for (let period = 0; period < this.count; period++) top = Math.max(top, this.speedAt(slot, period, own));
    return top;
  }

  of(slot: number, own: number): number {
    const { known, blanks, rates, count } = this;
    if (known[slot] > 0 && !(Math.abs(blanks[slot] - own) > 1e-12 * own)) return known[slot] - 1;
    const top = this.topSpeed(slot, own);
    checkSize('speeds', rates.length + count);
    for (let period = 0; period < count; period++) {
      rates.push(top < Infinity ? this.speedAt(slot, period, own) / top : 1);
      if (Number.isNaN(this.speedAt(slot, period, NaN))) blanks[slot] = own;
    }
    known[slot] = rates.length / count;
    return known[slot] - 1;
  }

  private speedAt(slot: number, period: number, own: number): number {
    const speed = this.table.speedOf(slot, period);
    return Number.isNaN(speed) ? own : speed;
  }
}
