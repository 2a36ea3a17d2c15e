import { CENTROID_LINK } from '../edge-table.js';
import type { GraphBuilder } from '../graph-builder.js';

/** A route may start or end at a terminal, and none passes it. All edges must have been added. */
export function makeTerminals(builder: GraphBuilder, terminals: number[]): void {
  const isTerminal = new Set(terminals);
  builder.flagRows((tail, head) => isTerminal.has(tail) || isTerminal.has(head), CENTROID_LINK);
  builder.turnRules.push(({ head }) => {
    const mattersAfter = (row: number): boolean => isTerminal.has(head[row]);
    const cost = (from: number): number => (mattersAfter(from) ? Infinity : 0);
    return { costs: { mattersAfter, cost, addsToCost: true, addsToMeasures: [] } };
  });
}
