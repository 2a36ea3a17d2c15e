import { InputError } from '../../base/errors.js';
import { extensionOf, isGzipped } from '../text-file.js';
import type { BinaryMapFormat, MapFormat } from './format.js';

export const osmXml: MapFormat = {
  title: 'OpenStreetMap extract',
  options: ['profile', 'cost', 'sum', 'turns'],
  recognises: ({ path, head }) =>
    extensionOf(path) === 'osm' || (/^\s*</.test(head) && /<osm(?:Change)?[\s>]/.test(head)),
  read: async (file, options, context) => (await import('../osm/import.js')).importExtract(file, options, context),
};

export const osmPbf: BinaryMapFormat = {
  title: osmXml.title,
  options: osmXml.options,
  extensions: ['pbf'],

  async read(path, options, context) {
    if (isGzipped(path)) throw new InputError('a PBF extract cannot be read gzipped. Unpack it first');
    return (await import('../osm/import.js')).importExtract(path, options, context);
  },
};
