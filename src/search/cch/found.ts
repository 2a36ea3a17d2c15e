import { IntList } from '../../base/arrays.js';
import type { CchQuery } from './query.js';
import type { ShortcutSums } from './unpack.js';

/** What has been found for each of some queries. A route is kept as two halves, each from the meeting to one end. */
export class Found {
  costs = new Float64Array(0);
  /** For each query in turn, the separators that it visited and the hubs that it compared. */
  counters = new Int32Array(0);
  /** For each half in turn: its seed, and where it starts and ends in `shortcuts`. */
  private halves = new Int32Array(0);
  /** For each half in turn, each of the sums along it. */
  private totals = new Float64Array(0);
  readonly shortcuts = new IntList();

  /** Without `sums`, no route is kept. */
  constructor(private readonly sums?: ShortcutSums[]) {}

  get keepsRoutes(): boolean {
    return this.sums !== undefined;
  }

  /** Forgets all, and makes room for so many queries. */
  reset(count: number): void {
    this.shortcuts.length = 0;
    if (count <= this.costs.length) return;
    [this.costs, this.counters] = [new Float64Array(count), new Int32Array(2 * count)];
    this.halves = new Int32Array(this.sums ? 6 * count : 0);
    this.totals = new Float64Array(2 * count * (this.sums?.length ?? 0));
  }

  /** Keeps the answer that `query` has just found. */
  keep(number: number, query: CchQuery): void {
    this.costs[number] = query.cost;
    this.counters[2 * number] = query.levelCount;
    this.counters[2 * number + 1] = query.hubCount;
    for (let direction = 0; direction < 2 && this.sums && query.cost < Infinity; direction++) {
      const from = this.shortcuts.length;
      this.keepHalf(number, direction, from, query.trace(direction, this.shortcuts));
    }
  }

  /** The half is the end of `shortcuts`, from a place on. */
  keepHalf(number: number, direction: number, from: number, seed: number): void {
    const { halves, totals, shortcuts } = this;
    const sums = this.sums as ShortcutSums[];
    const half = 2 * number + direction;
    halves[3 * half] = seed;
    halves[3 * half + 1] = from;
    halves[3 * half + 2] = shortcuts.length;
    for (let i = 0; i < sums.length; i++) totals[half * sums.length + i] = sums[i].along(shortcuts, from);
  }

  seedOf(number: number, direction: number): number {
    return this.halves[6 * number + 3 * direction];
  }

  sumOf(number: number, sum: number): number {
    const { length } = this.sums as ShortcutSums[];
    return this.totals[2 * number * length + sum] + this.totals[(2 * number + 1) * length + sum];
  }

  /** Makes `route` the query's shortcuts in the order of travel. */
  list(number: number, route: IntList): void {
    const { halves } = this;
    const { items } = this.shortcuts;
    route.length = 0;
    for (let i = halves[6 * number + 2] - 1; i >= halves[6 * number + 1]; i--) route.push(items[i]);
    for (let i = halves[6 * number + 4]; i < halves[6 * number + 5]; i++) route.push(items[i]);
  }
}
