// What each method takes, in nanoseconds of one thread. The constants are fitted to the benchmark's maps. They need
// only rank the methods, and they are fixed so that the choice, and so the report, is the same on every machine.

import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import type { Grid } from '../../map/grid/grid.js';
import type { Digraph, RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { type Dissection, lengthOf } from '../../search/cch/dissection.js';
import { sizeOf, statesInCell } from '../../search/cch/separators.js';
import type { Hierarchy } from '../../search/ch/hierarchy.js';
import { topTableSize } from '../../search/ch/top-table.js';
import { BORDER_LANDMARKS } from '../../search/grid/border-landmarks.js';

/** The number of threads that queries and labels are assumed to be spread over. */
export const ASSUMED_THREADS = 2;
/** The time for one arc that contraction looks at, with the threads that share it. */
export const WITNESS_ARC = 12;
/** What no method with an index takes much less than. */
export const LEAST_QUERY = 2000;

/** What no hierarchy is built in much less than. */
export const LEAST_BUILD = 1.5e8;
/** The time to find the jump points of both ends. */
const CONNECT = 1500;
/** The time for each corner that a cell sees, to find it. */
const IN_SIGHT = 150;
/** The time for one arc or entry that the labelling of corners looks at. */
export const LABELLING_STEP = 2.5;
/** How many times as long a cell's label is as a subgoal's. */
const CELL_LABEL = 1.7;

export interface Times {
  build: number;
  query: number;
}

export interface Work {
  expanded: number;
  generated: number;
}

/** `aStar` is the time of a query under A*. */
export function alt(grid: Grid, aStar: number): Times {
  return { build: (BORDER_LANDMARKS * wholeTree(grid)) / ASSUMED_THREADS, query: 3000 + aStar / 6 };
}

export function bidirectionalQuery({ expanded }: Work): number {
  return 1000 + 200 * expanded;
}

/** The time to turn a graph's arcs round, and to allocate the backward search's scratch. */
export function reversal(graph: Digraph): number {
  return 1e7 + 60 * graph.head.length;
}

/** The time for one node that a tree settles. */
export const TREE_NODE = 120;

export function wholeTree(map: RouteMap): number {
  return TREE_NODE * spaceOf(map).openCount;
}

/** The time of the search that gives each node its `k` nearest targets, where a node ends with `found` of them. */
export function labelSpread(map: RouteMap, k: number, found: number): number {
  return wholeTree(map) * (0.1 * k + Math.max(0.1, found) * (1 + k / 10));
}

/** The time for one source's row to `width` targets by RPHAST, with picking the near ones out of it. */
export function sweptSource(map: RouteMap, width: number): number {
  return 30_000 + 15 * width + 2 * Math.min(map.nodeCount, 30 * width);
}

export function jumpsBuild(map: RouteMap): number {
  return 1e7 + 120 * map.nodeCount;
}

export function jpsQuery({ expanded, generated }: Work): number {
  return 2000 + 60 * expanded + 70 * generated;
}

/** Roads, with few arcs a node, take about the same for each node. Lattices take more, the larger they are. */
export function hierarchyBuild(nodes: number, arcs: number): number {
  const degree = arcs / Math.max(1, nodes);
  const latticeLike = Math.min(1, Math.max(0, (degree - 2.5) / 2));
  return 6e7 + nodes * Math.max(8000, 1200 * degree ** 2) * Math.max(1, nodes / 3000) ** (latticeLike / 2);
}

/** `label` is a label's mean size, and `seeds` the mean number of nodes at which an end joins the hierarchy. */
export function afterContraction(hierarchy: Hierarchy, label: number, seeds: number): Record<'ch' | 'hub', Times> {
  const { up, down, levelStarts } = hierarchy;
  const sides = up === down ? 1 : 2;
  const degree = up.head.length / Math.max(1, up.nodeCount);
  const core = 20 * up.firstOut[levelStarts[1]];
  return {
    ch: { build: 60 * topTableSize(hierarchy) ** 2, query: 1000 + 40 * label * degree * Math.sqrt(seeds) + core },
    hub: {
      build:
        3e7 +
        (sides * (up.nodeCount * label * (30 + Math.min(label, 400) / 2) + levelStarts[1] * core)) / ASSUMED_THREADS,
      query: 500 + (hierarchy.jumpDistances ? CONNECT : 0) + 14 * label * seeds,
    },
  };
}

/** The times of `hub-cells`. A cell's label takes about as long to make as two queries by its subgoals' labels. */
export function afterLabels(grid: Grid, label: number, hub: Times): Times {
  return {
    build: hub.build + (grid.freeCount * (1000 + 2 * (hub.query - CONNECT))) / ASSUMED_THREADS,
    query: 500 + 14 * CELL_LABEL * label,
  };
}

interface GraphSize {
  nodes: number;
  arcs: number;
}

/** The time to list a visibility graph, and to search it a few times. */
export function cornerSearches({ arcs }: GraphSize): number {
  return 2 * IN_SIGHT * arcs;
}

/** The least that labelling it takes. */
export function cornerLabelling(size: GraphSize): number {
  return 5e7 + cornerSearches(size) + (300 * size.nodes + 10 * size.arcs) * Math.sqrt(size.nodes);
}

/** Means: how many corners a cell sees, and the sizes of labels. */
export type CornerLabels = Record<'seeds' | 'ofCorner' | 'ofCell', number>;

export function afterCornerLabels(
  { grid }: AnyAngle,
  { seeds, ofCorner, ofCell }: CornerLabels,
): ['hub' | 'hub-cells', Times][] {
  const end = 1000 + seeds * (IN_SIGHT + 2 * ofCorner);
  return [
    ['hub', { build: 0, query: 2 * end }],
    ['hub-cells', { build: (grid.freeCount * (end + 100 * ofCell)) / ASSUMED_THREADS, query: 1000 + 10 * ofCell }],
  ];
}

export function cellLabelBytes(grid: Grid, label: number): number {
  return 20 * grid.nodeCount + 12 * CELL_LABEL * label * grid.freeCount;
}

/** The time to dissect a road map, and to customize it. A lattice's further work is counted by `ADDITION`. */
export function dissectionBuild({ head }: Digraph): number {
  return 6e7 + 1400 * head.length;
}

/** Whether the quicker queries of a small graph's hub labels make up for their longer build. */
export function labelsRepay(graph: Digraph, queries: number): boolean {
  const longer = hierarchyBuild(graph.nodeCount, graph.head.length) / 2 - dissectionBuild(graph);
  return Math.max(longer, 1e8) < (1300 * queries) / ASSUMED_THREADS;
}

/** The time for one addition of a dense product. */
export const ADDITION = 0.25;

/** A sweep reads about half the blocks of each separator that it passes, up to its region. */
export function afterDissection(dissection: Dissection): Times {
  const { parent, firstBelow, firstShortcut, boundaries, regions } = dissection;
  let [work, read] = [0, 0];
  for (let separator = 0; separator < parent.length; separator++)
    work += sizeOf(dissection, separator) * (firstShortcut[separator + 1] - firstShortcut[separator]);
  for (const top of regions)
    for (let separator = firstBelow[top]; separator <= top; separator++)
      read += statesInCell(dissection, separator) * sizeOf(dissection, separator) * lengthOf(boundaries[0], separator);
  const states = Math.max(1, statesInCell(dissection, parent.length - 1));
  return { build: ADDITION * work, query: 0.8 * LEAST_QUERY + (2 * ADDITION * read) / states };
}
