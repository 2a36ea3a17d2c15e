import type { Ids } from '../../base/ids.js';
import { isBlank, type TextColumn, textAt } from '../../base/text-column.js';

/** The rows whose value is not spread evenly along them, and the value of each of their segments: see `RowSegments`. */
export interface Uneven {
  isUneven: Uint8Array;
  values: Float64Array;
}

/** A value for each row of an edge table. */
export interface RowValues {
  values: Float64Array;
  uneven?: Uneven;
}

/** A further quantity, such as each row's metres when the cost is its seconds. */
export interface Measure extends RowValues {
  name: string;
  /** Set if it is the time of travel, which speeds change. */
  isSeconds?: boolean;
  /** The same for each of a graph's turns, if they add to it. */
  ofTurns?: Float64Array;
  /** What each metre between a point and its spot adds to it. */
  offStreet?: number;
}

/** The first of a row's flags: through traffic may not use the row. */
export const LOCAL_ONLY = 1;
/** A link that stands for a whole zone's streets, so no point snaps to it. */
export const CENTROID_LINK = 2;
/** A tunnel, a motorway or a ferry: a point snaps to it only if no other street is near. */
export const NO_FRONTAGE = 4;

/**
 * The user's edges, with parallel ones and loops. It has a row for each direction in which an edge can be travelled.
 * A graph's topology and metric are derived from it.
 */
export interface EdgeTable {
  tail: Int32Array;
  head: Int32Array;
  cost: Float64Array;
  /** The rows whose cost is not spread evenly. */
  uneven?: Uneven;
  measures: Measure[];
  /** Each row's length on the ground. Absent unless a job needs it and the input states it. */
  metres?: Float64Array;
  /** For each row, twice its edge's number in the input, plus 1 if it runs against the edge. Absent unless needed. */
  edge?: Int32Array;
  flags?: Uint8Array;
  /** `ids`, `names` and `shapes` have an item for each edge, and not for each row. */
  ids?: TextColumn;
  /** Set if the ids are not those of OpenStreetMap's ways, which they could match by chance. */
  hasOwnIds?: boolean;
  /** The name of the street that each edge is part of, for people. */
  names?: TextColumn;
  shapes?: Shapes;
}

/** An edge's own id, or else its number in the input from 1. */
export function edgeId(table: EdgeTable | undefined, edge: number): string {
  const ids = table?.ids;
  return ids && !isBlank(ids, edge) ? textAt(ids, edge) : String(edge + 1);
}

/** The name of a row's street, if it has one. */
export function streetName({ names, edge }: EdgeTable, row: number): string | undefined {
  return (names && edge && textAt(names, edge[row] >> 1)) || undefined;
}

export const NO_EDGE_TABLE = 'this map was made without its edge table. Give it the option `edges: true` too';

/**
 * The lines that a point can lie on. A street is all the rows of the edge table that join the same two nodes along the
 * same line, so one that was written as a row for each direction can still be left both ways.
 */
export interface Streets {
  table: EdgeTable;
  /** The cheapest row in the street's own direction, from its tail to its head. */
  forward: Int32Array;
  /** The cheapest row the other way, or -1 for a one-way street. */
  backward: Int32Array;
  /** For each row, twice its street, plus 1 if it runs backward. -1 if it is on none. */
  ofRow: Int32Array;
}

/**
 * The named vertices between the ends of edges. Inner node i is vertex i of the edge table's shapes, and among a graph's
 * places it has the number `nodeCount + i`.
 */
export interface InnerNodes {
  ids: Ids;
  /** The share of its edge's length that lies before each. It rises strictly from 0 to 1 along an edge. */
  share: Float64Array;
  streets: Streets;
  /** For each edge that has inner nodes, its street. */
  streetOf: Int32Array;
}

/** The lines that edges follow. Edge e has the vertices from `first[e]` up to `first[e + 1]`: none if it is straight. */
export interface Shapes {
  first: Int32Array;
  /** x and y of each vertex in turn. */
  points: Float64Array;
  /** Why the lines cannot be trusted. It is an error only once a point is to be placed along them. */
  fault?: string;
}
