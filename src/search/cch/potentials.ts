// The exact cost from any state to one goal, worked out only where a search asks: Strasser and Zeitz, "A Fast and Tight
// Heuristic for A* in Road Networks", 2021.

import type { Network } from '../../map/network.js';
import { Seeds } from '../../map/seeds.js';
import { BACKWARD, FORWARD } from '../search.js';
import { lengthOf, padded } from './dissection.js';
import type { Cch } from './hierarchy.js';
import { MinPlus } from './min-plus.js';
import { sizeOf } from './separators.js';
import { Sweep } from './sweep.js';

/** A cheapest route from a separator's state stays in its cell, which must then hold the goal, or passes that cell's boundary. */
export class Potentials {
  private readonly minPlus: MinPlus;
  private readonly sweep: Sweep;
  private readonly goal = new Seeds();
  /** For each separator in turn: the stamp of the goal that it has a front for, that front's address, and that of the sweep's vector or 0. */
  private readonly fronts: Int32Array;
  private stamp = 0;
  /** Room for every front, of which a goal uses only the start. */
  private readonly room: number;
  private used = 0;

  constructor(
    graph: Network,
    private readonly cch: Cch,
  ) {
    const { parent, firstState, boundaries } = cch.dissection;
    this.minPlus = new MinPlus(cch.blocks.memory);
    this.sweep = new Sweep(graph, { ...cch, hubs: undefined }, this.minPlus, BACKWARD);
    this.fronts = new Int32Array(3 * parent.length);
    this.room = this.minPlus.allocate(firstState[parent.length] + boundaries[FORWARD].position.length + parent.length);
  }

  aim(goal: Seeds): void {
    const { sweep, fronts } = this;
    const { separators, vectors } = sweep;
    for (let level = 0; level < separators.length; level++) fronts[3 * separators.items[level] + 2] = 0;
    this.goal.copy(goal);
    this.stamp++;
    this.used = 0;
    sweep.run(goal);
    for (let level = 0; level < separators.length; level++)
      fronts[3 * separators.items[level] + 2] = vectors.items[level];
  }

  /** The cost from a state to the goal. A state that no arc enters gets 0, since it can only be a start. */
  readonly at = (state: number): number => {
    const { starts } = this.cch.dissection.boundaries[FORWARD];
    if (starts[2 * state] < 0) return 0;
    return Math.min(this.goal.offsetOf(state), this.costAt(starts[2 * state], starts[2 * state + 1]));
  };

  private costAt(separator: number, position: number): number {
    const { fronts, minPlus } = this;
    if (fronts[3 * separator] !== this.stamp) this.openFront(separator);
    const front = fronts[3 * separator + 1];
    const known = minPlus.values[front + position];
    if (!Number.isNaN(known)) return known;
    const { dissection, blocks } = this.cch;
    const own = sizeOf(dissection, separator);
    const length = lengthOf(dissection.boundaries[FORWARD], separator);
    let cost = minPlus.kernels.dot(
      blocks.toBoundary[FORWARD][separator] + position * padded(length),
      front + own,
      length,
    );
    if (fronts[3 * separator + 2] !== 0)
      cost = Math.min(
        cost,
        minPlus.kernels.dot(blocks.within[separator] + position * padded(own), fronts[3 * separator + 2], own),
      );
    minPlus.values[front + position] = cost;
    return cost;
  }

  /** Makes a separator's front. The boundary takes its costs from the parent, and the own states are NaN until they are asked for. */
  private openFront(separator: number): void {
    const { dissection } = this.cch;
    const { values } = this.minPlus;
    const { first, position } = dissection.boundaries[FORWARD];
    const front = this.room + this.used;
    let at = front;
    for (const end = front + sizeOf(dissection, separator); at < end; at++) values[at] = NaN;
    this.used = at - this.room + first[separator + 1] - first[separator] + 1;
    this.fronts[3 * separator] = this.stamp;
    this.fronts[3 * separator + 1] = front;
    for (let item = first[separator]; item < first[separator + 1]; item++)
      values[at++] = this.costAt(dissection.parent[separator], position[item]);
    values[at] = Infinity;
  }
}
