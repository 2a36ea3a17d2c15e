// A bounding volume hierarchy over line segments, searched by branch and bound: Roussopoulos, Kelley and Vincent,
// "Nearest Neighbor Queries", 1995. It works in three dimensions, where the sphere has no date line and no poles.
import { shared } from '../arrays.js';

/** A complete binary tree in shared memory. Node i has the children 2i and 2i + 1, and the leaves share the segments evenly. */
export interface SegmentTree {
  /** With `spherical`, ends are unit vectors and a segment is the great-circle arc between them. Otherwise z is 0. */
  spherical: boolean;
  leafCount: number;
  /** For each node, its least x, y and z, and then its greatest. */
  boxes: Float64Array;
  /** For each segment in the tree's order, x, y and z of both its ends, and the number that it was given under. */
  ends: Float64Array;
  numbers: Int32Array;
  /** Distances that differ by less than this are equal but for rounding. */
  noise: number;
}

const LEAF_SIZE = 8;

export function buildSegmentTree(given: Float64Array, spherical: boolean): SegmentTree {
  const count = given.length / 6;
  const leafCount = 2 ** Math.ceil(Math.log2(Math.max(1, count / LEAF_SIZE)));
  const numbers = shared(Int32Array, count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  const keys = new Float64Array(count);
  for (let width = leafCount; width > 1; width /= 2) {
    for (let leaf = 0; leaf < leafCount; leaf += width) {
      const [from, middle, to] = [leaf, leaf + width / 2, leaf + width].map((at) =>
        Math.floor((at * count) / leafCount),
      );
      splitAtMedian(given, numbers, keys, from, middle, to);
    }
  }

  const ends = shared(Float64Array, given.length);
  for (let i = 0; i < count; i++) for (let k = 0; k < 6; k++) ends[6 * i + k] = given[6 * numbers[i] + k];
  const boxes = shared(Float64Array, 12 * leafCount);
  for (let leaf = 0; leaf < leafCount; leaf++) {
    const [from, to] = [Math.floor((leaf * count) / leafCount), Math.floor(((leaf + 1) * count) / leafCount)];
    encloseSegments(ends.subarray(6 * from, 6 * to), spherical, boxes, 6 * (leafCount + leaf));
  }
  for (let at = 6 * leafCount - 6; at > 0; at -= 6) {
    for (let k = 0; k < 3; k++) {
      boxes[at + k] = Math.min(boxes[2 * at + k], boxes[2 * at + 6 + k]);
      boxes[at + 3 + k] = Math.max(boxes[2 * at + 3 + k], boxes[2 * at + 9 + k]);
    }
  }
  const scale = spherical || count === 0 ? 1 : Math.max(...boxes.subarray(6, 12).map(Math.abs));
  return { spherical, leafCount, boxes, ends, numbers, noise: 1e-14 * scale };
}

/** Moves the segments that lie lowest along the range's widest axis before `middle`, by Hoare's selection. */
function splitAtMedian(
  ends: Float64Array,
  numbers: Int32Array,
  keys: Float64Array,
  from: number,
  middle: number,
  to: number,
): void {
  let axis = 0;
  for (let k = 0, widest = -1; k < 3; k++) {
    let least = Infinity;
    let most = -Infinity;
    // A sample is enough to find the axis.
    for (let i = from; i < to; i += 1 + ((to - from) >> 4)) {
      least = Math.min(least, ends[6 * numbers[i] + k]);
      most = Math.max(most, ends[6 * numbers[i] + k]);
    }
    if (most - least > widest) [axis, widest] = [k, most - least];
  }
  for (let i = from; i < to; i++) keys[i] = ends[6 * numbers[i] + axis] + ends[6 * numbers[i] + 3 + axis];
  for (let low = from, high = to - 1, round = 0; low < high; round++) {
    // The pivot's place varies, so that no regular order of the input is a worst case.
    const pivot = keys[low + Math.floor((high - low) * ((0.5 + 0.618 * round) % 1))];
    let i = low;
    let j = high;
    while (i <= j) {
      while (keys[i] < pivot) i++;
      while (keys[j] > pivot) j--;
      if (i > j) break;
      const key = keys[i];
      const number = numbers[i];
      keys[i] = keys[j];
      numbers[i++] = numbers[j];
      keys[j] = key;
      numbers[j--] = number;
    }
    if (j < middle) low = i;
    if (middle < i) high = j;
  }
}

function encloseSegments(ends: Float64Array, spherical: boolean, boxes: Float64Array, at: number): void {
  let bulge = 0;
  // An arc rises above its chord by at most a quarter of the chord's square.
  for (let i = 0; spherical && i < ends.length; i += 6)
    bulge = Math.max(
      bulge,
      ((ends[i] - ends[i + 3]) ** 2 + (ends[i + 1] - ends[i + 4]) ** 2 + (ends[i + 2] - ends[i + 5]) ** 2) / 4,
    );
  for (let k = 0; k < 3; k++) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = k; i < ends.length; i += 3) {
      if (ends[i] < least) least = ends[i];
      if (ends[i] > most) most = ends[i];
    }
    boxes[at + k] = least - bulge;
    boxes[at + 3 + k] = most + bulge;
  }
}

/** One thread's search for the nearest spot on any segment. */
export class NearestSegment {
  /** x, y and z of the point. Set it before `find`. */
  readonly point = new Float64Array(3);
  /** Of the spot found: the straight distance to it, and how far along its segment's chord it lies, from 0 to 1. */
  distance = 0;
  along = 0;
  private readonly pending = new Int32Array(64);
  private readonly bounds = new Float64Array(64);

  constructor(private readonly tree: SegmentTree) {}

  /**
   * The place in the tree of the nearest segment within `limit` that `accepts` takes, or -1. Of equally near spots it
   * prefers the end of a segment, and then the lowest number.
   */
  find(limit: number, accepts?: (number: number) => boolean): number {
    const { spherical, leafCount, boxes, ends, numbers, noise } = this.tree;
    const { pending, bounds, point } = this;
    const x = point[0];
    const y = point[1];
    const z = point[2];
    const perLeaf = numbers.length / leafCount;
    let best = -1;
    let least = (limit + 2 * noise) ** 2;
    pending[0] = 1;
    bounds[0] = 0;
    for (let top = 1; top > 0; ) {
      const node = pending[--top];
      if (bounds[top] > least) continue;
      if (node < leafCount) {
        for (let child = 2 * node; child < 2 * node + 2; child++) {
          const dx = outside(boxes[6 * child] - x, x - boxes[6 * child + 3]);
          const dy = outside(boxes[6 * child + 1] - y, y - boxes[6 * child + 4]);
          const dz = outside(boxes[6 * child + 2] - z, z - boxes[6 * child + 5]);
          pending[top] = child;
          bounds[top++] = dx * dx + dy * dy + dz * dz;
        }
        // The nearer child goes on top.
        if (bounds[top - 2] < bounds[top - 1]) {
          const nearer = bounds[top - 2];
          bounds[top - 2] = bounds[top - 1];
          bounds[top - 1] = nearer;
          pending[top - 2]++;
          pending[top - 1]--;
        }
        continue;
      }
      for (let i = ((node - leafCount) * perLeaf) | 0, end = ((node + 1 - leafCount) * perLeaf) | 0; i < end; i++) {
        const ax = ends[6 * i];
        const ay = ends[6 * i + 1];
        const az = ends[6 * i + 2];
        const dx = ends[6 * i + 3] - ax;
        const dy = ends[6 * i + 4] - ay;
        const dz = ends[6 * i + 5] - az;
        const mx = ax + dx / 2;
        const my = ay + dy / 2;
        const mz = az + dz / 2;
        // On the sphere the point is first scaled to the chord's distance from the centre.
        const height = spherical ? Math.max(1e-30, (x * mx + y * my + z * mz) / (mx * mx + my * my + mz * mz)) : 1;
        let along = 0.5 + ((x - mx) * dx + (y - my) * dy + (z - mz) * dz) / (height * (dx * dx + dy * dy + dz * dz));
        let square: number;
        if (along > 0 && along < 1) {
          const qx = ax + along * dx;
          const qy = ay + along * dy;
          const qz = az + along * dz;
          const scale = spherical ? 1 / Math.sqrt(qx * qx + qy * qy + qz * qz) : 1;
          square = (x - qx * scale) ** 2 + (y - qy * scale) ** 2 + (z - qz * scale) ** 2;
          if (square > least) continue;
          square = (Math.sqrt(square) + noise) ** 2;
        } else {
          along = along >= 1 ? 1 : 0;
          const at = 6 * i + 3 * along;
          square = (x - ends[at]) ** 2 + (y - ends[at + 1]) ** 2 + (z - ends[at + 2]) ** 2;
        }
        if (!(square < least || (square === least && (best < 0 || numbers[i] < numbers[best])))) continue;
        if (accepts && !accepts(numbers[i])) continue;
        best = i;
        least = square;
        this.along = along;
      }
    }
    this.distance = Math.max(0, Math.sqrt(least) - (this.along % 1 === 0 ? 0 : noise));
    return best;
  }
}

/** The greater of two gaps, of which at most one is positive, or 0. It has no branch to mispredict. */
function outside(below: number, above: number): number {
  return (below + Math.abs(below) + (above + Math.abs(above))) / 2;
}
