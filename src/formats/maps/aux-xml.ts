// GDAL and ArcGIS keep what a raster's own format has no room for in NAME.aux.xml. It overrides the raster's own
// values.

import { existsSync } from 'node:fs';
import { InputError, quote } from '../../base/errors.js';
import type { Crs } from '../../map/crs.js';
import { readCrs } from '../crs/read-crs.js';
import { TextFile } from '../text-file.js';

export const BY_CONTROL_POINTS = 'this raster is placed by control points. Apply them first, as with: gdalwarp IN OUT';

export interface Auxiliary {
  path: string;
  crs?: Crs;
  /** GDAL's six numbers: the left edge, what a column and a row add to x, the top, and what they add to y. */
  transform?: number[];
  noData?: number;
  scale?: number;
  offset?: number;
}

export async function readAuxiliary(raster: string, band: number): Promise<Auxiliary | undefined> {
  const path = `${raster}.aux.xml`;
  if (!existsSync(path)) return undefined;
  const { XmlFile } = await import('../xml-file.js');
  const file = await TextFile.open(path);
  const xml = new XmlFile(file);
  const found: Auxiliary = { path };
  let [text, own] = ['', 0];
  xml.on('opentag', ({ name, attributes }) => {
    text = '';
    if (name === 'PAMRasterBand') own = Number(attributes.band ?? 1);
    if (name === 'GCPList') throw new InputError(BY_CONTROL_POINTS);
  });
  xml.on('text', (piece) => {
    text += piece;
  });
  xml.on('closetag', ({ name }) => {
    if (name === 'SRS' || name === 'WKT') found.crs ??= readCrs(text);
    if (name === 'GeoTransform') found.transform = text.split(',').map(Number);
    const key = ({ NoDataValue: 'noData', Scale: 'scale', Offset: 'offset' } as const)[name as 'Scale'];
    if (typeof key !== 'string' || own !== band) return;
    found[key] = Number(text);
    if (key !== ('noData' as string) && !Number.isFinite(found[key]))
      throw new InputError(`${name} must be a number, not ${quote(text)}`);
  });
  try {
    for await (const _ of xml.parse());
  } finally {
    file.close();
  }
  return found;
}
