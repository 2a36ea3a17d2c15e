// Metrics that hold for a part of the day, and so are tighter lower bounds than that of the whole: Werner and Zeitz, "Combining
// Predicted and Live Traffic with Time-Dependent A* Potentials", 2022.

import { bytesIn } from '../../base/arrays.js';
import { findArc } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import { DAY, type Timetable, TravelTimes } from '../../map/roads/timetable.js';
import type { BuildContext } from '../build-context.js';
import type { Blocks } from './customization.js';
import { type Cch, customize, customizedBytes } from './hierarchy.js';

/** An interval starts at every multiple of the step, and lasts so many seconds. */
export const INTERVAL = { step: 3 * 3600, length: 6 * 3600 };
/** A metric must be so many times the whole day's, over all arcs, to repay its customization. */
const LEAST_GAIN = 1.02;

/** `intervals` has the blocks of each in turn, unless it gains too little or would not fit. */
export interface TimedCch extends Cch {
  intervals: (Blocks | undefined)[];
}

export async function withIntervals(graph: Graph, cch: Cch, context: BuildContext): Promise<TimedCch> {
  const { dissection } = cch;
  const intervals: TimedCch['intervals'] = [];
  let room = context.memory - bytesIn(cch);
  for (let from = 0; from < DAY; from += INTERVAL.step) {
    const weight = weightsOf(graph, new TravelTimes(graph).leastBetween(from, from + INTERVAL.length));
    const gains = sumOf(weight) > LEAST_GAIN * sumOf(graph.weight);
    room -= gains ? customizedBytes(dissection, false) : 0;
    const built =
      gains &&
      room >= 0 &&
      (await customize({ ...graph, weight }, dissection, { hasWitnesses: false, hasHubs: false }, context));
    intervals.push(built ? built.blocks : undefined);
  }
  return { ...cch, intervals };
}

/** By arc, given the cost of each row. */
function weightsOf(graph: Graph, costs: Float64Array): Float64Array {
  const { first, row, head, turn } = (graph.timetable as Timetable).entrances;
  const weight = new Float64Array(graph.head.length).fill(Infinity);
  for (let node = 0; node < graph.nodeCount; node++) {
    for (let link = first[node]; link < first[node + 1]; link++) {
      if (head[link] === node || costs[row[link]] === Infinity) continue;
      const arc = findArc(graph, node, head[link]);
      weight[arc] = Math.min(weight[arc], costs[row[link]] + (turn ? turn[link] : 0));
    }
  }
  return weight;
}

function sumOf(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}
