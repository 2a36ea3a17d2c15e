import { IntList, lastAtMost, reverse } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import { findArc } from '../../map/network.js';
import type { Packed, PackedCells } from '../../map/space.js';
import { CanonicalSegment } from '../grid/segment.js';
import type { Outcome } from '../search.js';
import type { Hierarchy } from './hierarchy.js';

/** Turns a route through a hierarchy into every node of the map that it passes, or into its shortcuts. */
export class Unpacker implements Packed {
  /** The upward arcs are numbered first, and then the downward ones. */
  readonly shortcuts = new IntList();
  private readonly pending = new IntList();

  constructor(protected readonly hierarchy: Hierarchy) {}

  pack(_start: number, vertices: IntList, _goal: number, outcome: Outcome): void {
    for (let i = 0; i < vertices.length; i++) outcome.path.push(this.hierarchy.nodeAt[vertices.items[i]]);
    this.listShortcuts(vertices, outcome);
  }

  protected listShortcuts({ items, length }: IntList, outcome: Outcome): void {
    const { up, down } = this.hierarchy;
    outcome.packed = this;
    this.shortcuts.length = 0;
    for (let i = 1; i < length; i++) {
      const tail = items[i - 1];
      const head = items[i];
      this.shortcuts.push(head < tail ? findArc(up, tail, head) : up.head.length + findArc(down, head, tail));
    }
  }

  expandShortcuts(vertices: IntList, nodes: IntList): void {
    const { up, down, nodeAt } = this.hierarchy;
    const { pending } = this;
    let here = vertices.items[0];
    nodes.push(nodeAt[here]);
    // The stack holds the nodes still to be reached, the next on top. A shortcut to it is split at its middle.
    for (let i = vertices.length - 1; i > 0; i--) pending.push(vertices.items[i]);
    while (pending.length > 0) {
      const next = pending.items[pending.length - 1];
      const middle = next < here ? up.middle[findArc(up, here, next)] : down.middle[findArc(down, next, here)];
      if (middle >= 0) pending.push(middle);
      else {
        here = pending.items[--pending.length];
        nodes.push(nodeAt[here]);
      }
    }
  }
}

/** The same on a uniform grid, whose vertices are subgoals with canonical segments between them. */
export class CellUnpacker extends Unpacker implements PackedCells {
  before = 0;
  private readonly segment: CanonicalSegment;
  private readonly ends = new IntList();
  private readonly waypoints = new IntList();

  constructor(grid: Grid, hierarchy: Hierarchy) {
    super(hierarchy);
    this.segment = new CanonicalSegment(grid);
  }

  /** `vertices` is empty if the route is one segment. */
  override pack(start: number, vertices: IntList, goal: number, outcome: Outcome): void {
    const { segment } = this;
    const { path } = outcome;
    const { nodeAt } = this.hierarchy;
    path.push(start);
    segment.append(start, vertices.length > 0 ? nodeAt[vertices.items[0]] : goal, path);
    if (vertices.length === 0) return;
    this.before = path.length;
    // The last segment was found from the goal, and is known to be open only that way round.
    path.push(goal);
    segment.append(goal, nodeAt[vertices.items[vertices.length - 1]], path);
    reverse(path, this.before);
    this.listShortcuts(vertices, outcome);
  }

  unpack(shortcut: number, cells: IntList): void {
    const { ends, waypoints } = this;
    const { up, down } = this.hierarchy;
    const isUp = shortcut < up.head.length;
    const { firstOut, head } = isUp ? up : down;
    const arc = isUp ? shortcut : shortcut - up.head.length;
    const lower = lastAtMost(firstOut, arc);
    ends.length = waypoints.length = 0;
    ends.push(isUp ? lower : head[arc]);
    ends.push(isUp ? head[arc] : lower);
    this.expandShortcuts(ends, waypoints);
    this.segment.fillIn(waypoints, cells);
  }
}
