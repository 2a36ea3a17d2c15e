import type { Connector } from '../map/roads/connector.js';
import type { Graph } from '../map/roads/graph.js';
import { DAY } from '../map/roads/timetable.js';
import type { Seeds } from '../map/seeds.js';
import type { Spot } from '../map/spot.js';
import type { Plan } from '../search/algorithms.js';
import { INTERVAL, type TimedCch } from '../search/cch/intervals.js';
import { Potentials } from '../search/cch/potentials.js';
import { EarliestArrival } from '../search/earliest-arrival.js';
import { type Estimate, estimateTo, type Outcome } from '../search/search.js';

/** A plan's search under speeds by the time of day. The map's own costs are the least of any time, so estimates of them hold. */
export class TimedSearch extends EarliestArrival {
  /** The potentials for the whole day, and then for each interval. */
  private readonly potentials: (Potentials | undefined)[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly estimate: Estimate,
    connector: Connector,
  ) {
    super(plan.map as Graph, connector);
    this.maxExpansions = plan.maxExpansions;
  }

  /** `to` are the goal's seeds. An interval's potentials hold only for a route that ends within it. */
  find(start: Spot, delay: number, goal: Spot, to: Seeds, mayConnect: boolean, outcome: Outcome): void {
    const { plan, estimate } = this;
    const attempt = (potential?: (node: number) => number, limit = Infinity): boolean => {
      this.begin(start, delay, potential);
      outcome.cost = this.secondsTo(goal, mayConnect, limit);
      outcome.expanded += this.expanded;
      outcome.generated += this.generated;
      outcome.reopened += this.reopened;
      return outcome.cost <= limit;
    };
    this.expandedNodes = outcome.expandedNodes;
    if (plan.algorithm !== 'cch') {
      attempt(plan.heuristic.name === 'zero' ? undefined : (node) => estimateTo(estimate, node, to));
      return;
    }
    const time = (this.departureOf(start) + delay) % DAY;
    const own = this.aimed(Math.floor(time / INTERVAL.step), to);
    if (!own || !attempt(own, INTERVAL.length - (time % INTERVAL.step))) attempt(this.aimed(-1, to));
  }

  private aimed(interval: number, to: Seeds): Potentials['at'] | undefined {
    const cch = this.plan.index as TimedCch;
    const blocks = interval < 0 ? cch.blocks : cch.intervals[interval];
    this.potentials[interval + 1] ??= blocks && new Potentials(this.plan.map as Graph, { ...cch, blocks });
    this.potentials[interval + 1]?.aim(to);
    return this.potentials[interval + 1]?.at;
  }
}
