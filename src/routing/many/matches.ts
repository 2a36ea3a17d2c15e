import { FloatList, IntList, sortByKey } from '../../base/arrays.js';

/** Which targets a source is matched with: the `nearest` of those that cost at most `within`. Either may be Infinity. */
export interface Bounds {
  within: number;
  nearest: number;
  /** Set if all within the cost are wanted, in any order, and nothing of their routes. */
  isUnordered?: boolean;
}

/** The greatest cost that counts as equal to `cost`. */
export function withSlack(cost: number, tolerance: number): number {
  return cost + tolerance * Math.abs(cost) || cost;
}

/** One source's matches. */
export class Matches {
  readonly targets = new IntList();
  /** The spots that each match uses. */
  readonly starts = new IntList();
  readonly goals = new IntList();
  readonly costs = new FloatList();
  /** For each match in turn, each of the map's measures. */
  readonly sums = new FloatList();
  /** After `rank`, the matches that count, by cost and then by target. */
  readonly order = new IntList();

  constructor(private readonly tolerance: number) {}

  clear(): void {
    this.targets.length = this.starts.length = this.goals.length = this.costs.length = this.sums.length = 0;
  }

  /** The match's sums must be pushed next. A target may be added once. */
  add(target: number, start: number, goal: number, cost: number): void {
    this.targets.push(target);
    this.starts.push(start);
    this.goals.push(goal);
    this.costs.push(cost);
  }

  slack(cost: number): number {
    return withSlack(cost, this.tolerance);
  }

  /** In the order in which they were found. */
  keepAll(): void {
    const { length } = this.costs;
    this.order.length = 0;
    const order = this.order.extend(length);
    for (let i = 0; i < length; i++) order[i] = i;
  }

  rank(nearest: number): void {
    const { length, items: costs } = this.costs;
    this.keepAll();
    const order = this.order.items;
    let isSorted = true;
    for (let i = 1; i < length; i++) isSorted &&= costs[i - 1] <= costs[i];
    if (!isSorted) order.subarray(0, length).sort((a, b) => costs[a] - costs[b]);
    for (let from = 0, to = 1; from < Math.min(length, nearest); from = to++) {
      const most = this.slack(costs[order[from]]);
      while (to < length && costs[order[to]] <= most) to++;
      if (to - from > 1) sortByKey(order, from, to, this.targets.items);
    }
    this.order.length = Math.min(length, nearest);
  }
}
