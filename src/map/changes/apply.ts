// A map with other costs. Its nodes and rows keep their numbers, so that places on the one are places on the other.
import { gather, shared, sharedCopy, sortByKey } from '../arrays.js';
import { strongComponents } from '../components.js';
import { edgesOf, type Graph, nodeId } from '../graph.js';
import { buildGrid, type Grid } from '../grid.js';
import { labelReachability } from '../islands.js';
import type { RouteMap } from '../map.js';
import { deriveMetric } from '../metric.js';
import { groupBy } from '../network.js';
import { repriced } from '../snap/streets.js';
import { type Changes, changedCost, placeOfChange } from './changes.js';
import { linksOf } from './links.js';

export function applyChanges(map: RouteMap, changes: Changes): RouteMap {
  return map.kind === 'grid' ? changedGrid(map, changes) : changedGraph(map, changes);
}

/** A clearance and an inflation follow the walls as they are after the changes. */
function changedGrid(grid: Grid, changes: Changes): Grid {
  const { width, height, frame, moves, corners, margin, island, cost, minCost, epsg } = grid;
  const costs = cost?.slice() ?? new Float64Array(grid.nodeCount).fill(minCost);
  for (let cell = 0; cell < costs.length; cell++) if (island[cell] === 0) costs[cell] = Infinity;
  for (const [i, cell] of margin?.cells.entries() ?? []) costs[cell] = margin?.costs[i] as number;
  for (let at = 0; at < changes.length; at += 2) {
    const cell = placeOfChange(changes, at);
    costs[cell] = changedCost(changes, at, costs[cell]);
  }
  const costAt = (cell: number): number => (costs[cell] === Infinity ? 0 : costs[cell]);
  return { ...buildGrid({ width, height, frame, costAt }, { moves, corners, ...margin?.rules }), epsg };
}

function changedGraph(graph: Graph, changes: Changes): Graph {
  const { nodeCount, inner } = graph;
  const table = edgesOf(graph);
  const cost = sharedCopy(table.cost);
  for (let at = 0; at < changes.length; at += 2) {
    const row = placeOfChange(changes, at);
    cost[row] = changedCost(changes, at, cost[row]);
  }
  const links = linksOf(graph);
  const costOf = (link: number): number => cost[links.row[link]] + (links.extra?.[link] ?? 0);
  const { first: firstOut, members } = groupBy(links.tail, nodeCount);
  let kept = 0;
  for (let node = 0; node < nodeCount; node++) {
    const [from, to] = [firstOut[node], firstOut[node + 1]];
    firstOut[node] = kept;
    sortByKey(members, from, to, links.head);
    for (let i = from; i < to; i++) {
      const link = members[i];
      if (links.head[link] === node || costOf(link) === Infinity) continue;
      if (kept === firstOut[node] || links.head[link] !== links.head[members[kept - 1]]) members[kept++] = link;
      else if (costOf(link) < costOf(members[kept - 1])) members[kept - 1] = link;
    }
  }
  firstOut[nodeCount] = kept;
  const arcs = members.subarray(0, kept);
  const adjacency = { firstOut, head: gather(links.head, arcs) };
  // Only a map that was changed before can have an arc opened, and so as many arcs but other islands.
  const reach =
    !graph.unchanged && kept === graph.head.length
      ? graph.reach
      : labelReachability(adjacency, strongComponents(adjacency));
  const topology = { ...graph, ...adjacency, reach };
  const weight = shared(Float64Array, kept);
  for (let arc = 0; arc < kept; arc++) weight[arc] = costOf(arcs[arc]);
  const edges = { ...table, cost, rowOfArc: gather(links.row, arcs) };
  return {
    ...topology,
    reweighting: undefined,
    ...deriveMetric(topology, weight, (node) => nodeId(graph, node)),
    edges,
    inner: inner && { ...inner, streets: repriced(inner.streets, edges) },
    unchanged: graph.unchanged ?? graph,
  };
}
