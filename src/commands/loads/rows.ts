// The rows of a report of loads, in the order of the map's edges or cells.

import type { Field } from '../../formats/reports/format.js';
import type { Surface } from '../../formats/reports/geometry-field.js';
import { GeometryWriter } from '../../formats/reports/geometry-field.js';
import { fieldsOf, placeFields, writePlace } from '../../formats/reports/route-fields.js';
import type { TableOutput } from '../../formats/reports/table-output.js';
import type { Grid } from '../../map/grid/grid.js';
import { stepOffsets } from '../../map/grid/moves.js';
import { lengthsAlong, lineOf } from '../../map/lines.js';
import { coordinatesOf, type RouteMap } from '../../map/map.js';
import { type EdgeTable, edgeId } from '../../map/roads/edge-table.js';
import { drawableEdges, type Graph } from '../../map/roads/graph.js';

export function loadFields(map: RouteMap): Field[] {
  return [
    ...fieldsOf('text', ...(map.kind === 'graph' ? ['edge'] : [])),
    ...placeFields(map, 'from'),
    ...placeFields(map, 'to'),
    ...fieldsOf('number', 'load'),
  ];
}

/** One direction of an edge, or one step on a grid. */
export interface Loaded {
  edge: number;
  from: number;
  to: number;
  load: number;
  lines(): number[][];
}

/** With `surface`, each row has its line. Returns how many rows there are, and the greatest load. */
export async function writeLoads(
  table: TableOutput,
  map: RouteMap,
  loads: Float64Array,
  surface?: Surface,
): Promise<{ rows: number; max: number }> {
  const { row } = table;
  const counts = { rows: 0, max: 0 };
  const geometries = surface && new GeometryWriter(surface);
  for (const { edge, from, to, load, lines } of loadedParts(map, loads)) {
    if (map.kind === 'graph') row.text(edgeId(map.edges, edge));
    writePlace(row, map, from);
    writePlace(row, map, to);
    row.number(load);
    if (geometries) row.geometry(geometries.lines(lines()));
    row.endRow();
    counts.rows++;
    counts.max = Math.max(counts.max, load);
    if (table.isFull) await table.write();
  }
  return counts;
}

function loadedParts(map: RouteMap, loads: Float64Array): Iterable<Loaded> {
  return map.kind === 'grid' ? loadedSteps(map, loads) : loadedEdges(map, loads);
}

function* loadedSteps(grid: Grid, loads: Float64Array): Generator<Loaded> {
  const offsets = stepOffsets(grid.width);
  for (let slot = 0; slot < loads.length; slot++) {
    if (loads[slot] === 0) continue;
    const [from, to] = [slot >> 3, (slot >> 3) + offsets[slot & 7]];
    yield {
      edge: -1,
      from,
      to,
      load: loads[slot],
      lines: () => [[...coordinatesOf(grid, from), ...coordinatesOf(grid, to)]],
    };
  }
}

/** A line that is joined at its vertices has a row for each segment. Each counts by its share of the length. */
function* loadedEdges(graph: Graph, loads: Float64Array): Generator<Loaded> {
  const table = drawableEdges(graph) as Required<EdgeTable>;
  const { tail, head, edge } = table;
  for (let first = 0, end = 0; first < edge.length; first = end) {
    let used = 0;
    const parts: Loaded[] = [];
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
      if (from === to && parts.length > 0) parts[0].load += load;
      else parts.push({ edge: edge[first] >> 1, from, to, load, lines });
    }
    yield* parts;
  }
}
