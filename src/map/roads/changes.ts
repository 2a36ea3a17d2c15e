// A graph with other costs. Its nodes and rows keep their numbers, so that places on the one are places on the other.

import { gather } from '../../base/arrays.js';
import type { Changes } from '../changes.js';
import { strongComponents } from '../components.js';
import { labelReachability } from '../islands.js';
import { edgesOf, type Graph, nodeId } from './graph.js';
import { linksOf } from './links.js';
import { deriveMetric } from './metric.js';
import { costsOf, RowSegments } from './segments.js';
import { repriced } from './snap/streets.js';
import { cheapestArcs } from './topology.js';

export function changedGraph(graph: Graph, changes: Changes): Graph {
  const { nodeCount, inner } = graph;
  const table = edgesOf(graph);
  const { values: cost, uneven } = new RowSegments(graph).changed(costsOf(table), changes);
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
  const edges = { ...table, cost, uneven, rowOfArc: gather(links.row, arcs) };
  return {
    ...topology,
    reweighting: undefined,
    ...deriveMetric(topology, weight, (node) => nodeId(graph, node)),
    edges,
    inner: inner && { ...inner, streets: repriced(inner.streets, edges) },
    unchanged: graph.unchanged ?? graph,
  };
}
