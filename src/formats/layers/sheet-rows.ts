// What people add to a table in a spreadsheet: merged cells, a header of two rows, and rows of totals.

import type { Cell } from './sheet-cells.js';
import { storedNumber, textOf } from './values.js';
import type { Range, Row } from './workbook.js';

/** Gives every cell of a merged range the value of its first. Takes the rows from the top down. */
export class MergedCells {
  private next = 0;
  private open: (Range & { value?: Cell })[] = [];

  /** Cells right of `width` are left alone. */
  constructor(
    private readonly ranges: Range[],
    private readonly width: number,
  ) {}

  fill({ cells, line }: Row): void {
    for (; this.ranges[this.next]?.top <= line; this.next++) {
      const range = this.ranges[this.next];
      if (range.top === line && cells[range.left] !== undefined) this.open.push({ ...range, value: cells[range.left] });
    }
    if (this.open.length > 0) this.open = this.open.filter(({ bottom }) => bottom >= line).slice(-this.width);
    for (const { left, right, value } of this.open)
      for (let column = left; column <= Math.min(right, this.width - 1); column++) cells[column] = value as Cell;
  }
}

/** The names, if the row below the header completes it, as `lon` and `lat` do under a merged `Start`. */
export function twoRowHeader(upper: Row, lower: Row | undefined, merges: Range[]): string[] | undefined {
  const own = merges.filter(({ top }) => top === upper.line);
  if (lower?.line !== upper.line + 1 || !lower.cells.every((cell) => typeof cell === 'string')) return undefined;
  if (!own.some(({ left, bottom }) => bottom > upper.line || lower.cells[left + 1])) return undefined;
  return Array.from({ length: Math.max(upper.cells.length, lower.cells.length) }, (_, column) => {
    const group = own.find(({ left, right }) => left <= column && column <= right)?.left ?? column;
    return `${textOf(upper.cells[group])} ${textOf(lower.cells[column])}`.trim();
  });
}

const TOTAL = /\b(?:(?:sub)?totals?|sum|summe|gesamt|ergebnis|somme|totaal|totale)\b/i;

/** A row of totals has a gap or a label, and either a formula that adds up its column, or a label and the sum of the numbers above. */
export class TotalRows {
  /** The sum of each column since the last row of totals, and since the top. */
  private readonly sums = [new Map<number, number>(), new Map<number, number>()];
  private lastCount = 0;

  isTotal({ cells, sumsColumn }: Row, columns: number[]): boolean {
    let [count, isLabelled] = [0, false];
    for (const column of columns) {
      const cell = cells[column];
      if (cell !== undefined && count++ === 0) isLabelled = typeof cell === 'string' && TOTAL.test(cell);
    }
    const addsUp = (column: number): boolean =>
      this.sums.some((sums) => Math.abs((sums.get(column) ?? NaN) / (storedNumber(cells[column]) ?? NaN) - 1) < 1e-3);
    const standsOut = count < this.lastCount || (sumsColumn && isLabelled);
    if (standsOut && (sumsColumn || (isLabelled && columns.some(addsUp)))) {
      this.sums[0].clear();
      return true;
    }
    this.lastCount = count;
    for (const column of columns) {
      const number = storedNumber(cells[column]);
      if (number !== undefined) for (const sums of this.sums) sums.set(column, (sums.get(column) ?? 0) + number);
    }
    return false;
  }
}
