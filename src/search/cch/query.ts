import type { IntList } from '../../base/arrays.js';
import { UNSET_DOUBLE } from '../../base/double.js';
import type { Network } from '../../map/network.js';
import type { Seeds } from '../../map/seeds.js';
import { BACKWARD, FORWARD } from '../search.js';
import type { Cch } from './hierarchy.js';
import type { Hubs } from './hubs.js';
import { leastSum, MinPlus } from './min-plus.js';
import { sizeOf } from './separators.js';
import { Sweep } from './sweep.js';

/** Where a route joins a sweep from its start to one from its goal. */
export const [AT_SEED, IN_SEPARATOR, AT_HUB] = [0, 1, 2];

/** Sweeps up from both ends. The two meet in a separator that both have passed, or at a hub between their regions. */
export class CchQuery {
  cost = UNSET_DOUBLE;
  /** How many hubs the last query compared. */
  hubCount = 0;
  /** By direction. */
  readonly sweeps: Sweep[];
  private readonly minPlus: MinPlus;
  private meeting = AT_SEED;
  /** By direction: the level of the sweep at the meeting, or the end's seed. */
  private readonly at = new Int32Array(2);
  /** The place of the meeting's labels among those of the hubs. */
  private hub = 0;

  /** `graph` has the weights that the hierarchy was customized with. */
  constructor(
    graph: Network,
    private readonly cch: Cch,
  ) {
    this.minPlus = new MinPlus(cch.blocks.memory);
    this.sweeps = [FORWARD, BACKWARD].map((direction) => new Sweep(graph, cch, this.minPlus, direction));
  }

  /** How many separators the last query visited. */
  get levelCount(): number {
    return this.sweeps[FORWARD].separators.length + this.sweeps[BACKWARD].separators.length;
  }

  /** Sets `cost`, which is Infinity if there is no route. */
  run(from: Seeds, to: Seeds): void {
    this.sweeps[FORWARD].run(from);
    this.finish(from, to);
  }

  /** The same once the forward sweep has been run. */
  finish(from: Seeds, to: Seeds): void {
    this.cost = Infinity;
    this.hubCount = 0;
    for (let seed = 0; seed < from.count; seed++) {
      const other = to.indexOf(from.nodes[seed]);
      if (other < 0 || from.offsets[seed] + to.offsets[other] >= this.cost) continue;
      this.cost = from.offsets[seed] + to.offsets[other];
      this.meet(AT_SEED, seed, other);
    }
    this.sweeps[BACKWARD].run(to);
    this.meetInSeparators();
    if (this.cch.hubs) this.meetAtHubs(this.cch.hubs);
  }

  /** Appends the shortcuts of one half of the last route, from the meeting to its end. Returns the number of that end's seed. */
  trace(direction: number, shortcuts: IntList): number {
    const { sweeps, at, cch } = this;
    if (this.meeting === AT_SEED) return at[direction];
    if (this.meeting === AT_HUB)
      return sweeps[direction].traceFromHub(at[direction], (cch.hubs as Hubs).labels[this.hub + direction], shortcuts);

    const forward = sweeps[FORWARD];
    const separator = forward.separators.items[at[FORWARD]];
    const [across, rest] = [forward.cross(at[FORWARD], Infinity), sweeps[BACKWARD].vectors.items[at[BACKWARD]]];
    const state = leastSum(this.minPlus.values, across, 1, rest, sizeOf(cch.dissection, separator));
    return direction === FORWARD
      ? forward.traceAcross(at[FORWARD], state, shortcuts)
      : sweeps[BACKWARD].trace(at[BACKWARD], state, shortcuts);
  }

  private meet(meeting: number, forward: number, backward: number): void {
    this.meeting = meeting;
    this.at[FORWARD] = forward;
    this.at[BACKWARD] = backward;
  }

  private meetInSeparators(): void {
    const forward = this.sweeps[FORWARD];
    const { separators, vectors } = this.sweeps[BACKWARD];
    for (let level = 0, other = 0; level < forward.separators.length && other < separators.length; ) {
      const difference = forward.separators.items[level] - separators.items[other];
      if (difference === 0) {
        const own = sizeOf(this.cch.dissection, separators.items[other]);
        const cost = this.minPlus.kernels.dot(forward.cross(level, this.cost), vectors.items[other], own);
        if (cost < this.cost) this.meet(IN_SEPARATOR, level, other);
        this.cost = Math.min(this.cost, cost);
      }
      level += +(difference <= 0);
      other += +(difference >= 0);
    }
  }

  private meetAtHubs({ range, labels }: Hubs): void {
    const forward = this.sweeps[FORWARD];
    const backward = this.sweeps[BACKWARD];
    const { values } = this.minPlus;
    for (let i = 0; i < forward.tops.length; i++) {
      for (let j = 0; j < backward.tops.length; j++) {
        const level = forward.tops.items[i];
        const other = backward.tops.items[j];
        const pair = 2 * (forward.regionAt(level) * this.cch.dissection.regions.length + backward.regionAt(other));
        this.hubCount += (range[pair + 1] - range[pair]) >> 1;
        for (let hub = range[pair]; hub < range[pair + 1]; hub += 2) {
          // A label's least value lies before it. Within one region, most hubs are too far to be worth reading.
          if (values[labels[hub] - 1] + values[labels[hub + 1] - 1] >= this.cost) continue;
          const cost = forward.costTo(level, labels[hub]) + backward.costTo(other, labels[hub + 1]);
          if (cost >= this.cost) continue;
          this.cost = cost;
          this.hub = hub;
          this.meet(AT_HUB, level, other);
        }
      }
    }
  }
}
