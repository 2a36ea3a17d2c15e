import { existsSync } from 'node:fs';
import { InputError } from '../../base/errors.js';
import { findId, internNumber } from '../../base/ids.js';
import { checkSize } from '../../base/limits.js';
import { GraphBuilder } from '../../map/roads/graph-builder.js';
import { dimacsLine } from '../dimacs-lines.js';
import { checkLimit } from '../limits.js';
import { Lines } from '../lines.js';
import { extensionOf } from '../text-file.js';
import { finishGraph } from './finish-graph.js';
import { FOR_ANY_GRAPH, type MapFormat } from './format.js';

/** The 9th DIMACS challenge's `.gr`: `p sp NODES ARCS`, which real files may lack, and `a FROM TO COST` lines. */
export const dimacs: MapFormat = {
  title: 'DIMACS graph',
  options: [...FOR_ANY_GRAPH, 'nodes'],
  recognises: ({ path, head }) => extensionOf(path) === 'gr' || /^p[ \t]+sp[ \t]+\d+[ \t]+\d+[ \t]*$/im.test(head),

  async read(file, options) {
    const builder = new GraphBuilder(options);
    const { ids } = builder;
    const lines = new Lines(file);
    const declared = { nodes: 0, arcs: -1 };
    let arcs = 0;

    const onLine = dimacsLine(lines, 'a', {
      problem() {
        if (declared.arcs >= 0 || arcs > 0)
          throw new InputError('there can be one p line, and it comes before the arcs');
        if (lines.word().toLowerCase() !== 'sp')
          throw new InputError('expected a shortest-path problem: p sp NODES ARCS');
        declared.nodes = lines.count('the number of nodes');
        declared.arcs = lines.count('the number of arcs');
        checkSize('nodes', declared.nodes);
        checkSize('arcs', declared.arcs);
        // Room is made only for what the file could hold.
        const arcRoom = Math.min(declared.arcs, Math.ceil(file.size / 4) || 0);
        builder.reserve(Math.min(declared.nodes, 2 * arcRoom), arcRoom);
      },
      record() {
        const from = internNumber(ids, lines.count("the arc's first node"));
        const to = internNumber(ids, lines.count("the arc's second node"));
        builder.addEdge(from, to, lines.number('the cost'));
        arcs++;
      },
    });
    await lines.forEach(onLine);

    if (arcs < declared.arcs)
      throw new InputError(`the p line promises ${declared.arcs} arcs, but the file ends after ${arcs}`);
    if (declared.arcs >= 0 && arcs > declared.arcs) {
      options.onNote?.(`${file.path}: the p line promises ${declared.arcs} arcs, and all ${arcs} were read`);
    }
    checkLimit('bareNodes', declared.nodes - ids.count);
    // A declared node exists even if no arc touches it. Some files count from 0.
    const first = findId(ids, '0') >= 0 ? 0 : 1;
    for (let id = first; id < first + declared.nodes; id++) internNumber(ids, id);

    return finishGraph(builder, { ...options, nodes: options.nodes ?? coordinatesBeside(file.path) });
  },
};

function coordinatesBeside(path: string): string | undefined {
  const stem = path.replace(/\.gr(?:\.gz)?$/i, '');
  // The challenge's graphs of times, such as USA-road-t.NY, share the coordinates of its graphs of distances.
  const stems = [stem, stem.replace(/-t(?=\.[^/\\]*$|$)/, '-d')];
  return stems.flatMap((name) => ['.co', '.co.gz', '.CO'].map((ending) => name + ending)).find(existsSync);
}
