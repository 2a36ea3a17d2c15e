import { withRoom } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { checkSize, MAX_COST } from '../../base/limits.js';
import { isJsonArray, isNumber, readJsonArrays } from '../json.js';
import type { CELL_MEANINGS, MapOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import { looksNumeric } from '../table/numbers.js';
import { TextTable } from '../table/text-table.js';
import { extensionOf } from '../text-file.js';
import { finishGrid } from './finish-grid.js';
import { FOR_ANY_GRID, type MapFormat, type MapReading } from './format.js';
import { valuePricer } from './terrain.js';

export const NEEDS_CELLS =
  'a table of numbers is ambiguous. For a grid, give --cells walls (0 free, 1 wall), --cells costs (0 wall) or ' +
  '--cells marked (0 free, 1 start, 2 wall, 3 goal). For rows of from, to and cost, give --format edges';

/** Infinity and missing values, as NumPy and R write them. */
const NO_NUMBER = /^(?:[+-]?inf(?:inity)?|[+-]?nan|na)$/i;

const LAYOUT: TableLayout = {
  expected: 'rows of numbers',
  isHeader: () => false,
  isPlainRow: (fields) => fields.every((field) => looksNumeric(field) || NO_NUMBER.test(field)),
  positional: true,
};

/** A number for each cell, as a table or as a JSON array of rows. */
export const numberGrid: MapFormat = {
  title: 'table of cells',
  options: [...FOR_ANY_GRID, 'cells', 'terrain'],
  recognises: (file, options) => options.cells !== undefined || pricesValues(options) || isJsonArray(file),

  async read(file, options) {
    if (options.cells === undefined && !pricesValues(options)) throw new InputError(NEEDS_CELLS);
    const meaning = options.cells ?? 'costs';
    if (meaning !== 'costs' && options.terrain && !options.lenient?.includes('terrain'))
      throw new InputError(`--terrain does not apply to --cells ${meaning}`);
    const cells = new Cells(meaning, valuePricer(options));
    if (isJsonArray(file) || extensionOf(file.path) === 'json') {
      for (const row of await readJsonArrays(file)) cells.addRow(row);
      return cells.finish(options);
    }
    const table = new TextTable(file, LAYOUT, options);
    const numbers = table.numbers('a cell');
    await table.forEach((fields) => {
      if (cells.height === 0 && fields.length > 2 && fields.every((field, x) => field === String(x))) {
        if (fields.length > 4)
          throw new InputError('this row could be column numbers. Delete it, or if it is cells, write its 0 as 0.0');
        options.onNote?.(`${file.path}: the first row, ${fields}, was read as cells and not as column numbers`);
      }
      cells.addRow(fields.map((field) => (NO_NUMBER.test(field) ? NaN : numbers.read(field))));
    });
    return cells.finish(options);
  },
};

function pricesValues({ terrain, lenient }: MapOptions): boolean {
  return /^\s*[\d*+.-]+\s*=/.test(terrain ?? '') && !lenient?.includes('terrain');
}

class Cells {
  height = 0;
  private width = 0;
  private costs: Uint8Array | Float64Array;
  private readonly marks = { starts: [] as number[], goals: [] as number[] };

  constructor(
    readonly meaning: (typeof CELL_MEANINGS)[number],
    private readonly priceOf: (value: number) => number,
  ) {
    this.costs = meaning === 'costs' ? new Float64Array(0) : new Uint8Array(0);
  }

  addRow(values: unknown[]): void {
    if (this.height === 0) this.width = values.length;
    const { width } = this;
    if (values.length !== width)
      throw new InputError(`row ${this.height} has ${values.length} cells, but row 0 has ${width}`);
    checkSize('cells', (this.height + 1) * width);
    this.costs = withRoom(this.costs, (this.height + 1) * width);
    for (let x = 0, cell = this.height * width; x < width; x++, cell++) {
      const value = values[x] === null ? NaN : isNumber(values[x]) ? Number(values[x]) : values[x];
      const cost = typeof value === 'number' ? this.costOf(value, cell) : NaN;
      if (!(cost >= 0 && cost <= MAX_COST)) {
        const legal = { walls: '0 or 1', costs: 'a number up to 1e100', marked: '0, 1, 2 or 3' }[this.meaning];
        const found = typeof value === 'number' ? value : typeof value === 'string' ? quote(value) : 'not a number';
        throw new InputError(`cell ${x},${this.height} is ${found}, but --cells ${this.meaning} takes ${legal}`);
      }
      this.costs[cell] = cost;
    }
    this.height++;
  }

  async finish(options: MapOptions): Promise<MapReading> {
    const { width, height, costs, meaning } = this;
    const map = await finishGrid({ width, height, costAt: (cell) => costs[cell] }, options);
    return { map, marks: meaning === 'marked' ? this.marks : undefined, facts: { cells: meaning } };
  }

  private costOf(value: number, cell: number): number {
    if (this.meaning === 'costs') return this.priceOf(value);
    if (this.meaning === 'walls') return [1, 0][value];
    // Two marks of a kind are enough to show that there is no single query.
    const marked = value === 1 ? this.marks.starts : value === 3 ? this.marks.goals : undefined;
    if (marked && marked.length < 2) marked.push(cell);
    return [1, 1, 0, 1][value];
  }
}
