import { InputError, quote } from '../../base/errors.js';
import { GraphBuilder } from '../../map/roads/graph-builder.js';
import { isJsonId, isNumber, isRecord, readJson } from '../json.js';
import { countLines, extensionOf } from '../text-file.js';
import { finishGraph } from './finish-graph.js';
import { FOR_ANY_GRAPH, type MapFormat } from './format.js';

/** `{"A": [["B", 1]]}`, or `{"A": {"B": 1}}`. */
export const adjacency: MapFormat = {
  title: 'JSON adjacency list',
  options: [...FOR_ANY_GRAPH, 'nodes'],
  recognises: ({ path, head }) => extensionOf(path) === 'json' || /^\s*\{\s*"/.test(head),

  async read(file, options) {
    const { value, text } = await readJson(file);
    if (!isRecord(value)) throw new InputError('expected an adjacency list such as {"A": [["B", 1]]}');
    refuseRepeatedKeys(file.path, text);
    const builder = new GraphBuilder(options);
    for (const id in value) builder.node(id);
    for (const id in value) {
      const edges = isRecord(value[id]) ? Object.entries(value[id]) : value[id];
      const fault = (): InputError =>
        new InputError(`the edges of ${quote(id)} must be pairs of a node and a cost, as in [["B", 1]]`);
      if (!Array.isArray(edges)) throw fault();
      const from = builder.node(id);
      for (const edge of edges) {
        if (!Array.isArray(edge) || edge.length !== 2 || !isNumber(edge[1])) throw fault();
        if (!isJsonId(edge[0])) throw fault();
        builder.addEdge(from, builder.node(String(edge[0])), Number(edge[1]));
      }
    }
    return finishGraph(builder, options);
  },
};

/** `JSON.parse` keeps the last of two equal keys, which would drop edges without a word. `text` must be valid JSON. */
function refuseRepeatedKeys(path: string, text: string): void {
  const open: Set<string>[] = [];
  for (const { 0: token, 1: key, 2: colon, index } of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    else if (colon) {
      const keys = open[open.length - 1];
      const id = JSON.parse(key) as string;
      if (keys.has(id)) throw InputError.at(path, countLines(text.slice(0, index)) + 1, `${quote(id)} is listed twice`);
      if (keys.size === MAX_KEYS)
        throw new InputError('JSON holds at most 8 million nodes. Use an edge table or DIMACS');
      keys.add(id);
    }
  }
}

const MAX_KEYS = 8_000_000;
