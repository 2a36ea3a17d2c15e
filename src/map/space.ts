// What routing, reports and commands may ask of a map, whatever its kind. A new kind of map is a new `Space`.

import type { FloatList, IntList } from '../base/arrays.js';
import type { ProgressOptions } from '../base/progress.js';
import type { Change, Changes } from './changes.js';
import type { Cells } from './grid/cells.js';
import type { Moves, RouteMap, Searchable } from './map.js';
import type { StepCosts } from './network.js';
import type { SnapOptions } from './options.js';
import type { Places } from './places.js';
import type { Connector } from './roads/connector.js';
import type { EdgeTable, Measure, Streets } from './roads/edge-table.js';
import type { Role } from './roads/snap/snapper.js';
import type { Snapping, ToDegrees } from './roads/snap/snapping.js';
import type { Timetable } from './roads/timetable.js';
import type { Spot } from './spot.js';

/**
 * A *node* is what a search steps between. A *place* is what a user can name: a node, or a vertex inside an edge. A *part* is what
 * a change gives a cost to, and a *step* is what a load is counted on. On a graph both are rows of the edge table.
 */
export interface Space {
  readonly map: RouteMap;
  /** Whether users name a place by an id. Otherwise they name it by its x and y. */
  readonly hasIds: boolean;
  readonly hasCoordinates: boolean;
  /** Whether those are longitudes and latitudes. */
  readonly isGeographic: boolean;
  /** How many units of x and y make a degree, if they may be degrees in other units. */
  readonly perDegree?: number;
  /** Set if x and y are a column and a row: a place's number is then `y * plainWidth + x`. */
  readonly plainWidth?: number;
  /** Present on a map of cells. */
  readonly cells?: Cells;
  readonly moves?: Moves;
  /** Set on a grid where it matters which way a traveller faces. */
  readonly hasTurnCosts?: boolean;
  readonly hasHeights: boolean;
  readonly hasNegativeCosts: boolean;
  /** Whether sums of costs have no rounding error, so that no allowance may be made for any. */
  readonly hasIntegralCosts: boolean;
  /** The quantities beside the cost that are added up along a route. */
  readonly measures: Measure[];
  /** The user's edges, if the map has kept them. */
  readonly edges?: EdgeTable;
  /** Whether it came from OpenStreetMap, whose edges belong to ways and whose pictures need a credit. */
  readonly isExtract: boolean;
  /** Present if costs depend on the time of day. */
  readonly timetable?: Timetable;
  /** Whether a traveller may not turn round at a stop, unless the user says so. */
  readonly bansUTurns?: boolean;
  /** The nodes that are no walls. */
  readonly openCount: number;
  readonly placeCount: number;
  readonly partCount: number;
  readonly stepCount: number;
  /** The strongly connected component of each node. */
  readonly components: Int32Array;

  isWall(node: number): boolean;
  /** Whether a step leads from one of the input's nodes to another. */
  leadsOut(node: number): boolean;
  /** False only if labels prove that no route leads from `start` to `goal`. */
  mayConnect(start: number, goal: number): boolean;
  /** True only if labels prove that one does. */
  mustConnect(start: number, goal: number): boolean;
  /** Whether a node is in the largest strongly connected part of a map that has one-way steps. */
  isInCore(node: number): boolean;
  /** The same for two nodes exactly when steps join them, whichever way those point. */
  islandOf(node: number): number;
  /** The input's node of which `node` is a state, and the states at which a route to one of the input's may end. */
  originalOf(node: number): number;
  statesOf(node: number): number[];
  /** The cost of a path of nodes, as searches count it. On a reweighted graph that is not the input's cost. */
  pathCost(path: Int32Array): number;
  stepCosts(): StepCosts;
  /** The map with every step turned round. */
  backward(): Searchable;
  /** The input's nodes that are no walls, in the input's order. With `allStates`, their copies too. */
  openNodes(allStates?: boolean): Int32Array;
  allPlaces(): Int32Array;

  /** The place with this id, or `OFF_MAP`. */
  nodeNamed(id: string): number;
  nodeOfZone(id: string): number | undefined;
  /** The node at a user's point, or `OFF_MAP`, or `AT_POINT` or `AT_DEGREES` if a `Placer` must snap it. Throws if it cannot be one. */
  nodeAt(x: number, y: number, degrees: boolean, level?: number): number;
  /** Whether points are snapped. Throws unless such points can be put on the map. */
  snaps(degrees: boolean): boolean;
  /** A place as users name it. */
  placeOf(place: number): CellPlace | string;
  /** A place's id if that is a plain whole number, and otherwise a negative one. */
  numberOf(place: number): number;
  /** NaN where they are unknown. */
  xOf(place: number): number;
  yOf(place: number): number;
  /** The place that a spot is at, or else its nearer end. */
  placeOfSpot(spot: Spot): number;
  pointOfSpot(spot: Spot, streets: Streets | undefined, spherical: boolean): number[];

  /** `known` with the spatial index that such points need. */
  snapping(
    degrees: boolean,
    options: SnapOptions & ProgressOptions,
    known?: Snapping,
    toDegrees?: ToDegrees,
  ): Snapping | undefined;
  /** Each of these three is one thread's own. */
  placer(snapping?: Snapping): Placer;
  connector(streets?: Streets, isBackward?: boolean): Connector;
  route(connector: Connector): SettableRoute;

  /** From x and y in turn as users give them, to those of a picture. */
  inPicture(line: number[], level?: number): number[];
  /** The line through some places in a picture, on whichever floors they are. */
  pictureOf(places: Iterable<number>): number[];
  /** These three are in users' coordinates. A line through some places follows the cheapest edge between each two. */
  lineThrough(places: Iterable<number>): number[];
  lineOfPart(part: number): number[];
  /** `name` is what a report of loads calls a step: an edge's id, or the four numbers of its ends. */
  linesOfStep(name: string[]): number[][];

  /** The steps that have a load, in the map's order. */
  loaded(loads: Float64Array): Iterable<Loaded>;
  /** What is closed one at a time, given the load on each part. */
  closures(loads: Float64Array): Closures;
  changeResolver(rules: ChangeRules): ChangeResolver;
  /** Visits each part that touches the area. */
  partsIn(area: Area, visit: (part: number) => void): void;
  /** The map with other costs. Its nodes and parts keep their numbers. */
  withChanges(changes: Changes): RouteMap;
  /** One thread's way to many such maps in turn. Each is valid until the next. */
  changer(): (changes: Changes) => Changed;
}

/** A cell, which names its floor only if the map has several. */
export type CellPlace = [x: number, y: number] | [x: number, y: number, floor: string];

/** A route, a spot or a part in a picture. On a grid they go by their places, since an x and a y do not tell the floor. */
export function routeInPicture(space: Space, route: Route, spherical: boolean): number[] {
  const line = space.cells ? space.pictureOf(route.places().view()) : route.line(spherical);
  return line.length > 2 ? line : [...line, ...line];
}

export function spotInPicture(space: Space, spot: Spot, streets: Streets | undefined, spherical: boolean): number[] {
  return space.cells ? space.pictureOf([spot.node]) : space.pointOfSpot(spot, streets, spherical);
}

export function partInPicture(space: Space, part: number): number[] {
  return space.cells ? space.pictureOf([part, part]) : space.lineOfPart(part);
}

/** Turns places into spots. */
export interface Placer {
  /** `arriving` is set for a goal. */
  place(places: Places, index: number, spot: Spot, arriving?: boolean): Spot;
  /** The ways through a stop that is one leg's goal and the next one's start, without turning round. Undefined if there is no choice. */
  passages(goal: Spot, start: Spot): Passages | undefined;
  /** Whether one of two spots is confined to fragments, and no route joined them before any changes. */
  separates(start: Spot, goal: Spot): boolean;
  /** Whether a point's spot can be joined only to fragments. */
  isConfined(places: Places, index: number, spot: Spot, role: Role): boolean;
  /** Moves such a spot off them, and says whether it could. A node never moves. */
  move(places: Places, index: number, spot: Spot, role: Role): boolean;
  /** Whether a point would be on the map with its x and y swapped. */
  hitsSwapped(places: Places, index: number): boolean;
}

/** A stop as spots that have one direction each. */
export interface Passages {
  arrivals: Spot[];
  departures: Spot[];
  /** For each departure, the arrivals that it may come after. */
  follows: number[][];
}

/** A route that was found by the time of day, on which the quickest of two parallel rows need not be the cheapest. */
export interface Timed {
  rows: IntList;
  seconds: number;
}

/** One edge or cell of a route, or the walk between a point and its street. What the map does not know is NaN. */
export interface Stretch {
  edge?: string;
  name?: string;
  metres: number;
  seconds: number;
  /** What it costs to turn into it, and then to travel it. */
  turn: number;
  cost: number;
  line(): number[];
}

/** The middle of a route that a hierarchy has found, while it is still made of shortcuts. */
export interface Packed {
  /** In the hierarchy's own numbers, in which the graph's arcs may be shortcuts too. */
  readonly shortcuts: IntList;
  /** The sum along them of the map's measure with this number. */
  sum?(measure: number): number;
}

/** On a grid. The search's path then has the cells up to the first shortcut's tail, and those from the last one's head. */
export interface PackedCells extends Packed {
  /** How many of the path's cells come before the shortcuts. */
  readonly before: number;
  /** Appends the cells of a shortcut, both its ends among them. */
  unpack(shortcut: number, cells: IntList): void;
}

/** The last route that a search found, from spot to spot. */
export interface SettableRoute extends Route {
  /** `nodes` is the search's path. If that is `packed`, it lacks its middle. */
  set(start: Spot, nodes: IntList, goal: Spot, packed?: Packed, timed?: Timed): void;
  /** Makes it outlast the next search. Its spots must not change. */
  detach(): void;
  /** The route's cost in the input's terms, given what the search found. */
  cost(found: number): number;
  /** The route edge by edge. A packed route has none. */
  stretches(spherical: boolean): Stretch[];
}

export interface Route {
  sum(measure: Measure): number;
  /** Every place that it passes. */
  places(): IntList;
  parts(): IntList;
  /** Appends the number of each of the user's edges in turn. */
  listEdges(edges: IntList): void;
  /** Appends each step, and what `volume` adds to it. */
  listSteps(volume: number, steps: IntList, amounts: FloatList): void;
  /** The x and y of each vertex in turn: at least two vertices. */
  line(spherical: boolean): number[];
}

/** One direction of an edge, or one step on a grid. */
export interface Loaded {
  edge?: string;
  from: number;
  to: number;
  load: number;
  lines(): number[][];
}

export interface Closures {
  /** For each closure, the load that it would stop. */
  loads: Float64Array;
  nameOf(closure: number): string;
  partsOf(closure: number): Iterable<number>;
}

/** Some polygons, in users' coordinates. Lines and rings are x and y in turn. */
export interface Area {
  contains(x: number, y: number): boolean;
  /** Whether a line meets their boundary. */
  crosses(line: number[]): boolean;
  /** False only if none of that boundary lies within the bounds of the line. */
  isNear(line: number[]): boolean;
  /** Whether a vertex of theirs lies inside a convex ring. */
  hasVertexIn(ring: number[]): boolean;
}

export interface ChangeRules {
  allowNegative?: boolean;
  /** Set if no new cost opens an edge that is closed. */
  keepsClosed?: boolean;
}

export interface ChangeResolver {
  /** Throws if the change matches nothing. */
  add(change: Change, changes: FloatList): void;
  /** Whether the map has an edge or a way of this name. */
  has(name: string, isWay: boolean): boolean;
}

export interface Changed {
  map: RouteMap;
  /** The parts that now cost more. Undefined if any costs less. */
  costlier?: Int32Array;
}
