// What GIS rasters share: their values are costs per unit of length, on square cells in a plane.

import { sharedCopy } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { type Crs, describeCrs } from '../../map/crs.js';
import { cellSide, type Frame, pointAt } from '../../map/grid/frame.js';
import { Ground, spanOf } from '../crs/ground.js';
import type { MapOptions } from '../options.js';
import type { Auxiliary } from './aux-xml.js';
import { finishGrid } from './finish-grid.js';
import { FOR_ANY_GRID, type MapReading } from './format.js';
import { valuePricer } from './terrain.js';

export const FOR_RASTERS = [...FOR_ANY_GRID, 'terrain', 'cells', 'mapCrs'] as const;
/** One factor corrects a cell for every direction, and may leave a length wrong by at most this share. */
const MOST_SKEW = 0.02;
/** A projection's scale is found at no more than this many places along each side of a raster. */
const SCALE_SAMPLES = 128;

export interface Raster {
  width: number;
  height: number;
  /** Row by row from the top. */
  values: ArrayLike<number>;
  noData?: number;
  /** 0 where a cell has no data. */
  mask?: ArrayLike<number>;
  /** A stored value stands for value * scale + offset. `noData` is a stored value. */
  scale?: number;
  offset?: number;
  frame?: Frame;
  crs?: Crs;
}

/** Where a raster lies, from GDAL's six numbers: see `Auxiliary`. Call it before any cell is read. */
export function placeRaster(
  { width, height }: Pick<Raster, 'width' | 'height'>,
  [left, cellWidth, xPerRow, top, yPerColumn, down]: number[],
  crs: Crs | undefined,
): Frame {
  if (xPerRow || yPerColumn || cellWidth < 0 || down > 0)
    throw new InputError('this raster does not have north at the top. Turn it first, as with: gdalwarp IN OUT');
  checkCells(crs, cellWidth, -down);
  const frame = { resolution: cellWidth, x: left, y: top - height * cellWidth };
  const span = spanOf([left, top, left + width * cellWidth, frame.y], 2);
  const ground = new Ground(crs, false, span);
  if (!ground.isStretched) return frame;
  if (span.map(([x, y]) => ground.extremesAt(x, y)).some(([least, most]) => Math.sqrt(most / least) > 1 + MOST_SKEW))
    throw new InputError(`in ${crs?.name}, these cells are not square on the ground. ${PROJECT_IT}`);
  const step = Math.ceil(Math.max(width, height) / SCALE_SAMPLES);
  const [columns, rows] = [width, height].map((side) => Math.floor(side / step) + 2);
  const values = Float64Array.from({ length: columns * rows }, (_, i) => {
    const [x, y] = pointAt({ width, height, frame }, (i % columns) * step, Math.floor(i / columns) * step);
    return cellWidth * ground.scaleAt(x, y);
  });
  return { ...frame, sides: { step, columns, values: sharedCopy(values) } };
}

const PROJECT_IT =
  'Project it first, as with: gdalwarp -t_srs EPSG:32632 -tr 30 30 IN OUT, for your own UTM zone and size of cell';

function checkCells(crs: Crs | undefined, cellWidth: number, cellHeight: number): void {
  if (crs?.kind === 'geographic')
    throw new InputError(`this raster is in degrees, where a cell is not as wide as it is high. ${PROJECT_IT}`);
  if (!(cellWidth > 0 && cellWidth < Infinity)) throw new InputError(`a cell cannot be ${cellWidth} wide`);
  if (!(Math.abs(cellWidth - cellHeight) <= 1e-6 * cellWidth)) {
    const side = Math.min(cellWidth, cellHeight);
    throw new InputError(
      `its cells are ${cellWidth} by ${cellHeight}. Make them square, as with: gdalwarp -tr ${side} ${side} IN OUT`,
    );
  }
}

export async function gridOfRaster(raster: Raster, options: MapOptions, auxiliary?: Auxiliary): Promise<MapReading> {
  const { width, height, values, mask, frame, crs } = raster;
  const { noData, scale = 1, offset = 0 } = { ...raster, ...auxiliary };
  const { cells = 'costs' } = options;
  if (cells === 'marked') throw new InputError('--cells marked does not apply to a raster');
  const priceOf = cells === 'costs' ? valuePricer(options) : freeIfZero;
  const framed = { width, height, frame };
  // A file of single precision may state its NODATA in more digits or fewer.
  const missing = Math.fround(noData ?? NaN);
  const extreme = isLargestFloat32(noData ?? NaN) ? Math.sign(missing) : NaN;
  const isMissing = (value: number): boolean =>
    value === noData ||
    (extreme * value > 0 && isLargestFloat32(value)) ||
    (!Number.isSafeInteger(noData) && Math.fround(value) === missing);
  const costAt = (cell: number): number =>
    isMissing(values[cell]) || mask?.[cell] === 0 ? 0 : cellSide(framed, cell) * priceOf(values[cell] * scale + offset);
  const grid = await finishGrid({ width, height, costAt, frame }, options);
  const place =
    frame &&
    `${frame.resolution} a cell${frame.sides ? ", corrected for the projection's stretch" : ''}, lower left corner at ${frame.x}, ${frame.y}${crs ? `, in ${describeCrs(crs)}` : ''}`;
  return {
    map: { ...grid, crs: frame && crs },
    companions: auxiliary && { "map's .aux.xml": auxiliary.path },
    facts: { frame: place ?? 'none, so x and y are columns and rows', nodata: String(noData ?? 'none') },
  };
}

/** The usual NODATA of single precision, to the six digits in which some programs state it. */
function isLargestFloat32(value: number): boolean {
  return Math.abs(Math.abs(value) - 3.40282e38) < 1e33;
}

function freeIfZero(value: number): number {
  if (value === 0 || value === 1 || Number.isNaN(value)) return Number(value === 0);
  throw new InputError(`a cell is ${value}, but --cells walls takes 0 or 1`);
}
