import { choice, integer, type Option, path, table } from '../../base/option.js';
import {
  END_OPTIONS,
  INPUT_OPTIONS,
  METRIC_OPTIONS,
  PLACES_OPTIONS,
  QUERY_OPTIONS,
  VOLUME_OPTIONS,
} from '../../formats/options.js';
import { MAP_GROUPS, outputFormat, REDIS_OPTIONS, resume } from '../../pipeline/options.js';
import { INDEX_OPTIONS, memory } from '../../routing/options.js';

export const WHATIF_GROUPS = {
  Scenarios: {
    changes: table('A table of closures, new costs and factors, with a column that names their scenario'),
    eachEdge: {
      syntax: 'number',
      mayBeBare: true,
      help: 'Close each edge that a trip uses in turn, or only this many of the busiest',
      check: (name, count) => (typeof count === 'boolean' ? count : integer('', 1).check(name, count)),
    } satisfies Option<number | boolean>,
  },
  Trips: {
    sources: table('In place of the queries, a table of points. There is a trip from each to every other'),
    targets: table('A table of the points that the trips from --sources go to'),
    ...VOLUME_OPTIONS,
    ...PLACES_OPTIONS,
    approach: END_OPTIONS.approach,
    driveOn: END_OPTIONS.driveOn,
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
    // The memory limit decides the method, and so the order of equally busy edges.
    memory: { ...memory, identity: undefined },
  },
  ...MAP_GROUPS,
  Input: { ...INPUT_OPTIONS, ...METRIC_OPTIONS, columns: QUERY_OPTIONS.columns },
  General: REDIS_OPTIONS,
};
