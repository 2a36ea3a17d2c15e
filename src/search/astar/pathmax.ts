// Bidirectional pathmax (BPMX): Felner and others, "Inconsistent Heuristics in Theory and Practice", 2011.
import { IntList } from '../../base/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { type Successors, successorsOf } from '../../map/successors.js';

/** Where every step goes both ways, a node is at least as far from the goal as any neighbour, less the step. */
export class Pathmax {
  /** -1 where it has not been asked for. */
  private readonly h: Float64Array;
  private readonly known = new IntList();
  private readonly arcs: Successors;

  constructor(
    map: RouteMap,
    private readonly estimate: (node: number) => number,
  ) {
    this.h = new Float64Array(map.nodeCount).fill(-1);
    this.arcs = successorsOf(map);
  }

  reset(): void {
    for (let i = 0; i < this.known.length; i++) this.h[this.known.items[i]] = -1;
    this.known.length = 0;
  }

  valueAt(node: number): number {
    if (this.h[node] < 0) {
      this.h[node] = this.estimate(node);
      this.known.push(node);
    }
    return this.h[node];
  }

  /** Raises the node's h by its neighbours', and then theirs by its own. */
  propagate(node: number): void {
    const { arcs, h } = this;
    const first = arcs.open(node);
    let own = this.valueAt(node);
    for (let arc = first; arc < arcs.end; arc++) own = Math.max(own, this.valueAt(arcs.head[arc]) - arcs.weight[arc]);
    h[node] = own;
    for (let arc = first; arc < arcs.end; arc++)
      h[arcs.head[arc]] = Math.max(h[arcs.head[arc]], own - arcs.weight[arc]);
  }
}
