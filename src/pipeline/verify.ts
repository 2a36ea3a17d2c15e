import { IntList } from '../base/arrays.js';
import { seededRandom } from '../base/random.js';
import { batchOf, orderedMap } from '../batch/ordered-map.js';
import { formatNumber } from '../formats/number-text.js';
import type { QueryBatch } from '../formats/queries/query-batch.js';
import { batchOfTours } from '../formats/queries/query-batch.js';
import { describeQuery, QueryList } from '../formats/queries/query-list.js';
import type { RouteMap } from '../map/map.js';
import { type CopiedPlace, MISSING, placeAt } from '../map/places.js';
import type { Snapping } from '../map/roads/snap/snapping.js';
import { spaceOf } from '../map/spaces.js';
import { LIMIT } from '../map/status.js';
import { ANSWER, STRIDE } from '../routing/answers.js';
import { makePlan } from '../routing/plan.js';
import { IndexParts } from '../search/index-parts.js';
import type { FileWorkload } from './by-trip/file-worker.js';
import type { RouteReply } from './by-trip/worker.js';
import type { JobContext } from './context.js';
import { buildContextOf } from './prepare.js';
import { type Check, compare } from './totals.js';

/** An answer to be checked. */
export interface Sampled {
  /** The start, any vias or further stops, and the goal. */
  stops: CopiedPlace[];
  cost: number;
  name: string;
}

/** Solves the sample again with Dijkstra's algorithm, from its places as they were given. */
export async function verify(
  context: JobContext,
  map: RouteMap,
  snapping: Snapping | undefined,
  sample: Sampled[],
  turnsAtStops = !spaceOf(map).bansUTurns,
): Promise<Check> {
  const plan = await makePlan('dijkstra', new IndexParts(map, buildContextOf(context, 0)), {});
  const workload: FileWorkload = {
    kind: 'queries',
    routes: { kind: 'routes', plan, snapping, turnsAtStops },
    keepsAnswers: true,
  };
  const [list, legs] = [new QueryList(), new IntList()];
  for (const { stops } of sample) {
    for (let leg = 1; leg < stops.length; leg++) {
      legs.push(leg);
      list.start.addCopy(stops[leg - 1]);
      list.start.setConditions(NaN, NaN, stops[0].conditions?.[2] ?? NaN);
      list.goal.addCopy(stops[leg]);
    }
  }
  const check: Check = { checked: 0, wrong: 0, examples: [] };
  const task = {
    workload,
    batches: batchOf(batchOfTours({ ...list.take(), legs: legs.view() })),
    slice: (batch: QueryBatch, from: number, to: number) => batch.chunk(from, to),
    describe: (_: QueryBatch, index: number) => sample[index].name,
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
      const via = query.via && query.via.nodes[0] !== MISSING ? [placeAt(query.via, 0)] : [];
      this.sample[slot] = {
        stops: [placeAt(query.start, 0), ...via, ...Array.from(query.goal.nodes, (_, leg) => placeAt(query.goal, leg))],
        cost: answers[i * STRIDE + ANSWER.cost],
        name: describeQuery(query, 0),
      };
    }
  }
}
