import { statSync } from 'node:fs';
import { InputError, oneOf } from '../../base/errors.js';
import { STATUSES, type Status } from '../../map/status.js';
import { unescapeFormula } from '../csv-text.js';
import { openTable, openTableFile } from '../layers/formats.js';
import type { LayerTable } from '../layers/layer-table.js';
import type { TextOptions } from '../options.js';
import { isStandardInput } from '../streams.js';
import type { TableLayout } from '../table/dialect.js';
import { type Header, nameKey } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import type { Table } from '../table/table.js';
import { TextTable } from '../table/text-table.js';
import { extensionOf, TextFile } from '../text-file.js';
import { isWideJson, openWideJson } from './wide-json.js';

/** One answer in a report. */
export interface ReportRow {
  /** The values of the key's columns, with a NUL between them. */
  key: string;
  /** The start and the goal, where the key does not give them: two ids or four numbers, with a NUL between them. */
  ends: string;
  /** The snap distances, if the ends are points. Their nodes then depend on the map. */
  snaps?: number[];
  /** A wide matrix does not say why a cell is empty. */
  status: Status | 'no route';
  /** The cost, or in other kinds of report the load or the number of targets. */
  cost: number;
  expanded: number;
  /** The values of the reader's `details`. */
  details?: (string | number)[];
  line: number;
}

export interface ReportReader {
  /** Undefined for a file without rows or columns. */
  kind?: ReportKind;
  keys: string[];
  /** The names of all the other columns that are compared, such as a path, a sum or a kept column. */
  details: string[];
  batches: AsyncGenerator<ReportRow[]>;
  close(): void;
}

export type ReportKind = 'run' | 'matrix' | 'wide matrix' | 'reach' | 'field' | 'loads';

/** A report is of the first kind here whose columns it has. */
const KINDS: { kind: ReportKind; keys: string[]; value: string; others?: string[] }[] = [
  { kind: 'run', keys: ['id'], value: 'cost', others: ['status'] },
  { kind: 'reach', keys: ['source', 'within'], value: 'targets', others: ['status'] },
  { kind: 'matrix', keys: ['source', 'target'], value: 'cost', others: ['status'] },
  { kind: 'field', keys: ['node'], value: 'cost', others: ['status', 'target'] },
  { kind: 'field', keys: ['x', 'y', 'floor'], value: 'cost', others: ['status', 'target'] },
  { kind: 'field', keys: ['x', 'y'], value: 'cost', others: ['status', 'target'] },
  { kind: 'loads', keys: ['edge', 'from', 'to'], value: 'load' },
  { kind: 'loads', keys: ['from_x', 'from_y', 'from_floor', 'to_x', 'to_y', 'to_floor'], value: 'load' },
  { kind: 'loads', keys: ['from_x', 'from_y', 'to_x', 'to_y'], value: 'load' },
];
/** Columns that measure the search, and not its answer. */
const COUNTERS = ['expanded', 'generated', 'reopened', 'micros'];

export function kindOf(header: Header): (typeof KINDS)[number] | undefined {
  return KINDS.find(({ keys, value, others = [] }) =>
    [...keys, value, ...others].every((name) => header.has([nameKey(name)])),
  );
}

const LAYOUT: TableLayout = {
  expected: 'a report, with the columns id (or source and target), status and cost',
  isHeader: (header) =>
    kindOf(header) !== undefined ||
    header.names.length === 0 ||
    (header.names[0] === 'source' && header.names.length > 1),
  isPlainRow: () => false,
  isUniform: true,
  isData: () => true,
};

/** A report in any format that has one table, even after a spreadsheet has saved it again. */
export function openReportTable(file: string | TextFile, options: TextOptions): Promise<Table> {
  // Our own files never group thousands, so the point in 1.234 is a decimal point.
  const isOwn = typeof file === 'string' || /^[^\n;]*[,\t]/.test(file.head);
  const hasCommas = typeof file !== 'string' && /^[^\n]*\t[\s\S]*\t\d+,\d+[\t\n]/.test(file.head);
  return openTable(file, LAYOUT, {
    ...options,
    decimal: options.decimal ?? (isOwn && !hasCommas ? 'point' : undefined),
  });
}

export async function openReportReader(path: string, options: TextOptions): Promise<ReportReader> {
  const file = await openTableFile(path, options.encoding);
  if (file instanceof TextFile && isWideJson(file)) return wideJsonReader(file, options);
  const table = await openReportTable(file, options);
  try {
    const header = table.header as Header;
    const known = kindOf(header);
    const rows: ReportRow[] = [];
    const { onRow, details } = table.locating(() => (known ? longReader(table, known, rows) : wideReader(table, rows)));
    async function* batches(): AsyncGenerator<ReportRow[]> {
      for await (const _ of table.scan(onRow)) if (rows.length > 0) yield rows.splice(0);
    }
    const kind = known?.kind ?? (header.names.length > 0 ? 'wide matrix' : undefined);
    return { kind, keys: known?.keys ?? ['source', 'target'], details, batches: batches(), close: () => table.close() };
  } catch (error) {
    table.close();
    throw error;
  }
}

interface RowReader {
  onRow(fields: string[]): void;
  details: string[];
}

/** Only text formats put an apostrophe before a formula. */
export function textReader(table: Table): (text: string) => string {
  return table instanceof TextTable ? unescapeFormula : (text) => text;
}

function longReader(table: Table, { kind, keys, value }: (typeof KINDS)[number], rows: ReportRow[]): RowReader {
  const header = table.header as Header;
  // A column that `--keep` or `--sum` added may repeat a name in another case, and comes later.
  const columnsOf = (...names: string[]): number[] =>
    names.flatMap((name) => header.matches([nameKey(name)]).slice(0, 1));
  const [keyColumns, [cost], [status = -1], [expanded = -1]] = [keys, [value], ['status'], ['expanded']].map((names) =>
    columnsOf(...names),
  );
  const isByNodes = (header.matches(['start', 'startx'])[0] ?? -1) === header.matches(['start'])[0];
  const ends =
    kind !== 'run' ? [] : isByNodes ? columnsOf('start', 'goal') : columnsOf('start_x', 'start_y', 'goal_x', 'goal_y');
  const snaps = columnsOf(...['start', 'goal', 'source', 'target'].map((end) => `${end}_snap_distance`));
  const counters = kind === 'run' ? columnsOf(...COUNTERS) : [];
  const taken = new Set([...keyColumns, cost, status, ...ends, ...snaps, ...counters]);
  const details = [...header.names.keys()].filter((column) => !taken.has(column));

  const unescaped = textReader(table);
  const textOf = (text: string): string => unescaped(text).normalize();
  const readers = header.names.map((name, column) => table.numbers(name, column));
  const numberIn = (fields: string[], column: number): number =>
    fields[column] ? readers[column].read(fields[column]) : NaN;
  const detailIn = (fields: string[], column: number): string | number => {
    if (column === table.pointColumn) return JSON.stringify((table as LayerTable).geometry ?? null);
    const text = fields[column];
    try {
      // A long run of digits is an id, and so is one that starts with 0, and a kept text may only look like a number.
      return looksNumeric(text) && !/^(?:-?\d{16,}|0\d+)$/.test(text) ? numberIn(fields, column) : textOf(text);
    } catch {
      return textOf(text);
    }
  };
  const onRow = (fields: string[]): void => {
    const found =
      status < 0 || fields[status] === 'ok' ? 'ok' : oneOf('status', fields[status].toLowerCase(), STATUSES);
    if (found === 'ok' && fields[cost] === '') throw new InputError(`${header.names[cost]} is blank`);
    rows.push({
      key: keyColumns.map((column) => textOf(fields[column])).join('\0'),
      ends: ends.map((column) => textOf(fields[column])).join('\0'),
      snaps: snaps.length > 0 ? snaps.map((column) => numberIn(fields, column)) : undefined,
      status: found,
      cost: found === 'ok' ? numberIn(fields, cost) : NaN,
      expanded: kind === 'run' ? numberIn(fields, expanded) : NaN,
      details: details.length > 0 ? details.map((column) => detailIn(fields, column)) : undefined,
      line: table.line,
    });
  };
  // Each format has its own precision and system for a geometry.
  const nameOf = (column: number): string =>
    header.names[column] === 'geometry' ? `geometry in ${extensionOf(table.path)}` : header.names[column];
  return { onRow, details: details.map(nameOf) };
}

function cellRow(source: string, target: string, cost: number, line: number): ReportRow {
  const status = Number.isNaN(cost) ? 'no route' : 'ok';
  return { key: `${source}\0${target}`, ends: '', status, cost, expanded: NaN, line };
}

function wideReader(table: Table, rows: ReportRow[]): RowReader {
  const textOf = textReader(table);
  const targets = (table.header as Header).names.map(textOf);
  const costs = table.numbers('a cost');
  const onRow = (fields: string[]): void => {
    const source = textOf(fields[0]);
    for (let column = 1; column < targets.length; column++)
      rows.push(cellRow(source, targets[column], fields[column] === '' ? NaN : costs.read(fields[column]), table.line));
  };
  return { onRow, details: [] };
}

async function wideJsonReader(file: TextFile, { encoding }: TextOptions): Promise<ReportReader> {
  const isFile = !isStandardInput(file.path) && statSync(file.path).isFile();
  const reopen = isFile ? () => TextFile.open(file.path, encoding) : undefined;
  const { targets, sums, rows } = await openWideJson(file, reopen).finally(() => file.close());
  async function* batches(): AsyncGenerator<ReportRow[]> {
    for await (const { source, tables, line } of rows) {
      const [costs, ...others] = tables;
      yield costs.map((cost, i) => {
        const row = cellRow(source, targets[i], Number(cost ?? NaN), line);
        if (others.length > 0) row.details = others.map((values) => (values[i] === null ? '' : Number(values[i])));
        return row;
      });
    }
  }
  const close = (): void => void rows.return(undefined);
  return { kind: 'wide matrix', keys: ['source', 'target'], details: sums, batches: batches(), close };
}
