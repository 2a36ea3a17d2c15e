// A segment is the part of an extract's edge between two consecutive nodes. In any other graph a row is one segment.

import { shared, sharedCopy } from '../../base/arrays.js';
import { type Changes, changedCost, isFactor, placeOfChange, segmentOfChange, WHOLE_ROW } from '../changes.js';
import type { EdgeTable, InnerNodes, RowValues, Uneven } from './edge-table.js';

/** Shares that were worked out in different ways are equal within this. */
export const SAME_SHARE = 1e-11;

/** A row's segments are counted from 0 in the direction of travel. */
export class RowSegments {
  /** In all rows, and in both directions of every edge. */
  readonly count: number;
  private readonly edge: Int32Array;
  private readonly first: Int32Array;
  private readonly shares?: Float64Array;

  constructor({ edges, inner }: { edges?: EdgeTable; inner?: InnerNodes }) {
    this.edge = edges?.edge as Int32Array;
    this.first = edges?.shapes?.first as Int32Array;
    this.shares = inner?.share;
    this.count = inner ? 2 * (inner.share.length + this.first.length) : 0;
  }

  countOf(row: number): number {
    const { edge, first } = this;
    return this.shares ? first[(edge[row] >> 1) + 1] - first[edge[row] >> 1] + 1 : 1;
  }

  /** The number of a row's first segment among all. */
  firstOf(row: number): number {
    const edge = this.edge[row];
    return 2 * (this.first[edge >> 1] + (edge >> 1)) + (edge & 1) * this.countOf(row);
  }

  /** The share of a row that lies before one of its segments. */
  startOf(row: number, segment: number): number {
    if (segment === 0 || segment === this.countOf(row)) return Math.sign(segment);
    const [edge, shares] = [this.edge[row], this.shares as Float64Array];
    return edge & 1 ? 1 - shares[this.first[(edge >> 1) + 1] - segment] : shares[this.first[edge >> 1] + segment - 1];
  }

  /** The share of a row that one of its segments has. */
  lengthOf(row: number, segment: number): number {
    return this.startOf(row, segment + 1) - this.startOf(row, segment);
  }

  /** The share of a segment that lies within the `length` of its row after `from`. */
  overlap(row: number, segment: number, from: number, length: number): number {
    const [start, end] = [this.startOf(row, segment), this.startOf(row, segment + 1)];
    const common = Math.min(end, from + length) - Math.max(start, from);
    return common > SAME_SHARE ? common / (end - start) : 0;
  }

  valueOf(values: Float64Array, uneven: Uneven | undefined, row: number, segment: number): number {
    if (segment === WHOLE_ROW) return values[row];
    return uneven?.isUneven[row]
      ? uneven.values[this.firstOf(row) + segment]
      : values[row] * this.lengthOf(row, segment);
  }

  /** The value of the `length` of a row after `from`. Both are shares of it. */
  part(values: Float64Array, uneven: Uneven | undefined, row: number, from: number, length: number): number {
    if (!uneven?.isUneven[row]) return length > 0 ? length * values[row] : 0;
    let sum = 0;
    for (let segment = 0, count = this.countOf(row); segment < count; segment++) {
      const share = this.overlap(row, segment, from, length);
      if (share > 0) sum += share * uneven.values[this.firstOf(row) + segment];
    }
    return sum;
  }

  /** A copy in shared memory, with the changes applied. */
  changed({ values, uneven }: RowValues, changes: Changes): RowValues {
    const copy = {
      values: sharedCopy(values),
      uneven: uneven && { isUneven: sharedCopy(uneven.isUneven), values: sharedCopy(uneven.values) },
    };
    this.apply(copy, changes);
    return copy;
  }

  apply(target: RowValues, changes: Changes): void {
    const { values } = target;
    for (let at = 0; at < changes.length; at += 2) {
      const row = placeOfChange(changes, at);
      const segment = segmentOfChange(changes, at);
      if (segment === WHOLE_ROW && !(target.uneven?.isUneven[row] && isFactor(changes, at))) {
        values[row] = changedCost(changes, at, values[row]);
        if (target.uneven) target.uneven.isUneven[row] = 0;
        continue;
      }
      target.uneven ??= { isUneven: shared(Uint8Array, values.length), values: shared(Float64Array, this.count) };
      const { uneven } = target;
      let sum = 0;
      for (let own = 0, first = this.firstOf(row), count = this.countOf(row); own < count; own++) {
        const was = this.valueOf(values, uneven, row, own);
        uneven.values[first + own] = segment === own || segment === WHOLE_ROW ? changedCost(changes, at, was) : was;
        sum += uneven.values[first + own];
      }
      uneven.isUneven[row] = 1;
      values[row] = sum;
    }
  }

  /** Gives a row of `target` the values that it has in `model`. */
  restore(target: RowValues, model: RowValues, row: number): void {
    target.values[row] = model.values[row];
    if (!target.uneven) return;
    target.uneven.isUneven[row] = model.uneven?.isUneven[row] ?? 0;
    const first = this.firstOf(row);
    if (model.uneven) target.uneven.values.set(model.uneven.values.subarray(first, first + this.countOf(row)), first);
  }

  /** The rows that `changes` made dearer. Undefined if any part of one is now cheaper. */
  costlier(before: RowValues, after: RowValues, changes: Changes): Int32Array | undefined {
    const rows = rowsOfChanges(changes);
    for (const row of rows) {
      if (after.values[row] < before.values[row]) return undefined;
      if (!(before.uneven?.isUneven[row] || after.uneven?.isUneven[row])) continue;
      for (let own = 0; own < this.countOf(row); own++)
        if (this.valueOf(after.values, after.uneven, row, own) < this.valueOf(before.values, before.uneven, row, own))
          return undefined;
    }
    return rows;
  }
}

export function rowsOfChanges(changes: Changes): Int32Array {
  const rows = new Int32Array(changes.length / 2);
  for (let i = 0; i < rows.length; i++) rows[i] = placeOfChange(changes, 2 * i);
  return rows;
}

export function costsOf({ cost, uneven }: EdgeTable): RowValues {
  return { values: cost, uneven };
}
