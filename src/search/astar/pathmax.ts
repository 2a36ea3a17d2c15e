// Bidirectional pathmax (BPMX): Felner and others, "Inconsistent Heuristics in Theory and Practice", 2011.

import { SparseValues } from '../../base/sparse-values.js';
import type { RouteMap } from '../../map/map.js';
import { type Successors, successorsOf } from '../../map/successors.js';
import type { Estimate } from '../search.js';

/** Where every step goes both ways, a node is at least as far from the goal as any neighbour, less the step. */
export class Pathmax {
  /** The estimates that have been asked for. The others are -1. */
  private readonly h: SparseValues;
  private readonly arcs: Successors;
  private estimate: Estimate = () => 0;

  constructor(map: RouteMap) {
    this.h = new SparseValues(map.nodeCount, -1);
    this.arcs = successorsOf(map);
  }

  /** Begins a query, and returns its estimate as it is raised. */
  begin(estimate: Estimate): Estimate {
    this.h.clear();
    this.estimate = estimate;
    return this.valueAt;
  }

  private readonly valueAt = (node: number, goal: number): number => {
    if (this.h.values[node] < 0) this.h.set(node, this.estimate(node, goal));
    return this.h.values[node];
  };

  /** Raises the node's h by its neighbours', and then theirs by its own. */
  propagate(node: number, goal: number): void {
    const [arcs, h] = [this.arcs, this.h.values];
    const first = arcs.open(node);
    let own = this.valueAt(node, goal);
    for (let arc = first; arc < arcs.end; arc++)
      own = Math.max(own, this.valueAt(arcs.head[arc], goal) - arcs.weight[arc]);
    h[node] = own;
    for (let arc = first; arc < arcs.end; arc++)
      h[arcs.head[arc]] = Math.max(h[arcs.head[arc]], own - arcs.weight[arc]);
  }
}
