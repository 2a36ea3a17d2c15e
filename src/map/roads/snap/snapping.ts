import { FloatList, gather, IntList, shared, sharedCopy } from '../../../base/arrays.js';
import { InputError } from '../../../base/errors.js';
import type { ProgressOptions, Reporter } from '../../../base/progress.js';
import { REPORT_STEP, reporter } from '../../../base/progress.js';
import { lengthsAlong } from '../../lines.js';
import { SNAP_OPTIONS, type SnapOptions } from '../../options.js';
import { EARTH_RADIUS, fitDegrees, writeUnitVector } from '../../sphere.js';
import { NO_FRONTAGE, type Streets } from '../edge-table.js';
import { edgesOf, type Graph, lineOf, type OffStreet } from '../graph.js';
import { type Fragments, labelFragments } from './fragments.js';
import { buildSegmentTree, type SegmentTree } from './segment-tree.js';
import { findStreets, repriced } from './streets.js';

const DEFAULT_LIMIT_METRES = 500;
/** The default move limit, as a share of the snap limit. */
const MOVE_SHARE = 1 / 5;

/** All that a thread needs to put points on a graph. It is plain data, built once, and its arrays are shared. */
export interface Snapping {
  /** Absent if every spot is at a node. */
  streets?: Streets;
  toNodes: boolean;
  fragments?: Fragments;
  /** 1 for each street that a point joins only if no other is near. Absent if there is none. */
  lastResort?: Uint8Array;
  /** Whether a point is moved off a fragment that keeps it from a route. */
  moves: boolean;
  /** For points on the plane, and for longitudes and latitudes. Each is built only if there are such points. */
  plane?: SpatialIndex;
  sphere?: SpatialIndex;
}

export interface SpatialIndex {
  tree: SegmentTree;
  /** For each segment in the tree's order: its street, and that street's tail and head. A node is its own tail and head. */
  owners: Int32Array;
  /** In that order too, the shares of its street's length at which it starts and ends. Absent if each is a whole street. */
  shares?: Float64Array;
  /** By a segment's number, the heights of its ends, in the tree's unit. Absent if no node has one. */
  heights?: Float64Array;
  /** How far a point may be from its spot: metres on the sphere. */
  limit: number;
  /** How much farther it may be from a spot that it moves to. */
  moveLimit: number;
  /** What a distance here is in metres, by node or everywhere. Absent unless the way to a spot is part of a route. */
  metresPerUnit?: OffStreet['metresPerUnit'];
}

/** Throws unless such points can be put on `graph`. With `degrees` they are longitudes and latitudes. */
export function checkCanSnap({ points, perDegree, crs }: Graph, degrees: boolean): void {
  if (!points) throw new InputError('points need a map whose nodes have coordinates. Give them with --nodes');
  if (degrees && !perDegree && crs?.kind !== 'projected' && (crs?.kind === 'local' || !fitDegrees(points)))
    throw new InputError(
      "the map's coordinates are not degrees. Give points as x and y in the map's units, or its system with --map-crs",
    );
}

/** Turns each x and y of a map that is not in degrees into a longitude and a latitude. */
export type ToDegrees = (points: Float64Array) => Float64Array;

/** `known` with the index that such points need. It is `known` itself if that has one. */
export function withSpatialIndex(
  graph: Graph,
  options: SnapOptions & ProgressOptions,
  degrees: boolean,
  known?: Snapping,
  toDegrees?: ToDegrees,
): Snapping {
  const surface = degrees || graph.geographic ? 'sphere' : 'plane';
  if (known?.[surface]) return known;
  if (graph.unchanged) {
    const knownBefore = known && snappingOn(graph.unchanged, known);
    return snappingOn(graph, withSpatialIndex(graph.unchanged, options, degrees, knownBefore, toDegrees));
  }
  checkCanSnap(graph, degrees);
  const report = reporter(options);
  const snapping = known ?? prepare(graph, options.snap ?? SNAP_OPTIONS.snap.default);
  const segments = new SegmentList(surface === 'sphere', report);
  const placed = degrees && toDegrees ? inDegrees(graph, toDegrees) : graph;
  const { streets } = snapping;
  if (streets) segments.addStreets(placed, { ...streets, table: placed.edges ?? streets.table }, snapping.toNodes);
  else segments.addNodes(placed);
  const tree = buildSegmentTree(segments.ends.view(), segments.spherical, report);
  const limit =
    options.snapLimit ??
    (segments.spherical ? DEFAULT_LIMIT_METRES : Math.max(segments.longestLine, longestSpan(graph)));
  const index: SpatialIndex = {
    tree,
    owners: ownersInOrder(tree.numbers, segments.owner.items, snapping.streets),
    shares: segments.shares && sharesInOrder(tree.numbers, segments.shares.items),
    heights: graph.heights && segments.heights(graph, streets),
    limit,
    moveLimit: options.moveLimit ?? MOVE_SHARE * limit,
    metresPerUnit: graph.offStreet && (segments.spherical ? 1 : graph.offStreet.metresPerUnit),
  };
  return { ...snapping, [surface]: index };
}

function inDegrees(graph: Graph, toDegrees: ToDegrees): Graph {
  const { points, edges } = graph;
  const shapes = edges?.shapes && { ...edges.shapes, points: toDegrees(edges.shapes.points) };
  return { ...graph, points: toDegrees(points as Float64Array), edges: edges && { ...edges, shapes } };
}

/** `known` with the graph's streets, which a node needs if it is to have a direction. */
export function withStreetsFound(graph: Graph, known: Snapping = { toNodes: true, moves: false }): Snapping {
  return known.streets
    ? known
    : snappingOn(graph, { ...known, streets: graph.inner?.streets ?? findStreets(graph.unchanged ?? graph) });
}

/** The same spots on the same graph with other costs. */
export function snappingOn(graph: Graph, snapping: Snapping): Snapping {
  return { ...snapping, streets: snapping.streets && repriced(snapping.streets, edgesOf(graph)) };
}

/** Whether a plane that points were put on looks like a small part of the globe. */
export function mayBeDegrees({ points, crs }: Graph, { plane }: Snapping): boolean {
  if (crs || !plane || !points || !fitDegrees(points)) return false;
  const [west, south, east, north] = plane.tree.boxes.subarray(4);
  return Math.hypot(east - west, north - south) < Math.min(5, Math.abs(south) / 2);
}

function prepare(graph: Graph, rule: SnapOptions['snap']): Snapping {
  if (rule === 'node') return { streets: graph.inner?.streets, toNodes: true, moves: false };
  const fault = graph.edges?.shapes?.fault;
  if (fault) throw new InputError(`${fault}. To put points on straight edges instead, give --geometry none`);
  const streets = graph.inner?.streets ?? findStreets(graph);
  const { flags } = streets.table;
  const moves = rule === 'connected';
  const lastResort =
    moves && flags ? sharedCopy(gather(flags, streets.forward).map((own) => Math.sign(own & NO_FRONTAGE))) : undefined;
  return { streets, toNodes: false, fragments: labelFragments(graph, streets), lastResort, moves };
}

function ownersInOrder(numbers: Int32Array, owner: Int32Array, streets?: Streets): Int32Array {
  const owners = shared(Int32Array, 3 * numbers.length);
  for (let place = 0; place < numbers.length; place++) {
    const own = owner[numbers[place]];
    owners[3 * place] = own;
    owners[3 * place + 1] = streets ? streets.table.tail[streets.forward[own]] : own;
    owners[3 * place + 2] = streets ? streets.table.head[streets.forward[own]] : own;
  }
  return owners;
}

function sharesInOrder(numbers: Int32Array, given: Float64Array): Float64Array {
  const shares = shared(Float64Array, 2 * numbers.length);
  for (let end = 0; end < shares.length; end++) shares[end] = given[2 * numbers[end >> 1] + (end & 1)];
  return shares;
}

/** The segments that a spatial index is built over. */
class SegmentList {
  readonly ends = new FloatList();
  readonly owner = new IntList();
  shares?: FloatList;
  longestLine = 0;

  constructor(
    readonly spherical: boolean,
    private readonly report: Reporter,
  ) {}

  /** In the order of the input, so that the first of equally near nodes is taken. */
  addNodes({ nodeAt, ids, points }: Graph): void {
    const xy = points as Float64Array;
    for (const node of nodeAt.subarray(0, ids.count))
      if (!Number.isNaN(xy[2 * node])) this.add(node, xy, 2 * node, 2 * node);
  }

  /** With `verticesOnly`, each vertex is a segment of no length. */
  addStreets(graph: Graph, { table, forward }: Streets, verticesOnly: boolean): void {
    const xy = graph.points as Float64Array;
    if (table.shapes || xy.some(Number.isNaN)) {
      this.shares = new FloatList();
      this.ends.items = new Float64Array(6 * forward.length + 3 * (table.shapes?.points.length ?? 0));
      for (let street = 0; street < forward.length; street++) {
        if (street % REPORT_STEP === 0) this.report('streets cut into segments', street, forward.length);
        this.addLine(street, lineOf(graph, table, forward[street]), this.shares, verticesOnly);
      }
      return;
    }
    for (let street = 0; street < forward.length; street++)
      this.add(street, xy, 2 * table.tail[forward[street]], 2 * table.head[forward[street]]);
  }

  /** The heights of the ends of each segment. A street rises evenly from its tail to its head. */
  heights({ heights: ofNode = new Float64Array(0), crs }: Graph, streets?: Streets): Float64Array {
    const scale = this.spherical ? (crs?.metresPerUnit || 1) / EARTH_RADIUS : 1;
    const heights = new Float64Array(2 * this.owner.length).map((_, end) => {
      const own = this.owner.items[end >> 1];
      if (!streets) return scale * ofNode[own];
      const [tail, head] = [streets.table.tail, streets.table.head].map((ends) => ofNode[ends[streets.forward[own]]]);
      return scale * (tail + (this.shares?.items[end] ?? end & 1) * (head - tail));
    });
    return sharedCopy(heights);
  }

  private addLine(street: number, line: number[], shares: FloatList, verticesOnly: boolean): void {
    const upTo = lengthsAlong(line, this.spherical);
    const length = upTo[upTo.length - 1];
    const addPart = (from: number, to: number, start: number, end: number): void => {
      if (Number.isNaN(line[2 * from])) return;
      this.add(street, line, 2 * from, 2 * to, from > 0 && from < to);
      shares.push(start);
      shares.push(end);
    };
    if (length > 0) {
      this.longestLine = Math.max(this.longestLine, length);
      const span = verticesOnly ? 0 : 1;
      for (let i = span; i < upTo.length; i++) addPart(i - span, i, upTo[i - span] / length, upTo[i] / length);
    } else {
      // A street with no length, or with an end that has no coordinates, can be joined only at its nodes.
      addPart(0, 0, 0, 0);
      addPart(upTo.length - 1, upTo.length - 1, 1, 1);
    }
  }

  /** A segment that `goesOn` starts where the last one ends. */
  private add(owner: number, xy: ArrayLike<number>, from: number, to: number, goesOn = false): void {
    this.owner.push(owner);
    const at = this.ends.length;
    const ends = this.ends.extend(6);
    if (this.spherical) {
      if (goesOn) for (let k = at; k < at + 3; k++) ends[k] = ends[k - 3];
      else writeUnitVector(xy[from], xy[from + 1], ends, at);
      writeUnitVector(xy[to], xy[to + 1], ends, at + 3);
      return;
    }
    ends[at] = xy[from];
    ends[at + 1] = xy[from + 1];
    ends[at + 3] = xy[to];
    ends[at + 4] = xy[to + 1];
  }
}

function longestSpan({ nodeCount, firstOut, head, points }: Graph): number {
  const xy = points as Float64Array;
  let longest = 0;
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const square = (xy[2 * node] - xy[2 * head[arc]]) ** 2 + (xy[2 * node + 1] - xy[2 * head[arc] + 1]) ** 2;
      if (square > longest) longest = square;
    }
  }
  return Math.sqrt(longest);
}
