// A bounding volume hierarchy over line segments. They have three dimensions, where the sphere has no date line and no poles.
// The boxes bound their shadows on a plane, since no distance is longer there.

import { shared } from '../../../base/arrays.js';
import type { Reporter } from '../../../base/progress.js';

/** A complete binary tree in shared memory. Node i has the children 2i and 2i + 1, and the leaves share the segments evenly. */
export interface SegmentTree {
  /** With `spherical`, ends are unit vectors and a segment is the great-circle arc between them. Otherwise z is 0. */
  spherical: boolean;
  leafCount: number;
  /** The plane of the boxes, as two unit vectors at right angles. */
  axes: Float64Array;
  /** For each node, its least value along each axis, and then its greatest. */
  boxes: Float64Array;
  /** For each node above the leaves: the axis along which its children part, and where. */
  splits: Float64Array;
  /** For each segment in the tree's order, x, y and z of both its ends, and the number that it was given under. */
  ends: Float64Array;
  numbers: Int32Array;
  /** Distances that differ by less than this are equal but for rounding. */
  noise: number;
}

/** No leaf has more segments. */
export const LEAF_SIZE = 8;

export function buildSegmentTree(given: Float64Array, spherical: boolean, report: Reporter): SegmentTree {
  const count = given.length / 6;
  const leafCount = 2 ** Math.ceil(Math.log2(Math.max(1, count / LEAF_SIZE)));
  const numbers = shared(Int32Array, count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  const axes = spherical ? tangentPlane(given) : Float64Array.of(1, 0, 0, 0, 1, 0);
  const splits = sortIntoLeaves(given, axes, numbers, leafCount, report);

  const ends = shared(Float64Array, given.length);
  for (let i = 0; i < count; i++) for (let k = 0; k < 6; k++) ends[6 * i + k] = given[6 * numbers[i] + k];
  const boxes = shared(Float64Array, 8 * leafCount);
  const tree = { spherical, leafCount, axes, boxes, splits, ends, numbers, noise: 1e-14 };
  for (let leaf = 0; leaf < leafCount; leaf++) enclose(tree, leaf);
  for (let at = 4 * leafCount - 4; at > 0; at -= 4) {
    for (let k = 0; k < 2; k++) {
      boxes[at + k] = Math.min(boxes[2 * at + k], boxes[2 * at + 4 + k]);
      boxes[at + 2 + k] = Math.max(boxes[2 * at + 2 + k], boxes[2 * at + 6 + k]);
    }
  }
  if (!spherical && count > 0) tree.noise *= Math.max(...boxes.subarray(4, 8).map(Math.abs));
  return tree;
}

/** How far the point at `at` lies along one of the axes. */
export function project(axes: Float64Array, axis: number, points: Float64Array, at: number): number {
  return axes[3 * axis] * points[at] + axes[3 * axis + 1] * points[at + 1] + axes[3 * axis + 2] * points[at + 2];
}

/** East and north at the middle of the segments. */
function tangentPlane(ends: Float64Array): Float64Array {
  const sum = [0, 0, 0];
  for (let at = 0; at < ends.length; at += 6 * (1 + (ends.length >> 12)))
    for (let k = 0; k < 3; k++) sum[k] += ends[at + k];
  const [lon, lat] = [Math.atan2(sum[1], sum[0]), Math.atan2(sum[2], Math.hypot(sum[0], sum[1]))];
  const [sin, cos] = [Math.sin(lon), Math.cos(lon)];
  return Float64Array.of(-sin, cos, 0, -Math.sin(lat) * cos, -Math.sin(lat) * sin, Math.cos(lat));
}

/** Halves each range of leaves at the median of its segments' centres, along the axis in which they spread most. Returns the `splits`. */
function sortIntoLeaves(
  ends: Float64Array,
  axes: Float64Array,
  numbers: Int32Array,
  leafCount: number,
  report: Reporter,
): Float64Array {
  const splits = shared(Float64Array, 2 * leafCount);
  const count = numbers.length;
  // A centre moves with its number, so that each pass reads memory in order.
  const centres = new Float64Array(2 * count);
  for (let i = 0; i < count; i++)
    for (let k = 0; k < 2; k++) centres[2 * i + k] = project(axes, k, ends, 6 * i) + project(axes, k, ends, 6 * i + 3);
  for (let width = leafCount; width > 1; width /= 2) {
    report('levels of the index of streets', Math.log2(leafCount / width), Math.log2(leafCount));
    for (let leaf = 0; leaf < leafCount; leaf += width) {
      const from = ((leaf * count) / leafCount) | 0;
      const to = (((leaf + width) * count) / leafCount) | 0;
      const middle = (((leaf + width / 2) * count) / leafCount) | 0;
      const axis = widestAxis(centres, from, to);
      const node = (leafCount + leaf) / width;
      select(centres, numbers, axis, from, middle, to);
      splits[2 * node] = axis;
      splits[2 * node + 1] = centres[2 * middle + axis] / 2;
    }
  }
  return splits;
}

/** The axis along which a sample of the centres spreads most. */
function widestAxis(centres: Float64Array, from: number, to: number): number {
  let axis = 0;
  let widest = -1;
  for (let k = 0; k < 2; k++) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = from; i < to; i += 1 + ((to - from) >> 4)) {
      if (centres[2 * i + k] < least) least = centres[2 * i + k];
      if (centres[2 * i + k] > most) most = centres[2 * i + k];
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
    const pivot = centres[2 * (low + (((high - low) * (((round * 158 + 128) & 255) / 256)) | 0)) + axis];
    let i = low;
    let j = high;
    while (i <= j) {
      while (centres[2 * i + axis] < pivot) i++;
      while (centres[2 * j + axis] > pivot) j--;
      if (i > j) break;
      for (let k = 0; k < 2; k++) {
        const value = centres[2 * i + k];
        centres[2 * i + k] = centres[2 * j + k];
        centres[2 * j + k] = value;
      }
      const number = numbers[i];
      numbers[i++] = numbers[j];
      numbers[j--] = number;
    }
    if (j < middle) low = i;
    if (middle < i) high = j;
  }
}

function enclose({ spherical, leafCount, axes, boxes, ends, numbers }: SegmentTree, leaf: number): void {
  const from = 6 * Math.floor((leaf * numbers.length) / leafCount);
  const to = 6 * Math.floor(((leaf + 1) * numbers.length) / leafCount);
  let bulge = 0;
  // An arc rises above its chord by at most a quarter of the chord's square.
  for (let i = from; spherical && i < to; i += 6)
    bulge = Math.max(
      bulge,
      ((ends[i] - ends[i + 3]) ** 2 + (ends[i + 1] - ends[i + 4]) ** 2 + (ends[i + 2] - ends[i + 5]) ** 2) / 4,
    );
  for (let k = 0; k < 2; k++) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = from; i < to; i += 3) {
      const value = project(axes, k, ends, i);
      if (value < least) least = value;
      if (value > most) most = value;
    }
    boxes[4 * (leafCount + leaf) + k] = least - bulge;
    boxes[4 * (leafCount + leaf) + 2 + k] = most + bulge;
  }
}
