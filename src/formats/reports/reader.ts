import { InputError, oneOf } from '../../errors.js';
import { STATUSES, type Status } from '../../search/status.js';
import type { TextOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import type { Header } from '../table/header.js';
import type { Table } from '../table/table.js';
import { TextTable } from '../table/text-table.js';
import { TextFile } from '../text-file.js';

/** One answer in a report. */
export interface ReportRow {
  /** The id, or for a matrix the source and the target with a NUL between. */
  key: string;
  /** The start and the goal, where the key does not give them. */
  ends: string;
  /** Whether the ends are the nodes that points were snapped to, which depend on the map. */
  snapped?: boolean;
  /** A wide matrix does not say why a cell is empty. */
  status: Status | 'no route';
  cost: number;
  expanded: number;
  line: number;
}

export interface ReportReader {
  kind: 'run' | 'matrix' | 'wide matrix';
  batches: AsyncGenerator<ReportRow[]>;
  close(): void;
}

const isLong = (header: Header): boolean =>
  ['status', 'cost'].every((name) => header.has([name])) && (header.has(['id']) || header.has(['target']));

const LAYOUT: TableLayout = {
  expected: 'a report, with the columns id (or source and target), status and cost',
  isHeader: (header) => isLong(header) || (header.names[0] === 'source' && header.names.length > 1),
  isPlainRow: () => false,
};

/** Reads what `run` or `matrix` wrote, even after a spreadsheet has saved it again. */
export async function openReportReader(path: string, options: TextOptions): Promise<ReportReader> {
  const file = await TextFile.open(path, options.encoding);
  try {
    // Our own files never group thousands, so 1.234 needs no asking.
    const table = new TextTable(file, LAYOUT, {
      ...options,
      decimal: options.decimal ?? (/^[^\n;\t]*,/.test(file.head) ? 'point' : undefined),
    });
    const header = table.header as Header;
    const kind = !isLong(header) ? 'wide matrix' : header.has(['id']) ? 'run' : 'matrix';
    const rows: ReportRow[] = [];
    const onRow = table.locating(() =>
      kind === 'wide matrix' ? wideReader(table, header, rows) : longReader(table, header, rows),
    );
    async function* batches(): AsyncGenerator<ReportRow[]> {
      for await (const _ of table.scan(onRow)) if (rows.length > 0) yield rows.splice(0);
    }
    return { kind, batches: batches(), close: () => file.close() };
  } catch (error) {
    file.close();
    throw error;
  }
}

function longReader(table: Table, header: Header, rows: ReportRow[]): (fields: string[]) => void {
  // A column that `--sum` added may repeat a name in another case, and comes later.
  const [id, source, target, status, cost, expanded] = ['id', 'source', 'target', 'status', 'cost', 'expanded'].map(
    (name) => header.matches([name])[0] ?? -1,
  );
  // The ends come before any column that `--keep` copied.
  const ends = (
    (header.matches(['start', 'startx'])[0] ?? -1) === header.matches(['start'])[0]
      ? ['start', 'goal']
      : ['startx', 'starty', 'goalx', 'goaly']
  ).flatMap((name) => header.matches([name]).slice(0, 1));
  if (id < 0 && source < 0) throw new InputError('a matrix needs the column source');
  const snapped = header.has(['startsnapdistance', 'goalsnapdistance']);
  const [costs, counts] = [table.numbers('cost', cost), table.numbers('expanded', expanded)];
  return (fields) => {
    const found = fields[status] === 'ok' ? 'ok' : oneOf('status', fields[status].toLowerCase(), STATUSES);
    rows.push({
      key: id < 0 ? `${fields[source]}\0${fields[target]}` : fields[id],
      ends: ends.map((column) => fields[column]).join(' '),
      snapped,
      status: found,
      cost: found === 'ok' ? costs.read(fields[cost]) : NaN,
      expanded: expanded < 0 ? NaN : counts.read(fields[expanded]),
      line: table.line,
    });
  };
}

function wideReader(table: Table, { names }: Header, rows: ReportRow[]): (fields: string[]) => void {
  const costs = table.numbers('a cost');
  return (fields) => {
    for (let column = 1; column < names.length; column++) {
      const cost = fields[column] === '' ? NaN : costs.read(fields[column]);
      rows.push({
        key: `${fields[0]}\0${names[column]}`,
        ends: '',
        status: Number.isNaN(cost) ? 'no route' : 'ok',
        cost,
        expanded: NaN,
        line: table.line,
      });
    }
  };
}
