// A map with other costs. Its nodes and rows keep their numbers, so that places on the one are places on the other.

import { gather, sharedCopy } from '../../base/arrays.js';
import { strongComponents } from '../components.js';
import { buildGrid, type Grid } from '../grid/grid.js';
import { labelReachability } from '../islands.js';
import type { RouteMap } from '../map.js';
import { edgesOf, type Graph, nodeId } from '../roads/graph.js';
import { linksOf } from '../roads/links.js';
import { deriveMetric } from '../roads/metric.js';
import { repriced } from '../roads/snap/streets.js';
import { cheapestArcs } from '../roads/topology.js';
import { type Changes, changedCost, placeOfChange } from './changes.js';

export function applyChanges(map: RouteMap, changes: Changes): RouteMap {
  return map.kind === 'grid' ? changedGrid(map, changes) : changedGraph(map, changes);
}

/** A clearance and an inflation follow the walls as they are after the changes. */
function changedGrid(grid: Grid, changes: Changes): Grid {
  const { width, height, frame, moves, corners, margin, island, cost, minCost, crs } = grid;
  const costs = cost?.slice() ?? new Float64Array(grid.nodeCount).fill(minCost);
  for (let cell = 0; cell < costs.length; cell++) if (island[cell] === 0) costs[cell] = Infinity;
  for (const [i, cell] of margin?.cells.entries() ?? []) costs[cell] = margin?.costs[i] as number;
  for (let at = 0; at < changes.length; at += 2) {
    const cell = placeOfChange(changes, at);
    costs[cell] = changedCost(changes, at, costs[cell]);
  }
  const costAt = (cell: number): number => (costs[cell] === Infinity ? 0 : costs[cell]);
  return { ...buildGrid({ width, height, frame, costAt }, { moves, corners, ...margin?.rules }), crs };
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
  const linkCosts = new Float64Array(links.row.length);
  for (let link = 0; link < linkCosts.length; link++)
    linkCosts[link] = cost[links.row[link]] + (links.extra?.[link] ?? 0);
  const { rowOfArc: arcs, ...adjacency } = cheapestArcs(nodeCount, { ...links, cost: linkCosts });
  // Only a map that was changed before can have an arc opened, and so as many arcs but other islands.
  const reach =
    !graph.unchanged && arcs.length === graph.head.length
      ? graph.reach
      : labelReachability(adjacency, strongComponents(adjacency));
  const topology = { ...graph, ...adjacency, reach };
  const weight = gather(linkCosts, arcs);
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
