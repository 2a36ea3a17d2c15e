import { resolve } from '../../base/option.js';
import { seededRandom } from '../../base/random.js';
import { batchOf, orderedMap } from '../../batch/ordered-map.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { JobContext } from '../../pipeline/context.js';
import { type InputOptions, loadInputs } from '../../pipeline/inputs.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { withIndex } from '../../pipeline/prepare.js';
import { heuristicNamed } from '../../search/heuristics/heuristic.js';
import { AUDIT_GROUPS } from './options.js';
import { type AuditWorkload, emptyAudit, keepWorse, type Verdict } from './worker.js';

/** The arguments and options of `pathmill audit`, in camel case. Its `--help-all` explains each. */
export type AuditOptions = Omit<OptionsOf<typeof AUDIT_GROUPS>, 'output'> & Omit<InputOptions, 'queries'>;

/** Whether a heuristic ever overestimates a cost, and whether it ever falls by more than a step costs. */
export interface AuditSummary {
  heuristic: string;
  /** How many goals were checked. */
  goals: number;
  /** If `goals` is less, a pass rests on a sample. */
  possibleGoals: number;
  admissibility: Verdict;
  consistency: Verdict;
  /** The mean of h over the true cost. */
  accuracy: number;
}

/** The default number of goals keeps the nodes visited to about this many. */
const EFFORT = 1.6e7;

/** Checks a heuristic against true distances. */
export async function audit(options: AuditOptions): Promise<AuditSummary> {
  const { goals, seed } = resolve(merged(AUDIT_GROUPS), options);
  const prepare = heuristicNamed(options.heuristic);
  const { map } = await loadInputs(options, []);
  // With turn rules, a route may end at any state of a node.
  const open = spaceOf(map).openNodes(true);
  const count = Math.min(open.length, goals ?? Math.max(16, Math.floor(EFFORT / map.nodeCount)));
  const random = seededRandom(seed);
  for (let i = 0; i < count && count < open.length; i++) {
    const other = i + random(open.length - i);
    [open[i], open[other]] = [open[other], open[i]];
  }

  return new JobContext(options).use(async (context) => {
    const { heuristic } = await withIndex(context, map, { memory: options.memory }, async (index) => ({
      heuristic: await prepare(index),
    }));
    const workload: AuditWorkload = { kind: 'audit', map, heuristic };
    const total = emptyAudit();
    const answers = orderedMap(context, {
      workload,
      batches: batchOf(open.subarray(0, count)),
      slice: (goals, from, to) => goals.slice(from, to),
      describe: (goals, index) => `the goal ${spaceOf(map).placeOf(goals[index])}`,
    });
    for await (const { from, reply } of answers) {
      for (const test of ['admissibility', 'consistency'] as const) {
        total[test].checked += reply[test].checked;
        total[test].failed += reply[test].failed;
        keepWorse(total[test], reply[test].worst);
      }
      total.accuracy.sum += reply.accuracy.sum;
      total.accuracy.count += reply.accuracy.count;
      options.onProgress?.({ unit: 'goals', done: from + reply.done, total: count });
    }
    return {
      heuristic: heuristic.name,
      goals: count,
      possibleGoals: open.length,
      admissibility: withNames(map, total.admissibility),
      consistency: withNames(map, total.consistency),
      accuracy: total.accuracy.sum / total.accuracy.count,
    };
  });
}

function withNames(map: RouteMap, { worst, ...counts }: Verdict<number>): Verdict {
  if (!worst) return counts;
  const name = (node: number): string => String(spaceOf(map).placeOf(node));
  const next = worst.next === undefined ? undefined : name(worst.next);
  return { ...counts, worst: { ...worst, goal: name(worst.goal), node: name(worst.node), next } };
}
