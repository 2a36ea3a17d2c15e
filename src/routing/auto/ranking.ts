// What the choice of a method is made of, on any kind of map.

import { spread } from '../../base/random.js';
import { Spot } from '../../map/spot.js';
import type { AlgorithmName } from '../../search/algorithms.js';
import type { IndexParts } from '../../search/index-parts.js';
import { makePlan, type PlanOptions } from '../plan.js';
import { Router } from '../router.js';
import { ASSUMED_THREADS, LEAST_QUERY, type Times, type Work } from './costs.js';

/** Some queries of a batch. */
export interface QuerySample {
  length: number;
  /** The nodes at or near the ends of one of them. */
  ends(index: number): [start: number, goal: number];
  /** How many queries they stand for. */
  count: number;
  /** How many of all those have another start than the query before. */
  newStarts: number;
  /** Whether their ends are points, which lie along streets. */
  hasPoints?: boolean;
}

export interface Candidate {
  algorithm: AlgorithmName;
  heuristic?: string;
  /** Estimated, for its preprocessing and all the queries. */
  seconds: number;
}

/** The methods that suit one kind of map, and what they take there. Times are in nanoseconds. */
export interface Methods {
  aStarQuery(work: Work): number;
  /** The time of the least preprocessing that beats a plain search. */
  leastBuild(): number;
  /** The least that searching would take, if that is known without full trials and is far more than an index. Otherwise 0. */
  searchFloor?(ranking: Ranking): Promise<number>;
  /** Weighs the other searches, given the time of a query under plain A*. */
  weighSearches(ranking: Ranking, aStar: number): Promise<void>;
  /** `searching` is the time that the batch would take without an index. */
  weighIndexes(ranking: Ranking, searching: number): Promise<void>;
  /** The exact methods by the time of a query alone, for an index that is kept. The choice rests on the map alone. */
  byQuery(index: IndexParts): Promise<Candidate[]>;
  /** Whether a contraction hierarchy should take less than `saving` to build. If so, that build's work may be limited. */
  repaysHierarchy(index: IndexParts, saving: number): Promise<boolean>;
}

export const LANDMARKS = 8;
/** A larger index would take longer to load than most batches could save. */
export const MOST_KEPT_CELL_BYTES = 2 ** 29;
/** The labels of more nodes than this take minutes to build. */
export const MOST_LABELLED = 300_000;
export const WITH_LANDMARKS: Candidate = { algorithm: 'astar', heuristic: 'landmarks', seconds: 0 };

export function named(...names: AlgorithmName[]): Candidate[] {
  return names.map((algorithm) => ({ algorithm, seconds: 0 }));
}

/** The methods that have been weighed for a batch. */
export class Ranking {
  readonly candidates: Candidate[] = [];

  constructor(
    readonly index: IndexParts,
    readonly batch: QuerySample,
  ) {}

  /** The nanoseconds of the quickest so far. */
  get best(): number {
    return 1e9 * Math.min(...this.candidates.map(({ seconds }) => seconds));
  }

  /** How many queries a search is tried on. */
  get trials(): number {
    return this.batch.count < 1000 ? 3 : 8;
  }

  consider(algorithm: AlgorithmName, { build, query }: Times, heuristic?: string): void {
    const seconds = (build + (this.batch.count * query) / ASSUMED_THREADS) / 1e9;
    this.candidates.push({ algorithm, heuristic, seconds });
  }

  /** The most that a further index could save. */
  saving(searching: number): number {
    return Math.min(searching, this.best) - (LEAST_QUERY * this.batch.count) / ASSUMED_THREADS;
  }

  sorted(): Candidate[] {
    return this.candidates.sort((a, b) => a.seconds - b.seconds);
  }

  /** The mean work of a few queries from all over the batch. */
  async tryOut(algorithm: AlgorithmName, trials: number, options: PlanOptions = {}): Promise<Work> {
    const { length, ends } = this.batch;
    const router = await Router.create(await makePlan(algorithm, this.index, options));
    const work = { expanded: 0, generated: 0 };
    let tried = 0;
    // Queries that need no search say little, so a few more make up for them.
    for (let searched = 0; searched < trials && tried < Math.min(length, 8 * trials); tried++) {
      const [start, goal] = ends(spread(tried, length));
      router.route(new Spot().atNode(start), new Spot().atNode(goal));
      work.expanded += router.outcome.expanded;
      work.generated += router.outcome.generated;
      if (router.outcome.expanded > 0) searched++;
    }
    return { expanded: work.expanded / Math.max(1, tried), generated: work.generated / Math.max(1, tried) };
  }
}
