import { UNSET_DOUBLE } from '../../base/double.js';
import type { Space } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import { readSpot, Spot } from '../../map/spot.js';
import { judgeEnds, OK, UNREACHABLE } from '../../map/status.js';
import type { Router } from '../router.js';
import { type MatrixEnds, type OneToManySearch, pointCount, type TargetCosts, tieTolerance } from './ends.js';
import { type Bounds, Matches } from './matches.js';
import { Pairing } from './pairing.js';
import { type OneToMany, oneToManySearch } from './rows.js';

/** One thread's way to the answer for every pair: by a many-to-many method, or else pair by pair. */
export class AllPairs {
  /** The spots that the last pair used, and its cost. */
  start = 0;
  goal = 0;
  cost = UNSET_DOUBLE;
  private readonly space: Space;
  private readonly pairing: Pairing;
  private readonly search?: OneToManySearch;
  private readonly router?: Router;
  /** From the source's nearest spot, and from the one that it moves to. */
  private readonly rows: TargetCosts[];
  private readonly sums: Float64Array[][];
  private readonly spots = [new Spot(), new Spot()];
  private readonly matches: Matches;
  private nearest = 0;
  private last = 0;

  constructor(
    private readonly ends: MatrixEnds,
    method: OneToMany | Router,
  ) {
    const width = ends.targets.spots.node.length;
    this.space = spaceOf(ends.map);
    this.pairing = new Pairing(ends);
    this.matches = new Matches(tieTolerance(ends));
    this.sums = [0, 1].map(() => ends.arcSums.map(() => new Float64Array(width)));
    this.rows = this.sums.map((sums) => ({ costs: new Float64Array(width), sums }));
    if ('name' in method) this.search = oneToManySearch(ends, method);
    else this.router = method;
  }

  /** From now on only the measure with this number is summed, or none for -1. */
  sumOnly(measure: number): void {
    for (const [i, row] of this.rows.entries())
      row.sums = this.sums[i].map((sums, m) => (m === measure ? sums : undefined));
  }

  /** The sources up to `end` are likely to follow. */
  begin(source: number, end: number): void {
    const { firstSpot } = this.ends.sources;
    this.nearest = firstSpot[source];
    this.last = firstSpot[source + 1] - 1;
    this.pairing.begin(source);
    for (let spot = this.nearest; spot <= this.last; spot++)
      this.search?.(spot, firstSpot[end], this.rows[spot - this.nearest]);
  }

  /** Returns the status. */
  solve(target: number): number {
    const { sources, targets } = this.ends;
    const moves = this.pairing.moves(target);
    const start = moves ? this.last : this.nearest;
    const goal = moves ? targets.firstSpot[target + 1] - 1 : targets.firstSpot[target];
    this.start = start;
    this.goal = goal;
    if (this.router) {
      const status = this.router.route(
        readSpot(sources.spots, start, this.spots[0]),
        readSpot(targets.spots, goal, this.spots[1]),
      );
      this.cost = this.router.outcome.cost;
      return status;
    }
    const status = judgeEnds(this.space, sources.spots.node[start], targets.spots.node[goal]);
    this.cost = status === OK ? this.rows[start - this.nearest].costs[goal] : Infinity;
    return status === OK && this.cost === Infinity ? UNREACHABLE : status;
  }

  /**
   * Solves the source's pair with every target. `sums` gets the measure with that number, unless it is -1.
   */
  solveAll(costs: Float64Array, measure: number, sums: Float64Array): void {
    const { firstSpot } = this.ends.targets;
    // Nearly every source has one spot and reaches no fragment, so its row has only to be copied.
    if (this.search && this.pairing.isUsual) {
      const [own, ownSums] = [this.rows[0].costs, this.sums[0][measure]];
      for (let target = 0; target < costs.length; target++) {
        const goal = firstSpot[target + 1] - 1;
        costs[target] = own[goal];
        if (ownSums) sums[target] = own[goal] < Infinity ? ownSums[goal] : NaN;
      }
      return;
    }
    for (let target = 0; target < costs.length; target++) {
      const status = this.solve(target);
      costs[target] = this.cost;
      if (measure >= 0) sums[target] = status === OK ? this.sum(measure) : NaN;
    }
  }

  /** A measure's sum along the last pair's route, which must exist. */
  sum(measure: number): number {
    return this.router
      ? this.router.last.sum(this.space.measures[measure])
      : this.sums[this.start - this.nearest][measure][this.goal];
  }

  /** Solves every pair of a source, and keeps those within the bounds. */
  match(source: number, end: number, { within, nearest, isUnordered }: Bounds): Matches {
    const { matches, ends } = this;
    const width = pointCount(ends.targets);
    let bound = matches.slack(within);
    this.begin(source, end);
    matches.clear();
    for (let target = 0, checkAt = 2 * nearest; target < width; target++) {
      if (this.solve(target) !== OK || this.cost > bound) continue;
      matches.add(target, this.start, this.goal, this.cost);
      for (let m = 0; m < ends.arcSums.length; m++) matches.sums.push(this.sum(m));
      // Now and then the bound drops to the cost of the last that is wanted, so that few have to be ranked.
      if (matches.costs.length < checkAt) continue;
      bound = matches.slack(matches.costs.view().toSorted()[nearest - 1]);
      checkAt += Math.max(nearest, checkAt >> 1);
    }
    isUnordered ? matches.keepAll() : matches.rank(nearest);
    return matches;
  }
}
