import type { FloatList } from '../../base/arrays.js';

/**
 * Changes to a map, in the order that they apply. Each is two numbers. The first is twice a row of a graph's edge table or
 * a grid's cell, plus 1 if the second is a factor and not a new cost. A cost of Infinity closes it.
 */
export type Changes = Float64Array;

export function addChange(changes: FloatList, place: number, value: number, isFactor: boolean): void {
  changes.push(2 * place + Number(isFactor));
  changes.push(value);
}

/** The row or cell of the change that starts at `at`. */
export function placeOfChange(changes: Changes, at: number): number {
  return Math.floor(changes[at] / 2);
}

/** What that change makes of `cost`. No factor opens what is closed. */
export function changedCost(changes: Changes, at: number, cost: number): number {
  return changes[at] % 2 === 0 ? changes[at + 1] : cost === Infinity ? cost : cost * changes[at + 1];
}
