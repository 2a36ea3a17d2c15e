import { sharedCopy } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { MAX_COST } from '../../base/limits.js';
import type { Cells } from '../grid/cells.js';
import type { CellLinks } from './lattice.js';

/** A cell as `[x, y]`, `[x, y, floor]` or `{ x, y, floor }`. */
export type GivenCell = readonly (number | string)[] | { x: number; y: number; floor?: string | number };

/** Sets the cost of one step in one direction. Between cells that are apart it is a lift or a portal. */
export interface Link {
  from: GivenCell;
  to: GivenCell;
  cost: number | 'closed';
}

/** Checks users' links, and collects them. */
export class LinkList {
  /** How many close a step that the map does not have. */
  idle = 0;
  private readonly costs = new Map<number, Map<number, number>>();

  constructor(private readonly cells: Cells) {}

  add({ from, to, cost }: Link): void {
    const value = cost === 'closed' ? Infinity : cost;
    if (!(typeof value === 'number' && value >= 0 && (value <= MAX_COST || value === Infinity)))
      throw new InputError(`a link costs 0 or more, or is "closed", not ${quote(String(cost))}`);
    const [tail, head] = [from, to].map((end) => this.cellOf(end, value < Infinity));
    if (tail === head) throw new InputError('a link joins two different cells');
    if (!this.costs.has(tail)) this.costs.set(tail, new Map());
    const known = this.costs.get(tail) as Map<number, number>;
    if ((known.get(head) ?? value) !== value)
      throw new InputError(
        `this link is given twice, and was ${known.get(head) === Infinity ? 'closed' : `at ${known.get(head)}`} before`,
      );
    known.set(head, value);
    this.idle += Number(value === Infinity && this.cells.directionOf(tail, head) < 0);
  }

  sorted(): CellLinks {
    const byKey = <Value>(map: Map<number, Value>): [number, Value][] => [...map].sort(([a], [b]) => a - b);
    const links = byKey(this.costs).flatMap(([from, heads]) => byKey(heads).map(([to, cost]) => ({ from, to, cost })));
    return {
      from: sharedCopy(Int32Array.from(links, ({ from }) => from)),
      to: sharedCopy(Int32Array.from(links, ({ to }) => to)),
      cost: sharedCopy(Float64Array.from(links, ({ cost }) => cost)),
    };
  }

  private cellOf(given: GivenCell, mustBeFree: boolean): number {
    const { cells } = this;
    const [x, y, floor] = given && 'x' in given ? [given.x, given.y, given.floor] : (given ?? []);
    if (typeof x !== 'number' || typeof y !== 'number') throw new InputError('each end of a link needs an x and a y');
    const cell = cells.at(x, y, cells.levelNamed(floor));
    const name = `${x},${y}${cells.hasFloors ? ` on floor ${floor ?? 0}` : ''}`;
    if (cell < 0) throw new InputError(`${name} is not a cell of the map`);
    const { grid, first } = cells.floorOf(cell);
    // A clearance may close a cell that the map has free.
    if (mustBeFree && cells.costOf(cell) === 0 && !grid.margin?.cells.includes(cell - first))
      throw new InputError(`${name} is a wall, so no link can use it`);
    return cell;
  }
}
