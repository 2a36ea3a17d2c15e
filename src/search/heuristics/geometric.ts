import { shared } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import type { Grid } from '../../map/grid/grid.js';
import type { RouteMap } from '../../map/map.js';
import { type Graph, nodeId } from '../../map/roads/graph.js';
import { EARTH_RADIUS, fitDegrees, writeUnitVector } from '../../map/sphere.js';
import type { Estimate } from '../search.js';
import { DISTANCES, type Distance, type DistanceName } from './distances.js';

export type GeometricName = DistanceName | 'haversine';
export const GEOMETRIC_NAMES = [...Object.keys(DISTANCES), 'haversine'] as GeometricName[];

/** A distance times the least that any step of the map costs per unit of that distance. */
export interface Geometric {
  name: GeometricName;
  admissible: boolean;
  scale: number;
  /** On a graph, the arc with the least cost per unit of distance, which sets the scale. */
  limitingArc?: [tail: number, head: number];
  /** For `haversine`: each node as a point on the unit sphere, so that a search needs no sine or cosine. */
  vectors?: Float64Array;
}

const ZERO: Geometric = { name: 'zero', admissible: true, scale: 0 };

export function prepareGeometric(map: RouteMap, name: GeometricName): Geometric {
  if (name === 'zero') return ZERO;
  if (map.kind === 'grid') {
    if (name === 'haversine') throw new InputError('haversine needs longitudes and latitudes, and this map is a grid');
    const metric: Distance = DISTANCES[name];
    const admissible = metric(1, 0) <= 1 && (map.moves === 4 || metric(1, 1) <= Math.SQRT2);
    return { name, admissible, scale: map.minCost };
  }
  if (!map.points) throw new InputError(`${name} needs the nodes' coordinates. Give them with --nodes`);
  const unplaced = unplacedNode(map, map.points);
  if (unplaced >= 0) {
    throw new InputError(`${name} needs every node's coordinates, and ${quote(nodeId(map, unplaced))} has none`);
  }
  if (name === 'haversine' && !fitDegrees(map.points)) {
    throw new InputError("haversine needs longitudes and latitudes, and the map's coordinates are not degrees");
  }
  const vectors = name === 'haversine' ? unitVectors(map.points) : undefined;
  return calibrated(map, { name, admissible: true, scale: 1, vectors });
}

/** The admissible geometric heuristic that promises most on this map. */
export function tightestGeometric(map: RouteMap): Geometric {
  if (map.kind === 'grid') return prepareGeometric(map, map.moves === 8 ? 'octile' : 'manhattan');
  if (!map.points || unplacedNode(map, map.points) >= 0) return ZERO;
  const names: GeometricName[] = map.geographic ? ['haversine'] : ['euclidean', 'octile', 'manhattan', 'chebyshev'];
  let [best, bestPromise] = [ZERO, 0];
  for (const name of names) {
    const heuristic = prepareGeometric(map, name);
    const estimate = geometricEstimate(map, heuristic);
    let promise = 0;
    for (let pair = 1; pair <= 1000; pair++) {
      // Two irrational strides spread the pairs evenly, and the same way every time.
      const [one, other] = [Math.SQRT2, Math.PI].map((stride) => Math.floor(((pair * stride) % 1) * map.nodeCount));
      promise += estimate(one, other) || 0;
    }
    if (promise > 1.01 * bestPromise) [best, bestPromise] = [heuristic, promise];
  }
  return best;
}

export function geometricEstimate(map: RouteMap, { name, scale, vectors }: Geometric): Estimate {
  if (name === 'haversine') return sphereEstimate(vectors as Float64Array, scale);
  if (name === 'zero') return DISTANCES.zero;
  return map.kind === 'grid' ? gridEstimate(map, name, scale) : planeEstimate(map.points as Float64Array, name, scale);
}

function gridEstimate({ width }: Grid, name: DistanceName, scale: number): Estimate {
  const metric = DISTANCES[name];
  const perCell = 1 / width;
  return (cell, goal) => {
    // A product is quicker than a quotient, and the half keeps it exact.
    const rows = ((((cell + 0.5) * perCell) | 0) - (((goal + 0.5) * perCell) | 0)) | 0;
    const columns = (cell - goal - Math.imul(rows, width)) | 0;
    return scale * metric(Math.abs(columns), Math.abs(rows));
  };
}

function planeEstimate(points: Float64Array, name: DistanceName, scale: number): Estimate {
  const metric = DISTANCES[name];
  return (node, goal) =>
    scale *
    metric(Math.abs(points[2 * node] - points[2 * goal]), Math.abs(points[2 * node + 1] - points[2 * goal + 1]));
}

function sphereEstimate(vectors: Float64Array, scale: number): Estimate {
  const diameter = 2 * EARTH_RADIUS * scale;
  return (node, goal) => {
    const x = vectors[3 * node] - vectors[3 * goal];
    const y = vectors[3 * node + 1] - vectors[3 * goal + 1];
    const z = vectors[3 * node + 2] - vectors[3 * goal + 2];
    return diameter * Math.asin(Math.min(1, Math.sqrt(x * x + y * y + z * z) / 2));
  };
}

function unitVectors(points: Float64Array): Float64Array {
  const vectors = shared(Float64Array, 1.5 * points.length);
  for (let node = 0; 2 * node < points.length; node++)
    writeUnitVector(points[2 * node], points[2 * node + 1], vectors, 3 * node);
  return vectors;
}

/** Scaled so that no arc costs less than the estimate across it. By the triangle inequality it is then consistent. */
function calibrated(graph: Graph, unscaled: Geometric): Geometric {
  const { firstOut, head, weight } = graph;
  const distance = geometricEstimate(graph, unscaled);
  let [least, limitingTail, limitingHead] = [Infinity, -1, -1];
  for (let node = 0; node < graph.nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const ratio = weight[arc] / distance(node, head[arc]);
      if (ratio < least) [least, limitingTail, limitingHead] = [ratio, node, head[arc]];
    }
  }
  if (least === Infinity) return { ...unscaled, scale: 0 };
  // The margin keeps rounding from lifting an estimate above a whole cost, which must stay exact.
  return { ...unscaled, scale: least * (1 - 2 ** -48), limitingArc: [limitingTail, limitingHead] };
}

/** A node that has an arc but no coordinates, or -1. A route through it could be cheaper than any distance suggests. */
function unplacedNode({ nodeCount, firstOut, head }: Graph, points: Float64Array): number {
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      if (Number.isNaN(points[2 * node])) return node;
      if (Number.isNaN(points[2 * head[arc]])) return head[arc];
    }
  }
  return -1;
}
