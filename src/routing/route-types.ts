// Queries and routes as the library's users see them.

import type { Lattice } from '../map/lattice/lattice.js';
import type { RouteMap } from '../map/map.js';
import type { Graph } from '../map/roads/graph.js';
import type { CellPlace } from '../map/space.js';
import type { Status } from '../map/status.js';

/** A node's id, a grid's cell, or a point to snap to a graph. Null is a place that is missing. */
export type Place =
  | null
  | string
  | number
  | readonly [x: number, y: number]
  | readonly [x: number, y: number, floor: string]
  | readonly number[]
  | { x: number; y: number; z?: number; floor?: string | number; heading?: number }
  | { lon: number; lat: number; z?: number; heading?: number };

/** One route to plan. It may have other properties too, which come back in its `Route`. */
export interface Query {
  start: Place;
  /** A place that the route must pass. */
  via?: Place;
  goal: Place;
}

/** The answer to a query. Test its `status` for `ok`, and TypeScript knows that it has a cost. */
export type Route<Q extends Query = Query, F extends Found = Found> = {
  /** The same object that was given. */
  query: Q;
  /** How many nodes the search expanded, how often it put one on its open list, and how many it expanded again. */
  expanded: number;
  generated: number;
  reopened: number;
  /** For an end that is a point on a graph: how far it is from the spot where it joined the network. */
  startSnapDistance?: number;
  goalSnapDistance?: number;
} & (({ status: 'ok' } & F) | ({ status: Exclude<Status, 'ok'> } & { [Key in keyof Found]?: undefined }));

/** What a route has if its status is `ok`. A `Step` is a grid's cell or a graph's node id. */
export interface Found<Step = CellPlace | string> {
  cost: number;
  /** With the option `paths`: every cell or node id that the route passes. */
  path?: Step[];
  /** With the option `edges`: the id of every edge that it travels. */
  edges?: string[];
  /** With the option `geometry`: its vertices from start to goal, in the map's coordinates. */
  line?: [x: number, y: number][];
  /** The map's further measures, added up along the route. */
  sums?: Record<string, number>;
}

type StepOn<M extends RouteMap> = M extends Graph ? string : M extends Lattice ? CellPlace : [x: number, y: number];

/** The same on a map of one kind. It is sure to have what these options ask for. */
export type FoundOn<M extends RouteMap, Options> = Found<StepOn<M>> &
  (Options extends { paths: true } ? { path: StepOn<M>[] } : unknown) &
  (Options extends { edges: true } ? { edges: string[] } : unknown) &
  (Options extends { geometry: true } ? { line: [x: number, y: number][] } : unknown);

/** The costs between some places. */
export interface CostMatrix {
  /** By rows: from source i to target j at `i * targets.length + j`. Infinity where there is no route. */
  cost: Float64Array;
}

/** The way from everywhere to the nearest of some targets. Each array has an item for every cell, or for every one of `ids`. */
export interface FlowField {
  /** Infinity where there is no route. */
  cost: Float64Array;
  /** The cell or node to step to, or -1 at the target and where there is no route. */
  next: Int32Array;
  /** The target's place in the list that was given, or -1. */
  target: Int32Array;
  /** On a graph, its nodes in the order of the input. */
  ids?: string[];
  /** At any angle, `next` is where the line turns or ends. A number past the cells is one of these corners: x and y in turn. */
  corners?: Float64Array;
}
