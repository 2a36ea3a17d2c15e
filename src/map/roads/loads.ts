// From the loads of an edge table's rows to those of the user's edges.

import { lengthsAlong } from '../lines.js';
import type { Loaded } from '../space.js';
import { type EdgeTable, edgeId } from './edge-table.js';
import { drawableEdges, type Graph, lineOf } from './graph.js';

/** A line that is joined at its vertices has a row for each segment. Each counts by its share of the length. */
export function* loadedEdges(graph: Graph, loads: Float64Array): Generator<Loaded> {
  const table = drawableEdges(graph) as Required<EdgeTable>;
  const { tail, head, edge } = table;
  for (let first = 0, end = 0; first < edge.length; first = end) {
    let used = 0;
    const directions: Loaded[] = [];
    for (; end < edge.length && edge[end] >> 1 === edge[first] >> 1; end++)
      if (loads[end] > 0) used |= 1 << (edge[end] & 1);
    for (let direction = 0; direction < 2; direction++) {
      if (!(used & (1 << direction))) continue;
      const rows: number[] = [];
      const own: number[] = [];
      for (let row = first; row < end; row++) {
        if ((edge[row] & 1) !== direction) continue;
        // `--undirected` repeats the rows of an edge that was two-way already.
        const last = rows[rows.length - 1];
        if (tail[last] === tail[row] && head[last] === head[row]) own[own.length - 1] += loads[row];
        else [rows[rows.length], own[own.length]] = [row, loads[row]];
      }
      if (direction === 1) for (const list of [rows, own]) list.reverse();
      const lengths =
        rows.length > 1 ? rows.map((row) => lengthsAlong(lineOf(graph, table, row), graph.geographic)[1]) : [1];
      const load =
        own.reduce((sum, value, i) => sum + value * lengths[i], 0) / lengths.reduce((sum, length) => sum + length);
      const lines = (): number[][] => {
        const parts: number[][] = [];
        for (const [i, row] of rows.entries()) {
          const line = lineOf(graph, table, row);
          if (i > 0 && head[rows[i - 1]] === tail[row]) parts[parts.length - 1].push(...line.slice(2));
          else parts.push(line);
        }
        return parts;
      };
      const [from, to] = [tail[rows[0]], head[rows[rows.length - 1]]];
      // No column could tell the two ways round a loop apart.
      if (from === to && directions.length > 0) directions[0].load += load;
      else directions.push({ edge: edgeId(table, edge[first] >> 1), from, to, load, lines });
    }
    yield* directions;
  }
}
