// Turns the workers' records into the two tables, and keeps the worst scenarios for the page.

import { createReadStream } from 'node:fs';
import { textAt } from '../../base/text-column.js';
import type { Pairs } from '../../formats/queries/pairs.js';
import { fieldsOf } from '../../formats/reports/route-fields.js';
import type { TableOutput } from '../../formats/reports/table-output.js';
import { OK, STATUSES } from '../../map/status.js';
import type { Rankings, ScenarioResult } from '../../report/whatif.js';
import type { Scenarios } from './scenarios.js';
import type { Trips } from './trips.js';
import { type Baseline, END } from './worker.js';

export const SCENARIO_FIELDS = [
  ...fieldsOf('text', 'scenario'),
  ...fieldsOf('integer', 'changed', 'lost', 'gained'),
  ...fieldsOf('number', 'extra_cost'),
];
export const CHANGE_FIELDS = [
  ...fieldsOf('text', 'scenario', 'id', 'status_before', 'status'),
  ...fieldsOf('number', 'cost_before', 'cost'),
];
const RANKED = 100;
/** A whole number of records. */
const PIECE_BYTES = 24 * 2 ** 15;

export interface Results extends Rankings {
  /** How many scenarios change any trip, and the rows that they have. */
  effective: number;
  rows: number;
}

export async function writeResults(
  spool: string,
  scenarios: Scenarios,
  { ids, volumes }: Trips,
  before: Baseline,
  tables: { scenarios: TableOutput; changes: TableOutput },
  pairs?: Pairs,
): Promise<Results> {
  const results: Results = { effective: 0, rows: 0, worst: [], costliest: [] };
  const rank = (): void => {
    results.worst
      .sort((a, b) => b.lostVolume - a.lostVolume || b.lost - a.lost || b.extraCost - a.extraCost)
      .splice(RANKED);
    results.costliest.sort((a, b) => b.extraCost - a.extraCost).splice(RANKED);
  };
  const begin = (number: number): ScenarioResult => ({
    number,
    name: number < scenarios.count ? scenarios.nameOf(number) : '',
    changed: 0,
    lost: 0,
    lostVolume: 0,
    gained: 0,
    extraCost: 0,
  });
  let result = begin(0);
  /** The example's change in cost. It is 0 for a trip that is lost or gained, so one that goes another way is preferred. */
  let largestChange = -1;
  const add = (trip: number, status: number, cost: number): void => {
    const [was, volume] = [before.status[trip], volumes[trip]];
    const extra = was === OK && status === OK ? cost - before.cost[trip] : 0;
    result.changed++;
    result.extraCost += volume * extra;
    if (was !== OK && status === OK) result.gained++;
    if (was === OK && status !== OK) {
      const ends = pairs?.endsOf(trip);
      result.cutsOff = result.lost === 0 ? ends : result.cutsOff?.filter((end) => ends?.includes(end));
      result.lost++;
      result.lostVolume += volume;
    }
    const id = textAt(ids, trip);
    if (Math.abs(extra) > largestChange) {
      largestChange = Math.abs(extra);
      result.example = { trip, id, before: before.cost[trip], after: cost };
    }
    tables.changes.add([result.name, id, STATUSES[was], STATUSES[status], before.cost[trip], cost]);
  };
  const end = (): void => {
    tables.scenarios.add([result.name, result.changed, result.lost, result.gained, result.extraCost]);
    results.rows += result.changed;
    if (result.changed > 0) {
      results.effective++;
      if (result.extraCost > 0) results.costliest.push(result);
      if (results.worst.push(result) > 2 * RANKED) rank();
    }
    [result, largestChange] = [begin(result.number + 1), -1];
  };
  for await (const piece of createReadStream(spool, { highWaterMark: PIECE_BYTES })) {
    const records = new Float64Array(new Uint8Array(piece).buffer);
    for (let at = 0; at < records.length; at += 3)
      records[at] === END ? end() : add(records[at], records[at + 1], records[at + 2]);
    for (const table of [tables.scenarios, tables.changes]) await table.write();
  }
  rank();
  return results.worst.some(({ lost }) => lost > 0) ? results : { ...results, costliest: [] };
}
