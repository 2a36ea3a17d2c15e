import { IntList } from '../../base/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { findArc } from '../../map/network.js';
import { CanonicalSegment } from '../grid/segment.js';
import { eraseLoops, hasNegligibleSteps } from '../loops.js';
import type { Hierarchy } from './hierarchy.js';

/** Turns a route through a hierarchy into every node or cell of the map that it passes. */
export class Unpacker {
  private readonly segment?: CanonicalSegment;
  private readonly hasFreeArcs: boolean;
  private readonly pending = new IntList();
  private readonly waypoints = new IntList();

  constructor(
    map: RouteMap,
    private readonly hierarchy: Hierarchy,
  ) {
    this.hasFreeArcs = hasNegligibleSteps(map);
    if (map.kind === 'grid' && hierarchy.jumpDistances) this.segment = new CanonicalSegment(map);
  }

  /** `vertices` is empty if the route is one segment. */
  unpack(start: number, vertices: IntList, goal: number, path: IntList): void {
    const { segment, waypoints } = this;
    if (!segment) {
      this.expandShortcuts(vertices, path);
      if (this.hasFreeArcs) eraseLoops(path);
      return;
    }
    waypoints.length = 0;
    waypoints.push(start);
    if (vertices.length === 0) waypoints.push(goal);
    else this.expandShortcuts(vertices, waypoints);
    segment.fillIn(waypoints.view(), path);
    // The last segment was found from the goal, and is known to be open only that way round.
    const last = --path.length;
    waypoints.items[0] = goal;
    waypoints.items[1] = path.items[last];
    segment.fillIn(waypoints.items.subarray(0, 2), path);
    path.view().subarray(last).reverse();
  }

  private expandShortcuts(vertices: IntList, nodes: IntList): void {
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
