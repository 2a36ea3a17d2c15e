import { FloatList, IntList } from './arrays.js';
import type { Position } from './lines.js';
import { mix } from './random.js';
import { EARTH_RADIUS, writeUnitVector } from './sphere.js';

/** Two vertices are one place within this distance, unless their heights differ by more than `SAME_LEVEL`. */
const SAME_PLACE = 0.01;
const SAME_LEVEL = 2;
/** Wide enough that most vertices need only their own cell searched. */
const CELL = 0.25;

/** Numbers the distinct places among the vertices of lines, by a spatial hash. On the sphere its cells are cubes. */
export class Vertices {
  /** For each place: x, y and z in space, and its height or NaN. */
  private readonly places = new FloatList();
  /** Each bucket is a chain of places, by their numbers plus 1. */
  private buckets = new Int32Array(1024);
  private readonly next = new IntList();
  private readonly point = new Float64Array(3);

  constructor(private readonly spherical: boolean) {}

  get count(): number {
    return this.next.length;
  }

  /** The number of the first place that the vertex is at, which is new if there is none. */
  numberOf([x, y, height = NaN]: Position): number {
    const { point, places, next } = this;
    if (this.spherical) {
      writeUnitVector(x, y, point, 0);
      for (let axis = 0; axis < 3; axis++) point[axis] *= EARTH_RADIUS;
    } else {
      point[0] = x;
      point[1] = y;
    }
    // A bit for each axis along which the vertex is near a side of its cell.
    let straddled = 0;
    for (let axis = 0; axis < 3; axis++)
      if (cellOf(point[axis] - SAME_PLACE) !== cellOf(point[axis] + SAME_PLACE)) straddled |= 1 << axis;
    let found = this.count;
    for (let corner = 0; corner <= straddled; corner++) {
      const moved = (axis: number): number => point[axis] + ((corner >> axis) & 1 ? SAME_PLACE : -SAME_PLACE);
      const bucket = this.bucketOf(moved(0), moved(1), moved(2));
      for (let place = this.buckets[bucket] - 1; place >= 0; place = next.items[place] - 1)
        if (place < found && this.isAt(place, height)) found = place;
    }
    if (found < this.count) return found;
    for (const value of point) places.push(value);
    places.push(height);
    next.push(0);
    const isFull = this.count > this.buckets.length;
    if (isFull) this.buckets = new Int32Array(4 * this.buckets.length);
    for (let place = isFull ? 0 : found; place <= found; place++) this.link(place);
    return found;
  }

  private isAt(place: number, height: number): boolean {
    const { point } = this;
    const { items } = this.places;
    const at = 4 * place;
    const square = (items[at] - point[0]) ** 2 + (items[at + 1] - point[1]) ** 2 + (items[at + 2] - point[2]) ** 2;
    return square <= SAME_PLACE ** 2 && !(Math.abs(items[at + 3] - height) > SAME_LEVEL);
  }

  private link(place: number): void {
    const { items } = this.places;
    const bucket = this.bucketOf(items[4 * place], items[4 * place + 1], items[4 * place + 2]);
    this.next.items[place] = this.buckets[bucket];
    this.buckets[bucket] = place + 1;
  }

  private bucketOf(x: number, y: number, z: number): number {
    return mix(cellOf(x) ^ mix(cellOf(y) ^ mix(cellOf(z)))) & (this.buckets.length - 1);
  }
}

/** Round numbers lie in the middle of a cell. */
function cellOf(value: number): number {
  return Math.round(value / CELL);
}
