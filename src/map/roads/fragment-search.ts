import { IntList } from '../../base/arrays.js';
import { Seeds } from '../seeds.js';
import { Spot } from '../spot.js';
import { Connector } from './connector.js';
import type { Streets } from './edge-table.js';
import { edgesOf, type Graph } from './graph.js';
import { type Fragments, isConfined, LEADS_IN, LEADS_OUT } from './snap/fragments.js';
import { repriced } from './snap/streets.js';

/**
 * Whether any route joins two spots, of which the start can reach only fragments or only fragments can reach the goal.
 * Such a route never leaves the fragments, so the search is small. It is on the map before any changes, so that no closure
 * moves a point.
 */
export class FragmentSearch {
  private readonly graph: Graph;
  private readonly connector: Connector;
  private readonly start = new Spot();
  private readonly seeds = new Seeds();
  private readonly reached = new IntList();
  private readonly isReached: Uint8Array;

  constructor(
    graph: Graph,
    streets: Streets,
    private readonly fragments: Fragments,
  ) {
    this.graph = graph.unchanged ?? graph;
    this.connector = new Connector(this.graph, graph.unchanged ? repriced(streets, edgesOf(this.graph)) : streets);
    this.isReached = new Uint8Array(graph.nodeCount);
  }

  from(start: Spot): this {
    const { reached, isReached, fragments } = this;
    const { firstOut, head, reach } = this.graph;
    for (let i = 0; i < reached.length; i++) isReached[reached.items[i]] = 0;
    reached.length = 0;
    Object.assign(this.start, start);
    if (start.node < 0) return this;
    // Unless the start is confined, the goal is, and no node that the main network reaches can lead there.
    const skipped = isConfined(fragments, start, LEADS_OUT) ? 0 : LEADS_IN;
    const visit = (node: number): void => {
      if (isReached[node] || fragments.ofPart[reach.component[node]] & skipped) return;
      isReached[node] = 1;
      reached.push(node);
    };
    const { count, nodes } = this.connector.seed(start, false, this.seeds);
    for (let i = 0; i < count; i++) visit(nodes[i]);
    for (let i = 0; i < reached.length; i++) {
      for (let arc = firstOut[reached.items[i]]; arc < firstOut[reached.items[i] + 1]; arc++) visit(head[arc]);
    }
    return this;
  }

  /** Whether either end is confined, and no route joins them. */
  separates(start: Spot, goal: Spot): boolean {
    const { fragments } = this;
    if (start.node < 0 || goal.node < 0) return false;
    return (
      (isConfined(fragments, start, LEADS_OUT) || isConfined(fragments, goal, LEADS_IN)) &&
      !this.from(start).reaches(goal)
    );
  }

  /** False only if the start reaches no goal that is confined. */
  get mayReachConfined(): boolean {
    return this.reached.length > 0 || isConfined(this.fragments, this.start, LEADS_IN);
  }

  reaches(goal: Spot): boolean {
    const { start, connector } = this;
    if (start.node < 0 || goal.node < 0) return false;
    if (connector.direct(start, goal) < Infinity) return true;
    const { count, nodes } = connector.seed(goal, true, this.seeds);
    for (let i = 0; i < count; i++) if (this.isReached[nodes[i]]) return true;
    return false;
  }
}
