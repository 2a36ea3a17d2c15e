// A number for each cell of a grid, on the grid's own ground. NaN is a cell without one.

import type { Grid } from '../../map/grid/grid.js';
import { USER_DEFINED, WKT_CITATION } from '../crs/geo-keys.js';
import { wktOf } from '../crs/write-crs.js';
import { ByteWriter } from './byte-writer.js';

const NODATA = -9999;
const UNIT_FRAME = { resolution: 1, x: 0, y: 0 };

/** An ESRI ASCII grid. */
export function* asciiGrid({ width, height, frame = UNIT_FRAME }: Grid, values: Float64Array): Generator<Uint8Array> {
  const writer = new ByteWriter();
  writer.raw(
    `ncols ${width}\nnrows ${height}\nxllcorner ${frame.x}\nyllcorner ${frame.y}\ncellsize ${frame.resolution}\nNODATA_value ${NODATA}\n`,
  );
  for (let cell = 0; cell < values.length; cell++) {
    writer.numeral(Number.isNaN(values[cell]) ? NODATA : values[cell]);
    writer.byte((cell + 1) % width === 0 ? 10 : 32);
    if (writer.length >= 2 ** 20) yield writer.take();
  }
  yield writer.take();
}

const [ASCII, SHORT, LONG, DOUBLE] = [2, 3, 4, 12];
const STRIP_BYTES = 2 ** 20;

/** A GeoTIFF of doubles. It is written here, as geotiff has no room in its header for a system's WKT. */
export function* geoTiff(
  { width, height, frame = UNIT_FRAME, crs }: Grid,
  values: Float64Array,
): Generator<Uint8Array> {
  const { resolution, x, y } = frame;
  const rowsPerStrip = Math.ceil(STRIP_BYTES / (8 * width));
  const firsts = Array.from({ length: Math.ceil(height / rowsPerStrip) }, (_, strip) => strip * rowsPerStrip * width);
  const strips = firsts.map((first) => values.subarray(first, first + rowsPerStrip * width));
  const wkt = crs && !crs.epsg ? wktOf(crs) : undefined;
  const citation = `${wkt ? WKT_CITATION + wkt.replace(/[^ -{}]/g, ' ') : 'unknown'}|`;
  // The model is projected or the user's own, a value stands for its cell's area, and the system has a code or a citation.
  const keys = [
    [1024, 0, 1, crs?.epsg ? 1 : USER_DEFINED],
    [1025, 0, 1, 1],
    ...(crs?.epsg ? [[3072, 0, 1, crs.epsg]] : wkt ? [[3073, 34_737, citation.length, 0]] : []),
  ];
  const tags: [tag: number, type: number, content: number[] | string][] = [
    [256, LONG, [width]],
    [257, LONG, [height]],
    [258, SHORT, [64]],
    [259, SHORT, [1]],
    [262, SHORT, [1]],
    [273, LONG, firsts.map((first) => 8 + 8 * first)],
    [277, SHORT, [1]],
    [278, LONG, [rowsPerStrip]],
    [279, LONG, strips.map(({ byteLength }) => byteLength)],
    [339, SHORT, [3]],
    [33_550, DOUBLE, [resolution, resolution, 0]],
    [33_922, DOUBLE, [0, 0, 0, x, y + height * resolution, 0]],
    [34_735, SHORT, [1, 1, 0, keys.length, ...keys.flat()]],
    [34_737, ASCII, citation],
    [42_113, ASCII, String(NODATA)],
  ];
  yield Buffer.concat([Buffer.from('II*\0'), bytesOf(LONG, [8 + values.byteLength])]);
  for (const strip of strips) yield new Uint8Array(strip.map((value) => (Number.isNaN(value) ? NODATA : value)).buffer);
  yield directoryOf(tags, 8 + values.byteLength);
}

/** TIFF's image file directory at `offset`, and after it each content that is too long for its entry. */
function directoryOf(tags: [number, number, number[] | string][], offset: number): Uint8Array {
  const contents: Uint8Array[] = [];
  let end = offset + 6 + 12 * tags.length;
  const entries = tags.flatMap(([tag, type, content]) => {
    const isText = typeof content === 'string';
    const bytes = isText ? Buffer.from(`${content}\0`) : bytesOf(type, content);
    const padded = Buffer.concat([bytes], Math.max(4, bytes.length + (bytes.length % 2)));
    const value = padded.length > 4 ? bytesOf(LONG, [end]) : padded;
    if (padded.length > 4) end += contents[contents.push(padded) - 1].length;
    return [bytesOf(SHORT, [tag, type]), bytesOf(LONG, [content.length + Number(isText)]), value];
  });
  return Buffer.concat([bytesOf(SHORT, [tags.length]), ...entries, bytesOf(LONG, [0]), ...contents]);
}

function bytesOf(type: number, values: number[]): Uint8Array {
  return new Uint8Array(new (type === SHORT ? Uint16Array : type === LONG ? Uint32Array : Float64Array)(values).buffer);
}
