import { IntList } from '../map/arrays.js';
import type { EdgeTable } from '../map/edge-table.js';
import type { Graph } from '../map/graph.js';
import { lineOf, partOfLine } from '../map/lines.js';
import { withoutNoise } from '../map/measure.js';
import { findArc } from '../map/network.js';
import { AT_NODE, type Spot } from '../map/spot.js';
import type { Connector } from './connector.js';

/** A route on a graph as the rows of the edge table that it travels, of which the first and last may be travelled in part. */
export class ArcPath {
  readonly rows = new IntList();
  /** The share of the first row at which the route enters it, and of the last at which it leaves. */
  private entry = 0;
  private exit = 1;

  constructor(
    private readonly graph: Graph,
    private readonly connector: Connector,
  ) {}

  /** `nodes` is the search's path, and is empty if the route stays on one street. */
  set(start: Spot, nodes: Int32Array, goal: Spot): void {
    const { graph, rows, connector } = this;
    rows.length = 0;
    this.entry = 0;
    this.exit = 1;
    if (nodes.length === 0) {
      const forward = goal.share > start.share;
      if (goal.share !== start.share) this.pushRow(start, forward);
      this.entry = forward ? start.share : 1 - start.share;
      this.exit = forward ? goal.share : 1 - goal.share;
      return;
    }
    if (start.street !== AT_NODE) {
      const forward = connector.runsForward(start, false, nodes[0]);
      this.pushRow(start, forward);
      this.entry = forward ? start.share : 1 - start.share;
    }
    const rowOfArc = graph.edges?.rowOfArc;
    for (let i = 1; i < nodes.length; i++) {
      const arc = findArc(graph, nodes[i - 1], nodes[i]);
      rows.push(rowOfArc ? rowOfArc[arc] : arc);
    }
    if (goal.street !== AT_NODE) {
      const forward = connector.runsForward(goal, true, nodes[nodes.length - 1]);
      this.pushRow(goal, forward);
      this.exit = forward ? goal.share : 1 - goal.share;
    }
  }

  /** Adds up one value for each row, or its share of it. */
  sum(values: Float64Array): number {
    const { items, length } = this.rows;
    let sum = 0;
    let magnitude = 0;
    for (let i = 0; i < length; i++) {
      const value = values[items[i]] * ((i === length - 1 ? this.exit : 1) - (i === 0 ? this.entry : 0));
      sum += value;
      magnitude += Math.abs(value);
    }
    return withoutNoise(sum, magnitude);
  }

  /** Appends the number of each edge in turn. The segments of one line count once. The graph must have kept its edges. */
  listEdges(edges: IntList): void {
    const { items, length } = this.rows;
    const edge = this.graph.edges?.edge as Int32Array;
    for (let i = 0; i < length; i++)
      if (i === 0 || edge[items[i]] >> 1 !== edge[items[i - 1]] >> 1) edges.push(edge[items[i]] >> 1);
  }

  /** The x and y of each vertex in turn, from spot to spot. `table` is the graph's edge table. */
  line(table: EdgeTable, spherical: boolean): number[] {
    const { items, length } = this.rows;
    return Array.from({ length }, (_, i) =>
      partOfLine(
        lineOf(this.graph, table, items[i]),
        i === 0 ? this.entry : 0,
        i === length - 1 ? this.exit : 1,
        spherical,
      ).slice(i === 0 ? 0 : 2),
    ).flat();
  }

  private pushRow({ street }: Spot, forward: boolean): void {
    const { streets } = this.connector;
    this.rows.push((forward ? streets.forward : streets.backward)[street]);
  }
}
