import { InputError } from '../../base/errors.js';
import type { BuildContext } from '../../search/build-context.js';
import type { MapOptions } from '../options.js';
import { extensionOf, isGzipped } from '../text-file.js';
import type { MapFormat, MapReading } from './format.js';

export const osmXml: MapFormat = {
  title: 'OpenStreetMap extract',
  options: ['profile', 'cost', 'sum', 'turns'],
  recognises: ({ path, head }) =>
    extensionOf(path) === 'osm' || (/^\s*</.test(head) && /<osm(?:Change)?[\s>]/.test(head)),
  read: async (file, options, context) => (await import('../osm/import.js')).importExtract(file, options, context),
};

export function isPbf(path: string, { format }: MapOptions): boolean {
  return format ? format === 'pbf' : extensionOf(path) === 'pbf';
}

export async function readOsmPbf(path: string, options: MapOptions, context: BuildContext): Promise<MapReading> {
  if (isGzipped(path)) throw new InputError('a PBF extract cannot be read gzipped. Unpack it first');
  return (await import('../osm/import.js')).importExtract(path, options, context);
}
