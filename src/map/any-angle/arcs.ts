// The arcs of a visibility graph, found when a search asks for them, since the whole graph may be far too large to hold.

import type { Seeds } from '../seeds.js';
import type { AnyAngle } from './any-angle.js';
import { xOfNode, yOfNode } from './any-angle.js';
import { Visibility } from './visibility.js';

/** So many arcs of the corners that it has met are kept by each cursor. */
const MOST_KEPT = 2 ** 22;

/** The arcs to corners that a taut route may use: Oh and Leong, "Edge N-Level Sparse Visibility Graphs", 2017. */
export class TautArcs extends Visibility {
  /** Where each corner's arcs start, plus 1, and where they end. */
  private readonly ranges: Int32Array;
  private kept = 0;

  constructor(
    map: AnyAngle,
    private readonly mostKept = MOST_KEPT,
  ) {
    super(map, false);
    this.ranges = new Int32Array(mostKept > 0 ? map.corners.length / 2 : 0);
  }

  open(node: number): number {
    const { ranges, kept } = this;
    const corner = node - this.map.grid.nodeCount;
    if (corner >= 0 && kept > 0 && ranges[2 * corner] > 0) {
      this.end = ranges[2 * corner + 1];
      return ranges[2 * corner] - 1;
    }
    this.end = kept;
    if (corner < 0) {
      this.lookAround(node);
      return kept;
    }
    // A route that comes along one face of the wall may turn as far as any.
    this.lookBehind(node, -this.map.corners[4 * corner + 2], 0);
    this.lookBehind(node, 0, -this.map.corners[4 * corner + 3]);
    if (kept < this.mostKept) {
      ranges[2 * corner] = kept + 1;
      this.kept = ranges[2 * corner + 1] = this.end;
    }
    return kept;
  }

  /** The corners by which a route can leave a cell, or reach it. */
  seed(cell: number, seeds: Seeds): Seeds {
    seeds.count = 0;
    for (let arc = this.open(cell); arc < this.end; arc++) seeds.add(this.head[arc], this.weight[arc]);
    return seeds;
  }
}

/** For a tree that reaches every cell. A root sees all round it, a corner sees what it hides from its parent, and a cell is a leaf. */
export class TreeArcs extends Visibility {
  constructor(map: AnyAngle) {
    super(map, true);
  }

  open(node: number, parent = node): number {
    const { map } = this;
    const isCorner = node >= map.grid.nodeCount;
    this.end = 0;
    if (parent !== node && !isCorner) return 0;
    const x = xOfNode(map, node);
    const y = yOfNode(map, node);
    if (parent !== node) {
      this.lookBehind(node, x - xOfNode(map, parent), y - yOfNode(map, parent));
      return 0;
    }
    this.lookAround(node);
    // A cell's node may lie on a corner.
    const twin = !isCorner
      ? this.cornerAt(x, y)
      : map.inset === 0 && this.isFree(x / 2, y / 2)
        ? (y / 2) * map.width + x / 2
        : -1;
    if (twin >= 0) this.add(twin, 0, 0);
    return 0;
  }
}
