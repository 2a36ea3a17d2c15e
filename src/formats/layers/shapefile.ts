// ESRI Shapefile Technical Description, 1998. The geometry is read here, as the usual library drops its heights.

import { createReadStream, createWriteStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DBFFile, DELETED, type FieldDescriptor } from 'dbffile';
import iconv from 'iconv-lite';
import { InputError, quote } from '../../base/errors.js';
import type { Position } from '../../map/lines.js';
import { readPrj } from '../crs/read-crs.js';
import { plainNumber } from '../table/numbers.js';
import { extensionOf } from '../text-file.js';
import { chooseLayer, type Feature, type Layer, type LayerRequest } from './layer.js';
import { makeScratch, removeScratch } from './scratch.js';
import { partsOfShapefile } from './shapefile-parts.js';
import { asDate, NUMBER, Typed } from './values.js';
import { type Archive, bytesOf, checkUnpackedSize, openArchive } from './zip.js';

const HEADER_BYTES = 100;
const FILE_CODE = 9994;
/** The last digit of a shape type. Ten more adds heights, and twenty more adds measures. */
const [POINT, POLYLINE, POLYGON, MULTIPOINT] = [1, 3, 5, 8];
const TYPES = { lines: [POLYLINE], points: [POINT, MULTIPOINT], polygons: [POLYGON] };
/** The code page for each value of a .dbf header's language byte. Programs that write UTF-8 leave it 0. */
const CODE_PAGES: Record<number, string> = {
  ...{ 1: '437', 2: '850', 3: '1252', 4: 'macintosh', 8: '865', 19: '932', 27: '437', 31: '852', 38: '866', 55: '850' },
  ...{ 77: '936', 78: '949', 79: '950', 80: '874', 87: '1252', 88: '1252', 89: '1252', 100: '852', 101: '866' },
  ...{ 102: '865', 103: '861', 106: '737', 107: '857', 120: '950', 121: '949', 122: '936', 123: '932', 124: '874' },
  ...{ 125: '1255', 126: '1256', 200: '1250', 201: '1251', 202: '1254', 203: '1253', 204: '1257' },
};

export async function open(path: string, request: LayerRequest): Promise<Layer> {
  if (extensionOf(path) !== 'zip') return openParts(path, request);
  const folder = makeScratch();
  try {
    const archive = await openArchive(path);
    await unpackLayer(archive, folder, request).finally(() => archive.zip.close());
    return { ...(await openParts(join(folder, 'layer.shp'), request)), close: () => removeScratch(folder) };
  } catch (error) {
    removeScratch(folder);
    throw error;
  }
}

async function unpackLayer(archive: Archive, folder: string, { wanted, options }: LayerRequest): Promise<void> {
  const { entries } = archive;
  const all = entries
    .filter(({ fileName }) => /\.shp$/i.test(fileName))
    .map((entry) => ({ entry, name: basename(entry.fileName).slice(0, -4) }));
  if (all.length === 0) throw new InputError('this zip archive has no shapefile. Unpack it first');
  const types: number[] = [];
  for (const [i, layer] of all.entries()) {
    for await (const start of bytesOf(archive, layer.entry)) {
      types[i] = start[32] % 10;
      break;
    }
  }
  const [own, polygons] = [TYPES[wanted], TYPES.polygons].map((fit) => all.filter((_, i) => fit.includes(types[i])));
  const fitting = wanted === 'points' && own.length === 0 ? polygons : own;
  const stem = chooseLayer(all, fitting, wanted, options).entry.fileName.slice(0, -4);
  const parts = entries.filter(
    ({ fileName }) => fileName.slice(0, -4) === stem && /\.(?:shp|dbf|prj|cpg)$/i.test(fileName),
  );
  checkUnpackedSize(parts);
  for (const entry of parts)
    await pipeline(bytesOf(archive, entry), createWriteStream(join(folder, `layer.${extensionOf(entry.fileName)}`)));
}

async function openParts(path: string, { options }: LayerRequest): Promise<Layer> {
  const { size } = await stat(path);
  const { dbf, prj, cpg } = partsOfShapefile(path);
  if (!dbf) throw new InputError('its attributes are missing: there is no .dbf file beside the .shp');
  const encoding = await encodingOf(dbf, cpg, options.encoding);
  const table = await DBFFile.open(dbf, { encoding, readMode: 'loose', includeDeletedRecords: true });
  if ((await stat(dbf)).size < table._headerLength + table.recordCount * table._recordLength)
    throw new InputError('the .dbf file is cut short');

  // dbffile would round a long whole number, so numbers are read as text.
  const typed = table.fields.filter(({ type }) => 'NFD'.includes(type)).map((field) => ({ ...field }));
  for (const field of table.fields) if ('NFD'.includes(field.type)) field.type = 'C';

  async function* batches(): AsyncGenerator<Feature[]> {
    let count = 0;
    for await (const shapes of shapesIn(path, size)) {
      const rows = shapes.length > 0 ? await table.readRecords(shapes.length) : [];
      yield rows.flatMap((row, i) =>
        row[DELETED] ? [] : [{ properties: withTypes(row, typed), geometry: shapes[i], line: count + i + 1 }],
      );
      count += shapes.length;
    }
    if (count !== table.recordCount)
      throw new InputError(`there are ${count} shapes, but the .dbf file has ${table.recordCount} rows`);
  }
  const crs = readPrj(prj);
  const names = table.fields.map(({ name }) => name);
  return {
    names,
    hasCutNames: true,
    unit: 'feature',
    hasGeometry: true,
    crs,
    count: table.recordCount,
    batches: batches(),
  };
}

/** The .cpg file's, or else the user's, or else that of the .dbf file's header. */
async function encodingOf(dbf: string, cpg: string | undefined, given: string | undefined): Promise<string> {
  const [header] = await createReadStream(dbf, { end: 31 }).toArray();
  const stated = cpg && (await readFile(cpg, 'latin1')).replace(/^\xef\xbb\xbf|^\s*system\s*$/i, '').trim();
  const name = (stated || given || CODE_PAGES[header?.[29]] || '1252')
    .replace(/^(?:ANSI|OEM|IBM|CP|code ?page)[\s_-]*(?=\d+$)/i, '')
    .replace(/^65001$/, 'utf-8')
    .replace(/^8859/, 'iso-8859');
  if (iconv.encodingExists(name)) return name;
  throw new InputError(
    `its encoding ${quote(name)} is unknown. Put one such as UTF-8 or 1252 into a .cpg file beside it`,
  );
}

function withTypes(row: Record<string, unknown>, fields: FieldDescriptor[]): Record<string, unknown> {
  for (const { name, type, decimalPlaces } of fields) {
    // Stars stand for null, and so does a date of zeros.
    const text = String(row[name]).replace(/[\s\0]|^\s*\*+/g, '');
    const number = plainNumber(text.replace(',', '.'));
    if (Number.isNaN(number) || (type === 'D' && number === 0)) row[name] = null;
    else if (type === 'D') row[name] = asDate(text.replace(/^(\d{4})(\d\d)/, '$1-$2-'));
    else if (!Number.isSafeInteger(number) && /^-?\d+(?:\.0*)?$/.test(text)) row[name] = BigInt(text.split('.')[0]);
    else row[name] = decimalPlaces ? new Typed(String(number), NUMBER, number) : number;
  }
  return row;
}

/** Lengths are big-endian, and count 16-bit words. */
async function* shapesIn(path: string, size: number): AsyncGenerator<unknown[]> {
  let [rest, at, left] = [Buffer.alloc(0), HEADER_BYTES, NaN];
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 18 })) {
    rest = Buffer.concat([rest, chunk]);
    if (Number.isNaN(left)) {
      if (rest.length < HEADER_BYTES || rest.readInt32BE(0) !== FILE_CODE) break;
      left = 2 * rest.readUInt32BE(24) - HEADER_BYTES;
      if (left + HEADER_BYTES > size) throw new InputError('the .shp file is cut short');
    }
    const shapes: unknown[] = [];
    while (left > 0 && at + 8 <= rest.length) {
      const length = 8 + 2 * rest.readUInt32BE(at + 4);
      if (length > left) throw new InputError('the .shp file is damaged: a shape runs past its end');
      if (at + length > rest.length) break;
      shapes.push(shapeOf(rest.subarray(at + 8, at + length)));
      at += length;
      left -= length;
    }
    [rest, at] = [rest.subarray(at), 0];
    yield shapes;
  }
  if (left !== 0) throw new InputError('this is not a whole .shp file');
}

function shapeOf(bytes: Buffer): unknown {
  const type = bytes.readInt32LE(0);
  const pointAt = (at: number): Position => [bytes.readDoubleLE(at), bytes.readDoubleLE(at + 8)];
  const single = (at: number, heightAt: number): unknown => ({
    type: 'Point',
    coordinates: type > 10 && type < 20 ? [...pointAt(at), bytes.readDoubleLE(heightAt)] : pointAt(at),
  });
  if (type % 10 === POINT && type < 30) return single(4, 20);
  if (type % 10 === MULTIPOINT && bytes.readInt32LE(36) === 1) return single(40, 72);
  if (type % 10 !== POLYLINE && type % 10 !== POLYGON)
    return type === 0 ? undefined : { type: type % 10 === MULTIPOINT ? 'MultiPoint' : 'Surface' };
  // After the type and a box: the counts, where each part starts, the points, and then a range and the heights.
  const [partCount, pointCount] = [bytes.readUInt32LE(36), bytes.readUInt32LE(40)];
  const points = 44 + 4 * partCount;
  const heights = points + 16 * pointCount + 16;
  const coordinates: Position[][] = [];
  for (let part = 0; part < partCount; part++) {
    const end = part + 1 < partCount ? bytes.readUInt32LE(48 + 4 * part) : pointCount;
    const line: Position[] = [];
    for (let i = bytes.readUInt32LE(44 + 4 * part); i < end; i++) {
      const point = pointAt(points + 16 * i);
      if (type === 10 + POLYLINE) point.push(bytes.readDoubleLE(heights + 8 * i));
      line.push(point);
    }
    coordinates.push(line);
  }
  // The rings of all parts go together, since no part overlaps another and holes are told by parity.
  return { type: type % 10 === POLYGON ? 'Polygon' : 'MultiLineString', coordinates };
}
