import { nameKey } from '../table/header.js';
import { OWN_LENGTH } from './columns.js';
import { accessIn } from './osm-tags.js';
import type { Source } from './source.js';

const OF_DIRECTION =
  /^(?:dir|(?:travel|traffic|traf|flow)dir\w*|dir(?:of)?travel|direction\w*|(?:is)?(?:one|two)way\w*|(?:is|bi|un)?directed|bidir\w*|bothways|reverse(?!d$)\w*|r(?:ev)?cost\w*|forward|backward)$/;
const OF_ACCESS =
  /^(?:access\w*|allowed\w*|modes?|(?:is)?(?:closed|blocked|open)|restrict\w*|prohibit\w*|foot|bicycle|hgv|psv|motorcycle|motorcar|motorvehi|(?:motor)?vehicle)$/;

/** Notes on the columns that could change a route, and are not read. */
export function unusedColumnNotes({ header, columns, direction, options }: Source): string[] {
  const { from, to, measures } = columns;
  const measured = measures.flatMap(({ forward, backward }) => [forward, backward]);
  const used = new Set([from, to, ...direction.columns, ...measured]);
  const unused = (pattern: RegExp): number[] =>
    header.names.flatMap((name, column) => (!used.has(column) && pattern.test(nameKey(name)) ? [column] : []));
  const ofDirection = options.directed || options.undirected || direction.passage ? [] : unused(OF_DIRECTION);
  const ofAccess = options.profile ? [] : unused(OF_ACCESS);
  const ofCost =
    measures[0].forward === OWN_LENGTH && !measures[0].isTime && !options.cost ? header.matches(['cost']) : [];
  const rule = direction.title ? `It goes ${direction.title}` : 'A column named "directed" or "oneway" would be';
  return [
    ofDirection.length > 0 && `${header.list(ofDirection)} may speak of direction, but is not read. ${rule}`,
    ofAccess.length > 0 &&
      `${header.list(ofAccess)} may say who can pass, but is not read. Every edge is open to all${accessIn(header) ? ' unless --profile says who travels' : ''}`,
    ofCost.length > 0 && `each line costs its length. To use ${header.list(ofCost)}, name it with --cost`,
  ].filter((note) => note !== false);
}
