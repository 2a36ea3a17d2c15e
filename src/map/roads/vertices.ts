import { FloatList, IntList } from '../../base/arrays.js';
import { mix } from '../../base/random.js';
import type { Position } from '../lines.js';
import { EARTH_RADIUS, writeUnitVector } from '../sphere.js';

/** Two vertices are one place within this many metres, unless their heights differ by more than `SAME_LEVEL`. */
const SAME_PLACE = 0.01;
const SAME_LEVEL = 2;
/** Wide enough that most vertices need only their own cell searched. */
const CELL = 0.25;
/** Two levels that no height has: that of the first place at each x and y, and that of the places without a height. */
const FIRST = [2 ** 31 - 1];
const NO_LEVEL = 2 ** 31 - 2;

/** Numbers the distinct places among the vertices of lines, by a spatial hash. On the sphere its cells are cubes. */
export class Vertices {
  /** For each place: x, y and z in space, and its height or NaN. */
  private readonly places = new FloatList();
  /** Each bucket is a chain of entries, by their numbers plus 1. An entry files a place under a cell and a level. */
  private buckets = new Int32Array(1024);
  private readonly next = new IntList();
  private readonly owners = new IntList();
  private readonly keys = new IntList();
  private readonly point = new Float64Array(3);

  constructor(
    private readonly spherical: boolean,
    private readonly metresPerUnit = 1,
  ) {}

  get count(): number {
    return this.places.length / 4;
  }

  /** The number of the first place that the vertex is at, which is new if there is none. */
  numberOf([x, y, z = NaN]: Position): number {
    const { point, places, next, metresPerUnit } = this;
    const height = z * metresPerUnit;
    if (this.spherical) {
      writeUnitVector(x, y, point, 0);
      for (let axis = 0; axis < 3; axis++) point[axis] *= EARTH_RADIUS;
    } else {
      point[0] = x * metresPerUnit;
      point[1] = y * metresPerUnit;
    }
    // A bit for each axis along which the vertex is near a side of its cell.
    let straddled = 0;
    for (let axis = 0; axis < 3; axis++)
      if (cellOf(point[axis] - SAME_PLACE) !== cellOf(point[axis] + SAME_PLACE)) straddled |= 1 << axis;
    let found = this.count;
    for (let corner = 0; corner <= straddled; corner++) {
      const moved = (axis: number): number => point[axis] + ((corner >> axis) & 1 ? SAME_PLACE : -SAME_PLACE);
      const cell = hashOf(moved(0), moved(1), moved(2));
      // A vertex without a height is at the first place of a cell, whatever the heights there.
      for (const level of Number.isNaN(height) ? FIRST : [NO_LEVEL, ...levelsNear(height)]) {
        for (let at = this.buckets[this.bucketOf(cell, level)] - 1; at >= 0; at = next.items[at] - 1)
          if (this.owners.items[at] < found && this.isAt(this.owners.items[at], height)) found = this.owners.items[at];
      }
    }
    if (found < this.count) return found;
    for (const value of point) places.push(value);
    places.push(height);
    const cell = hashOf(point[0], point[1], point[2]);
    if (Number.isNaN(height) || !this.hasFirst(cell)) this.link(found, cell, FIRST[0]);
    this.link(found, cell, Number.isNaN(height) ? NO_LEVEL : Math.floor(height / SAME_LEVEL));
    return found;
  }

  private hasFirst(cell: number): boolean {
    for (let at = this.buckets[this.bucketOf(cell, FIRST[0])] - 1; at >= 0; at = this.next.items[at] - 1)
      if (this.point.every((value, axis) => value === this.places.items[4 * this.owners.items[at] + axis])) return true;
    return false;
  }

  private isAt(place: number, height: number): boolean {
    const { point } = this;
    const { items } = this.places;
    const at = 4 * place;
    const square = (items[at] - point[0]) ** 2 + (items[at + 1] - point[1]) ** 2 + (items[at + 2] - point[2]) ** 2;
    return square <= SAME_PLACE ** 2 && !(Math.abs(items[at + 3] - height) > SAME_LEVEL);
  }

  private link(place: number, cell: number, level: number): void {
    const { next, keys } = this;
    this.owners.push(place);
    keys.push(cell ^ mix(level));
    next.push(0);
    const isFull = next.length > this.buckets.length;
    if (isFull) this.buckets = new Int32Array(4 * this.buckets.length);
    for (let at = isFull ? 0 : next.length - 1; at < next.length; at++) {
      const bucket = keys.items[at] & (this.buckets.length - 1);
      next.items[at] = this.buckets[bucket];
      this.buckets[bucket] = at + 1;
    }
  }

  private bucketOf(cell: number, level: number): number {
    return (cell ^ mix(level)) & (this.buckets.length - 1);
  }
}

function levelsNear(height: number): number[] {
  const level = Math.floor(height / SAME_LEVEL);
  return [level - 1, level, level + 1];
}

function hashOf(x: number, y: number, z: number): number {
  return mix(cellOf(x) ^ mix(cellOf(y) ^ mix(cellOf(z))));
}

/** Round numbers lie in the middle of a cell. */
function cellOf(value: number): number {
  return Math.round(value / CELL);
}
