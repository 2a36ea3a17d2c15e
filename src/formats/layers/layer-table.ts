import { setImmediate } from 'node:timers/promises';
import { InputError, located, messageOf } from '../../errors.js';
import { pointIn } from '../geometry.js';
import { isRecord } from '../json.js';
import { unknownColumns } from '../table/dialect.js';
import { Header } from '../table/header.js';
import { NumberColumn } from '../table/numbers.js';
import { Table } from '../table/table.js';
import type { Feature, Layer, LayerRequest } from './layer.js';

const SAMPLE_LENGTH = 200;

/** A layer's records as rows of text, so that they mean what they would in a text file. */
export class LayerTable extends Table {
  readonly header?: Header;
  readonly sample: string[][];
  line = 0;
  /** Of the feature being read. */
  geometry: unknown;
  private count = 0;
  private readonly columnOf: Map<string, number>;
  /** One array serves every row, since a layer with thousands of names has few of them on each feature. */
  private readonly fields: string[];
  private readonly filled: number[] = [];

  private constructor(
    readonly path: string,
    private readonly title: string,
    readonly layer: Layer,
    private readonly request: LayerRequest,
    private readonly first: Feature[],
  ) {
    super();
    const names = layer.names?.slice();
    this.crs = layer.crs;
    this.columnOf = new Map(names?.map((name, column) => [name, column]));
    if (names && names.length + first.length > 0 && layer.hasGeometry && request.wanted === 'points')
      this.pointColumn = names.push('geometry') - 1;
    this.header = names && new Header(names);
    this.fields = Array(names?.length ?? Object.keys(first[0].properties).length).fill('');
    this.sample = first.slice(0, SAMPLE_LENGTH).map((feature) => this.fill(feature).slice());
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
      const holdsLines = layer.hasGeometry && request.wanted === 'lines';
      if (table.header && !holdsLines && !request.layout.isHeader(table.header))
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

  /** A stored number has a decimal point, whatever `--decimal` says. Only a column of text can have commas. */
  numbers(name: string, column = -1): NumberColumn {
    const sample = this.sample.map((row) => row[column] ?? '');
    const hasCommas = sample.some((text) => text.includes(','));
    return new NumberColumn(name, sample, undefined, hasCommas ? this.request.options.decimal : 'point');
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
      throw unreadable(error, this.path, this.title);
    }
  }

  private fill({ properties, geometry }: Feature): string[] {
    const { fields, filled, pointColumn } = this;
    for (const column of filled) fields[column] = '';
    filled.length = 0;
    if (Array.isArray(properties)) for (let i = 0; i < fields.length; i++) fields[i] = textOf(properties[i]);
    else {
      for (const name in properties) {
        const column = this.columnOf.get(name);
        if (column === undefined) continue;
        fields[column] = textOf(properties[name]);
        filled.push(column);
      }
    }
    if (pointColumn !== undefined) {
      const point = pointIn(geometry);

      fields[pointColumn] = point
        ? `POINT (${point.slice(0, 3).join(' ')})`
        : isRecord(geometry) && geometry.type !== 'Point'
          ? String(geometry.type)
          : '';
    }
    return fields;
  }
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  if (typeof value !== 'object') return String(value);
  if (value instanceof Date) return value.toJSON() ?? '';
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex');
  return JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part));
}

/** Whatever a format's library throws is about the file. */
function unreadable(error: unknown, path: string, title: string): unknown {
  if (error instanceof InputError) return located(error, path);
  return InputError.at(path, undefined, `this ${title} cannot be read: ${messageOf(error)}`);
}
