// A segment is the part of an extract's edge between two consecutive nodes. A change to it is a change to the cost of its row.

import { groupBy } from '../network.js';
import type { EdgeTable, InnerNodes, Shapes } from './edge-table.js';
import type { Graph } from './graph.js';
import { edgeOfInner, rowsOfEdge } from './inner-nodes.js';

/** The row that holds a segment, and its number along the edge from 0. Without that, it stands for the whole row. */
export interface Segment {
  row: number;
  number?: number;
}

export class Segments {
  private readonly table: EdgeTable & { edge: Int32Array; shapes: Shapes };
  private readonly byTail: ReturnType<typeof groupBy>;
  /** By scenario and row, the cost of each segment after the changes so far. */
  private readonly costs = new Map<string, Map<number, number[]>>();

  constructor(private readonly graph: Graph) {
    this.table = graph.edges as typeof this.table;
    this.byTail = groupBy(this.table.tail, graph.nodeCount);
  }

  /** The segments that lead from one node or inner node straight to another. */
  between(from: number, to: number): Segment[] {
    const { table, byTail, graph } = this;
    const inner = Math.max(from, to) - graph.nodeCount;
    const rows =
      inner < 0
        ? byTail.members.subarray(byTail.first[from], byTail.first[from + 1])
        : rowsOfEdge(table.edge, edgeOfInner(table.shapes, inner));
    return [...rows].flatMap((row) => {
      const { first } = table.shapes;
      const [edge, isBackward] = [table.edge[row] >> 1, table.edge[row] & 1];
      const [start, end] = isBackward ? [table.head[row], table.tail[row]] : [table.tail[row], table.head[row]];
      const [near, far] = isBackward ? [to, from] : [from, to];
      const count = first[edge + 1] - first[edge];
      const number = near < graph.nodeCount ? 0 : near - graph.nodeCount - first[edge] + 1;
      const next = number === count ? end : graph.nodeCount + first[edge] + number;
      const isOnEdge = number === 0 ? near === start : number >= 1 && number <= count;
      return isOnEdge && next === far ? [{ row, number }] : [];
    });
  }

  /** Applies a change, and returns what the row then costs. */
  change(scenario: string, { row, number }: Segment, value: number, isFactor: boolean): number {
    const rows = this.costs.get(scenario) ?? new Map<number, number[]>();
    const costs = rows.get(row) ?? this.divided(row, this.table.cost[row]);
    const changed =
      number === undefined && !isFactor
        ? this.divided(row, value)
        : costs.map((cost, i) =>
            i !== (number ?? i) ? cost : !isFactor ? value : cost === Infinity ? cost : cost * value,
          );
    this.costs.set(scenario, rows.set(row, changed));
    return changed.reduce((sum, cost) => sum + cost);
  }

  /** A cost, divided among a row's segments by their lengths. */
  private divided(row: number, cost: number): number[] {
    const edge = this.table.edge[row] >> 1;
    const { first } = this.table.shapes;
    const ends = [0, ...(this.graph.inner as InnerNodes).share.subarray(first[edge], first[edge + 1]), 1];
    return ends.slice(1).map((end, i) => cost * (end - ends[i]));
  }
}
