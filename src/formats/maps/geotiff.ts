import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { GeoTIFF, GeoTIFFImage } from 'geotiff';
import { damaged, InputError } from '../../base/errors.js';
import { checkGridSize } from '../../map/grid/grid.js';
import { crsOfGeoKeys } from '../crs/geo-keys.js';
import { crsOfMap } from '../crs/read-crs.js';
import { checkLimit } from '../limits.js';
import type { MapOptions } from '../options.js';
import { type Auxiliary, BY_CONTROL_POINTS, readAuxiliary } from './aux-xml.js';
import type { BinaryMapFormat } from './format.js';
import { FOR_RASTERS, gridOfRaster, placeRaster, type Raster } from './raster.js';
import { readBand } from './tiff-blocks.js';

/** A value of GTRasterTypeGeoKey. */
const PIXEL_IS_POINT = 2;
/** TIFF's NewSubfileType of a mask at full size, and its ExtraSamples that are alpha. */
const [MASK, ALPHAS] = [4, [1, 2]];

export const geoTiff: BinaryMapFormat = {
  title: 'GeoTIFF',
  options: [...FOR_RASTERS, 'band'],
  extensions: ['tif', 'tiff'],

  async read(path, options) {
    const { fromFile } = await import('geotiff');
    const unreadable = (error: unknown): never => {
      throw damaged(error, 'TIFF');
    };
    const auxiliary = await readAuxiliary(path, options.band ?? 1);
    const file = await fromFile(path).catch(unreadable);
    const raster = await rasterOf(file, path, auxiliary, options)
      .catch(unreadable)
      .finally(() => file.close());
    return gridOfRaster(raster, options, auxiliary);
  },
};

async function rasterOf(
  file: GeoTIFF,
  path: string,
  auxiliary: Auxiliary | undefined,
  options: MapOptions,
): Promise<Raster> {
  const image = await file.getImage();
  const [width, height, bands] = [image.getWidth(), image.getHeight(), image.getSamplesPerPixel()];
  checkGridSize(width, height);
  const { band = bands === 1 ? 1 : 0 } = options;
  if (band < 1 || band > bands) throw new InputError(`it has ${bands} band(s). Choose one with --band, from 1`);
  // The cells are read first, to find a file that is cut short. Its tags would read as zeros.
  const { size } = await stat(path);
  const values = await readBand(image, band - 1, size);
  const crs = crsOfMap(auxiliary?.crs ?? crsOfGeoKeys(image.getGeoKeys() ?? {}), options);
  const transform = auxiliary?.transform ?? transformOf(image);
  checkSidecars(path, transform !== undefined);
  const frame = transform && placeRaster({ width, height }, transform, crs);
  const { SCALE = 1, OFFSET = 0 } = (await image.getGDALMetadata(band - 1)) ?? {};
  const noData = image.getGDALNoData() ?? undefined;
  const mask = await maskOf(file, image, size);
  return { width, height, values, noData, mask, scale: Number(SCALE), offset: Number(OFFSET), frame, crs };
}

/** A mask inside the file, or else an alpha band. */
async function maskOf(file: GeoTIFF, image: GeoTIFFImage, size: number): Promise<ArrayLike<number> | undefined> {
  const seen = new Set<number>();
  for (let i = 1, other = image; other.fileDirectory.nextIFDByteOffset !== 0; i++) {
    if (seen.size === seen.add(other.fileDirectory.nextIFDByteOffset).size)
      throw new InputError('this TIFF is damaged: its list of images runs in a circle');
    checkLimit('parts', i);
    other = await file.getImage(i);
    if (other.fileDirectory.getValue('NewSubfileType') !== MASK) continue;
    if (other.getWidth() === image.getWidth() && other.getHeight() === image.getHeight())
      return readBand(other, 0, size);
  }
  const last = Array.from(image.fileDirectory.getValue('ExtraSamples') ?? []).at(-1);
  return ALPHAS.includes(Number(last)) ? readBand(image, image.getSamplesPerPixel() - 1, size) : undefined;
}

/** Refuses a raster with a world file or a mask file beside it. GIS programs apply those, but this reader does not. */
function checkSidecars(path: string, isPlaced: boolean): void {
  const worlds = isPlaced ? [] : ['tfw', 'TFW', 'tifw', 'tiffw', 'wld'].map((ext) => path.replace(/[^.]*$/, ext));
  const sidecar = [...worlds, `${path}.msk`].find(existsSync);
  if (sidecar)
    throw new InputError(
      `part of this raster is in ${sidecar}. Make it one file, as with: gdal_translate --config GDAL_TIFF_INTERNAL_MASK YES IN OUT`,
    );
}

/** GDAL's six numbers: see `Auxiliary`. Undefined for a plain TIFF. */
function transformOf(image: GeoTIFFImage): number[] | undefined {
  const { fileDirectory } = image;
  const matrix = fileDirectory.getValue('ModelTransformation');
  const [scale, tie] = [fileDirectory.getValue('ModelPixelScale'), fileDirectory.getValue('ModelTiepoint')];
  if (tie && !scale && !matrix) throw new InputError(BY_CONTROL_POINTS);
  const transform = matrix
    ? [matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]]
    : scale && tie && [tie[3] - tie[0] * scale[0], scale[0], 0, tie[4] + tie[1] * scale[1], 0, -scale[1]];
  if (!transform || image.getGeoKeys()?.GTRasterTypeGeoKey !== PIXEL_IS_POINT) return transform;
  // The tie point is then the centre of the first cell, and not its corner.
  return transform.with(0, transform[0] - transform[1] / 2).with(3, transform[3] - transform[5] / 2);
}
