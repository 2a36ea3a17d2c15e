import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import type { Job, JobKind } from '../../batch/workers.js';
import { CsvWriter } from '../../formats/csv-writer.js';
import type { Queries } from '../../formats/queries/query-list.js';
import { type RowOptions, STATUS_FIELDS, writePath } from '../../formats/route-rows.js';
import { IntList } from '../../map/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { Spot } from '../../map/spot.js';
import { ALGORITHMS, type Plan } from '../../search/algorithms.js';
import { Router } from '../../search/router.js';
import { OK } from '../../search/status.js';
import { areNodes, expectSound, validateMap, validatePlan } from '../validate.js';

export interface RouteJob extends RowOptions, Job<RouteInput, RouteReply> {
  kind: 'routes';
  plan: Plan;
  /** For a study: the fields that name the configuration in each row. */
  study?: string;
}

/** With their text, queries get rows of the report. A study adds each one's true cost. */
export type RouteInput = (Queries | Pick<Queries, 'start' | 'goal'>) & { optimal?: Float64Array };

/** Each answer is this many numbers, followed by one for each of the map's measures. */
export const FIELD = {
  status: 0,
  cost: 1,
  expanded: 2,
  generated: 3,
  reopened: 4,
  micros: 5,
  pathEnd: 6,
  hStart: 7,
  necessary: 8,
  count: 9,
};

export interface RouteReply extends Reply {
  /** The numbers of each answer in turn, `stride` apart. */
  numbers: Float64Array;
  stride: number;
  /** The report's rows, if the queries came with their text. */
  rows: Uint8Array;
  /** Otherwise, the nodes of each path in turn. */
  paths: Int32Array;
}

/** Runs in a worker: sets up a search, and returns the function that answers each chunk with it. */
export async function answerRoutes(job: RouteJob): Promise<(queries: RouteInput) => RouteReply> {
  const router = await Router.create(job.plan);
  const { outcome } = router;
  const { map } = job.plan;
  const sums = map.kind === 'graph' ? map.measures : [];
  const [from, to] = [new Spot(), new Spot()];
  const { countsNodes, takes } = ALGORITHMS[job.plan.algorithm];
  const stride = FIELD.count + sums.length;
  const row = new CsvWriter();
  const paths = new IntList();

  function writeRow({ text, cuts, optimal }: Queries & RouteInput, query: number, numbers: Float64Array): void {
    const at = query * stride;
    const status = numbers[at + FIELD.status];
    row.copy(text, cuts[2 * query], cuts[2 * query + 1]);
    row.raw(STATUS_FIELDS[status]);
    if (status === OK) row.number(outcome.cost);
    for (let field = FIELD.expanded; field <= FIELD.reopened; field++) {
      row.comma();
      row.number(numbers[at + field]);
    }
    row.copy(text, cuts[2 * query + 1], cuts[2 * query + 2]);
    if (job.paths) row.comma();
    if (job.paths && status === OK) writePath(row, map, outcome.path.view());
    if (job.timing) row.raw(`,${numbers[at + FIELD.micros].toFixed(1)}`);
    for (let field = FIELD.count; field < stride; field++) {
      row.comma();
      if (status === OK) row.number(numbers[at + field]);
    }
    if (optimal) {
      row.raw(`,${job.study}`);
      for (const value of [optimal[query], numbers[at + FIELD.hStart], numbers[at + FIELD.necessary]]) {
        row.comma();
        row.number(value);
      }
    }
    row.endRow();
  }

  return (queries) => {
    const { start, goal, optimal } = queries;
    const numbers = new Float64Array(start.length * stride);
    const began = performance.now();
    let [done, now] = [0, began];
    paths.length = row.length = 0;
    for (
      ;
      done < start.length && now - began < CHUNK_LIMIT.ms && row.length + 4 * paths.length < CHUNK_LIMIT.bytes;
      done++
    ) {
      const at = done * stride;
      const best = optimal?.[done] ?? NaN;
      router.optimal = best;
      const before = job.timing || optimal ? performance.now() : now;
      numbers[at + FIELD.status] = router.route(from.atNode(start[done]), to.atNode(goal[done]));
      now = performance.now();
      numbers[at + FIELD.cost] = outcome.cost;
      numbers[at + FIELD.expanded] = outcome.expanded;
      numbers[at + FIELD.generated] = outcome.generated;
      numbers[at + FIELD.reopened] = outcome.reopened;
      numbers[at + FIELD.micros] = 1000 * (now - before);
      if (optimal) {
        const judged = countsNodes && best < Infinity;
        numbers[at + FIELD.hStart] = judged ? router.estimateRoute(from, to) : NaN;
        numbers[at + FIELD.necessary] = judged && takes.includes('tieBreak') ? outcome.necessary : NaN;
      }
      for (let i = 0; i < sums.length; i++) numbers[at + FIELD.count + i] = router.arcs.sum(sums[i].values);
      if ('text' in queries) writeRow(queries, done, numbers);
      else if (job.paths) for (const node of outcome.path.view()) paths.push(node);
      numbers[at + FIELD.pathEnd] = paths.length;
    }
    const ms = performance.now() - began;
    return {
      done,
      ms,
      numbers: numbers.slice(0, done * stride),
      stride,
      rows: row.take(),
      paths: paths.view().slice(),
    };
  };
}

export const routesKind: JobKind<RouteJob, RouteInput, RouteReply> = {
  attach: async (job) => ({ answer: await answerRoutes(job) }),
  validate({ plan }) {
    validatePlan(plan, plan.map);
    validateMap(plan.map);
  },
  validateInput: ({ plan }, input) => checkQueries(input, plan.map),
};

function checkQueries(input: RouteInput, map: RouteMap): void {
  const { start, goal } = input;
  expectSound(
    areNodes(start, -1, map) && areNodes(goal, -1, map) && start.length > 0 && start.length === goal.length,
    'the list of queries',
  );
  if (!('text' in input)) return;
  const { text, cuts } = input;
  expectSound(
    cuts.length === 2 * start.length + 1 && cuts.every((cut, i) => cut >= (cuts[i - 1] ?? 0) && cut <= text.length),
    "the queries' text",
  );
}
