import { bytesIn } from '../base/arrays.js';
import { InputError } from '../base/errors.js';
import { resolve } from '../base/option.js';
import { ticker } from '../base/progress.js';
import { duration, size } from '../base/wording.js';
import { readIndex, writeIndex } from '../formats/index-file.js';
import type { Notes } from '../formats/options.js';
import { checkCanWrite } from '../formats/output.js';
import { claim } from '../formats/own-files.js';
import type { RouteMap } from '../map/map.js';
import { type Candidate, rankByQuery, unlessRefused } from '../routing/auto/choose.js';
import { makePlan, type PlanOptions, unusedOptions } from '../routing/plan.js';
import { ALGORITHMS, type Plan } from '../search/algorithms.js';
import { type BuildContext, IndexTooLarge } from '../search/build-context.js';
import { suitsJps } from '../search/grid/jps.js';
import { IndexParts } from '../search/index-parts.js';
import type { JobContext } from './context.js';
import type { Imported } from './imports.js';
import { INDEX_OPTIONS, type IndexOptions, parseSize } from './options.js';

export interface IndexSummary {
  bytes: number;
  /** The parts that had to be built. The rest came from the file. */
  built: string[];
}

interface Method {
  plan: Plan;
  /** Why `auto` chose it. */
  reason?: string;
  chosen?: Candidate;
}

export function buildContextOf(context: JobContext, memory: number): BuildContext {
  const { threadCount, options } = context;
  return {
    memory,
    workBudget: Infinity,
    threadCount,
    tick: ticker(options),
    share: (job) => context.threads().open(job),
  };
}

/** Runs `prepare` with the parts that `--index` holds, and saves any that it adds. */
export async function withIndex<T>(
  context: JobContext,
  map: RouteMap,
  options: IndexOptions & PlanOptions,
  prepare: (index: IndexParts) => Promise<T>,
  imported?: Imported,
): Promise<T & { index?: IndexSummary }> {
  const { onNote } = context.options;
  const { index: path, algorithm = 'auto' } = options;
  context.expectScratch(map.nodeCount * ALGORITHMS[algorithm === 'auto' ? 'ch' : algorithm].scratchBytes);
  const stored = imported?.isNew === false ? imported : path === undefined ? {} : await readIndex(path, { map });
  // An index that has all that is needed may be read-only.
  const checkPath = path === undefined ? undefined : () => checkCanWrite(claim(path));
  const index = new IndexParts(
    map,
    buildContextOf(context, parseSize(resolve(INDEX_OPTIONS, options).memory)),
    'parts' in stored ? stored.parts : {},
    checkPath,
  );
  if (imported?.isNew) await index.add('network', imported.parts.network);
  try {
    const prepared = await prepare(index);
    if (Object.keys(index.parts).length > 0)
      return { ...prepared, index: { bytes: bytesIn(index.parts), built: index.built } };
    if (path !== undefined) onNote?.(`this method needs no index, so ${path} is not written`);
    return prepared as T & { index?: IndexSummary };
  } catch (error) {
    if (!(error instanceof IndexTooLarge)) throw error;
    const smaller =
      'labels' in index.parts && algorithm === 'hub-cells'
        ? 'hub'
        : 'hierarchy' in index.parts && algorithm.startsWith('hub')
          ? 'ch'
          : suitsJps(map) && 'jumps' in index.parts && algorithm !== 'jps'
            ? 'jps'
            : 'astar';
    const advice =
      options.algorithm === undefined
        ? 'Raise --memory'
        : `Raise --memory, or use --algorithm ${smaller}${smaller === 'astar' ? ' with its default heuristic' : ''} or auto`;
    const isFirstPart =
      error.part === 'jumps' ||
      (error.part === 'hierarchy' && algorithm.startsWith('hub')) ||
      (error.part === 'labels' && algorithm === 'hub-cells');
    const rest = isFirstPart ? ` for its ${error.part} alone, and more for the rest` : '';
    throw new InputError(
      `the index would take about ${size(error.bytes)}${rest}, and --memory allows ${size(index.context.memory)}. ${advice}`,
    );
  } finally {
    if (path !== undefined && index.built.length > 0 && !context.options.signal?.aborted) {
      if ('fault' in stored) onNote?.(`${path} ${stored.fault}, so it was rebuilt`);
      await writeIndex(path, map, index.parts, context.options.signal);
    }
  }
}

/** The named algorithm, or for `auto` the `earlier` choice, or else the first of the ranked methods whose index fits. */
export async function chooseMethod(
  context: JobContext,
  index: IndexParts,
  options: PlanOptions & IndexOptions,
  rank?: () => Promise<Candidate[]>,
  earlier?: Candidate,
): Promise<Method> {
  const { algorithm = 'astar', paths, edges, trace } = options;
  for (const flag of unusedOptions(algorithm, options)) context.options.onNote?.(`${algorithm} has no use for ${flag}`);
  if (algorithm !== 'auto') return { plan: withNote(await makePlan(algorithm, index, options), context.options) };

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
      reason: (kept ? 'it answers fastest once its index is built' : compared(ranked, place)) + tooLarge,
    };
  }
  throw new Error('plain A* needs no index, so it cannot be refused');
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
function compared(ranked: Candidate[], place: number): string {
  const estimate = `an estimated ${duration(ranked[place].seconds)}`;
  if (ranked.length === 1) return `${estimate}, too little for an index to repay itself`;
  const others = ranked.slice(place + 1).map((other) => `${duration(other.seconds)} for ${nameOf(other)}`);
  return others.length > 0 ? `${estimate}, against ${others.join(', ')}` : estimate;
}
