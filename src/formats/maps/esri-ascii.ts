import { existsSync } from 'node:fs';
import { withRoom } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import type { Crs } from '../../map/crs.js';
import { checkGridSize } from '../../map/grid/grid.js';
import { crsOfMap, readPrj } from '../crs/read-crs.js';
import { Lines } from '../lines.js';
import type { MapOptions } from '../options.js';
import { plainNumber } from '../table/numbers.js';
import { extensionOf } from '../text-file.js';
import { type Auxiliary, readAuxiliary } from './aux-xml.js';
import type { MapFormat } from './format.js';
import { FOR_RASTERS, gridOfRaster, placeRaster, type Raster } from './raster.js';

const KEY = /^(?:ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value)$/i;

/** A header of keys and values, then the cells from the top. A row may take any number of lines. */
export const esriAscii: MapFormat = {
  title: 'ESRI ASCII grid',
  options: FOR_RASTERS,
  recognises: ({ path, head }) =>
    /^\s*(?:ncols|nrows)[ \t]+\d+\s/i.test(head) || (extensionOf(path) === 'asc' && /^\s*ncols\s/im.test(head)),

  async read(file, options) {
    const prj = ['prj', 'PRJ']
      .map((ending) => file.path.replace(/\.\w+(?:\.gz)?$/i, `.${ending}`))
      .find((path) => path !== file.path && existsSync(path));
    const auxiliary = await readAuxiliary(file.path, 1);
    const crs = crsOfMap(auxiliary?.crs ?? readPrj(prj), options);
    const [lines, header] = [new Lines(file), new Map<string, number>()];
    let raster: Omit<Raster, 'values'> | undefined;
    let [values, count] = [new Float64Array(0), 0];
    await lines.forEach(() => {
      const words = lines.rest().split(/\s+/);
      if (!raster && KEY.test(words[0])) {
        header.set(words[0].toLowerCase(), numberIn(words[1] ?? ''));
        return;
      }
      raster ??= rasterOf(header, crs, auxiliary, options);
      if (count + words.length > raster.width * raster.height)
        throw new InputError(`there are more cells than the header's ${raster.width} x ${raster.height}`);
      values = withRoom(values, count + words.length);
      for (const word of words) values[count++] = numberIn(word);
    });
    if (!raster || count < raster.width * raster.height)
      throw new InputError(
        `the file ends after ${count} cells${raster ? `, but its header gives ${raster.width} x ${raster.height}` : ''}`,
      );
    const reading = await gridOfRaster({ ...raster, values }, options, auxiliary);
    return { ...reading, companions: { ...(prj && { "map's second file": prj }), ...reading.companions } };
  },
};

/** ArcGIS writes the decimal mark of its locale. */
function numberIn(word: string): number {
  const value = plainNumber(word.replace(',', '.'));
  if (!Number.isNaN(value) || /^[+-]?(?:nan|inf(?:inity)?)$/i.test(word)) return value;
  throw new InputError(`expected a number, but found ${quote(word)}`);
}

function rasterOf(
  header: Map<string, number>,
  crs: Crs | undefined,
  auxiliary: Auxiliary | undefined,
  options: MapOptions,
): Omit<Raster, 'values'> {
  const required = (...keys: string[]): number => {
    const value = keys.map((key) => header.get(key)).find(Number.isFinite);
    if (value === undefined) throw new InputError(`the header has no ${keys[0]}`);
    return value;
  };
  const [width, height, resolution] = [required('ncols'), required('nrows'), required('cellsize', 'dx')];
  checkGridSize(width, height);
  const [x, y] = ['x', 'y'].map(
    (axis) => required(`${axis}llcorner`, `${axis}llcenter`) - (header.has(`${axis}llcorner`) ? 0 : resolution / 2),
  );
  const cellHeight = required('cellsize', 'dy');
  const own = [x, resolution, 0, y + height * resolution, 0, -cellHeight];
  const frame = {
    ...placeRaster({ width, height }, auxiliary?.transform ?? own, crs),
    ...(!auxiliary?.transform && { y }),
  };
  const fitsGlobe =
    Math.abs(x) <= 181 && Math.abs(y) <= 91 && x + width * resolution <= 361 && y + height * resolution <= 91;
  if (!crs && options.format === undefined && fitsGlobe && resolution < 1 && (x !== 0 || y !== 0))
    throw new InputError(
      'this raster has no .prj file, and seems to be in degrees. If it is, project it first, as with gdalwarp. If not, give --map-crs local',
    );
  return { width, height, noData: header.get('nodata_value') ?? -9999, frame, crs };
}
