import { shared } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import type { Moves, RouteMap } from '../../map/map.js';
import { floorsOf } from '../../map/map.js';
import { type Graph, nodeId } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import { EARTH_RADIUS, fitDegrees, writeUnitVector } from '../../map/sphere.js';
import type { Estimate } from '../search.js';
import { DISTANCES, type DistanceName } from './distances.js';
import type { CellMetric } from './on-cells.js';
import { anyAngleEstimate, gridEstimate, latticeEstimate } from './on-cells.js';

export type GeometricName = CellMetric | 'haversine';
export const GEOMETRIC_NAMES = [...Object.keys(DISTANCES), 'hex', 'haversine'] as GeometricName[];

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

/** By the moves on a grid: the distances that no step is shorter than, the tightest first. */
const ADMISSIBLE: Record<Moves, CellMetric[]> = {
  4: ['manhattan', 'octile', 'euclidean', 'chebyshev'],
  6: ['hex', 'euclidean', 'chebyshev'],
  8: ['octile', 'euclidean', 'chebyshev'],
  any: ['euclidean', 'chebyshev'],
};

export function prepareGeometric(map: RouteMap, name: GeometricName): Geometric {
  if (name === 'zero') return ZERO;
  if (name === 'hex' && spaceOf(map).moves !== 6)
    throw new InputError('hex counts the steps between hexagons, so it needs --moves 6');
  if (map.kind !== 'graph') {
    if (name === 'haversine') throw new InputError('haversine needs longitudes and latitudes, and this map is a grid');
    const admissible = ADMISSIBLE[spaceOf(map).moves as Moves].includes(name);
    const scale = Math.min(...floorsOf(map).map(({ grid }) => grid.minCost));
    return { name, admissible, scale };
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
  if (map.kind !== 'graph') return prepareGeometric(map, ADMISSIBLE[spaceOf(map).moves as Moves][0]);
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
  if (map.kind === 'grid') return gridEstimate(map, name);
  if (map.kind === 'lattice') return latticeEstimate(map, name);
  const plain = name as DistanceName;
  return map.kind === 'graph' ? planeEstimate(map.points as Float64Array, plain, scale) : anyAngleEstimate(map, plain);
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
