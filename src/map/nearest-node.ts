import Flatbush from 'flatbush';
import { InputError } from '../errors.js';
import type { Graph } from './graph.js';
import { EARTH_RADIUS, fitDegrees, greatCircle, RADIANS } from './sphere.js';

const DEFAULT_LIMIT_METRES = 500;

/** Finds the node nearest to a point: in metres along the Earth for degrees, else in the plane. */
export class Snapper {
  /** From the last point snapped to its node. */
  distance = 0;
  readonly limit: number;
  readonly spherical: boolean;
  private readonly points: Float64Array;
  private readonly nodes: Int32Array;
  private readonly index: Flatbush;

  /** `degrees` says that the points to come are longitudes and latitudes, even if the nodes do not. */
  constructor(graph: Graph, degrees: boolean, limit?: number) {
    const { points } = graph;
    if (!points) throw new InputError('points need a map whose nodes have coordinates. Give them with --nodes');
    if (degrees && !fitDegrees(points)) {
      throw new InputError("the map's coordinates are not degrees. Give points as x and y, in the map's units");
    }
    this.points = points;
    this.spherical = degrees || graph.geographic;
    this.limit = limit ?? (this.spherical ? DEFAULT_LIMIT_METRES : longestSpan(graph, points));
    this.nodes = graph.nodeAt.filter((node) => !Number.isNaN(points[2 * node]));
    this.index = new Flatbush(this.nodes.length, 8);
    for (const node of this.nodes) this.index.add(this.wrapped(points[2 * node]), points[2 * node + 1]);
    this.index.finish();
  }

  /** The nearest node within the limit, and of equally near ones the first in the input. -1 if there is none. */
  snap(x: number, y: number): number {
    if (this.spherical && !(Math.abs(x) <= 360 && Math.abs(y) <= 90)) return -1;
    // The nearest node in the plane bounds the true distance, so every better node lies in a small box.
    const [guess] = this.index.neighbors(this.wrapped(x), y, 1);
    if (guess === undefined) return -1;
    const radius = Math.min(this.limit, this.distanceTo(guess, x, y)) * (1 + 1e-9) + 1e-9;
    let best = -1;
    this.distance = this.limit;
    for (const item of this.around(this.wrapped(x), y, radius)) {
      const distance = this.distanceTo(item, x, y);
      if (distance < this.distance || (distance === this.distance && (best < 0 || item < best))) {
        best = item;
        this.distance = distance;
      }
    }
    return best < 0 ? -1 : this.nodes[best];
  }

  /** Whether the plane that it snaps on looks like a small part of the globe. */
  mayBeDegrees(): boolean {
    const { minX, maxX, minY, maxY } = this.index;
    return (
      !this.spherical &&
      fitDegrees(this.points) &&
      Math.hypot(maxX - minX, maxY - minY) < Math.min(5, Math.abs(minY) / 2)
    );
  }

  private around(x: number, y: number, radius: number): number[] {
    if (!this.spherical) return this.index.search(x - radius, y - radius, x + radius, y + radius);
    const angle = radius / EARTH_RADIUS;
    const dy = angle / RADIANS;
    const dx = Math.abs(y) + dy >= 90 ? 180 : Math.asin(Math.sin(angle) / Math.cos(y * RADIANS)) / RADIANS;
    const box = (lon: number): number[] => this.index.search(lon - dx, y - dy, lon + dx, y + dy);
    return Math.abs(x) + dx < 180 ? box(x) : [x - 360, x, x + 360].flatMap(box);
  }

  private distanceTo(item: number, x: number, y: number): number {
    const nodeX = this.points[2 * this.nodes[item]];
    const nodeY = this.points[2 * this.nodes[item] + 1];
    return this.spherical ? greatCircle(x, y, nodeX, nodeY) : Math.hypot(x - nodeX, y - nodeY);
  }

  private wrapped(x: number): number {
    return this.spherical && Math.abs(x) > 180 ? x - Math.sign(x) * 360 : x;
  }
}

function longestSpan({ nodeCount, firstOut, head }: Graph, points: Float64Array): number {
  let longest = 0;
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const span = Math.hypot(
        points[2 * node] - points[2 * head[arc]],
        points[2 * node + 1] - points[2 * head[arc] + 1],
      );
      if (span > longest) longest = span;
    }
  }
  return longest;
}
