import { FloatList, IntList } from '../../base/arrays.js';
import { InputError, inRange } from '../../base/errors.js';
import { emptyIds, idAt, internId } from '../../base/ids.js';
import { isBlank, type TextColumn, TextList, textAt } from '../../base/text-column.js';
import type { Position } from '../../map/lines.js';
import { ROW_METRES } from '../../map/roads/graph-builder.js';
import { checkNoError, isNull } from '../table/blanks.js';
import { plainIds } from '../table/node-ids.js';
import { costReader } from '../table/numbers.js';
import type { Table } from '../table/table.js';
import { OTHER_UNIT, OWN_LENGTH } from './columns.js';
import { OPEN_BACKWARD, OPEN_FORWARD } from './direction.js';
import type { Source } from './source.js';

/** Where each number of a record's passage lies. Speeds and flags are forward, then backward. */
export const PASSAGE = { speeds: 0, flags: 2, duration: 4, length: 5 };

/** One edge of the input. */
export interface EdgeRecord {
  id: string;
  /** The name of the edge's street, or blank. */
  name: string;
  /** Blank if the record does not name them. */
  from: string;
  to: string;
  ways: number;
  /** The cost and the further measures going forward, then the same going backward. NaN is the line's own length. */
  values: Float64Array;
  /** Under a profile's tags it is laid out as in `PASSAGE`, and otherwise it is empty. */
  passage: Float64Array;
  lines: Position[][];
}

export function emptyRecord({ columns, direction }: Source): EdgeRecord {
  const [values, passage] = [2 * columns.measures.length, direction.passage ? PASSAGE.length : 0].map(
    (length) => new Float64Array(length),
  );
  return { id: '', name: '', from: '', to: '', ways: 0, values, passage, lines: [] };
}

/** Returns the function that fills a record, all but its lines. The measures of a closed direction are not read. */
export function recordReader(source: Source): (fields: string[], record: EdgeRecord) => void {
  const { table, header, direction } = source;
  const { id, name, from, to, measures } = source.columns;
  const plain = plainIds(table, from < 0 ? [] : [from, to]);
  const readers = [...measures.map(({ forward }) => forward), ...measures.map(({ backward }) => backward)].map(
    (column, i): ((fields: string[]) => number) => {
      if (column < 0) return () => (column === OWN_LENGTH ? NaN : 1);
      const read = costReader(header.names[column], table.numbers(header.names[column], column));
      const { name, isMetres } = measures[i % measures.length];
      if (!isMetres) return (fields) => read(fields[column]);
      return (fields) => {
        const unit = table.unitAt(column);
        if (unit && OTHER_UNIT.test(unit))
          throw new InputError(
            `${header.names[column]} is shown in ${unit}, but speeds need metres. Add a column metres`,
          );
        return name === ROW_METRES ? inRange(header.names[column], read(fields[column]), 0) : read(fields[column]);
      };
    },
  );
  const count = measures.length;
  return (fields, record) => {
    const { values } = record;
    const said = direction.waysOf(fields);
    // An infinite cost closes an edge. For a pair of costs, the direction rule has done so already.
    const ways =
      said !== 0 && isInfinite(fields[measures[0].forward]) && measures[0].forward === measures[0].backward ? 0 : said;
    record.id = id < 0 ? '' : fields[id];
    record.name = name < 0 || isNull(fields[name]) ? '' : fields[name];
    record.from = from < 0 ? '' : plain(fields[from]);
    record.to = to < 0 ? '' : plain(fields[to]);
    record.ways = ways;
    const { passage } = direction;
    if (passage) record.passage.set([...passage.speeds, ...passage.flags, passage.duration]);
    for (let i = 0; i < count; i++) {
      if (ways & OPEN_FORWARD) values[i] = readers[i](fields);
      if (!(ways & OPEN_BACKWARD)) continue;
      const isSame = ways & OPEN_FORWARD && measures[i].forward === measures[i].backward;
      values[count + i] = isSame ? values[i] : readers[count + i](fields);
    }
  };
}

function isInfinite(text = ''): boolean {
  return (text.charCodeAt(0) | 32) === 105 && /^inf(?:inity)?$/i.test(text);
}

export function checkEndsAreNamed({ header: { names }, columns }: Source, { from, to }: EdgeRecord): void {
  checkNoError(names[columns.from], from);
  checkNoError(names[columns.to], to);
  if (from === '' || to === '') throw new InputError(`${names[from === '' ? columns.from : columns.to]} is blank`);
}

/** Holds records in typed arrays, for the rules that depend on the whole file. */
export class RecordList {
  /** The ends' names, and each record's ends among them: -1 where it has none. */
  readonly names = emptyIds();
  readonly from = new IntList();
  readonly to = new IntList();
  readonly ways = new IntList();
  /** Where each record is in the file. */
  private readonly line = new IntList();
  /** x, y and the height or NaN of each vertex. */
  readonly vertices = new FloatList();
  private readonly values = new FloatList();
  private readonly passages = new FloatList();
  /** Each one's id and street name in turn. */
  private readonly labels = new TextList();
  private labelColumn?: TextColumn;
  /** Where each record's parts end among the parts, and each part among the vertices. Both start with a 0. */
  private readonly partEnds = new IntList();
  private readonly vertexEnds = new IntList();

  constructor() {
    this.partEnds.push(0);
    this.vertexEnds.push(0);
  }

  get length(): number {
    return this.ways.length;
  }

  push({ id, name, from, to, ways, values, passage, lines }: EdgeRecord, line: number): void {
    this.labels.push(id);
    this.labels.push(name);
    this.from.push(from === '' ? -1 : internId(this.names, from));
    this.to.push(to === '' ? -1 : internId(this.names, to));
    this.ways.push(ways);
    this.line.push(line);
    for (const value of values) this.values.push(value);
    for (const value of passage) this.passages.push(value);
    for (const part of lines) {
      for (const [x, y, height] of part) {
        this.vertices.push(x);
        this.vertices.push(y);
        this.vertices.push(typeof height === 'number' ? height : NaN);
      }
      this.vertexEnds.push(this.vertices.length / 3);
    }
    this.partEnds.push(this.vertexEnds.length - 1);
  }

  /** Gives each to `onRecord` in `record`, and an error its place in `table`. Nothing may be pushed after this. */
  forEach(table: Table, record: EdgeRecord, onRecord: (record: EdgeRecord) => void): void {
    table.locating(() => {
      for (let i = 0; i < this.length; i++) {
        table.line = this.line.items[i];
        onRecord(this.read(i, record));
      }
    });
  }

  private read(index: number, record: EdgeRecord): EdgeRecord {
    const nameOf = (ends: IntList): string => (ends.items[index] < 0 ? '' : idAt(this.names, ends.items[index]));
    const { values, passage } = record;
    this.labelColumn ??= this.labels.take();
    record.id = textAt(this.labelColumn, 2 * index);
    record.name = isBlank(this.labelColumn, 2 * index + 1) ? '' : textAt(this.labelColumn, 2 * index + 1);
    record.from = nameOf(this.from);
    record.to = nameOf(this.to);
    record.ways = this.ways.items[index];
    for (let i = 0; i < values.length; i++) values[i] = this.values.items[index * values.length + i];
    for (let i = 0; i < passage.length; i++) passage[i] = this.passages.items[index * passage.length + i];
    record.lines = [];
    for (let part = this.partEnds.items[index]; part < this.partEnds.items[index + 1]; part++) {
      const line: Position[] = [];
      for (let vertex = this.vertexEnds.items[part]; vertex < this.vertexEnds.items[part + 1]; vertex++)
        line.push(this.vertexAt(vertex));
      record.lines.push(line);
    }
    return record;
  }

  /** A record's first vertex and its last, if it has a line. */
  endsOf(index: number): [Position, Position] | undefined {
    const [from, to] = [index, index + 1].map((at) => this.vertexEnds.items[this.partEnds.items[at]]);
    return from === to ? undefined : [this.vertexAt(from), this.vertexAt(to - 1)];
  }

  private vertexAt(vertex: number): Position {
    const { items } = this.vertices;
    return [items[3 * vertex], items[3 * vertex + 1], items[3 * vertex + 2]];
  }
}
