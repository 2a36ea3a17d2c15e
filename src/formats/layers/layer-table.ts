import { setImmediate } from 'node:timers/promises';
import { damaged, InputError, located } from '../../base/errors.js';
import { placeIn } from '../geometry.js';
import { isRecord } from '../json.js';
import { checkLimit } from '../limits.js';
import { unknownColumns } from '../table/dialect.js';
import { Header } from '../table/header.js';
import { NumberColumn, type NumberReader } from '../table/numbers.js';
import { type Keeper, Table } from '../table/table.js';
import type { Feature, Layer, LayerRequest } from './layer.js';
import { BINARY, Faulty, NULL_TEXT, storedNumber, Typed, textOf } from './values.js';

const SAMPLE_LENGTH = 200;

/** A layer's records as rows of text, so that they mean what they would in a text file. */
export class LayerTable extends Table {
  readonly header?: Header;
  readonly sample: string[][];
  line = 0;
  /** The geometry of the feature being read. */
  geometry: unknown;
  private count = 0;
  private readonly columnOf: Map<string, number>;
  /** One array serves every row, since a layer with thousands of names has few of them on each feature. */
  private readonly fields: string[];
  /** The values of `fields` with their stored types. */
  private readonly values: unknown[] = [];
  private readonly defaults: string[];
  private readonly filled: number[] = [];
  /** For each row of the sample, its texts without its stored numbers. */
  private readonly sampleTexts: string[][] = [];

  private constructor(
    readonly path: string,
    private readonly format: string,
    readonly layer: Layer,
    private readonly request: LayerRequest,
    private readonly first: Feature[],
  ) {
    super();
    const names = layer.names?.slice();
    this.crs = layer.crs;
    this.title = layer.title;
    this.columnOf = new Map(names?.map((name, column) => [name, column]));
    if (names && names.length + first.length > 0 && layer.hasGeometry && request.wanted === 'points')
      this.pointColumn = names.push('geometry') - 1;
    checkLimit('columns', names?.length ?? 0);
    this.header = names && new Header(names, layer.hasCutNames);
    this.key = layer.key && { ...layer.key, column: this.columnOf.get(layer.key.name) as number };
    const width = names?.length ?? Object.keys(first[0].properties).length;
    this.defaults = Array.from({ length: width }, (_, column) => layer.defaults?.[names?.[column] ?? ''] ?? '');
    this.fields = this.defaults.slice();
    this.sample = first.slice(0, SAMPLE_LENGTH).map((feature) => {
      this.fill(feature);
      this.sampleTexts.push(this.fields.map((text, column) => (this.numberAt(column) === undefined ? text : '')));
      return this.fields.slice();
    });
    this.sample.push(...(request.options.lateRows?.[path] ?? []));
  }

  /** `title` names the format in the message about a damaged file. */
  static async open(
    path: string,
    title: string,
    request: LayerRequest,
    open: () => Promise<Layer>,
  ): Promise<LayerTable> {
    let layer: Layer | undefined;
    try {
      layer = await open();
      let first: Feature[] = [];
      for (let next = await layer.batches.next(); !next.done; next = await layer.batches.next()) {
        first = first.concat(next.value);
        if (first.length >= SAMPLE_LENGTH) break;
      }
      const table = new LayerTable(path, title, layer, request, first);
      const holdsShapes = layer.hasGeometry && request.wanted !== 'points';
      if (table.header && !holdsShapes && !request.layout.isHeader(table.header))
        throw unknownColumns(path, undefined, table.header.names, request.layout);
      return table;
    } catch (error) {
      layer?.close?.();
      throw unreadable(error, path, title);
    }
  }

  get progress(): number {
    return this.count / (this.layer.count ?? NaN);
  }

  /** A stored number keeps its value, whatever `--decimal` or the texts beside it say. */
  numbers(name: string, column = -1): NumberReader {
    const sample = this.sampleTexts.map((row) => row[column] ?? '');
    const mayHaveCommas = this.layer.isByHand || sample.some((text) => text.includes(','));
    const mark = mayHaveCommas ? this.request.options.decimal : undefined;
    const texts = new NumberColumn(name, sample, undefined, column < 0 ? 'point' : mark);
    return {
      read: (text) => this.numberAt(column) ?? texts.read(text),
      normalize: (text) => (this.numberAt(column) === undefined ? texts.normalize(text) : text),
    };
  }

  override keeper(column: number): Keeper {
    const type = this.layer.types?.[column];
    const read = (fields: string[]): string => {
      const [text, value] = [fields[column], this.values[column]];
      if (type === BINARY && text !== '' && !(value instanceof Uint8Array)) return Buffer.from(text).toString('hex');
      return typeof value === 'string' ? value : text || NULL_TEXT;
    };
    return { type, read };
  }

  override unitAt(column: number): string | undefined {
    const value = this.values[column];
    return value instanceof Typed ? value.unit : undefined;
  }

  private numberAt(column: number): number | undefined {
    return storedNumber(this.values[column]);
  }

  async *scan(onRow: (fields: string[]) => void): AsyncGenerator<void> {
    for (let batch: Feature[] | undefined = this.first.splice(0); batch; batch = await this.nextBatch()) {
      this.locating(() => {
        for (const feature of batch as Feature[]) {
          this.count++;
          this.line = feature.line ?? this.count;
          this.geometry = feature.geometry;
          onRow(this.fill(feature));
        }
      });
      yield;
    }
  }

  close(): void {
    this.layer.close?.();
  }

  protected override locate(error: unknown): unknown {
    const { path, line, layer } = this;
    if (line === 0 || layer.unit === 'line') return located(error, path, line || undefined);
    if (error instanceof InputError && !error.file) error.message = `${layer.unit} ${line}: ${error.message}`;
    return located(error, path);
  }

  private async nextBatch(): Promise<Feature[] | undefined> {
    // A format that is read synchronously would otherwise hold signals back.
    await setImmediate();
    try {
      return (await this.layer.batches.next()).value ?? undefined;
    } catch (error) {
      throw unreadable(error, this.path, this.format);
    }
  }

  private fill({ properties, geometry }: Feature): string[] {
    const { fields, values, filled, pointColumn } = this;
    for (const column of filled) {
      fields[column] = this.defaults[column];
      values[column] = undefined;
    }
    filled.length = 0;
    if (Array.isArray(properties))
      for (let i = 0; i < Math.min(fields.length, properties.length); i++) this.set(i, properties[i]);
    else for (const name in properties) this.set(this.columnOf.get(name), properties[name]);
    if (pointColumn !== undefined) fields[pointColumn] = pointText(geometry);
    return filled.some((column) => values[column] instanceof Faulty) ? this.withFaults() : fields;
  }

  private set(column: number | undefined, value: unknown): void {
    if (column === undefined) return;
    this.fields[column] = textOf(value).trim();
    this.values[column] = value;
    this.filled.push(column);
  }

  /** A copy of the fields in which a faulty cell throws when it is read, so that an unused one does no harm. */
  private withFaults(): string[] {
    const fields = this.fields.slice();
    for (const [column, value] of this.values.entries()) {
      if (!(value instanceof Faulty)) continue;
      const get = (): never => {
        throw new InputError(`${this.header?.names[column] || 'a cell'} ${value.fault}`);
      };
      Object.defineProperty(fields, column, { get });
    }
    return fields;
  }

  override peek(_: string[]): string[] {
    return this.fields;
  }
}

/** A point, or one inside a polygon, as WKT. Any other geometry gives the name of its type, for the error that it will cause. */
function pointText(geometry: unknown): string {
  const point = placeIn(geometry);
  if (point) return `POINT (${point.slice(0, 3).join(' ')})`;
  return isRecord(geometry) && geometry.type !== 'Point' ? String(geometry.type) : '';
}

function unreadable(error: unknown, path: string, title: string): unknown {
  return located(damaged(error, title), path);
}
