import { IntList } from '../../base/arrays.js';
import { emptyIds, type Ids, internId } from '../../base/ids.js';
import { type TextColumn, TextList } from '../../base/text-column.js';
import type { Header } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import type { Table } from '../table/table.js';
import { ZONE_NAMES } from './place-columns.js';

/** From the surest to the least sure. */
const ID_NAMES = [['id'], ['pointid', 'stopid', 'siteid', 'locationid', 'customerid'], ['name'], ['label']];
const PLACE_NAMES = ['point', 'stop', 'site', 'station', 'location', 'customer'];
/** pandas and R number their rows in a first column without a name. */
const UNNAMED = /^(?:|Unnamed: 0|\.\.\.1|__index_level_0__)$/;

/** A column that may name the points, and what it has held so far. */
interface Candidate {
  column: number;
  texts: TextList;
  seen: Ids;
  hasText: boolean;
  hasBlank: boolean;
  /** The lines on which it repeats itself. */
  repeats: IntList;
}

/** Chooses the column that names a table's points, once all its rows have been seen. */
export class PointNames {
  private readonly candidates: Candidate[];
  /** Columns in the order of preference, each with what it must be like. */
  private readonly choices: [column: number, fits: (candidate: Candidate) => boolean][];
  private readonly isNamed: boolean;
  private count = 0;

  /** `taken` are the columns that have another role, and `node` is that of the nodes, if there is one. */
  constructor(
    private readonly table: Table,
    private readonly header: Header,
    given: number | undefined,
    private readonly node: number | undefined,
    taken: number[],
  ) {
    const { key, sample } = table;
    const usual = given ?? header.find('the id', ID_NAMES.find((names) => header.has(names)) ?? [], '--columns');
    const named = usual < 0 && key?.isSerial === false ? key.column : usual;
    const serial = key?.column ?? (UNNAMED.test(header.names[0]) ? 0 : -1);
    const free = [...header.names.keys()].filter((column) => !taken.includes(column) && column !== serial);
    const isDistinct = ({ repeats, hasBlank }: Candidate): boolean => repeats.length === 0 && !hasBlank;
    const always = (): boolean => true;
    // No column after one that is known to hold text can be the first that does.
    const firstText = free.findIndex((column) => sample.some((row) => isText(row[column])));
    this.isNamed = named >= 0;
    const choices: typeof this.choices = [
      [free[0] === Number(serial === 0) && !key ? free[0] : -1, isDistinct],
      [node ?? -1, always],
      ...free
        .slice(0, firstText < 0 ? 100 : firstText + 1)
        .map((column): (typeof choices)[0] => [column, ({ hasText }) => hasText]),
      [header.matches(PLACE_NAMES).find((column) => free.includes(column)) ?? -1, isDistinct],
      // Stops may share a fare zone.
      [header.matches(ZONE_NAMES)[0] ?? -1, isDistinct],
      [serial, isDistinct],
    ];
    this.choices = this.isNamed ? [[named, always]] : choices.filter(([column]) => column >= 0);
    this.candidates = [...new Set(this.choices.map(([column]) => column))].map((column) => ({
      column,
      texts: new TextList(),
      seen: emptyIds(),
      hasText: false,
      hasBlank: false,
      repeats: new IntList(),
    }));
  }

  add(given: string[]): void {
    const fields = this.isNamed ? given : this.table.peek(given);
    this.count++;
    for (const candidate of this.candidates) {
      const text = fields[candidate.column];
      const name = text || String(this.count);
      candidate.texts.push(name);
      candidate.hasText ||= !this.isNamed && isText(text);
      candidate.hasBlank ||= text === '';
      if (candidate.seen.count > internId(candidate.seen, name)) candidate.repeats.push(this.table.line);
    }
  }

  /** Without any column that fits, the points are numbered from 1. */
  finish(onNote?: (note: string) => void): TextColumn {
    const { table, header, candidates } = this;
    const of = (column: number): Candidate => candidates.find((own) => own.column === column) as Candidate;
    const [column] = this.choices.find(([own, fits]) => fits(of(own))) ?? [];
    if (column === undefined) {
      const numbers = new TextList();
      for (let point = 1; point <= this.count; point++) numbers.push(String(point));
      return numbers.share();
    }
    const { repeats, texts } = of(column);
    if (!this.isNamed && column !== this.node)
      onNote?.(`${table.path}: the points are named by the column ${header.list([column])}`);
    if (repeats.length > 0)
      onNote?.(`${table.path}: ${repeats.length} point(s) repeat an id, the first on line ${repeats.items[0]}`);
    return texts.share();
  }
}

function isText(field = ''): boolean {
  return field !== '' && !looksNumeric(field);
}
