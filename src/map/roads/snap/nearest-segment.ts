// Branch and bound: Roussopoulos, Kelley and Vincent, "Nearest Neighbor Queries", 1995.

import { UNSET_DOUBLE } from '../../../base/double.js';
import type { SegmentTree } from './segment-tree.js';
import { LEAF_SIZE, project } from './segment-tree.js';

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
  /** The square of the distance beyond which no box is worth a visit. */
  private most = UNSET_DOUBLE;
  /** The point on the plane of the boxes. */
  private x = UNSET_DOUBLE;
  private y = UNSET_DOUBLE;
  /** For each segment of a leaf in turn: the square of the distance to its chord, and how far its arc may lie from that. */
  private readonly chords = new Float64Array(2 * LEAF_SIZE);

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
    const { leafCount, axes, splits, noise } = this.tree;
    const x = project(axes, 0, this.point, 0);
    const y = project(axes, 1, this.point, 0);
    this.x = x;
    this.y = y;
    this.best = -1;
    this.bound = limit + 2 * noise;
    this.accepts = accepts;
    // The leaf on the point's side of every split gives a close bound, so that few of the other sides are looked into.
    let node = 1;
    while (node < leafCount) {
      if ((splits[2 * node] === 0 ? x : y) < splits[2 * node + 1]) node = 2 * node;
      else node = 2 * node + 1;
    }
    this.scanLeaf(node - leafCount);
    for (; node > 1; node >>= 1) if (this.squareTo(node ^ 1) <= this.most) this.visit(node ^ 1);
    return this.best;
  }

  private squareTo(node: number): number {
    const { boxes } = this.tree;
    const at = 4 * node;
    return gap(boxes[at], boxes[at + 2], this.x) + gap(boxes[at + 1], boxes[at + 3], this.y);
  }

  private visit(node: number): void {
    if (node >= this.tree.leafCount) {
      this.scanLeaf(node - this.tree.leafCount);
      return;
    }
    const left = this.squareTo(2 * node);
    const right = this.squareTo(2 * node + 1);
    const nearer = 2 * node + +(right < left);
    if (+(left <= this.most) | +(right <= this.most)) this.visit(nearer);
    if (+(left <= this.most) & +(right <= this.most)) this.visit(nearer ^ 1);
  }

  /** Measures to each chord, without a branch. It then looks closely at the nearest, and at any other that is near enough. */
  private scanLeaf(leaf: number): void {
    const { spherical, leafCount, ends, numbers, noise } = this.tree;
    const { point, chords } = this;
    const perLeaf = numbers.length / leafCount;
    const first = (leaf * perLeaf) | 0;
    const count = (((leaf + 1) * perLeaf) | 0) - first;
    const bulge = spherical ? 0.25 : 0;
    let nearest = 0;
    for (let i = 0; i < count; i++) {
      const at = 6 * (first + i);
      const px = point[0] - ends[at];
      const py = point[1] - ends[at + 1];
      const pz = point[2] - ends[at + 2];
      const dx = ends[at + 3] - ends[at];
      const dy = ends[at + 4] - ends[at + 1];
      const dz = ends[at + 5] - ends[at + 2];
      const chord = dx * dx + dy * dy + dz * dz;
      const foot = (px * dx + py * dy + pz * dz) / (chord + 1e-300);
      const t = (Math.abs(foot) - Math.abs(foot - 1) + 1) / 2;
      const square = (px - t * dx) ** 2 + (py - t * dy) ** 2 + (pz - t * dz) ** 2;
      chords[2 * i] = square;
      chords[2 * i + 1] = noise + bulge * chord;
      nearest += (i - nearest) & (0 - +(square < chords[2 * nearest]));
    }
    if (count > 0 && this.isNear(nearest)) this.consider(first + nearest);
    for (let i = 0; i < count; i++) if (+this.isNear(i) & +(i !== nearest)) this.consider(first + i);
    this.most = (this.bound + noise) ** 2;
  }

  private isNear(i: number): boolean {
    const reach = this.bound * (1 + 1e-12) + this.chords[2 * i + 1];
    return !(this.chords[2 * i] > reach * reach);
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
