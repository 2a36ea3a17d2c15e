import { isBlank, type TextColumn, textAt } from '../../base/text-column.js';
import type { Shapes } from './shapes.js';

/** A further quantity for each row of an edge table, such as its metres when the cost is its seconds. */
export interface Measure {
  name: string;
  values: Float64Array;
  /** The same for each of a graph's turns, if they add to it. */
  ofTurns?: Float64Array;
  /** What each metre between a point and its spot adds to it. */
  offStreet?: number;
}

/** A row's flags. Through traffic may not use it. */
export const LOCAL_ONLY = 1;
/** It stands for a whole zone's streets, so no point snaps to it. */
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
  measures: Measure[];
  /** For each row, twice its edge's number in the input, plus 1 if it runs against the edge. Absent unless needed. */
  edge?: Int32Array;
  flags?: Uint8Array;
  /** The rest are by edge. */
  ids?: TextColumn;
  /** Of the street that it is part of, for people. */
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
