// The product of a graph with an automaton of turn rules. Where every turn has a cost it is the line graph of Caldwell,
// "On Finding Minimum Routes in a Network with Turn Penalties", 1961. A node at which no rule applies stays one node.

import { IntList, shared } from '../../../base/arrays.js';
import { checkSize } from '../../../base/limits.js';
import type { Reporter } from '../../../base/progress.js';
import { REPORT_STEP } from '../../../base/progress.js';
import type { TurnAutomaton } from './automaton.js';
import { type Roads, rowsLeaving } from './roads.js';

/**
 * How a graph with turn rules lies over its edge table. Each of the graph's nodes is a *state*: a node of the input, and
 * a memory of the way there. The input's own node is the state of a route that starts at it, and the others are *copies*.
 * A *turn* leads from a state into a row of the table, and with the rest of that row it makes an arc.
 */
export interface Turns {
  /** The turns into row r are those from `firstTurn[r]` up to `firstTurn[r + 1]`. */
  firstTurn: Int32Array;
  from: Int32Array;
  /** The state at the row's head. It is `from` itself if a route may only end along the row. */
  to: Int32Array;
  cost: Float64Array;
  /** For each row, the state at its head of a route that starts part of the way along it. */
  arrival: Int32Array;
  /** For each state, the input's node. */
  original: Int32Array;
  /** A chain through all the states of one node, from the input's own. It ends with -1. */
  nextCopy: Int32Array;
}

/** The states are numbered from the input's nodes on. `measures` has each turn's part in those that turns add to. */
export function expandTurns(
  roads: Roads,
  automaton: TurnAutomaton,
  report: Reporter,
): { turns: Turns; measures: Map<string, Float64Array> } {
  const { tail, head, firstLeaving, leaving } = roads;
  const states = new States(roads, automaton);
  const arrival = shared(Int32Array, tail.length);
  for (let row = 0; row < tail.length; row++) arrival[row] = states.obtain(head[row], automaton.startOn(row));
  const stateAfter = (state: number, row: number): number => {
    const next = automaton.after(states.memory.items[state], row);
    if (next < 0) return state;
    return next === states.memory.items[arrival[row]] ? arrival[row] : states.obtain(head[row], next);
  };

  // The first pass finds the states and counts the turns, so that the arrays need never grow.
  const firstTurn = shared(Int32Array, tail.length + 1);
  const countTurns = (state: number): number => {
    const node = states.original.items[state];
    let count = 0;
    for (let i = firstLeaving[node]; i < firstLeaving[node + 1]; i++) {
      if (automaton.costOfEntering(states.memory.items[state], leaving[i]) === Infinity) continue;
      stateAfter(state, leaving[i]);
      firstTurn[leaving[i] + 1]++;
      count++;
    }
    return count;
  };
  let count = 0;
  for (let state = 0; state < states.original.length; state++) {
    if (state % REPORT_STEP === 0) report('states of turns found', state, states.original.length);
    count += countTurns(state);
    checkSize('turns', count);
  }
  for (let row = 0; row < tail.length; row++) firstTurn[row + 1] += firstTurn[row];

  const [from, to, cost] = [shared(Int32Array, count), shared(Int32Array, count), shared(Float64Array, count)];
  const measured = roads.measures.flatMap(({ name }) => {
    const parts = automaton.costs.filter(({ addsToMeasures }) => addsToMeasures.includes(name));
    return parts.length > 0 ? [{ name, parts, values: shared(Float64Array, count) }] : [];
  });
  const nextSlot = firstTurn.slice();
  const listTurns = (state: number): void => {
    const node = states.original.items[state];
    const memory = states.memory.items[state];
    const last = measured.length > 0 ? automaton.lastRow(memory) : -1;
    for (let i = firstLeaving[node]; i < firstLeaving[node + 1]; i++) {
      const row = leaving[i];
      const own = automaton.costOfEntering(memory, row);
      if (own === Infinity) continue;
      const turn = nextSlot[row]++;
      from[turn] = state;
      to[turn] = stateAfter(state, row);
      cost[turn] = own;
      if (last >= 0)
        for (const { parts, values } of measured) for (const part of parts) values[turn] += part.cost(last, row);
    }
  };
  for (let state = 0; state < states.original.length; state++) {
    if (state % REPORT_STEP === 0) report('states given their turns', state, states.original.length);
    listTurns(state);
  }
  const [original, nextCopy] = [states.original.view(), states.nextCopy.view()];
  return {
    turns: { firstTurn, from, to, cost, arrival, original, nextCopy },
    measures: new Map(measured.map(({ name, values }) => [name, values])),
  };
}

/** The turn from `state` into `row`, which must exist. */
export function findTurn({ firstTurn, from }: Turns, state: number, row: number): number {
  let turn = firstTurn[row];
  while (from[turn] !== state) turn++;
  return turn;
}

const FEW_STATES = 32;

class States {
  readonly original = new IntList();
  readonly memory = new IntList();
  readonly nextCopy = new IntList();

  /** For a hub, its states past the first few, by their memories. */
  private readonly further = new Map<number, Map<number, number>>();

  constructor(
    private readonly roads: Roads,
    automaton: TurnAutomaton,
  ) {
    for (let node = 0; node < roads.nodeIds.count; node++) this.add(node, automaton.startAt(node));
  }

  obtain(node: number, memory: number): number {
    let state = node;
    for (let count = 1; this.memory.items[state] !== memory; state = this.nextCopy.items[state], count++) {
      if (count === FEW_STATES) return this.obtainAtHub(node, memory, state);
      if (this.nextCopy.items[state] < 0) this.addAfter(state, memory);
    }
    return state;
  }

  private obtainAtHub(node: number, memory: number, lastOfFew: number): number {
    const states = this.further.get(node) ?? new Map<number, number>();
    if (!states.has(memory)) {
      this.further.set(node, states.set(memory, this.addAfter(lastOfFew, memory)));
      checkSize('turns at one node', states.size * rowsLeaving(this.roads, node).length);
    }
    return states.get(memory) as number;
  }

  private addAfter(before: number, memory: number): number {
    const state = this.original.length;
    this.add(this.original.items[before], memory);
    this.nextCopy.items[state] = this.nextCopy.items[before];
    this.nextCopy.items[before] = state;
    return state;
  }

  private add(node: number, memory: number): void {
    this.original.push(node);
    this.memory.push(memory);
    this.nextCopy.push(-1);
    checkSize('nodes', this.original.length);
  }
}

/** The row that each turn enters. */
export function rowsOfTurns({ firstTurn, from }: Turns): Int32Array {
  const rows = shared(Int32Array, from.length);
  for (let row = 0; row + 1 < firstTurn.length; row++)
    for (let turn = firstTurn[row]; turn < firstTurn[row + 1]; turn++) rows[turn] = row;
  return rows;
}
