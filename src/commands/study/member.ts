import type { Queries } from '../../formats/queries/query-list.js';
import { fieldsOf } from '../../formats/reports/route-fields.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { readAllQueries, sampleOf, statedLengths } from '../../pipeline/benchmark-set.js';
import { type RowOutput, rowOutput } from '../../pipeline/by-trip/rows.js';
import type { Inputs } from '../../pipeline/inputs.js';
import { prepareSnapping } from '../../pipeline/snapping.js';
import { STUDY_GROUPS, type StudyOptions } from './options.js';

export type MemberOptions = Omit<StudyOptions, 'map' | 'queries'>;

/** One of a study's maps and its queries, as plain data. */
export interface LoadedMember {
  loaded: Inputs;
  snapping?: Snapping;
  queries: Queries;
  /** Set if a sample is still to be drawn, since the file does not say how long its queries are. */
  needsSample: boolean;
  /** The rows of the table of runs. Each configuration adds its labels. */
  rows: RowOutput & { labels: string[] };
}

/** `name` is the map's, if it is one of several. */
export async function readMember(loaded: Inputs, options: MemberOptions, name?: string): Promise<LoadedMember> {
  // All maps must give the same columns.
  const altered = loaded.altered || (name !== undefined && !!options.terrain);
  const source = await readAllQueries({ ...loaded, altered }, options);
  const labels = name === undefined ? [] : [name];
  const added = [
    ...fieldsOf('text', ...labels.map(() => 'map'), 'algorithm', 'heuristic'),
    ...fieldsOf('number', 'weight', 'optimal', 'h_start'),
    ...fieldsOf('integer', 'necessary'),
    ...fieldsOf('text', 'configuration'),
  ];
  const snapping = await prepareSnapping(source.locator, options);
  const rows = { ...rowOutput(source, options.outputFormat ?? 'csv', options, snapping, added), labels };
  const { sample, seed = STUDY_GROUPS.Study.seed.default } = options;
  const lengths = sample === undefined ? undefined : statedLengths(source.queries, source.ownColumns);
  const queries = sample !== undefined && lengths ? sampleOf(source.queries, lengths, sample, seed) : source.queries;
  return { loaded, snapping, queries, needsSample: sample !== undefined && !lengths, rows };
}
