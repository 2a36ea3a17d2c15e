import { choice, flag, list, number, table, text } from '../../base/option.js';
import { END_OPTIONS } from '../../formats/options.js';
import { outputFormat, POINT_GROUPS, report, resume, sources, verify } from '../../pipeline/options.js';
import { INDEX_OPTIONS } from '../../routing/options.js';

export const REACH_GROUPS = {
  Reach: {
    sources,
    within: list(number('The limits of cost, separated by commas', -Number.MAX_VALUE), ','),
    targets: table('A table of the points to count (default: every node or free cell)'),
    count: list(text('A column of the targets to add up, such as jobs. May be repeated')),
    inbound: flag('The limit is on routes to each source, not from it'),
    ...END_OPTIONS,
    margin: number(
      "How far an area extends beyond its streets, in metres or a planar map's units (default 100 m)",
      1e-9,
    ),
  },
  Report: { output: report, outputFormat, resume },
  Search: {
    algorithm: choice(['auto', 'dijkstra', 'tree', 'ch', 'cch'], 'auto (default), dijkstra, tree, ch or cch'),
    ...INDEX_OPTIONS,
    verify,
  },
  ...POINT_GROUPS,
};
