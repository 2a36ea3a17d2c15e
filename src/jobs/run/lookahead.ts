import { type Queries, sliceQueries } from '../../formats/queries/query-list.js';
import { Placer } from '../../map/placer.js';
import { needsSnapping } from '../../map/places.js';
import type { Snapping } from '../../map/snap/snapping.js';
import { Spot } from '../../map/spot.js';
import { type Candidate, type QuerySample, rankMethods } from '../../search/auto/choose.js';
import type { IndexParts } from '../../search/index-parts.js';

const FIRST_LOOK = 2 ** 14;
const LAST_LOOK = 2 ** 20;

/** A stream of queries whose start can be looked at before it is answered. */
export class Lookahead {
  private readonly held: Queries[] = [];

  constructor(private readonly source: AsyncGenerator<Queries>) {}

  /** The methods for these queries, quickest first. It reads on only while more queries could change the choice. */
  async rank(index: IndexParts, snapping?: Snapping): Promise<Candidate[]> {
    const placer = new Placer(index.map, snapping);
    for (let wanted = FIRST_LOOK; ; wanted *= 4) {
      const length = await this.readUpTo(wanted);
      // A file that goes on past the last look is taken to be four times as long.
      const scale = length === LAST_LOOK ? 4 : 1;
      const ends: QuerySample['ends'] = (query) => {
        const batch = this.held.findLast(({ first }) => first <= query) as Queries;
        const [start, goal] = [batch.start, batch.goal].map(
          (places) => placer.place(places, query - batch.first, new Spot()).node,
        );
        return [start, goal];
      };
      const ranked = await rankMethods(index, {
        length,
        ends,
        count: scale * length,
        newStarts: scale * this.newStarts(length),
      });
      if (length < wanted || wanted === LAST_LOOK || ranked[0].algorithm === 'hub') return ranked;
    }
  }

  async hasAtMost(count: number): Promise<boolean> {
    return (await this.readUpTo(count + 1)) <= count;
  }

  /** All but the first `skip` queries. */
  async *batches(skip: number): AsyncGenerator<Queries> {
    for (let batch = await this.next(); batch; batch = await this.next()) {
      if (batch.first >= skip) yield batch;
      else if (batch.first + batch.length > skip) yield sliceQueries(batch, skip - batch.first, batch.length);
    }
  }

  private async next(): Promise<Queries | undefined> {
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
    for (const { first, start } of this.held) {
      for (let i = 0; i < Math.min(start.nodes.length, length - first); i++) {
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
