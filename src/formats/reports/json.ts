// JSON Lines, a JSON array and GeoJSON. Each has a row on a line of its own, so all three can be read as a stream.

import { type TextColumn, textAt } from '../../base/text-column.js';
import type { Field, Geometry, ReportFormat, RowEncoder } from './format.js';
import { ValueEncoder } from './json-writer.js';

export const jsonLines: ReportFormat = {
  header: () => '',
  footer: '',
  encoder: (fields) => new JsonEncoder(fields, '{', '}\n'),
};

export const json: ReportFormat = {
  header: () => '[',
  footer: '\n]\n',
  hasLeadingCommas: true,
  encoder: (fields) => new JsonEncoder(fields, ',\n{', '}'),
};

/** RFC 7946 has only degrees. GDAL and QGIS still read the older `crs` member, which names any other system. */
export const geoJson: ReportFormat = {
  header(fields) {
    const { crs } = fields[fields.length - 1];
    const named = crs ? `"crs":${JSON.stringify({ type: 'name', properties: { name: crs } })},` : '';
    return `{"type":"FeatureCollection",${named}"features":[`;
  },
  footer: '\n]}\n',
  hasLeadingCommas: true,
  encoder(fields) {
    const end = fields[fields.length - 1].type === 'geometry' ? '}' : '},"geometry":null}';
    return new JsonEncoder(fields, ',\n{"type":"Feature","properties":{', end);
  },
};

class JsonEncoder extends ValueEncoder implements RowEncoder {
  /** What comes before each field's value. */
  private readonly leads: string[];

  constructor(
    fields: Field[],
    start: string,
    private readonly end: string,
  ) {
    super();
    this.leads = fields.map(({ name, type }, i) =>
      type === 'geometry' ? '},"geometry":' : `${i === 0 ? start : ','}${JSON.stringify(name)}:`,
    );
  }

  missing(): void {
    this.number(NaN);
  }

  number(value: number): void {
    this.lead();
    this.jsonNumber(value);
  }

  text(value: string): void {
    this.lead();
    this.raw(JSON.stringify(value));
  }

  digits(value: number): void {
    this.lead();
    this.raw('"');
    this.numeral(value);
    this.raw('"');
  }

  textAt(column: TextColumn, index: number): void {
    this.lead();
    this.jsonTextAt(column, index);
  }

  literalAt(column: TextColumn, index: number): void {
    this.lead();
    this.raw(textAt(column, index).replace(/^-?Infinity$/, 'null'));
  }

  beginList(): void {
    this.lead();
    this.raw('[');
  }

  endList(): void {
    this.closeList();
  }

  geometry(value?: Geometry): void {
    this.lead();
    if (value) this.jsonGeometry(value);
    else this.raw('null');
  }

  endRow(): void {
    this.raw(this.end);
    this.column = 0;
  }

  private lead(): void {
    this.raw(this.leads[this.column++]);
  }
}
