import { type QueryBatch, sliceQueries } from '../../formats/queries/query-list.js';
import { type Candidate, type QuerySample, rankMethods } from '../../search/auto/choose.js';
import type { IndexParts } from '../../search/index-parts.js';

const FIRST_LOOK = 2 ** 14;
const LAST_LOOK = 2 ** 20;

/** A stream of queries whose start can be looked at before it is answered. */
export class Lookahead {
  private readonly held: QueryBatch[] = [];

  constructor(private readonly source: AsyncGenerator<QueryBatch>) {}

  /** Reads on only while more queries could change the choice. */
  async rank(index: IndexParts): Promise<Candidate[]> {
    for (let length = FIRST_LOOK; ; length *= 4) {
      const sample = await this.sample(length);
      // A file that goes on past the last look is taken to be four times as long.
      const scale = sample.count === LAST_LOOK ? 4 : 1;
      const ranked = await rankMethods(index, {
        ...sample,
        count: scale * sample.count,
        newStarts: scale * sample.newStarts,
      });
      if (sample.count < length || length === LAST_LOOK || ranked[0].algorithm === 'hub') return ranked;
    }
  }

  async hasAtMost(count: number): Promise<boolean> {
    return (await this.sample(count + 1)).count <= count;
  }

  /** All but the first `skip` queries. */
  async *batches(skip: number): AsyncGenerator<QueryBatch> {
    for (let left = skip, batch = await this.next(); batch; left -= batch.length, batch = await this.next()) {
      if (left <= 0) yield batch;
      else if (left < batch.length)
        yield {
          ...sliceQueries(batch, left, batch.length),
          length: batch.length - left,
          references: batch.references.slice(left),
        };
    }
  }

  private async next(): Promise<QueryBatch | undefined> {
    return this.held.shift() ?? (await this.source.next()).value;
  }

  /** Exactly `length` queries, or all, however the file's blocks fall. */
  private async sample(length: number): Promise<QuerySample> {
    let count = this.held.reduce((sum, batch) => sum + batch.length, 0);
    while (count < length) {
      const { value: batch, done } = await this.source.next();
      if (done) break;
      this.held.push(batch);
      count += batch.length;
    }
    const [start, goal] = (['start', 'goal'] as const).map((end) => {
      const ends = new Int32Array(count);
      let at = 0;
      for (const batch of this.held) {
        ends.set(batch[end], at);
        at += batch.length;
      }
      return ends.subarray(0, length);
    });
    return {
      start,
      goal,
      count: start.length,
      newStarts: start.reduce((sum, node, i) => sum + Number(i === 0 || node !== start[i - 1]), 0),
    };
  }
}
