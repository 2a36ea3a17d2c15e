// Overture's prohibited transitions, as restrictions on the rows of an edge table.

import { findId } from '../../base/ids.js';
import { rowsOfEdge } from '../../map/roads/inner-nodes.js';
import { type Restriction, type Roads, rowsLeaving } from '../../map/roads/turns/roads.js';
import type { Heading, Scope } from './rules.js';

export interface Transition {
  /** Each segment that follows, and the connector at which it is entered. */
  sequence: { connector_id: string; segment_id: string }[];
  final_heading: Heading;
  when?: Scope;
}

/** Edges are numbered as they are added. A directed edge is twice that number, plus 1 if it runs backward. */
export class Transitions {
  private readonly segmentOf: string[] = [];
  private readonly banned: { directed: number; transition: Transition }[] = [];

  /** `transitions` are those of the edge's segment. */
  addEdge(segment: string, from: string, to: string, transitions: Transition[]): void {
    const edge = this.segmentOf.push(segment) - 1;
    for (const transition of transitions) {
      const [entry, heading] = [transition.sequence[0]?.connector_id, transition.when?.heading];
      if (entry === to && heading !== 'backward') this.banned.push({ directed: 2 * edge, transition });
      if (entry === from && heading !== 'forward') this.banned.push({ directed: 2 * edge + 1, transition });
    }
  }

  /** A transition over a segment that is closed, or not in the file, cannot be made anyway. */
  restrictionsOn(roads: Roads): Restriction[] {
    const { head, nodeIds } = roads;
    const edge = roads.edge as Int32Array;
    const onward = (row: number, segment: string): number[] =>
      [...rowsLeaving(roads, head[row])].filter((next) => this.segmentOf[edge[next] >> 1] === segment);
    /** The rows from `row` along its segment as far as a node, or none. */
    const runTo = (row: number, node: number): number[][] => {
      const run = [row];
      for (let last = row; head[last] !== node; run.push(last)) {
        const wanted = edge[last] + (edge[last] & 1 ? -2 : 2);
        last = onward(last, this.segmentOf[edge[row] >> 1]).find((next) => edge[next] === wanted) ?? -1;
        if (last < 0) return [];
      }
      return [run];
    };
    return this.banned.flatMap(({ directed, transition: { sequence, final_heading } }) => {
      let routes = [...rowsOfEdge(edge, directed >> 1)].filter((row) => edge[row] === directed).map((row) => [row]);
      for (let i = 1; i < sequence.length; i++) {
        const exit = findId(nodeIds, sequence[i].connector_id);
        routes = routes.flatMap((rows) =>
          onward(rows[rows.length - 1], sequence[i - 1].segment_id)
            .flatMap((row) => runTo(row, exit))
            .map((run) => [...rows, ...run]),
        );
      }
      return routes.flatMap((rows) =>
        onward(rows[rows.length - 1], sequence[sequence.length - 1].segment_id)
          .filter((next) => (edge[next] & 1) === Number(final_heading === 'backward'))
          .map((next) => ({ rows, next, only: false })),
      );
    });
  }
}
