import { gather, shared, sharedCopy } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { type Ids, idAt, shareIds } from '../../base/ids.js';
import type { Reporter } from '../../base/progress.js';
import { groupBy } from '../network.js';
import type { EdgeTable } from './edge-table.js';
import type { Graph, Topology } from './graph.js';
import { deriveMetric } from './metric.js';
import { deriveTopology } from './topology.js';
import { TurnAutomaton } from './turns/automaton.js';
import { expandTurns, rowsOfTurns, type Turns } from './turns/expand.js';
import type { Roads, TurnRules } from './turns/roads.js';

/** A graph as it was read. A node is its id's position. */
export interface GraphInput {
  ids: Ids;
  innerIds?: Ids;
  table: EdgeTable;
  points?: Float64Array;
  geographic: boolean;
  /** How many loops were given, whether or not the table has them. */
  loops: number;
  turnRules: ((roads: Roads) => TurnRules)[];
}

export const STEPS = 'steps of joining the edges';

/** Derives the arcs that searches follow. The input's arrays are renumbered in place. */
export function deriveGraph(input: GraphInput, report: Reporter): Graph {
  const { table, geographic, loops } = input;
  if (input.ids.count === 0) throw new InputError('the graph has no nodes');
  const expanded = expand(input, report);
  report(STEPS, 2, 5);
  const { topology, rowOfArc, cost, turns } = expanded
    ? overTurns(table, expanded.turns)
    : overRows(input.ids.count, table);
  report(STEPS, 3, 5);
  const original = expanded?.turns.original;
  const ids = shareIds(input.ids, original?.subarray(input.ids.count));
  const metric = deriveMetric(topology, cost, (node) => idAt(ids, topology.positionOf[node]));
  const points = input.points && pointsInOrder(input.points, topology.positionOf, original);

  const isKept = table.edge !== undefined || turns !== undefined;
  const measures = table.measures.map(({ name, values, offStreet }) => ({
    name,
    offStreet,
    values: isKept ? sharedCopy(values) : gather(values, rowOfArc),
    ofTurns: expanded?.measures.get(name),
  }));
  const loopRows = table.tail.reduce((count, node, row) => count + Number(node === table.head[row]), 0);
  const rowCount = table.tail.length - loopRows;
  const dropped = { parallel: turns ? 0 : rowCount - rowOfArc.length, loops };
  const graph: Graph = { kind: 'graph', ...topology, ...metric, ids, points, geographic, measures, dropped, turns };
  if (!isKept) return graph;
  const edges = {
    ...table,
    tail: sharedCopy(table.tail),
    head: sharedCopy(table.head),
    cost: sharedCopy(table.cost),
    measures,
    rowOfArc: sharedCopy(rowOfArc),
  };
  return { ...graph, edges };
}

function expand(input: GraphInput, report: Reporter): ReturnType<typeof expandTurns> | undefined {
  const { ids, innerIds, table, points, geographic, turnRules } = input;
  if (turnRules.length === 0) return undefined;
  const { first: firstLeaving, members: leaving } = groupBy(table.tail, ids.count);
  const roads: Roads = { ...table, nodeIds: ids, innerIds, firstLeaving, leaving, points, geographic };
  report(STEPS, 0, 5);
  const rules = turnRules.splice(0).map((rulesOf) => rulesOf(roads));
  report(STEPS, 1, 5);
  const automaton = new TurnAutomaton(roads, rules);
  return automaton.isTrivial ? undefined : expandTurns(roads, automaton, report);
}

interface Arcs {
  topology: Topology;
  rowOfArc: Int32Array;
  cost: Float64Array;
  turns?: Turns;
}

function overRows(nodeCount: number, table: EdgeTable): Arcs {
  const { topology, rowOfArc } = deriveTopology(nodeCount, table);
  return { topology, rowOfArc, cost: gather(table.cost, rowOfArc) };
}

/** Renumbers the states, in the table and in `turns`, as the topology has them. */
function overTurns(table: EdgeTable, turns: Turns): Arcs {
  const { from, to } = turns;
  const rowOfTurn = rowsOfTurns(turns);
  const cost = new Float64Array(from.length);
  for (let turn = 0; turn < cost.length; turn++) cost[turn] = turns.cost[turn] + table.cost[rowOfTurn[turn]];
  const { topology, rowOfArc: turnOfArc } = deriveTopology(turns.original.length, { tail: from, head: to, cost });
  const { nodeAt, positionOf } = topology;
  const [original, nextCopy] = [gather(turns.original, positionOf), gather(turns.nextCopy, positionOf)];
  for (const states of [table.tail, table.head, turns.arrival, original, nextCopy]) {
    for (let i = 0; i < states.length; i++) if (states[i] >= 0) states[i] = nodeAt[states[i]];
  }
  const costOfArc = gather(cost, turnOfArc);
  for (let arc = 0; arc < turnOfArc.length; arc++) turnOfArc[arc] = rowOfTurn[turnOfArc[arc]];
  return { topology, rowOfArc: turnOfArc, cost: costOfArc, turns: { ...turns, original, nextCopy } };
}

function pointsInOrder(given: Float64Array, positionOf: Int32Array, original?: Int32Array): Float64Array {
  const points = shared(Float64Array, 2 * positionOf.length);
  for (let node = 0; node < positionOf.length; node++) {
    const position = original ? original[positionOf[node]] : positionOf[node];
    points[2 * node] = given[2 * position];
    points[2 * node + 1] = given[2 * position + 1];
  }
  return points;
}
