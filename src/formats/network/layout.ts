import { quote } from '../../base/errors.js';
import type { MapOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { GEOMETRY_NAMES } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import { namesBothEnds } from './columns.js';

/** What a table of edges looks like. */
export function edgeLayout(options: MapOptions): TableLayout {
  const { from, to, format, unweighted, geometry } = options;
  const named = Object.entries({ '--from': from, '--to': to }).flatMap(([flag, name]) =>
    name === undefined ? [] : `${quote(name)}, which ${flag} names`,
  );
  // Rows without a header are from, to and cost.
  const mayLackHeader = [from, to].every((name) => name === undefined || name === 'from' || name === 'to');
  return {
    expected:
      named.length > 0
        ? `a column for each end of an edge, and among them ${named.join(', and ')}`
        : 'the columns from, to and cost. Name others with --from, --to and --cost',
    isHeader: (header) =>
      namesBothEnds(header, options) ||
      (named.length === 0 && geometry !== 'none' && (geometry ? header.isNamed(geometry) : header.has(GEOMETRY_NAMES))),
    // Without costs, a row is only two names, which may be any words.
    isData: (_, hasOwnNames) => !hasOwnNames && (unweighted === true || !mayLackHeader),
    isPlainRow: (fields) =>
      mayLackHeader &&
      ((fields.length === 3 && looksNumeric(fields[2])) ||
        ((format === undefined || (fields.length === 2 && unweighted === true)) && fields.every(looksNumeric))),
  };
}
