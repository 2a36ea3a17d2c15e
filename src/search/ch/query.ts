import { IntList } from '../../map/arrays.js';
import { Access } from '../access.js';
import type { Outcome } from '../search.js';
import { Climb } from './climb.js';
import type { Crossing } from './crossing.js';
import type { Hierarchy } from './hierarchy.js';
import type { Summit } from './summit.js';

/**
 * The contraction hierarchy query: climb from both ends, each until it is past the best meeting so far. The climbs
 * stop at the summit, whose table joins them.
 */
export class Climbs implements Crossing {
  private readonly ahead: Climb;
  private readonly behind: Climb;
  private best = Infinity;
  /** Where the best route leaves the forward climb, and where it joins the backward one. */
  private exit = 0;
  private entry = 0;
  private readonly ends = [new Access(), new Access()];
  private readonly descent = new IntList();

  constructor(
    { up, down }: Hierarchy,
    private readonly summit: Summit,
  ) {
    this.ahead = new Climb(up, down);
    this.behind = new Climb(down, up);
  }

  meet(from: Access, to: Access, outcome: Outcome): void {
    const { ahead, behind } = this;
    this.climb(from, to, this.summit.size);
    this.crossSummit();
    outcome.cost = this.best;
    outcome.expanded = ahead.expanded + behind.expanded;
    outcome.generated = ahead.generated + behind.generated;
  }

  trace(_from: Access, _to: Access, ranks: IntList): void {
    const { ahead, behind, exit, entry, descent, ends } = this;
    descent.length = 0;
    behind.traceBack(entry, descent);
    this.append(ahead, exit, ranks);
    if (exit !== entry) {
      // The table holds no routes, so climb on from where it was entered and left.
      ends[0].only(exit);
      ends[1].only(entry);
      this.climb(ends[0], ends[1], 0);
      ranks.length--;
      this.append(ahead, this.exit, ranks);
      behind.traceBack(this.exit, ranks);
    }
    for (const rank of descent.view()) ranks.push(rank);
  }

  private append(climb: Climb, last: number, ranks: IntList): void {
    const from = ranks.length;
    ranks.push(last);
    climb.traceBack(last, ranks);
    ranks.view().subarray(from).reverse();
  }

  private climb(from: Access, to: Access, ceiling: number): void {
    const { ahead, behind } = this;
    ahead.begin(from, ceiling);
    behind.begin(to, ceiling);
    let best = Infinity;
    for (let forward = true, idle = 0; idle < 2; forward = !forward) {
      const climb = forward ? ahead : behind;
      if (climb.open.size === 0 || climb.open.minKey() >= best) {
        idle++;
        continue;
      }
      idle = 0;
      const node = climb.step();
      if (node >= 0 && ahead.distance[node] + behind.distance[node] < best) {
        best = ahead.distance[node] + behind.distance[node];
        this.exit = this.entry = node;
      }
    }
    this.best = best;
  }

  private crossSummit(): void {
    const { size, table } = this.summit;
    const { ahead, behind } = this;
    const { items: entries, length: entryCount } = behind.exits;
    const rest = behind.distance;
    let { best } = this;
    for (let i = 0; i < ahead.exits.length; i++) {
      const exit = ahead.exits.items[i];
      const climbed = ahead.distance[exit];
      if (climbed >= best) continue;
      for (let j = 0, row = Math.imul(exit, size); j < entryCount; j++) {
        const length = climbed + table[row + entries[j]] + rest[entries[j]];
        if (length >= best) continue;
        best = length;
        this.exit = exit;
        this.entry = entries[j];
      }
    }
    this.best = best;
  }
}
