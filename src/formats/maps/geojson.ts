import { isGeoJson, openGeoJson } from '../layers/geojson.js';
import { FOR_RECORDS, type MapFormat } from './format.js';
import { readLayer } from './layer.js';

export const geoJson: MapFormat = {
  title: 'GeoJSON line network',
  options: FOR_RECORDS,
  recognises: isGeoJson,
  // A node's id is then its position, as in `(36.81 -1.28)`, and a path lists every vertex.
  read: (file, options) => readLayer(file.path, 'GeoJSON', options, (request) => openGeoJson(file, request), true),
};
