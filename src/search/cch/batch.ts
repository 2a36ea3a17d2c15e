// A query on its own spends most of its time waiting for the blocks near its two ends. So a batch sweeps from all its starts in
// the order in which they lie, and then from all its goals in theirs. Only the costs to the hubs are kept in between. Each
// answer is made of the same sums as that of `CchQuery`, and so is the same to the last bit.

import { FloatList, sortedBy, withRoom } from '../../base/arrays.js';
import type { Adjacency } from '../../map/network.js';
import type { Seeds } from '../../map/seeds.js';
import type { BatchEnds } from '../search.js';
import { BACKWARD, FORWARD } from '../search.js';
import type { Dissection } from './dissection.js';
import type { Found } from './found.js';
import type { Cch } from './hierarchy.js';
import type { Hubs } from './hubs.js';
import type { CchQuery } from './query.js';

export class CchBatch {
  /** For each query in turn: its pair of regions or -1 if it has its answer, and where its costs to the hubs start or its best hub. */
  private states = new Int32Array(0);
  private readonly toHubs = new FloatList();
  private readonly hubs: Hubs;
  private readonly dissection: Dissection;

  constructor(
    private readonly graph: Adjacency,
    cch: Cch,
    private readonly query: CchQuery,
    private readonly found: Found,
  ) {
    this.hubs = cch.hubs as Hubs;
    this.dissection = cch.dissection;
  }

  run(starts: BatchEnds, goals: BatchEnds): void {
    const { found } = this;
    found.reset(starts.order.length);
    this.states = withRoom(this.states, 2 * starts.order.length);
    this.toHubs.length = 0;
    const byStart = this.sort(starts, FORWARD);
    const byGoal = this.sort(goals, BACKWARD);
    this.leaveAll(byStart, starts, goals);
    this.arriveAll(byGoal, goals);
    if (found.keepsRoutes) this.traceAll(byStart, starts);
  }

  private leaveAll(byStart: Int32Array, starts: BatchEnds, goals: BatchEnds): void {
    for (let i = 0; i < byStart.length; i++) this.leave(byStart[i], starts.seedsOf(byStart[i]), goals);
  }

  private arriveAll(byGoal: Int32Array, goals: BatchEnds): void {
    for (let i = 0; i < byGoal.length; i++)
      if (this.states[2 * byGoal[i]] >= 0) this.arrive(byGoal[i], goals.seedsOf(byGoal[i]));
  }

  private traceAll(byStart: Int32Array, starts: BatchEnds): void {
    for (let i = 0; i < byStart.length; i++) {
      if (this.states[2 * byStart[i]] < 0 || this.found.costs[byStart[i]] === Infinity) continue;
      this.query.sweeps[FORWARD].run(starts.seedsOf(byStart[i]));
      this.keepHalf(byStart[i], FORWARD);
    }
  }

  /** The queries in the order of their ends' blocks. It leaves each end's region in `states`, or -1 if it has not just one. */
  private sort(ends: BatchEnds, direction: number): Int32Array {
    const { order } = ends;
    const { regionOf } = this.hubs;
    const { starts } = this.dissection.boundaries[direction];
    const keys = new Int32Array(order.length);
    for (let i = 0; i < order.length; i++) {
      const { count, nodes } = ends.seedsOf(order[i]);
      let lowest = regionOf.length;
      let highest = -1;
      for (let seed = 0; seed < count; seed++) {
        // A state that no arc enters has no block. Those that it leads to lie near.
        const state = starts[2 * nodes[seed]] < 0 && direction === FORWARD ? this.firstStep(nodes[seed]) : nodes[seed];
        if (starts[2 * state] < 0) continue;
        lowest = Math.min(lowest, starts[2 * state]);
        highest = Math.max(highest, starts[2 * state]);
      }
      keys[order[i]] = Math.min(lowest, regionOf.length - 1);
      this.states[2 * order[i]] = highest >= 0 && regionOf[lowest] === regionOf[highest] ? regionOf[lowest] : -1;
    }
    return sortedBy(keys, regionOf.length);
  }

  private firstStep(state: number): number {
    const { firstOut, head } = this.graph;
    return firstOut[state] < firstOut[state + 1] ? head[firstOut[state]] : state;
  }

  /** A query whose ends share a region, or touch several, is answered at once. Its goal is then mostly near its start. */
  private leave(number: number, start: Seeds, goals: BatchEnds): void {
    const { states, query, toHubs } = this;
    const { range, labels } = this.hubs;
    const forward = query.sweeps[FORWARD];

    const target = states[2 * number];
    forward.run(start);
    if (target < 0 || forward.tops.length !== 1 || forward.regionAt(0) === target) {
      query.finish(start, goals.seedsOf(number));
      this.found.keep(number, query);
      states[2 * number] = -1;
      return;
    }
    const pair = forward.regionAt(0) * this.dissection.regions.length + target;
    states[2 * number] = pair;
    states[2 * number + 1] = toHubs.length;
    for (let hub = range[2 * pair]; hub < range[2 * pair + 1]; hub += 2)
      toHubs.push(forward.costTo(forward.tops.items[0], labels[hub]));
    this.found.counters[2 * number] = forward.separators.length;
  }

  private arrive(number: number, goal: Seeds): void {
    const { states, found } = this;
    const { range, labels } = this.hubs;
    const backward = this.query.sweeps[BACKWARD];
    const pair = states[2 * number];
    backward.run(goal);
    let best = Infinity;
    for (let hub = range[2 * pair], at = states[2 * number + 1]; hub < range[2 * pair + 1]; hub += 2, at++) {
      const cost = this.toHubs.items[at] + backward.costTo(backward.tops.items[0], labels[hub + 1]);
      if (cost >= best) continue;
      best = cost;
      states[2 * number + 1] = hub;
    }
    found.costs[number] = best;
    found.counters[2 * number] += backward.separators.length;
    found.counters[2 * number + 1] = (range[2 * pair + 1] - range[2 * pair]) >> 1;
    if (found.keepsRoutes && best < Infinity) this.keepHalf(number, BACKWARD);
  }

  /** The sweep in that direction must have just been run from the query's end. */
  private keepHalf(number: number, direction: number): void {
    const { found } = this;
    const sweep = this.query.sweeps[direction];
    const label = this.hubs.labels[this.states[2 * number + 1] + direction];
    const from = found.shortcuts.length;
    found.keepHalf(number, direction, from, sweep.traceFromHub(sweep.tops.items[0], label, found.shortcuts));
  }
}
