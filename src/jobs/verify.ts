import { batchOf, orderedMap } from '../batch/ordered-map.js';
import { formatNumber } from '../formats/csv-writer.js';
import { describeQuery, type QueryBatch } from '../formats/queries/query-list.js';
import type { RouteMap } from '../map/map.js';
import { seededRandom } from '../map/random.js';
import { IndexParts } from '../search/index-parts.js';
import { makePlan } from '../search/plan.js';
import { LIMIT } from '../search/status.js';
import type { JobContext } from './context.js';
import { buildContextOf } from './prepare.js';
import { type Check, compare } from './run/tally.js';
import { FIELD, type RouteInput, type RouteJob, type RouteReply } from './run/worker.js';

/** An answer to be checked. */
export interface Sampled {
  start: number;
  goal: number;
  cost: number;
  name: string;
}

export async function verify(context: JobContext, map: RouteMap, sample: Sampled[]): Promise<Check> {
  const job: RouteJob = {
    kind: 'routes',
    plan: await makePlan('dijkstra', new IndexParts(map, buildContextOf(context, 0)), {}),
  };
  const check: Check = { checked: 0, wrong: 0, examples: [] };
  const endsOf = (part: Sampled[]): RouteInput => ({
    start: Int32Array.from(part, ({ start }) => start),
    goal: Int32Array.from(part, ({ goal }) => goal),
  });
  const answers = orderedMap(context, {
    job,
    batches: batchOf(sample),
    slice: (all, from, to) => endsOf(all.slice(from, to)),
    describe: (all, index) => all[index].name,
  });
  for await (const { from, reply } of answers) {
    for (let i = 0; i < reply.done; i++) {
      const { name, cost } = sample[from + i];
      const found = cost === Infinity ? 'has no route' : `costs ${formatNumber(cost)}`;
      compare(
        check,
        cost,
        { cost: reply.numbers[i * reply.stride + FIELD.cost], slack: 0 },
        () => `${name} ${found}, but Dijkstra says`,
      );
    }
    context.options.onProgress?.({ unit: 'verified', done: check.checked, total: sample.length });
  }
  return check;
}

/** An even, seeded sample of the answers, however many come. */
export class Reservoir {
  readonly sample: Sampled[] = [];
  private readonly random = seededRandom(0);
  private seen = 0;

  constructor(private readonly size: number) {}

  offer(batch: QueryBatch, from: number, { done, numbers, stride }: RouteReply): void {
    for (let i = 0; i < done && this.size > 0; i++) {
      if (numbers[i * stride + FIELD.status] === LIMIT) continue;
      const slot = ++this.seen <= this.size ? this.seen - 1 : this.random(this.seen);
      if (slot >= this.size) continue;
      const query = from + i;
      this.sample[slot] = {
        start: batch.start[query],
        goal: batch.goal[query],
        cost: numbers[i * stride + FIELD.cost],
        name: describeQuery(batch, query),
      };
    }
  }
}
