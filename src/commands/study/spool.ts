// Until a study ends, its runs lie in a spool, so that it can be resumed. Each entry is a length of 32 bits, and then
// `Runs` as V8 serialises it.

import { open } from 'node:fs/promises';
import { deserialize, serialize } from 'node:v8';
import { describeQuery, type Queries, sliceQueries } from '../../formats/queries/query-list.js';
import type { TableOutput } from '../../formats/reports/table-output.js';
import { addTally, emptyTally, type Tally } from '../../pipeline/by-trip/tally.js';
import type { Chart } from '../../report/study/charts.js';
import type { StudyReport } from '../../report/study/page.js';
import { byMeasure, MEASURES, type Results, type Series } from '../../report/study/results.js';

/** Some consecutive runs of one configuration on one map. */
export interface Runs extends Series {
  /** The number of the first one's query. */
  from: number;
  rows: Uint8Array;
  /** Only with the first runs of a map. */
  set?: { name: string; optimal: Float64Array; batches: Queries[]; tally: Tally };
  /** Only with the last runs of a configuration: what it expands for one query. */
  picture?: { query: string; chart: Chart };
}

export function spooled(runs: Runs): Uint8Array {
  const entry = Buffer.concat([Buffer.alloc(4), serialize(runs)]);
  entry.writeUInt32LE(entry.length - 4);
  return entry;
}

export interface Gathered extends Pick<StudyReport, 'regions' | 'nameOf'> {
  /** By map. */
  parts: Results[];
  tally: Tally;
}

/** Collects the measures of all runs, and passes their rows on to `table`. */
export async function gatherRuns(spool: string, table: TableOutput): Promise<Gathered> {
  const [parts, queries]: [Results[], Queries[][]] = [[], []];
  const tally = emptyTally();
  const regions: StudyReport['regions'] = { query: '', charts: [] };
  for await (const { from, rows, set, picture, ...measures } of entriesOf(spool)) {
    if (set) {
      parts.push({ map: set.name, optimal: set.optimal, series: [] });
      queries.push(set.batches);
      addTally(tally, set.tally);
    }
    const { optimal, series } = parts[parts.length - 1];
    if (from === 0) series.push({ ...measures, ...byMeasure(() => new Float64Array(optimal.length)) });
    for (const measure of MEASURES) series[series.length - 1][measure].set(measures[measure], from);
    await table.write(rows);
    if (!picture) continue;
    regions.query = picture.query;
    regions.charts.push(picture.chart);
  }

  const nameOf = (query: number): string => {
    let [part, within] = [0, query];
    while (within >= parts[part].optimal.length) within -= parts[part++].optimal.length;
    return `${parts.length > 1 ? `${parts[part].map}, ` : ''}${describeQuery(queryAt(queries[part], within), 0)}`;
  };
  return { parts, tally, regions, nameOf };
}

async function* entriesOf(spool: string): AsyncGenerator<Runs> {
  const file = await open(spool);
  try {
    for (const length = Buffer.alloc(4); (await file.read(length)).bytesRead > 0; )
      yield deserialize((await file.read(Buffer.alloc(length.readUInt32LE()))).buffer);
  } finally {
    await file.close();
  }
}

/** A batch of that one query. */
export function queryAt(batches: Queries[], query: number): Queries {
  const batch = batches.findLast(({ first }) => first <= query) as Queries;
  return sliceQueries(batch, query - batch.first, query - batch.first + 1);
}
