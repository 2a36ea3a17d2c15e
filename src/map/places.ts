import { FloatList, IntList, joinArrays } from '../base/arrays.js';
import { joinTexts, sliceTexts, type TextColumn, TextList, textAt } from '../base/text-column.js';

/** These stand for the node of a place that the map does not have, and of one that was left blank. No node is below 0. */
export const OFF_MAP = -1;

export const MISSING = -2;

/** In place of a node: a point that is still to be snapped to a graph, in the map's own units or in degrees. */
export const AT_POINT = -3;
export const AT_DEGREES = -4;

/** A column of places as users gave them. */
export interface Places {
  /** Each one's node or inner node, or `OFF_MAP`, `MISSING`, `AT_POINT` or `AT_DEGREES`. */
  nodes: Int32Array;
  /** x and y of each in turn, if any was given that way. */
  points?: Float64Array;
  /** The z of each, or NaN, if any has one. On a grid it is the number of the floor. */
  heights?: Float64Array;
  /** The `Conditions` of each in turn, if any has some. */
  conditions?: Float64Array;
  /** Each one's node id, if all were given that way and a report is to repeat them. */
  names?: TextColumn;
}

/**
 * What a user says of a route at one of its ends, where NaN is nothing: its heading in degrees clockwise from north, 1 to keep
 * the point on the right or -1 on the left, and the second of the day at which it leaves.
 */
export type Conditions = [heading: number, kerb: number, depart: number];

export function needsSnapping({ nodes }: Places, index: number): boolean {
  return nodes[index] <= AT_POINT;
}

/** One place, copied out of its column so that the column can be freed. */
export interface CopiedPlace {
  node: number;
  point?: [x: number, y: number, z: number];
  conditions?: Conditions;
}

export function placeAt({ nodes, points, heights, conditions }: Places, index: number): CopiedPlace {
  return {
    node: nodes[index],
    point: points && [points[2 * index], points[2 * index + 1], heights?.[index] ?? NaN],
    conditions: conditions && [conditions[3 * index], conditions[3 * index + 1], conditions[3 * index + 2]],
  };
}

export function slicePlaces({ nodes, points, heights, conditions, names }: Places, from: number, to: number): Places {
  return {
    nodes: nodes.slice(from, to),
    points: points?.slice(2 * from, 2 * to),
    heights: heights?.slice(from, to),
    conditions: conditions?.slice(3 * from, 3 * to),
    names: names && sliceTexts(names, from, to),
  };
}

/** Consecutive parts of one column, as one. */
export function joinPlaces(parts: Places[]): Places {
  const join = (key: 'points' | 'heights' | 'conditions', each: number): Float64Array | undefined =>
    parts.some((part) => part[key])
      ? joinArrays(parts.map((part) => part[key] ?? new Float64Array(each * part.nodes.length).fill(NaN)))
      : undefined;
  return {
    nodes: joinArrays(parts.map(({ nodes }) => nodes)),
    points: join('points', 2),
    heights: join('heights', 1),
    conditions: join('conditions', 3),
    names: parts[0].names && joinTexts(parts.map(({ names }) => names as TextColumn)),
  };
}

/** A place as it was given, for a message. */
export function describePlace({ nodes, points, names }: Places, index: number): string {
  if (nodes[index] === MISSING) return 'blank';
  return names ? textAt(names, index) : `${points?.[2 * index]},${points?.[2 * index + 1]}`;
}

export class PlaceList {
  private readonly nodes = new IntList();
  private readonly points = new FloatList();
  private readonly heights = new FloatList();
  private readonly conditions = new FloatList();
  private names?: TextList;

  get length(): number {
    return this.nodes.length;
  }

  addNode(node: number, name?: string): void {
    this.nodes.push(node);
    this.setName(name);
  }

  addCopy({ node, point, conditions }: CopiedPlace, name?: string): void {
    point ? this.addPoint(node, ...point) : this.nodes.push(node);
    if (conditions) this.setConditions(...conditions);
    this.setName(name);
  }

  /** For the last place. A NaN leaves what it has. */
  setConditions(heading: number, kerb: number, depart: number): void {
    const { conditions } = this;
    while (conditions.length < 3 * this.length) conditions.push(NaN);
    if (!Number.isNaN(heading)) conditions.items[conditions.length - 3] = heading;
    if (!Number.isNaN(kerb)) conditions.items[conditions.length - 2] = kerb;
    if (!Number.isNaN(depart)) conditions.items[conditions.length - 1] = depart;
  }

  private setName(name?: string): void {
    if (name === undefined) return;
    this.names ??= new TextList();
    this.names.push(name);
  }

  addPoint(node: number, x: number, y: number, z = NaN): void {
    if (!Number.isNaN(z)) {
      while (this.heights.length < this.nodes.length) this.heights.push(NaN);
      this.heights.push(z);
    }
    const at = 2 * this.nodes.length;
    const points = this.points.extend(at + 2 - this.points.length);
    points[at] = x;
    points[at + 1] = y;
    this.nodes.push(node);
  }

  /** A blank in a column of ids, or in columns of coordinates. */
  addMissing(isId: boolean): void {
    if (isId) this.addNode(MISSING, '');
    else this.addPoint(MISSING, NaN, NaN);
  }

  /** A copy of the places so far. The list is then empty. */
  take(): Places {
    const { nodes, points, heights, conditions, names } = this;
    if (conditions.length > 0) this.setConditions(NaN, NaN, NaN);
    while (heights.length > 0 && heights.length < nodes.length) heights.push(NaN);
    if (points.length > 0) points.extend(2 * nodes.length - points.length);
    const places = {
      nodes: nodes.view().slice(),
      points: points.length > 0 ? points.view().slice() : undefined,
      heights: heights.length > 0 ? heights.view().slice() : undefined,
      conditions: conditions.length > 0 ? conditions.view().slice() : undefined,
      names: names?.take(),
    };
    nodes.length = points.length = heights.length = conditions.length = 0;
    return places;
  }
}
