import type { FloatList } from '../base/arrays.js';
import { InputError, quote } from '../base/errors.js';
import { MAX_COST } from '../base/limits.js';

/**
 * Changes to a map, in the order that they apply. Each is two numbers. The first is twice a row of a graph's edge table or
 * a grid's cell, plus 1 if the second is a factor and not a new cost. Its fraction names one segment of the row, or is 0 for
 * all. A cost of Infinity closes it.
 */
export type Changes = Float64Array;

export const WHOLE_ROW = -1;
const MOST_SEGMENTS = 2 ** 21;

export function addChange(
  changes: FloatList,
  place: number,
  value: number,
  isFactor: boolean,
  segment = WHOLE_ROW,
): void {
  changes.push(2 * place + Number(isFactor) + (segment + 1) / MOST_SEGMENTS);
  changes.push(value);
}

export function segmentOfChange(changes: Changes, at: number): number {
  return (changes[at] - Math.floor(changes[at])) * MOST_SEGMENTS - 1;
}

export function isFactor(changes: Changes, at: number): boolean {
  return (Math.floor(changes[at]) & 1) === 1;
}

/** The row or cell of the change that starts at `at`. */
export function placeOfChange(changes: Changes, at: number): number {
  return Math.floor(changes[at] / 2);
}

/** What that change makes of `cost`. No factor opens what is closed. */
export function changedCost(changes: Changes, at: number, cost: number): number {
  return !isFactor(changes, at) ? changes[at + 1] : cost === Infinity ? cost : cost * changes[at + 1];
}

/** A change names an edge, a direction, a way or a cell, and gives a cost or a factor. */
export interface Change {
  /** Both directions of the edges with this id, or with `from` and `to` one of them. */
  edge?: string | number;
  /** Every edge that leads from the one node straight to the other. On an extract, they are consecutive nodes of a way. */
  from?: string | number;
  to?: string | number;
  /** The id of an OpenStreetMap way. */
  way?: string | number;
  /** A grid's cell. */
  x?: number;
  y?: number;
  floor?: string;
  /** For a whole edge or way, in each direction. On a grid it is per unit of length, and opens a wall. */
  cost?: number | 'closed';
  /** In place of a `cost`: what the present one is multiplied by. */
  factor?: number;
}

/** The change's cost or factor. */
export function valueOfChange({ cost, factor }: Change): number {
  if ((cost === undefined) === (factor === undefined))
    throw new InputError(`give a cost or a factor${cost === undefined ? '' : ', not both'}`);
  if (cost === 'closed' || cost === Infinity) return Infinity;
  const value = cost ?? factor;
  if (typeof value === 'number' && Math.abs(value) <= MAX_COST) return value;
  throw new InputError(`${quote(String(value))} cannot be a ${cost === undefined ? 'factor' : 'cost'}`);
}
