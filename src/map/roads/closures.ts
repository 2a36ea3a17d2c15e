// The streets of a graph, as `--each-edge` closes them.

import { groupBy } from '../network.js';
import type { Closures } from '../space.js';
import { type EdgeTable, edgeId } from './edge-table.js';
import { edgesOf, type Graph } from './graph.js';
import { RowsByName } from './row-finder.js';
import { findStreets } from './snap/streets.js';

/** Returns the function that gives an edge's id, or that of the earlier edge which is the other direction of its street. */
function streetNamer(graph: Graph, table: EdgeTable): (id: string, edge: number) => string {
  const { cost } = table;
  const edge = table.edge as Int32Array;
  // An extract has a way for each street, and two of them between the same nodes are two carriageways.
  if (graph.inner) return (id) => id;
  const { ofRow, forward } = findStreets(graph);
  const twoWay = new Uint8Array((edge[edge.length - 1] >> 1) + 1);
  for (const directed of edge) twoWay[directed >> 1] |= 1 << (directed & 1);
  // A two-way edge is half of a street only if its twin costs the same, as under --undirected.
  const isOwn = (row: number): boolean => ofRow[row] >= 0 && (twoWay[edge[row] >> 1] !== 3 || (edge[row] & 1) === 0);
  const none = 2 * forward.length;
  const { first, members } = groupBy(
    ofRow.map((side, row) => (isOwn(row) ? side : none)),
    none + 1,
  );
  /** For each edge: the one that runs back along all its rows, -1 if none does, and -2 until one of its rows is seen. */
  const twinOf = new Int32Array(twoWay.length).fill(-2);
  for (let side = 0; side < none; side += 2) {
    const [ahead, back] = [side, side + 1].map((own) =>
      members.subarray(first[own], first[own + 1]).sort((a, b) => cost[a] - cost[b] || a - b),
    );
    for (let i = 0; i < Math.max(ahead.length, back.length); i++) {
      const [one, other] = [ahead[i], back[i]].map((row) => (row === undefined ? -1 : edge[row] >> 1));
      const isPair =
        one >= 0 &&
        other >= 0 &&
        (twoWay[one] === 3 ? twoWay[other] === 3 && cost[ahead[i]] === cost[back[i]] : twoWay[other] !== 3);
      for (const [own, twin] of [
        [one, other],
        [other, one],
      ])
        if (own >= 0) twinOf[own] = isPair && (twinOf[own] === -2 || twinOf[own] === twin) ? twin : -1;
    }
  }
  return (id, own) =>
    twinOf[own] >= 0 && twinOf[own] < own && twinOf[twinOf[own]] === own ? edgeId(table, twinOf[own]) : id;
}

export function streetClosures(graph: Graph, loads: Float64Array): Closures {
  const table = edgesOf(graph);
  const streets = new RowsByName(table, streetNamer(graph, table));
  const totals = Float64Array.from({ length: streets.count }, (_, street) => {
    // The busiest segment of each direction stands for it.
    const busiest = new Map<number, number>();
    for (const row of streets.rowsAt(street)) {
      const directed = table.edge?.[row] ?? 0;
      if (loads[row] > 0) busiest.set(directed, Math.max(loads[row], busiest.get(directed) ?? 0));
    }
    return [...busiest.values()].reduce((sum, load) => sum + load, 0);
  });
  return { loads: totals, nameOf: (street) => streets.nameAt(street), partsOf: (street) => streets.rowsAt(street) };
}
