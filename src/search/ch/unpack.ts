import { IntList } from '../../map/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { findArc } from '../../map/network.js';
import { Leg } from '../grid/leg.js';
import { eraseLoops, hasNegligibleSteps } from '../loops.js';
import type { Hierarchy } from './hierarchy.js';

/** Turns a route through a hierarchy into every node or cell of the map that it passes. */
export class Unpacker {
  private readonly leg?: Leg;
  private readonly hasFreeArcs: boolean;
  private readonly pending = new IntList();
  private readonly waypoints = new IntList();

  constructor(
    map: RouteMap,
    private readonly hierarchy: Hierarchy,
  ) {
    this.hasFreeArcs = hasNegligibleSteps(map);
    if (map.kind === 'grid' && hierarchy.rays) this.leg = new Leg(map);
  }

  /** `ranks` is empty if the route is one leg. */
  unpack(start: number, ranks: IntList, goal: number, path: IntList): void {
    const { leg, waypoints } = this;
    if (!leg) {
      this.expandShortcuts(ranks, path);
      if (this.hasFreeArcs) eraseLoops(path);
      return;
    }
    waypoints.length = 0;
    waypoints.push(start);
    if (ranks.length === 0) waypoints.push(goal);
    else this.expandShortcuts(ranks, waypoints);
    leg.fillIn(waypoints.view(), path);
    // The last leg was found from the goal, and is known to be open only that way round.
    const last = --path.length;
    waypoints.items[0] = goal;
    waypoints.items[1] = path.items[last];
    leg.fillIn(waypoints.items.subarray(0, 2), path);
    path.view().subarray(last).reverse();
  }

  private expandShortcuts(ranks: IntList, nodes: IntList): void {
    const { up, down, nodeAt } = this.hierarchy;
    const { pending } = this;
    let here = ranks.items[0];
    nodes.push(nodeAt[here]);
    // The stack holds the nodes still to be reached, the next on top. A shortcut to it is split at its middle.
    for (let i = ranks.length - 1; i > 0; i--) pending.push(ranks.items[i]);
    while (pending.length > 0) {
      const next = pending.items[pending.length - 1];
      const via = next < here ? up.via[findArc(up, here, next)] : down.via[findArc(down, next, here)];
      if (via >= 0) pending.push(via);
      else {
        here = pending.items[--pending.length];
        nodes.push(nodeAt[here]);
      }
    }
  }
}
