// What `inspect` says of each kind of map.

import { gather } from '../base/arrays.js';
import type { Grid } from '../map/grid/grid.js';
import type { HexLayout } from '../map/grid/hex.js';
import { FROM_CORE, TO_CORE } from '../map/islands.js';
import type { Digraph, GridMap, Moves, RouteMap } from '../map/map.js';
import { findArc } from '../map/network.js';
import type { Graph, Topology } from '../map/roads/graph.js';
import { deriveTopology } from '../map/roads/topology.js';
import type { Space } from '../map/space.js';
import { cellsOf, spaceOf } from '../map/spaces.js';

interface MapFacts {
  cost?: { min: number; max: number };
  /** Parts that no step joins, in either direction. */
  islands: { count: number; largest: number };
}

export interface GridFacts extends MapFacts, Pick<Grid, 'kind' | 'width' | 'height' | 'corners'> {
  moves: Moves;
  hex?: HexLayout;
  turnCost?: number;
  /** Present if there are several. `width` and `height` are those of the first. */
  floors?: { name: string; width: number; height: number }[];
  /** Present if there are any. A portal joins two cells that are apart. */
  links?: { count: number; closed: number; portals: number };
  /** With links: the cells on the main island from which its core cannot be reached, and those that cannot be reached from it. */
  traps?: Traps;
  freeCells: number;
  /** In the units of a raster or a ROS map. */
  cellSize?: number;
}

export interface GraphFacts extends MapFacts {
  kind: 'graph';
  nodes: number;
  arcs: number;
  /** How many arcs have no arc the other way. */
  oneWayArcs: number;
  parallelArcs: number;
  selfLoops: number;
  /** The graph that is searched, where turn rules make it another. */
  turns?: { states: number; arcs: number };
  nodesWithCoordinates: number;
  /** Nodes on the main island from which its core cannot be reached, and ones that cannot be reached from it. */
  traps: Traps;
}

export type Traps = Record<'noWayOut' | 'noWayIn', Sample>;

export interface Sample {
  count: number;
  examples: string[];
}

export function factsOf(map: RouteMap): GridFacts | GraphFacts {
  return map.kind === 'graph' ? graphFacts(map) : gridFacts(map);
}

function gridFacts(map: GridMap): GridFacts {
  const space = spaceOf(map);
  const cells = cellsOf(map);
  const [
    {
      grid: { width, height, corners, frame },
    },
  ] = cells.floors;
  const used = cells.floors.map(({ grid }) => grid).filter(({ freeCount }) => freeCount > 0);
  const cost = {
    min: Math.min(...used.map(({ minCost }) => minCost)),
    max: Math.max(...used.map(({ maxCost }) => maxCost)),
  };
  const facts: GridFacts = {
    kind: 'grid',
    width,
    height,
    moves: space.moves as Moves,
    corners,
    freeCells: space.openCount,
    cellSize: frame?.resolution,
    cost: used.length > 0 ? cost : undefined,
    islands: islandsOf(space),
  };
  if (map.kind !== 'lattice') return facts;
  const { hex, turnCost, floors, links } = map;
  const isClosed = (link: number): boolean => links.cost[link] === Infinity;
  const all = [...links.from.keys()];
  return {
    ...facts,
    hex,
    turnCost: turnCost || undefined,
    floors: cells.hasFloors
      ? floors.map(({ name, grid }) => ({ name, width: grid.width, height: grid.height }))
      : undefined,
    ...(all.length > 0 && {
      links: {
        count: all.length,
        closed: all.filter(isClosed).length,
        portals: all.filter((link) => !isClosed(link) && cells.directionOf(links.from[link], links.to[link]) < 0)
          .length,
      },
      traps: trapsOf(map),
    }),
  };
}

function trapsOf(map: Digraph): Traps {
  const space = spaceOf(map);
  const { component, island, core } = map.reach;
  const main = island[core.indexOf(FROM_CORE | TO_CORE)];
  const traps: Traps = { noWayOut: { count: 0, examples: [] }, noWayIn: { count: 0, examples: [] } };
  const add = (sample: Sample, node: number): void => {
    if (sample.count++ < 3) sample.examples.push(String(space.placeOf(node)));
  };
  for (const node of space.openNodes()) {
    if (island[component[node]] !== main) continue;
    if (!(core[component[node]] & TO_CORE)) add(traps.noWayOut, node);
    if (!space.statesOf(node).some((state) => core[component[state]] & FROM_CORE)) add(traps.noWayIn, node);
  }
  return traps;
}

function graphFacts(graph: Graph): GraphFacts {
  const space = spaceOf(graph);
  const nodesWithCoordinates = space.openNodes().filter((node) => !Number.isNaN(space.xOf(node))).length;
  const { arcs, costs, parallel } = withoutTurns(graph);
  return {
    kind: 'graph',
    nodes: graph.ids.count,
    arcs: costs.length,
    oneWayArcs: countOneWay(arcs),
    parallelArcs: parallel,
    turns: graph.turns && { states: graph.nodeCount, arcs: graph.head.length },
    selfLoops: graph.dropped.loops,
    nodesWithCoordinates,
    cost:
      costs.length > 0
        ? { min: costs.reduce((a, b) => Math.min(a, b)), max: costs.reduce((a, b) => Math.max(a, b)) }
        : undefined,
    islands: islandsOf(space),
    traps: trapsOf(graph),
  };
}

function withoutTurns(graph: Graph): { arcs: Topology; costs: Float64Array; parallel: number } {
  const { turns, edges, reweighting, weight, dropped } = graph;
  if (!turns || !edges) return { arcs: graph, costs: reweighting?.cost ?? weight, parallel: dropped.parallel };
  const [tail, head] = [edges.tail, edges.head].map((ends) => ends.map((node) => graph.positionOf[node]));
  const loops = tail.filter((node, row) => node === head[row]).length;
  const { topology, rowOfArc } = deriveTopology(graph.ids.count, { tail, head, cost: edges.cost });
  return { arcs: topology, costs: gather(edges.cost, rowOfArc), parallel: tail.length - loops - rowOfArc.length };
}

function countOneWay(arcs: Topology): number {
  const { firstOut, head, nodeCount } = arcs;
  let count = 0;
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const back = findArc(arcs, head[arc], node);
      if (back === firstOut[head[arc] + 1] || head[back] !== node) count++;
    }
  }
  return count;
}

function islandsOf(space: Space): MapFacts['islands'] {
  const sizes = new Int32Array(space.map.nodeCount + 1);
  for (const node of space.openNodes()) sizes[space.islandOf(node)]++;
  return {
    count: sizes.reduce((count, size) => count + Math.sign(size), 0),
    largest: sizes.reduce((a, b) => Math.max(a, b)),
  };
}
