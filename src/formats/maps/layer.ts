import type { Layer, LayerRequest } from '../layers/layer.js';
import { LayerTable } from '../layers/layer-table.js';
import { edgeLayout } from '../network/layout.js';
import { readNetwork } from '../network/read-network.js';
import type { NetworkReading } from '../network/source.js';
import type { MapOptions } from '../options.js';
import { finishGraph } from './finish-graph.js';
import type { MapReading } from './format.js';

type Open = (request: LayerRequest) => Promise<Layer>;

export async function networkOfLayer(
  path: string,
  title: string,
  options: MapOptions,
  open: Open,
  prefersVertices = false,
): Promise<NetworkReading> {
  const request: LayerRequest = { wanted: 'lines', layout: edgeLayout(options), options };
  const table = await LayerTable.open(path, title, request, () => open(request));
  return readNetwork(table, options, prefersVertices).finally(() => table.close());
}

export async function readLayer(...what: Parameters<typeof networkOfLayer>): Promise<MapReading> {
  const { builder, options, facts } = await networkOfLayer(...what);
  return finishGraph(builder, options, facts);
}
