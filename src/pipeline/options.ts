// The options that several commands have. A group is a heading in the help.

import type { Writable } from 'node:stream';
import {
  choice,
  flag,
  type Given,
  incidental,
  integer,
  number,
  type Option,
  type Schema,
  table,
  text,
  withDefault,
} from '../base/option.js';
import { DIGITS } from '../formats/number-text.js';
import {
  GRAPH_OPTIONS,
  GRID_OPTIONS,
  INPUT_OPTIONS,
  METRIC_OPTIONS,
  QUERY_OPTIONS,
  TEXT_OPTIONS,
  TRIP_OPTIONS,
} from '../formats/options.js';
import { REPORT_FORMAT_NAMES, type ReportFormatName } from '../formats/reports/names.js';
import { SNAP_OPTIONS } from '../map/options.js';
import { INDEX_OPTIONS, type IndexOptions, memory, PATH_OPTIONS, SEARCH_OPTIONS } from '../routing/options.js';
import { TOLERANCE } from '../search/search.js';

export type Groups = Record<string, Schema>;

type Intersection<Union> = (Union extends unknown ? (part: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
/** The options of all groups in one schema. */
export type Merged<G extends Groups> = Intersection<G[keyof G]>;
/** The values that a job with these groups may be given. */
export type OptionsOf<G extends Groups> = Given<Intersection<G[keyof G]>>;

export function merged<G extends Groups>(groups: G): Merged<G> {
  return Object.assign({}, ...Object.values(groups));
}

export const WORKER_OPTIONS = {
  workers: incidental(integer('How many threads search (default: one a core)', 1, 1024)),
};

export const REDIS_OPTIONS = {
  redis: incidental<Option<string | boolean>>({
    syntax: 'text',
    mayBeBare: true,
    help: 'Search on the machines that run "pathmill worker" with this URL (without one: $PATHMILL_REDIS_URL)',
    check: (name, url) => (typeof url === 'boolean' ? url : text('').check(name, url)),
  }),
};

export const LIMIT_OPTIONS = {
  tolerance: withDefault(TOLERANCE, number('The relative change in a cost that still counts as none', 0)),
  slack: number('A cost may also change by this much', 0),
  maxChanged: number('Pass if at most this many percent of the rows fail', 0, 100),
  sameRoutes: flag('Also fail if a cost holds while the path, the edges or a sum differ'),
  maxExpansionGrowth: number('Also fail if expansions grew by more than this many percent in all', 0),
};
export const GATE_OPTIONS = {
  ...LIMIT_OPTIONS,
  minOk: number(
    'Fail a job if fewer than this many percent of its queries have a route (default: if none has)',
    0,
    100,
  ),
};
export type Limits = Given<typeof LIMIT_OPTIONS>;

/** The library also takes a stream. */
export function output(help: string): Option<string | Writable> {
  return incidental({ syntax: 'path', help, check: (_, target) => target as string | Writable });
}

export const report = output('Where the report goes (default: standard output). A name that ends in .gz is gzipped');
export const outputFormat: Option<ReportFormatName> = {
  ...choice(
    REPORT_FORMAT_NAMES,
    `${REPORT_FORMAT_NAMES.join(', ')} (default: by the name after -o, and otherwise csv)`,
  ),
  identity: (name) => (name === 'csv' ? undefined : name),
};
export const resume = incidental(
  flag(
    "An unfinished run of the same command goes on by itself, and --no-resume starts afresh. --resume also takes an earlier version's checkpoint, and refuses that of another command",
  ),
);
export const verify = incidental(
  integer('Solve this many sampled queries again with Dijkstra, and exit 1 if any differs', 0, 10_000_000),
);
export const seed = (help: string): Option<number> & { default: number } => withDefault(1, integer(help, 0));

export const round = integer('Write costs and sums with at most this many decimals', 0, DIGITS);

export const ROW_OPTIONS = {
  ...PATH_OPTIONS,
  round,
  timing: flag('Add a column with the microseconds of each search'),
};
const changes = table('A table of closures, new costs and factors to apply to the map');
export const MAP_GROUPS = {
  Input: { ...INPUT_OPTIONS, changes, ...METRIC_OPTIONS },
  Grids: GRID_OPTIONS,
  Graphs: { ...GRAPH_OPTIONS, ...SNAP_OPTIONS },
};
export const TABLE_GROUPS = { ...MAP_GROUPS, Input: { ...MAP_GROUPS.Input, ...QUERY_OPTIONS } };

/** What all jobs that write a report of answers take. */
export const REPORT_GROUPS = {
  Report: { output: report, outputFormat, resume, ...PATH_OPTIONS, round },
  Search: { ...SEARCH_OPTIONS, ...INDEX_OPTIONS, verify },
  ...TABLE_GROUPS,
  General: REDIS_OPTIONS,
};

export const POINT_GROUPS = { ...TABLE_GROUPS, General: REDIS_OPTIONS };

export const DIFF_GROUPS = {
  Diff: { ...LIMIT_OPTIONS, output: output('Write every change to this file'), outputFormat },
  Input: TEXT_OPTIONS,
};

/** What a job of a suite may set. The command line gives the defaults of all but `index`. */
export const JOB_GROUPS = {
  'Defaults for every job': {
    ...SEARCH_OPTIONS,
    memory,
    verify,
    outputFormat: { ...outputFormat, help: 'The format of the reports (default csv)' },
    ...ROW_OPTIONS,
    ...TRIP_OPTIONS,
    ...GATE_OPTIONS,
  },
  ...TABLE_GROUPS,
};
export const SUITE_JOB_OPTIONS = merged({ ...JOB_GROUPS, Index: INDEX_OPTIONS });
export type SuiteJobOptions = OptionsOf<typeof JOB_GROUPS> & IndexOptions;

export const sources = table('A table of points: x,y or lon,lat or node, and an optional id (default: every node)');
