import { seededRandom } from '../base/random.js';
import { batchOf, orderedMap } from '../batch/ordered-map.js';
import { formatNumber } from '../formats/number-text.js';
import type { QueryBatch } from '../formats/queries/query-batch.js';
import { describeQuery, type Queries, QueryList, sliceQueries } from '../formats/queries/query-list.js';
import type { RouteMap } from '../map/map.js';
import { type CopiedPlace, placeAt } from '../map/places.js';
import type { Snapping } from '../map/roads/snap/snapping.js';
import { LIMIT } from '../map/status.js';
import { ANSWER, STRIDE } from '../routing/answers.js';
import { makePlan } from '../routing/plan.js';
import { IndexParts } from '../search/index-parts.js';
import type { RouteReply, RouteWorkload } from './by-trip/worker.js';
import type { JobContext } from './context.js';
import { buildContextOf } from './prepare.js';
import { type Check, compare } from './totals.js';

/** An answer to be checked. */
export interface Sampled {
  start: CopiedPlace;
  goal: CopiedPlace;
  cost: number;
  name: string;
}

/** Solves the sample again with Dijkstra's algorithm, from its places as they were given. */
export async function verify(
  context: JobContext,
  map: RouteMap,
  snapping: Snapping | undefined,
  sample: Sampled[],
): Promise<Check> {
  const plan = await makePlan('dijkstra', new IndexParts(map, buildContextOf(context, 0)), {});
  const workload: RouteWorkload = { kind: 'routes', plan, snapping };
  const list = new QueryList();
  for (const { start, goal } of sample) {
    list.start.addPoint(...start);
    list.goal.addPoint(...goal);
  }
  const check: Check = { checked: 0, wrong: 0, examples: [] };
  const task = {
    workload,
    batches: batchOf(list.take()),
    slice: sliceQueries,
    describe: (_: Queries, index: number) => sample[index].name,
  };
  for await (const { from, reply } of orderedMap(context, task)) {
    for (let i = 0; i < reply.done; i++) {
      const { name, cost } = sample[from + i];
      const found = cost === Infinity ? 'has no route' : `costs ${formatNumber(cost)}`;
      compare(check, cost, reply.answers[i * STRIDE + ANSWER.cost], 0, () => `${name} ${found}, but Dijkstra says`);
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

  offer(batch: QueryBatch, from: number, { done, answers }: RouteReply): void {
    for (let i = 0; i < done && this.size > 0; i++) {
      if (answers[i * STRIDE + ANSWER.status] === LIMIT) continue;
      const slot = ++this.seen <= this.size ? this.seen - 1 : this.random(this.seen);
      if (slot >= this.size) continue;
      const query = batch.slice(from + i, from + i + 1);
      this.sample[slot] = {
        start: placeAt(query.start, 0),
        goal: placeAt(query.goal, 0),
        cost: answers[i * STRIDE + ANSWER.cost],
        name: describeQuery(query, 0),
      };
    }
  }
}
