import { type Job, modulesIn } from '../../batch/workers.js';
import type { RouteMap } from '../../map/map.js';
import { ALGORITHMS } from '../../search/algorithms.js';
import type { UserModule } from '../../search/heuristics/module.js';
import type { MatrixJob, SourceRange } from '../matrix/answer.js';
import type { RouteInput, RouteJob } from '../run/answer.js';

function expect(sound: unknown, what: string): asserts sound {
  if (!sound) throw new Error(`${what} is malformed`);
}

function areNodes(values: unknown, least: number, { nodeCount }: RouteMap): values is Int32Array {
  return values instanceof Int32Array && values.every((node) => node >= least && node < nodeCount);
}

/** Checks a job that came through Redis, and points its heuristic at this machine's own copy of the file. */
export function admit(
  received: unknown,
  own: Omit<UserModule, 'tables'>[],
): { job: Job; checkInput(input: unknown): void } {
  const job = received as RouteJob | MatrixJob;
  expect(job?.kind === 'routes' || job?.kind === 'matrix', 'the kind of job');
  const plan = job.kind === 'routes' ? job.plan : 'algorithm' in job.method ? job.method : undefined;
  const map = job.kind === 'routes' ? job.plan.map : job.map;
  expect(!plan || (Object.hasOwn(ALGORITHMS, plan.algorithm) && plan.map === map), 'the plan');
  expect(isSound(map), 'the map');
  for (const module of modulesIn(job)) {
    const local = own.find(({ hash }) => hash === module.hash);
    if (!local) throw new Error('it needs a heuristic module that this worker was not started with');
    Object.assign(module, { url: local.url });
  }
  if (job.kind === 'routes') return { job, checkInput: (input) => checkQueries(input as RouteInput, map) };

  expect(areNodes(job.sources.nodes, -1, map) && areNodes(job.targets.nodes, -1, map), 'a list of points');
  const checkInput = (input: unknown): void => {
    const { from, to } = input as SourceRange;
    expect(
      Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from < to && to <= job.sources.nodes.length,
      'the range of sources',
    );
  };
  return { job, checkInput };
}

function isSound(map: RouteMap): boolean {
  if (map.kind === 'grid') {
    const sized = [map.neighbours, map.island, map.cost ?? map.island].every((array) => array.length === map.nodeCount);
    return sized && map.width * map.height === map.nodeCount && map.minCost > 0;
  }
  const { firstOut, head, weight, nodeCount } = map;
  const rowsAscend =
    firstOut.length === nodeCount + 1 && firstOut.every((first, node) => first >= (firstOut[node - 1] ?? 0));
  return (
    rowsAscend &&
    firstOut[nodeCount] === head.length &&
    areNodes(head, 0, map) &&
    weight.length === head.length &&
    weight.every((cost) => cost >= 0)
  );
}

function checkQueries(input: RouteInput, map: RouteMap): void {
  const { start, goal } = input;
  expect(
    areNodes(start, -1, map) && areNodes(goal, -1, map) && start.length > 0 && start.length === goal.length,
    'the list of queries',
  );
  if (!('text' in input)) return;
  const { text, cuts } = input;
  expect(
    cuts.length === 2 * start.length + 1 && cuts.every((cut, i) => cut >= (cuts[i - 1] ?? 0) && cut <= text.length),
    "the queries' text",
  );
}
