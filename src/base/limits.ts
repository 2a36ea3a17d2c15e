import { InputError } from './errors.js';

/** These keep every index into a map's arrays, and into four words of scratch a node, below 2^31. */
const LIMITS = {
  cells: 2 ** 28,
  nodes: 100_000_000,
  arcs: 250_000_000,
  turns: 250_000_000,
  /** Each edge into a node that has a rule of its own makes a turn into every edge out of it. */
  'turns at one node': 2 ** 24,
  /** The speeds of all ways, edges and segments, at all times of day. */
  speeds: 2 ** 28,
};

/** No sum of this many costs can overflow to Infinity, which stands for "no route". */
export const MAX_COST = 1e100;

export function checkSize(what: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[what]) return;
  throw new InputError(
    `${count.toLocaleString('en-US')} ${what} are past the limit of ${LIMITS[what].toLocaleString('en-US')}`,
  );
}
