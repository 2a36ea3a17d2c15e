import { shared } from '../../base/arrays.js';
import { findId, type Ids, idAt, numberAt } from '../../base/ids.js';
import type { Crs } from '../crs.js';
import type { Reachability } from '../islands.js';
import { lengthsAlong } from '../lines.js';
import type { Adjacency } from '../network.js';
import type { EdgeTable, InnerNodes, Measure } from './edge-table.js';
import type { Timetable } from './timetable.js';
import type { Turns } from './turns/expand.js';
import type { Zones } from './zones.js';

/**
 * Which nodes an arc joins. Nodes are numbered in depth-first order, so that neighbours lie close in memory. Each node's
 * arcs are sorted by head, and none is a loop or parallel to another.
 */
export interface Topology extends Adjacency {
  nodeCount: number;
  /** The node at each position in the input's order, and the position of each node. */
  nodeAt: Int32Array;
  positionOf: Int32Array;
  reach: Reachability;
}

/** What each arc of a topology costs. */
export interface Metric {
  /** Never negative. */
  weight: Float64Array;
  /** Whether every cost is a whole number, so that sums have no rounding error. */
  integral: boolean;
  /** Present if a cost is negative. Then `weight` is `cost + potential[tail] - potential[head]`. */
  reweighting?: { cost: Float64Array; potential: Float64Array };
}

/** What each metre between a point and its spot adds to a route's cost. A measure has its own `offStreet`. */
export interface OffStreet {
  cost: number;
  /** What a unit of the plane is in metres: for the whole map, or at each node. */
  metresPerUnit: number | Float64Array;
}

/** A read-only weighted digraph in shared memory. */
export interface Graph extends Topology, Metric {
  kind: 'graph';
  /** The name of the map's file. */
  name?: string;
  /** Set for a map that the library has loaded, if its file says what the costs are. */
  costUnit?: 'seconds' | 'metres';
  ids: Ids;
  /** x and y of each node in turn, NaN where unknown. Absent if no node has any. */
  points?: Float64Array;
  /** Whether x and y are known to be longitude and latitude. */
  geographic: boolean;
  /** The coordinate system of x and y, if a file or the user has named it. */
  crs?: Crs;
  /** The z of each node, NaN where unknown. Absent if no node has one. */
  heights?: Float64Array;
  /** Present if the straight way between a point and its spot is part of a route. */
  offStreet?: OffStreet;
  /**
   * The table that the arcs were derived from, and each arc's row there. It is kept only if edges have shapes or turn
   * rules, or are to be named. Otherwise the arcs are all that matters of it, and stand in for its rows: see `edgesOf`.
   */
  edges?: EdgeTable & { rowOfArc: Int32Array };
  /** How many units of x and y make a degree, if they may be longitude and latitude in other units. */
  perDegree?: number;
  /** Present if turn rules have split nodes into states. A copy of a node has that node's id and coordinates. */
  turns?: Turns;
  /** Present if the vertices of the edges' shapes have ids. */
  inner?: InnerNodes;
  zones?: Zones;
  /** Present if changes were applied: the graph before any, to which points snap. A closed row costs Infinity. */
  unchanged?: Graph;
  /** Present if speeds depend on the time of day. The costs are then the least that they can be. */
  timetable?: Timetable;
  /** Set if its profile lets a route turn round only at dead ends and turning places. */
  bansUTurns?: boolean;
  /** By row of the edge table. */
  measures: Measure[];
  /** The rows of the edge table that no cheapest route between nodes can use. */
  dropped: { parallel: number; loops: number };
}

/** The id of a node, or of an inner node. */
export function nodeId(graph: Graph, node: number): string {
  const { ids, positionOf, inner, nodeCount } = graph;
  return inner && node >= nodeCount ? idAt(inner.ids, node - nodeCount) : idAt(ids, positionOf[node]);
}

/** The node or inner node with this id, or -1. */
export function nodeNamed(graph: Graph, id: string): number {
  const position = findId(graph.ids, id);
  if (position >= 0) return graph.nodeAt[position];
  const index = graph.inner ? findId(graph.inner.ids, id) : -1;
  return index < 0 ? -1 : graph.nodeCount + index;
}

/** A node's id if it is a plain whole number, and otherwise a negative number. */
export function nodeNumber({ ids, positionOf, inner, nodeCount }: Graph, node: number): number {
  return inner && node >= nodeCount ? numberAt(inner.ids, node - nodeCount) : numberAt(ids, positionOf[node]);
}

/** The cost of each row of the edge table, in the input's own terms. */
export function rowCosts(graph: Graph): Float64Array {
  return graph.edges?.cost ?? graph.reweighting?.cost ?? graph.weight;
}

/** The graph's edge table. If it was not kept, this makes one with a row for each arc. */
export function edgesOf(graph: Graph): EdgeTable {
  if (graph.edges) return graph.edges;
  const { nodeCount, firstOut, head, measures } = graph;
  const tail = shared(Int32Array, head.length);
  for (let node = 0; node < nodeCount; node++)
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) tail[arc] = node;
  return { tail, head, cost: rowCosts(graph), measures };
}

/** Edges whose lines cannot be trusted are drawn straight. */
export function drawableEdges(graph: Graph): EdgeTable {
  const table = edgesOf(graph);
  return table.shapes?.fault ? { ...table, shapes: undefined } : table;
}

/** The way to each row's length on the ground, if that is known. */
export function metresOfRows(graph: Graph): ((row: number) => number) | undefined {
  const table = drawableEdges(graph);
  const { metres } = table;
  if (metres) return (row) => metres[row];
  return graph.geographic && graph.points
    ? (row) => lengthsAlong(lineOf(graph, table, row), true).at(-1) as number
    : undefined;
}

/** The line of a row, from its tail to its head. It has at least those two vertices, and no other repeats the one before. */
export function lineOf({ points }: Graph, { tail, head, edge, shapes }: EdgeTable, row: number): number[] {
  const nodes = points as Float64Array;
  const line = [nodes[2 * tail[row]], nodes[2 * tail[row] + 1]];
  const repeats = (x: number, y: number): boolean => x === line[line.length - 2] && y === line[line.length - 1];
  if (shapes && edge) {
    const [from, to] = [shapes.first[edge[row] >> 1], shapes.first[(edge[row] >> 1) + 1]];
    for (let i = from; i < to; i++) {
      const at = 2 * (edge[row] & 1 ? from + to - 1 - i : i);
      if (!repeats(shapes.points[at], shapes.points[at + 1])) line.push(shapes.points[at], shapes.points[at + 1]);
    }
  }
  const [x, y] = [nodes[2 * head[row]], nodes[2 * head[row] + 1]];
  if (line.length === 2 || !repeats(x, y)) line.push(x, y);
  return line;
}
