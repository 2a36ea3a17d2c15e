import { type QueryBatch, restOf } from '../../formats/queries/query-batch.js';
import { needsSnapping } from '../../map/places.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { spaceOf } from '../../map/spaces.js';
import { Spot } from '../../map/spot.js';
import { rankMethods } from '../../routing/auto/choose.js';
import type { Candidate, QuerySample } from '../../routing/auto/ranking.js';

import type { IndexParts } from '../../search/index-parts.js';

/** The rest are parsed on this thread only if these share their starts. */
const FIRST_SEEN = 2 ** 14;
const MOST_SEEN = 2 ** 20;

/** A stream of queries whose start can be looked at before it is answered. */
export class Lookahead {
  private readonly held: QueryBatch[] = [];

  constructor(private readonly source: AsyncGenerator<QueryBatch>) {}

  /** The methods for these queries, quickest first. Each takes so many searches. */
  async rank(index: IndexParts, snapping: Snapping | undefined, searches: number): Promise<Candidate[]> {
    const placer = spaceOf(index.map).placer(snapping);
    const length = await this.readUpTo(MOST_SEEN);
    // A file that goes on past what is seen is taken to be four times as long.
    const scale = length === MOST_SEEN ? 4 : 1;
    const ends: QuerySample['ends'] = (query) => {
      const batch = this.held.findLast(({ first }) => first <= query) as QueryBatch;
      const { start, goal } = batch.slice(query - batch.first, query - batch.first + 1);
      return [placer.place(start, 0, new Spot()).node, placer.place(goal, 0, new Spot()).node];
    };
    const first = Math.min(length, FIRST_SEEN);
    const newStarts = searches === 1 && 2 * this.newStarts(first) < first ? this.newStarts(length) : length;
    return rankMethods(index, {
      length,
      ends,
      count: scale * length * searches,
      newStarts: scale * newStarts * searches,
      hasPoints: snapping !== undefined,
    });
  }

  async hasAtMost(count: number): Promise<boolean> {
    return (await this.readUpTo(count + 1)) <= count;
  }

  /** All but the first `skip` queries. */
  async *batches(skip: number): AsyncGenerator<QueryBatch> {
    for (let batch = await this.next(); batch; batch = await this.next()) {
      // Rows that are skipped may still show how later numbers are read.
      if (batch.first < skip) batch.parse();
      if (batch.first >= skip) yield batch;
      else if (batch.first + batch.length > skip) yield restOf(batch, skip - batch.first);
    }
  }

  private async next(): Promise<QueryBatch | undefined> {
    return this.held.shift() ?? (await this.source.next()).value;
  }

  /** Holds that many queries or all, and returns their number. It does not depend on how the file's blocks fall. */
  private async readUpTo(wanted: number): Promise<number> {
    let count = this.held.reduce((sum, batch) => sum + batch.length, 0);
    while (count < wanted) {
      const { value: batch, done } = await this.source.next();
      if (done) break;
      this.held.push(batch);
      count += batch.length;
    }
    return Math.min(count, wanted);
  }

  /** How many of the first queries have another start than the one before. */
  private newStarts(length: number): number {
    let [count, lastX, lastY] = [0, NaN, NaN];
    for (const batch of this.held.filter(({ first }) => first < length)) {
      batch.parse();
      const { start } = batch.slice(0, Math.min(batch.length, length - batch.first));
      for (let i = 0; i < start.nodes.length; i++) {
        const points = needsSnapping(start, i) ? start.points : undefined;
        const x = points ? points[2 * i] : start.nodes[i];
        const y = points ? points[2 * i + 1] : 0;
        if (x !== lastX || y !== lastY) count++;
        lastX = x;
        lastY = y;
      }
    }
    return count;
  }
}
