import { formatNumber } from '../formats/csv-writer.js';
import { describeQuery, type QueryBatch } from '../formats/queries/query-list.js';
import type { RouteMap } from '../map/map.js';
import { seededRandom } from '../map/random.js';
import { IndexParts } from '../search/index-parts.js';
import { makePlan } from '../search/plan.js';
import { LIMIT } from '../search/status.js';
import { answersTo, batchOf } from './errand.js';
import { FIELD, type RouteJob, type RouteReply } from './run/answer.js';
import { type Check, compare } from './run/tally.js';
import type { Workbench } from './workbench.js';

/** An answer to be checked. */
export interface Sampled {
  start: number;
  goal: number;
  cost: number;
  name: string;
}

export async function verify(bench: Workbench, map: RouteMap, sample: Sampled[]): Promise<Check> {
  const job: RouteJob = { kind: 'routes', plan: await makePlan('dijkstra', new IndexParts(map, bench.builder(0)), {}) };
  const check: Check = { checked: 0, wrong: 0, examples: [] };
  const endsOf = (part: Sampled[]): object => ({
    start: Int32Array.from(part, ({ start }) => start),
    goal: Int32Array.from(part, ({ goal }) => goal),
  });
  const answers = answersTo<Sampled[], object, RouteReply>(bench, {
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
    bench.options.onProgress?.({ unit: 'verified', done: check.checked, total: sample.length });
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
