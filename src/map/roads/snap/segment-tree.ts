// A bounding volume hierarchy over line segments. It has three dimensions, where the sphere has no date line and no poles.
import { shared } from '../../../base/arrays.js';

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
  sortIntoLeaves(given, numbers, leafCount);

  const ends = shared(Float64Array, given.length);
  for (let i = 0; i < count; i++) for (let k = 0; k < 6; k++) ends[6 * i + k] = given[6 * numbers[i] + k];
  const boxes = shared(Float64Array, 12 * leafCount);
  for (let leaf = 0; leaf < leafCount; leaf++) {
    const [from, to] = [Math.floor((leaf * count) / leafCount), Math.floor(((leaf + 1) * count) / leafCount)];
    encloseSegments(ends, 6 * from, 6 * to, spherical, boxes, 6 * (leafCount + leaf));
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

/** Halves each range of leaves at the median of its segments' centres, along the axis in which they spread most. */
function sortIntoLeaves(ends: Float64Array, numbers: Int32Array, leafCount: number): void {
  const count = numbers.length;
  // A centre moves with its number, so that each pass reads memory in order.
  const centres = new Float64Array(3 * count);
  for (let i = 0; i < count; i++)
    for (let k = 0; k < 3; k++) centres[3 * i + k] = ends[6 * i + k] + ends[6 * i + 3 + k];
  for (let width = leafCount; width > 1; width /= 2) {
    for (let leaf = 0; leaf < leafCount; leaf += width) {
      const from = ((leaf * count) / leafCount) | 0;
      const to = (((leaf + width) * count) / leafCount) | 0;
      select(centres, numbers, widestAxis(centres, from, to), from, (((leaf + width / 2) * count) / leafCount) | 0, to);
    }
  }
}

/** The axis along which a sample of the centres spreads most. */
function widestAxis(centres: Float64Array, from: number, to: number): number {
  let axis = 0;
  let widest = -1;
  for (let k = 0; k < 3; k++) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = from; i < to; i += 1 + ((to - from) >> 4)) {
      if (centres[3 * i + k] < least) least = centres[3 * i + k];
      if (centres[3 * i + k] > most) most = centres[3 * i + k];
    }
    if (most - least <= widest) continue;
    axis = k;
    widest = most - least;
  }
  return axis;
}

/** Hoare's selection: moves the centres that are lowest on `axis` before `middle`. */
function select(
  centres: Float64Array,
  numbers: Int32Array,
  axis: number,
  from: number,
  middle: number,
  to: number,
): void {
  for (let low = from, high = to - 1, round = 0; low < high; round++) {
    // The pivot's place varies, so that no regular order of the input is a worst case.
    const pivot = centres[3 * (low + (((high - low) * (((round * 158 + 128) & 255) / 256)) | 0)) + axis];
    let i = low;
    let j = high;
    while (i <= j) {
      while (centres[3 * i + axis] < pivot) i++;
      while (centres[3 * j + axis] > pivot) j--;
      if (i > j) break;
      for (let k = 0; k < 3; k++) {
        const value = centres[3 * i + k];
        centres[3 * i + k] = centres[3 * j + k];
        centres[3 * j + k] = value;
      }
      const number = numbers[i];
      numbers[i++] = numbers[j];
      numbers[j--] = number;
    }
    if (j < middle) low = i;
    if (middle < i) high = j;
  }
}

function encloseSegments(
  ends: Float64Array,
  from: number,
  to: number,
  spherical: boolean,
  boxes: Float64Array,
  at: number,
): void {
  let bulge = 0;
  // An arc rises above its chord by at most a quarter of the chord's square.
  for (let i = from; spherical && i < to; i += 6)
    bulge = Math.max(
      bulge,
      ((ends[i] - ends[i + 3]) ** 2 + (ends[i + 1] - ends[i + 4]) ** 2 + (ends[i + 2] - ends[i + 5]) ** 2) / 4,
    );
  for (let k = 0; k < 3; k++) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = from + k; i < to; i += 3) {
      if (ends[i] < least) least = ends[i];
      if (ends[i] > most) most = ends[i];
    }
    boxes[at + k] = least - bulge;
    boxes[at + 3 + k] = most + bulge;
  }
}
