// Branch and bound: Roussopoulos, Kelley and Vincent, "Nearest Neighbor Queries", 1995.

import { UNSET_DOUBLE } from '../../../base/double.js';
import type { SegmentTree } from './segment-tree.js';
import { project } from './segment-tree.js';

/** One thread's search for the nearest spot on any segment of a tree. */
export class NearestSegment {
  /** x, y and z of the point. Set it before `find`. */
  readonly point = new Float64Array(3);
  /** The point's height in the tree's unit, or NaN. It counts where a segment has heights. */
  height = NaN;
  /** The straight distance to the spot found, and how far along its segment's chord it lies, from 0 to 1. */
  distance = UNSET_DOUBLE;
  along = UNSET_DOUBLE;
  private best = -1;
  /** What a spot must beat: the best distance, plus `noise` if that spot is not the end of a segment. */
  private bound = UNSET_DOUBLE;
  private accepts?: (place: number) => boolean;
  /** A stack of the nodes still to visit, and the square of the distance to each. */
  private readonly pending = new Int32Array(64);
  private readonly squares = new Float64Array(64);

  /** `heights` has those of both ends of each segment, by its number. */
  constructor(
    private readonly tree: SegmentTree,
    private readonly heights?: Float64Array,
  ) {}

  /**
   * The place in the tree of the nearest segment within `limit` that `accepts` takes, or -1. Of equally near spots it
   * prefers the end of a segment, and then the lowest number.
   */
  find(limit: number, accepts?: (place: number) => boolean): number {
    const { leafCount, axes, boxes, noise } = this.tree;
    const { pending, squares, point } = this;
    const x = project(axes, 0, point, 0);
    const y = project(axes, 1, point, 0);
    this.best = -1;
    this.bound = limit + 2 * noise;
    this.accepts = accepts;
    let most = (this.bound + noise) ** 2;
    let node = 1;
    let square = 0;
    for (let top = 0; ; node = pending[top], square = squares[top]) {
      // Go down to the nearer child, and keep the other for later. Which is nearer is random, so this is branch-free.
      while (node < leafCount && square <= most) {
        const at = 8 * node;
        const left = gap(boxes[at], boxes[at + 2], x) + gap(boxes[at + 1], boxes[at + 3], y);
        const right = gap(boxes[at + 4], boxes[at + 6], x) + gap(boxes[at + 5], boxes[at + 7], y);
        const nearer = +(right < left);
        squares[top + nearer] = right;
        squares[top + 1 - nearer] = left;
        square = squares[top + 1];
        node = 2 * node + nearer;
        pending[top] = node ^ 1;
        top += +(squares[top] <= most);
      }
      if (square <= most) {
        this.scanLeaf(node - leafCount);
        most = (this.bound + noise) ** 2;
      }
      if (--top < 0) return this.best;
    }
  }

  /** Measures to each chord, without a branch, and only then looks closely at a segment that is near enough. */
  private scanLeaf(leaf: number): void {
    const { spherical, leafCount, ends, numbers, noise } = this.tree;
    const { point } = this;
    const perLeaf = numbers.length / leafCount;
    const bulge = spherical ? 0.25 : 0;
    for (let place = (leaf * perLeaf) | 0, end = ((leaf + 1) * perLeaf) | 0; place < end; place++) {
      const at = 6 * place;
      const px = point[0] - ends[at];
      const py = point[1] - ends[at + 1];
      const pz = point[2] - ends[at + 2];
      const dx = ends[at + 3] - ends[at];
      const dy = ends[at + 4] - ends[at + 1];
      const dz = ends[at + 5] - ends[at + 2];
      const chord = dx * dx + dy * dy + dz * dz;
      const foot = (px * dx + py * dy + pz * dz) / (chord + 1e-300);
      const t = (Math.abs(foot) - Math.abs(foot - 1) + 1) / 2;
      const reach = this.bound * (1 + 1e-12) + noise + bulge * chord;
      if (!((px - t * dx) ** 2 + (py - t * dy) ** 2 + (pz - t * dz) ** 2 > reach * reach)) this.consider(place);
    }
  }

  private consider(place: number): void {
    const { spherical, ends, numbers, noise } = this.tree;
    const { point, best } = this;
    const x = point[0];
    const y = point[1];
    const z = point[2];
    const at = 6 * place;
    const dx = ends[at + 3] - ends[at];
    const dy = ends[at + 4] - ends[at + 1];
    const dz = ends[at + 5] - ends[at + 2];
    const mx = ends[at] + dx / 2;
    const my = ends[at + 1] + dy / 2;
    const mz = ends[at + 2] + dz / 2;
    // On the sphere the point is first scaled to the chord's distance from the centre.
    const height = spherical ? Math.max(1e-30, (x * mx + y * my + z * mz) / (mx * mx + my * my + mz * mz)) : 1;
    let along = 0.5 + ((x - mx) * dx + (y - my) * dy + (z - mz) * dz) / (height * (dx * dx + dy * dy + dz * dz));
    // The tree's bounds leave heights out, and so stay lower bounds.
    const { heights } = this;
    const above = heights ? this.height - heights[2 * numbers[place]] : NaN;
    const rise = heights ? heights[2 * numbers[place] + 1] - heights[2 * numbers[place]] : NaN;
    const hasHeights = !Number.isNaN(above + rise);
    if (hasHeights) {
      const chord = dx * dx + dy * dy + dz * dz;
      along = ((along * chord || 0) + above * rise) / (chord + rise * rise);
    }
    let distance: number;
    let score: number;
    if (along > 0 && along < 1) {
      const qx = ends[at] + along * dx;
      const qy = ends[at + 1] + along * dy;
      const qz = ends[at + 2] + along * dz;
      const scale = spherical ? 1 / Math.sqrt(qx * qx + qy * qy + qz * qz) : 1;
      distance = Math.sqrt((x - qx * scale) ** 2 + (y - qy * scale) ** 2 + (z - qz * scale) ** 2);
      score = distance + noise;
    } else {
      const end = along >= 1 ? at + 3 : at;
      along = along >= 1 ? 1 : 0;
      distance = Math.sqrt((x - ends[end]) ** 2 + (y - ends[end + 1]) ** 2 + (z - ends[end + 2]) ** 2);
      score = distance;
    }
    if (hasHeights) {
      const further = Math.hypot(distance, above - along * rise) - distance;
      distance += further;
      score += further;
    }
    if (!(score < this.bound || (score === this.bound && (best < 0 || numbers[place] < numbers[best])))) return;
    if (this.accepts && !this.accepts(place)) return;
    this.best = place;
    this.bound = score;
    this.distance = distance;
    this.along = along;
  }
}

/** The square of the distance from `value` to a range, without a branch. */
function gap(least: number, most: number, value: number): number {
  const below = least - value;
  const above = value - most;
  const twice = below + Math.abs(below) + (above + Math.abs(above));
  return 0.25 * twice * twice;
}
