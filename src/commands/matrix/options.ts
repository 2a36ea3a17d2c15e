import type { Option } from '../../base/option.js';
import { flag, integer, number, table, text } from '../../base/option.js';
import { END_OPTIONS } from '../../formats/options.js';
import { REPORT_GROUPS, sources } from '../../pipeline/options.js';

export const MATRIX_GROUPS = {
  Matrix: {
    sources,
    targets: table('The same for the targets (default: the sources)'),
    within: number('Only the pairs that cost at most this', -Number.MAX_VALUE),
    nearest: integer("Only each source's nearest targets, up to this many", 1),
    wide: flag(
      'One row for each source and one column for each target. As JSON, a table for the cost and for each --sum',
    ),
    value: text('With --wide, the --sum that fills the table in place of the cost'),
    fill: {
      syntax: 'text',
      help: 'With --wide, what stands where there is no route, in place of a blank or null',
      check: (name, value) => (typeof value === 'number' ? value : text('').check(name, value)),
    } satisfies Option<string | number>,
    ...END_OPTIONS,
  },
  ...REPORT_GROUPS,
};
