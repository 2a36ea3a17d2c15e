// Maps whose edges are the records of a layer.

import { type BinaryFormat, openBinary } from '../layers/formats.js';
import { isGeoJson, openGeoJson } from '../layers/geojson.js';
import type { Layer, LayerRequest } from '../layers/layer.js';
import { LayerTable } from '../layers/layer-table.js';
import { edgeLayout } from '../network/layout.js';
import { readNetwork } from '../network/read-network.js';
import type { NetworkReading } from '../network/source.js';
import type { MapOptions } from '../options.js';
import { finishGraph } from './finish-graph.js';
import { type BinaryMapFormat, FOR_RECORDS, type MapFormat, type MapReading } from './format.js';

export const geoJson: MapFormat = {
  title: 'GeoJSON line network',
  options: FOR_RECORDS,
  recognises: isGeoJson,
  // Lines join at their vertices if they can. A node's id is then its position, as in `(36.81 -1.28)`.
  read: (file, options) => readLayer(file.path, 'GeoJSON', options, (request) => openGeoJson(file, request), true),
};

export function layerMap(format: BinaryFormat): BinaryMapFormat {
  return {
    ...format,
    options: FOR_RECORDS,
    read: (path, options) => readLayer(path, format.title, options, (request) => openBinary(format, path, request)),
  };
}

export async function networkOfLayer(
  path: string,
  title: string,
  options: MapOptions,
  open: (request: LayerRequest) => Promise<Layer>,
  prefersVertices = false,
): Promise<NetworkReading> {
  const request: LayerRequest = { wanted: 'lines', layout: edgeLayout(options), options };
  const table = await LayerTable.open(path, title, request, () => open(request));
  return readNetwork(table, options, prefersVertices).finally(() => table.close());
}

async function readLayer(...what: Parameters<typeof networkOfLayer>): Promise<MapReading> {
  const { builder, options, facts } = await networkOfLayer(...what);
  return finishGraph(builder, options, facts);
}
