// The options of each job, by the headings that they have in its help.

import type { Writable } from 'node:stream';
import { InputError, quote } from '../base/errors.js';
import {
  choice,
  flag,
  type Given,
  incidental,
  integer,
  list,
  number,
  type Option,
  path,
  type Schema,
  text,
  withDefault,
} from '../base/option.js';
import {
  GRAPH_OPTIONS,
  GRID_OPTIONS,
  INPUT_OPTIONS,
  QUERY_OPTIONS,
  TEXT_OPTIONS,
  VOLUME_OPTIONS,
} from '../formats/options.js';
import { REPORT_FORMAT_NAMES, type ReportFormatName } from '../formats/reports/names.js';
import { SNAP_OPTIONS } from '../map/options.js';
import { PATH_OPTIONS, SEARCH_OPTIONS } from '../routing/options.js';
import { ALGORITHMS, type AlgorithmName } from '../search/algorithms.js';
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

/** Bytes from megabytes, or from text such as `512MB` or `8GiB`. */
export function parseSize(size: number | string): number {
  const [, amount, unit = 'm', binary] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(i)?)?b?$/i.exec(String(size)) ?? [];
  const power = /\d ?b$/i.test(String(size)) ? 0 : 'kmgt'.indexOf(unit.toLowerCase()) + 1;
  if (Number(amount) > 0) return Number(amount) * (binary ? 1024 : 1000) ** power;
  throw new InputError(`--memory must be a size such as 512MB or 8GB, not ${quote(String(size))}`);
}

const memory = withDefault<number | string>('4GB', {
  syntax: 'text',
  help: 'The most that an index may take, such as 512MB. A bare number is megabytes',
  check(_, size: number | string) {
    parseSize(size);
    return size;
  },
  // It decides what `auto` picks, and how much of a hierarchy is tabulated.
  identity: (size, { algorithm }) => (algorithm === 'auto' || algorithm === 'ch' ? size : undefined),
});

export const INDEX_OPTIONS = {
  index: {
    ...path('Keep the preprocessing, and a network imported from an extract, in this file for later runs'),
    // `auto` counts a kept index as free.
    identity: (_, { algorithm }) => (algorithm === 'auto' ? 'given' : undefined),
  } satisfies Option<string>,
  memory,
};
export type IndexOptions = Given<typeof INDEX_OPTIONS>;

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
function output(help: string): Option<string | Writable> {
  return incidental({ syntax: 'path', help, check: (_, target) => target as string | Writable });
}

const report = output('Where the report goes (default: standard output). A name that ends in .gz is gzipped');
const outputFormat: Option<ReportFormatName> = {
  ...choice(
    REPORT_FORMAT_NAMES,
    `${REPORT_FORMAT_NAMES.join(', ')} (default: by the name after -o, and otherwise csv)`,
  ),
  identity: (name) => (name === 'csv' ? undefined : name),
};
const resume = incidental(
  flag(
    "An unfinished run of the same command goes on by itself, and --no-resume starts afresh. --resume also takes an earlier version's checkpoint, and refuses that of another command",
  ),
);
const verify = incidental(
  integer('Solve this many sampled queries again with Dijkstra, and exit 1 if any differs', 0, 10_000_000),
);
const seed = (help: string): Option<number> & { default: number } => withDefault(1, integer(help, 0));

const ROW_OPTIONS = { ...PATH_OPTIONS, timing: flag('Add a column with the microseconds of each search') };
const changes = path('A table of closures, new costs and factors to apply to the map');
const MAP_GROUPS = {
  Input: { ...INPUT_OPTIONS, changes },
  Grids: GRID_OPTIONS,
  Graphs: { ...GRAPH_OPTIONS, ...SNAP_OPTIONS },
};
const TABLE_GROUPS = { ...MAP_GROUPS, Input: { ...MAP_GROUPS.Input, ...QUERY_OPTIONS } };
const { algorithm: _, heuristic, weight, ...SEARCH_RULES } = SEARCH_OPTIONS;

/** What all jobs that write a report of answers take. */
export const REPORT_GROUPS = {
  Report: { output: report, outputFormat, resume, ...PATH_OPTIONS },
  Search: { ...SEARCH_OPTIONS, ...INDEX_OPTIONS, verify },
  ...TABLE_GROUPS,
  General: REDIS_OPTIONS,
};

export const RUN_GROUPS = { ...REPORT_GROUPS, Report: { ...REPORT_GROUPS.Report, ...ROW_OPTIONS } };

export const MATRIX_GROUPS = {
  Matrix: {
    sources: path('A table of points: x,y or lon,lat or node, and an optional id (default: every node)'),
    targets: path('The same for the targets (default: the sources)'),
    within: number('Only the pairs that cost at most this', -Number.MAX_VALUE),
    nearest: integer("Only each source's nearest targets, up to this many", 1),
    wide: flag(
      'One row for each source and one column for each target. As JSON, a table for the cost and for each --sum',
    ),
    value: text('With --wide, the --sum that fills the table in place of the cost'),
  },
  ...REPORT_GROUPS,
};

const POINT_GROUPS = { ...TABLE_GROUPS, General: REDIS_OPTIONS };
export const REACH_GROUPS = {
  Reach: {
    sources: MATRIX_GROUPS.Matrix.sources,
    within: list(number('The limits of cost, separated by commas', -Number.MAX_VALUE), ','),
    targets: path('A table of the points to count (default: every node or free cell)'),
    count: list(text('A column of the targets to add up, such as jobs. May be repeated')),
    margin: number(
      "How far an area extends beyond its streets, in metres or a planar map's units (default 100 m)",
      1e-9,
    ),
  },
  Report: { output: report, outputFormat, resume },
  Search: {
    algorithm: choice(['auto', 'dijkstra', 'tree', 'ch'], 'auto (default), dijkstra, tree or ch'),
    ...INDEX_OPTIONS,
    verify,
  },
  ...POINT_GROUPS,
};
export const FIELD_GROUPS = {
  Field: { targets: path('A table of points: x,y or lon,lat or node, and an optional id') },
  Report: {
    output: { ...report, help: `${report.help}. On a grid, .asc, .tif and .png get the costs alone` },
    outputFormat,
    resume,
    verify,
    index: INDEX_OPTIONS.index,
  },
  ...POINT_GROUPS,
};
export const LOADS_GROUPS = {
  Report: { ...VOLUME_OPTIONS, output: report, outputFormat, resume },
  Search: {
    ...REPORT_GROUPS.Search,
    algorithm: { ...SEARCH_OPTIONS.algorithm, help: SEARCH_OPTIONS.algorithm.help.replace(/\(.*/, '(default auto)') },
  },
  ...MAP_GROUPS,
  Input: { ...MAP_GROUPS.Input, columns: QUERY_OPTIONS.columns },
  General: REDIS_OPTIONS,
};
export const WHATIF_GROUPS = {
  Scenarios: {
    changes: path('A table of closures, new costs and factors, with a column that names their scenario'),
    eachEdge: {
      syntax: 'number',
      mayBeBare: true,
      help: 'Close each edge that a trip uses in turn, or only this many of the busiest',
      check: (name, count) => (typeof count === 'boolean' ? count : integer('', 1).check(name, count)),
    } satisfies Option<number | boolean>,
  },
  Trips: {
    sources: path('In place of the queries, a table of points. There is a trip from each to every other'),
    targets: path('A table of the points that the trips from --sources go to'),
    ...VOLUME_OPTIONS,
  },
  Report: {
    output: path('The folder for scenarios.csv, changes.csv and report.html'),
    outputFormat: { ...outputFormat, help: 'The format of the two tables (default csv)' },
    resume,
  },
  Search: {
    method: choice(
      ['auto', 'cch', 'astar'],
      'auto (default); cch, a customizable hierarchy; or astar on each changed map',
    ),
    ...INDEX_OPTIONS,
    // It decides the method, and so the order of equally busy edges.
    memory: { ...memory, identity: undefined },
  },
  ...MAP_GROUPS,
  Input: { ...INPUT_OPTIONS, columns: QUERY_OPTIONS.columns },
  General: REDIS_OPTIONS,
};

export const STUDY_GROUPS = {
  Study: {
    heuristics: list(
      {
        ...heuristic,
        help: 'Names as for "run --heuristic", separated by commas. The first is the baseline. A .mjs or .ts module has: export default (map) => (node, goal) => number, with map.x(node) and map.y(node)',
      },
      ',',
    ),
    weights: list({ ...weight, help: 'Weights of h, separated by commas (default 1)' }, ','),
    algorithms: list(
      choice(Object.keys(ALGORITHMS) as AlgorithmName[], 'Algorithms, separated by commas (default astar)'),
      ',',
    ),
    configurations: path('A YAML list in place of those three. Each item has a name and any options of a search'),
    seed: seed('The seed of the bootstrap'),
  },
  Report: {
    output: path('The folder for runs.csv, summary.csv, table.tex, manifest.json, report.html and charts/'),
    outputFormat: { ...outputFormat, help: 'The format of the runs (default csv)' },
    ...ROW_OPTIONS,
  },
  Search: { ...SEARCH_RULES, memory },
  ...TABLE_GROUPS,
  General: REDIS_OPTIONS,
};

export const AUDIT_GROUPS = {
  Audit: {
    heuristic,
    goals: integer('How many goals to check (default: all on a small map)', 1),
    seed: seed('The seed of the sample of goals'),
    memory,
    output: report,
  },
  ...MAP_GROUPS,
};

export const GENERATE_GROUPS = {
  Queries: {
    count: integer('How many', 1),
    seed: seed('The same seed gives the same queries'),
    by: withDefault(
      'uniform',
      choice(
        ['uniform', 'length', 'rank'],
        'uniform; length, for as many in each range of cost; or rank, for Dijkstra ranks 2, 4, 8 ...',
      ),
    ),
    buckets: withDefault(10, integer('How many ranges of cost --by length has', 1, 100_000)),
    scen: flag('Write a MovingAI scenario with true lengths, as -o FILE.scen does too'),
    output: report,
    outputFormat,
  },
  ...MAP_GROUPS,
};

export const DRAW_GROUPS = {
  Picture: {
    start: text("x,y or a node's id. Write a negative x as --start=-1.5,2"),
    goal: text('The same for the goal'),
    report: path('A report to draw over the map: routes, loads, a field, or areas as GeoJSON'),
    points: path('A table of points to mark, such as the stops of a report'),
    output: output('A .png file gets a picture (default: text on standard output, for a small grid)'),
  },
  Search: { ...SEARCH_OPTIONS, memory },
  ...MAP_GROUPS,
  Input: { ...MAP_GROUPS.Input, columns: QUERY_OPTIONS.columns },
};

export const INSPECT_GROUPS = { Report: { output: report }, ...MAP_GROUPS };

export const DIFF_GROUPS = {
  Diff: { ...LIMIT_OPTIONS, output: output('Write every change to this file'), outputFormat },
  Input: TEXT_OPTIONS,
};

/** What a job of a suite may set. The command line gives the defaults of all but `index`. */
const JOB_GROUPS = {
  'Defaults for every job': {
    ...SEARCH_OPTIONS,
    memory,
    verify,
    outputFormat: { ...outputFormat, help: 'The format of the reports (default csv)' },
    ...ROW_OPTIONS,
    ...GATE_OPTIONS,
  },
  ...TABLE_GROUPS,
};
export const SUITE_JOB_OPTIONS = merged({ ...JOB_GROUPS, Index: INDEX_OPTIONS });
export type SuiteJobOptions = OptionsOf<typeof JOB_GROUPS> & IndexOptions;

export const SUITE_GROUPS = {
  Suite: {
    output: path('The folder for the reports'),
    baseline: path("An earlier suite's folder. A job fails if its routes have changed"),
    allowRemoved: flag('Pass even if the baseline has reports that no job makes any more'),
    resume,
    mapsInMemory: withDefault(4, integer('How many jobs may be under way at once', 1)),
  },
  ...JOB_GROUPS,
  General: REDIS_OPTIONS,
};

export const SERVE_GROUPS = {
  Worker: {
    redis: { ...REDIS_OPTIONS.redis, help: 'The URL of Redis (default: $PATHMILL_REDIS_URL)' },
    heuristic: list(text('A heuristic module that runs may use. May be repeated')),
  },
};
