import { quote, within } from '../../base/errors.js';
import { textAt } from '../../base/text-column.js';
import { WGS84 } from '../../map/crs.js';
import { crsOfMap, readCrs } from '../crs/read-crs.js';
import { transformBetween } from '../crs/transform.js';
import { extensionOf } from '../text-file.js';
import { finishGraph } from './finish-graph.js';
import { FOR_ANY_GRAPH, type MapFormat } from './format.js';
import { networkOfLayer } from './layer.js';

export const graphml: MapFormat = {
  title: 'GraphML graph',
  options: [...FOR_ANY_GRAPH, 'nodes', 'cost', 'sum', 'unweighted', 'geometry', 'directed', 'profile'],
  recognises: ({ path, head }) => extensionOf(path) === 'graphml' || (/^\s*</.test(head) && /<graphml[\s>]/.test(head)),

  async read(file, options) {
    const reader = new (await import('../layers/graphml.js')).GraphmlReader(file);
    const ends = { ...options, from: 'u', to: 'v' };
    const { builder, facts } = await networkOfLayer(file.path, 'GraphML', ends, () =>
      reader.layer((options.profile ?? 'any') !== 'any'),
    );
    const { nodeIds, points, graph, hasDegrees } = reader;
    const stated = crsOfMap(readCrs(graph.crs ?? '') ?? builder.crs, options);
    if (stated || options.nodes === undefined) builder.useCrs(hasDegrees && !stated ? WGS84 : stated);
    if (stated?.kind === 'unknown') builder.geographic = false;
    const transform = hasDegrees && stated?.kind === 'projected' ? transformBetween(WGS84, stated) : undefined;
    const ids = nodeIds.take();
    for (let i = 0; 3 * i < points.length; i++) {
      const [id, x, y, z] = [textAt(ids, i), ...points.items.subarray(3 * i, 3 * i + 3)];
      const node = builder.node(id);
      if (options.nodes === undefined && !Number.isNaN(x + y))
        within(`node ${quote(id)}`, () => builder.place(node, ...(transform?.(x, y) ?? [x, y]), z));
    }
    return finishGraph(builder, options, facts);
  },
};
