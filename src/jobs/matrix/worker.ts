import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import type { Job, JobKind } from '../../batch/workers.js';
import { CsvWriter } from '../../formats/csv-writer.js';
import type { Points } from '../../formats/queries/points.js';
import { STATUS_FIELDS, writePath } from '../../formats/route-rows.js';
import type { RouteMap } from '../../map/map.js';
import { withoutNoise } from '../../map/measure.js';
import { Spot } from '../../map/spot.js';
import type { Plan } from '../../search/algorithms.js';
import { type RowMethod, rowSearch } from '../../search/matrix/rows.js';
import { Router } from '../../search/router.js';
import { judgeEnds, OK, STATUSES, UNREACHABLE } from '../../search/status.js';
import { emptyTally, type Tally } from '../run/tally.js';
import { areNodes, expectSound, validateMap, validatePlan } from '../validate.js';

export interface MatrixJob extends Job<SourceRange, MatrixReply> {
  kind: 'matrix';
  map: RouteMap;
  sources: Points;
  targets: Points;
  /** A plan answers pair by pair, which a named point-to-point algorithm or a path calls for. */
  method: RowMethod | Plan;
  wide?: boolean;
  paths?: boolean;
  /** The pairs whose costs are wanted back, each as `source * targets + target`, ascending. */
  watched: Float64Array;
}

export interface SourceRange {
  from: number;
  to: number;
}

export interface MatrixReply extends Reply {
  rows: Uint8Array;
  statuses: number[];
  cost: Tally['cost'];
  /** Watched pairs and their costs. */
  watched: [pair: number, cost: number][];
  /** The time before the costs became text, with that of setting the search up. Only a many-to-many method can tell. */
  searchMs: number;
}

/** Runs in a worker, and returns the function that answers a range of sources. */
export async function answerMatrix(job: MatrixJob): Promise<(range: SourceRange) => MatrixReply> {
  const { map, sources, targets, method, wide } = job;
  const router = 'algorithm' in method ? await Router.create(method) : undefined;
  const attached = performance.now();
  const search =
    'name' in method ? rowSearch({ map, sources: sources.nodes, targets: targets.nodes }, method) : undefined;
  let setUpMs = performance.now() - attached;
  const potential = map.kind === 'graph' && search ? map.reweighting?.potential : undefined;
  const count = targets.nodes.length;
  const costs = new Float64Array(count);
  const [from, to] = [new Spot(), new Spot()];
  const out = new CsvWriter();

  function writeSource(source: number, { statuses, cost: range }: MatrixReply): void {
    const start = sources.nodes[source];
    if (wide) out.copy(sources.text, sources.cuts[source], sources.cuts[source + 1]);
    for (let target = 0; target < count; target++) {
      const goal = targets.nodes[target];
      let status = router ? router.route(from.atNode(start), to.atNode(goal)) : judgeEnds(map, start, goal);
      if (router) costs[target] = router.outcome.cost;
      else if (status !== OK) costs[target] = Infinity;
      else if (costs[target] === Infinity) status = UNREACHABLE;
      else if (potential)
        costs[target] = withoutNoise(
          costs[target] + (potential[goal] - potential[start]),
          costs[target] - potential[goal] - potential[start],
        );
      statuses[status]++;
      if (wide) out.comma();
      else {
        out.copy(sources.text, sources.cuts[source], sources.cuts[source + 1]);
        out.comma();
        out.copy(targets.text, targets.cuts[target], targets.cuts[target + 1]);
        out.raw(STATUS_FIELDS[status]);
      }
      if (status === OK) {
        out.number(costs[target]);
        range.total += costs[target];
        if (costs[target] < range.min) range.min = costs[target];
        if (costs[target] > range.max) range.max = costs[target];
      }
      if (router && !wide) writeAlongPath(status === OK ? router.outcome.path.view() : undefined);
      if (!wide) out.endRow();
    }
    if (wide) out.endRow();
  }

  function writeAlongPath(path?: Int32Array): void {
    if (job.paths) out.comma();
    if (job.paths && path) writePath(out, map, path);
    if (map.kind === 'grid') return;
    for (const { values } of map.measures) {
      out.comma();
      if (path && router) out.number(router.arcs.sum(values));
    }
  }

  return ({ from, to }) => {
    const began = performance.now();
    const reply: MatrixReply = {
      done: 0,
      ms: 0,
      searchMs: setUpMs,
      rows: new Uint8Array(0),
      statuses: STATUSES.map(() => 0),
      cost: emptyTally().cost,
      watched: [],
    };
    setUpMs = 0;
    const watched = job.watched.filter((pair) => pair >= from * count && pair < to * count);
    for (
      let source = from, next = 0;
      source < to && reply.ms < CHUNK_LIMIT.ms && out.length < CHUNK_LIMIT.bytes;
      source++
    ) {
      const before = performance.now();
      search?.(source, to, costs);
      reply.searchMs += performance.now() - before;
      writeSource(source, reply);
      for (; watched[next] < (source + 1) * count; next++)
        reply.watched.push([watched[next], costs[watched[next] % count]]);
      reply.done++;
      reply.ms = performance.now() - began;
    }
    return { ...reply, rows: out.take() };
  };
}

export const matrixKind: JobKind<MatrixJob, SourceRange, MatrixReply> = {
  attach: async (job) => ({ answer: await answerMatrix(job) }),
  validate({ map, method, sources, targets }) {
    if ('algorithm' in method) validatePlan(method, map);
    validateMap(map);
    expectSound(areNodes(sources.nodes, -1, map) && areNodes(targets.nodes, -1, map), 'a list of points');
  },
  validateInput: ({ sources }, { from, to }) =>
    expectSound(
      Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from < to && to <= sources.nodes.length,
      'the range of sources',
    ),
};
