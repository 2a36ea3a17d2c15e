// Choosing the method for routes between pairs. `many/methods.ts` chooses for tables, and `scenarios/methods.ts` for scenarios.

import type { Notes } from '../base/progress.js';
import { duration } from '../base/wording.js';
import type { AlgorithmName, Plan } from '../search/algorithms.js';
import type { IndexParts } from '../search/index-parts.js';
import { unlessRefused } from './auto/builds.js';
import { rankByQuery } from './auto/choose.js';
import type { Candidate } from './auto/ranking.js';

import type { IndexOptions } from './options.js';
import { makePlan, type PlanOptions, unusedOptions } from './plan.js';

interface Method {
  plan: Plan;
  /** Why `auto` chose it. */
  reason?: string;
  chosen?: Candidate;
}

/** The named algorithm, or for `auto` the `earlier` choice, or else the first of the ranked methods whose index fits. */
export async function chooseMethod(
  index: IndexParts,
  options: PlanOptions & IndexOptions & Notes,
  rank?: () => Promise<Candidate[]>,
  earlier?: Candidate,
): Promise<Method> {
  const { algorithm = 'astar', paths, edges, trace } = options;
  noteUnused(algorithm, options);
  if (algorithm !== 'auto') return { plan: withNote(await makePlan(algorithm, index, options), options) };

  if (earlier) {
    const plan = await makePlan(earlier.algorithm, index, { heuristic: earlier.heuristic, paths, edges, trace });
    return { plan, reason: 'the run began with it', chosen: earlier };
  }
  // The choice must not hang on whether the file is there yet, so a kept index counts as free.
  const kept = !rank || options.index !== undefined;
  const ranked = kept ? await rankByQuery(index) : await rank();
  for (const [place, { algorithm: name, heuristic }] of ranked.entries()) {
    const plan = await unlessRefused(() => makePlan(name, index, { heuristic, paths, edges, trace }));
    if (!plan) continue;
    const tooLarge = place === 0 ? '' : `. ${ranked.slice(0, place).map(nameOf).join(' and ')} would not fit --memory`;
    return {
      plan,
      chosen: ranked[place],
      reason: (kept ? 'it answers fastest once its index is built' : compared(ranked, place, index)) + tooLarge,
    };
  }
  throw new Error('plain A* needs no index, so it cannot be refused');
}

export function noteUnused(algorithm: AlgorithmName | 'auto', options: PlanOptions & Notes): void {
  for (const flag of unusedOptions(algorithm, options))
    options.onNote?.(`${options.algorithm ?? algorithm} has no use for ${flag}`);
}

/** Says so if a plan is not the search that its name promises. */
export function withNote(plan: Plan, { onNote }: Notes): Plan {
  if (plan.algorithm === 'bae' && !plan.heuristic.consistent)
    onNote?.(
      `BAE* is exact only with a consistent heuristic, so with ${plan.heuristic.name} this is plain A* from each end in turn. A module that is consistent may say: export const consistent = true`,
    );
  return plan;
}

function nameOf({ algorithm, heuristic }: { algorithm: string; heuristic?: string }): string {
  return heuristic ? `${algorithm} with ${heuristic}` : algorithm;
}

/** Why the candidate at `place` was chosen over those after it. */
function compared(ranked: Candidate[], place: number, { built }: IndexParts): string {
  // Once part of an index is built, the estimates are only for the rest, and would mislead as the time of the run.
  if (built.includes('dissection') || built.includes('hierarchy')) return 'it should be done soonest';
  const estimate = `an estimated ${duration(ranked[place].seconds)}`;
  if (ranked.length === 1) return `${estimate}, too little for an index to repay itself`;
  const others = ranked.slice(place + 1).map((other) => `${duration(other.seconds)} for ${nameOf(other)}`);
  return others.length > 0 ? `${estimate}, against ${others.join(', ')}` : estimate;
}
