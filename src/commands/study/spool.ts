// Until a study ends, its runs lie in a spool, so that it can be resumed and so that they need not be held. Each entry is two
// lengths of 32 bits, then `Runs` without its rows as V8 serialises it, and then the rows.

import { fstatSync, readSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { giveBack } from '../../base/lent-bytes.js';
import { describeQuery, type Queries } from '../../formats/queries/query-list.js';
import type { TableOutput } from '../../formats/reports/table-output.js';
import { addTally, emptyTally, type Tally } from '../../pipeline/by-trip/tally.js';
import type { Chart } from '../../report/study/chart-files.js';
import type { StudyReport } from '../../report/study/page.js';
import { joinSeries, queriesWhere, type Results, type Series } from '../../report/study/results.js';

/** Some consecutive runs of one configuration on one map. */
export interface Runs extends Series {
  /** The number of the first one's query. */
  from: number;
  rows: Uint8Array;
  /** Only with the first runs of a map. */
  set?: { name: string; optimal: Float64Array; queries: Queries; tally: Tally };
  /** Only with the last runs of a configuration: what it expands for one query. */
  picture?: { query: string; chart: Chart };
}

export function spooled({ rows, ...runs }: Runs): Uint8Array {
  const head = serialize(runs);
  const record = Buffer.concat([Buffer.from(Uint32Array.of(head.length, rows.length).buffer), head, rows]);
  giveBack(rows);
  return record;
}

export interface Gathered extends Pick<StudyReport, 'regions' | 'nameOf'> {
  /** By map. */
  parts: Results[];
  tally: Tally;
}

/** Passes the rows of all runs on to `table`. The results read their measures from the spool, which must stay open. */
export async function gatherRuns(spool: number, table: TableOutput): Promise<Gathered> {
  const bytesAt = (at: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafeSlow(length);
    readSync(spool, bytes, 0, length, at);
    return bytes;
  };
  const entryAt = (at: number): Omit<Runs, 'rows'> => deserialize(bytesAt(at + 8, bytesAt(at, 4).readUInt32LE()));

  /** For each map, and then for each configuration, where its entries lie. */
  const maps: { name: string; optimal: Float64Array; hasFailed: Uint8Array; entries: number[][] }[] = [];
  const tally = emptyTally();
  const regions: StudyReport['regions'] = { query: '', charts: [] };
  for (let at = 0, { size } = fstatSync(spool); at < size; ) {
    const { from, set, picture, cost } = entryAt(at);
    if (set) {
      maps.push({
        name: set.name,
        optimal: set.optimal.slice(),
        hasFailed: new Uint8Array(set.optimal.length),
        entries: [],
      });
      addTally(tally, set.tally);
    }
    const { hasFailed, entries } = maps[maps.length - 1];
    if (from === 0) entries.push([]);
    entries[entries.length - 1].push(at);
    for (let i = 0; i < cost.length; i++) if (!(cost[i] < Infinity)) hasFailed[from + i] = 1;
    if (picture) {
      regions.query = picture.query;
      regions.charts.push(picture.chart);
    }
    const [headLength, rowsLength] = new Uint32Array(bytesAt(at, 8).buffer);
    await table.write(bytesAt(at + 8 + headLength, rowsLength));
    at += 8 + headLength + rowsLength;
  }

  const parts = maps.map(({ name, optimal, hasFailed, entries }): Results => {
    const seriesOf = (configuration: number): Series => {
      const pieces = entries[configuration].map(entryAt);
      return { ...joinSeries(pieces), prepareSeconds: pieces[0].prepareSeconds, prepareBytes: pieces[0].prepareBytes };
    };
    return { map: name, optimal, common: queriesWhere(optimal.length, (query) => !hasFailed[query]), seriesOf };
  });
  let held: { part: number; queries: Queries } | undefined;
  const nameOf = (query: number): string => {
    let [part, within] = [0, query];
    while (within >= maps[part].optimal.length) within -= maps[part++].optimal.length;
    if (held?.part !== part) held = { part, ...(entryAt(maps[part].entries[0][0]).set as NonNullable<Runs['set']>) };
    return `${maps.length > 1 ? `${maps[part].name}, ` : ''}${describeQuery(held.queries, within)}`;
  };
  return { parts, tally, regions, nameOf };
}
