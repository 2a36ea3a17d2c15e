import { InputError } from '../../base/errors.js';
import type { Notes } from '../../base/progress.js';
import { spread } from '../../base/random.js';
import { duration } from '../../base/wording.js';
import { spaceOf } from '../../map/spaces.js';
import type { Plan } from '../../search/algorithms.js';
import { checkSuitsCch } from '../../search/cch/hierarchy.js';
import { host } from '../../search/host.js';
import type { IndexParts } from '../../search/index-parts.js';
import { contractIfItPays, dissectIfItPays, unlessRefused } from '../auto/builds.js';
import { methodsFor, rankMethods } from '../auto/choose.js';
import { ASSUMED_THREADS, labelSpread, sweptSource, TREE_NODE, wholeTree } from '../auto/costs.js';
import type { QuerySample } from '../auto/ranking.js';
import { routingInNode } from '../in-node.js';
import { chooseMethod, noteUnused } from '../methods.js';
import type { IndexOptions, PathNeeds, SearchOptions } from '../options.js';
import type { MatrixEnds } from './ends.js';
import { pointCount } from './ends.js';
import type { Bounds } from './matches.js';
import { type NearMethod, NearSearch } from './near.js';
import { labelBytes, labelNearest } from './nearest-labels.js';
import type { OneToMany } from './rows.js';
import { rphastMethod } from './rphast-rows.js';
import { indexTargets } from './target-index.js';

export interface Choice<Method> {
  method: Method;
  /** As the summary names it. */
  algorithm: string;
  reason?: string;
}

type Options = SearchOptions & IndexOptions & PathNeeds & Notes;
/** A node's labels are searched one by one. */
const MOST_LABELS = 32;

/** Whether a report needs each route itself, or was told to use a point-to-point algorithm. */
export function needsPlan({ paths, edges, trace, maxExpansions, algorithm = 'auto' }: Options): boolean {
  return (
    Boolean(paths || edges || trace) ||
    maxExpansions !== undefined ||
    !['auto', 'ch', 'cch', 'dijkstra', 'tree'].includes(algorithm)
  );
}

/** A plan that answers `count` of the pairs, one by one. */
export async function planPairs(
  index: IndexParts,
  ends: MatrixEnds,
  count: number,
  options: Options,
): Promise<Choice<Plan>> {
  const [sources, targets] = [ends.sources.spots.node, ends.targets.spots.node];
  const sample: QuerySample = {
    length: 64,
    ends: (i) => [sources[(i * 7919) % sources.length], targets[(1 + i * 104_729) % targets.length]],
    count,
    newStarts: sources.length,
  };
  const { plan, reason } = await chooseMethod(index, options, () => rankMethods(index, sample));
  return { method: plan, algorithm: plan.algorithm, reason };
}

/** A many-to-many method for every pair. */
export async function chooseOneToMany(
  index: IndexParts,
  ends: MatrixEnds,
  options: Options,
): Promise<Choice<OneToMany>> {
  const { map } = ends;
  const [sources, targets] = [ends.sources.spots.node, ends.targets.spots.node];
  const { algorithm = 'auto' } = options;
  noteUnused('auto', options);
  if (spaceOf(map).timetable) return treesOnly({ name: 'earliest arrivals' }, ends, options);
  if (ends.backward) return treesOnly({ name: 'source trees' }, ends, options);
  if (algorithm === 'ch') return { method: rphastMethod(ends, await index.hierarchy()), algorithm };
  if (algorithm === 'cch') {
    checkSuitsCch(map);
    return { method: await routingInNode.fillBuckets(ends, index), algorithm };
  }
  if (algorithm !== 'auto') return { method: { name: 'source trees' }, algorithm };

  // Every worker grows each target's tree for itself, and keeps a column of the matrix for each.
  const fromTargets =
    targets.length < sources.length / ASSUMED_THREADS &&
    8 * (1 + ends.arcSums.length) * sources.length * targets.length < index.context.memory / 16;
  const trees = {
    algorithm: `a tree from each ${fromTargets ? 'target' : 'source'}`,
    seconds: (wholeTree(map) * (fromTargets ? targets.length : sources.length / ASSUMED_THREADS)) / 1e9,
  };
  const saving = options.index === undefined ? 1e9 * trees.seconds : Infinity;
  const indexed = await indexedIfItPays(index, ends, saving);
  if (indexed) {
    const reason =
      options.index === undefined
        ? `it repays its index, as ${trees.algorithm} would take about ${duration(trees.seconds)}`
        : 'it answers fastest once its index is built';
    return { ...indexed, reason };
  }
  const method: OneToMany = fromTargets
    ? { name: 'target trees', backward: spaceOf(map).backward() }
    : { name: 'source trees' };
  return {
    method,
    algorithm: 'tree',
    reason: `${trees.algorithm} takes about ${duration(trees.seconds)}, and a hierarchy would ${indexed === false ? 'take longer' : 'not fit --memory, or was given up'}`,
  };
}

/** For a question that no hierarchy answers. */
function treesOnly<Method>(method: Method, { backward }: MatrixEnds, { algorithm }: Options): Choice<Method> {
  const cause = backward ? '--inbound' : 'speeds by the time of day';
  if (algorithm === 'ch' || algorithm === 'cch')
    throw new InputError(`${algorithm} cannot answer this with ${cause}. Leave out --algorithm`);
  return { method, algorithm: 'tree' };
}

/** False if no index would take less than `saving` nanoseconds to build, and undefined if one was refused. */
async function indexedIfItPays(
  index: IndexParts,
  ends: MatrixEnds,
  saving: number,
): Promise<Choice<OneToMany> | false | undefined> {
  if (!host.kernel) return false;
  const buckets = await unlessRefused(
    async () => (await dissectIfItPays(index, saving)) && routingInNode.fillBuckets(ends, index),
  );
  if (buckets) return { method: buckets, algorithm: 'cch' };
  const hierarchy = await unlessRefused(
    async () => (await contractIfItPays(index, saving, methodsFor(index.map))) ?? false,
  );
  return hierarchy && { method: rphastMethod(ends, hierarchy), algorithm: 'ch' };
}

/** A method for the pairs within `bounds`. `auto` weighs its three ways by a few trial trees. */
export async function chooseNearMethod(
  index: IndexParts,
  ends: MatrixEnds,
  bounds: Bounds,
  options: Options,
): Promise<Choice<NearMethod | OneToMany>> {
  const { map } = ends;
  const algorithm = needsPlan({ algorithm: options.algorithm }) ? 'auto' : (options.algorithm ?? 'auto');
  // With negative costs, a far target may be cheap.
  if (algorithm === 'ch' || algorithm === 'cch' || spaceOf(map).hasNegativeCosts)
    return chooseOneToMany(index, ends, { algorithm, index: options.index });
  const method: NearMethod = { name: 'near', index: indexTargets(ends) };
  if (algorithm !== 'auto') return { method, algorithm };
  if (ends.backward || spaceOf(map).timetable) return treesOnly(method, ends, options);

  const [height, width] = [ends.sources, ends.targets].map(pointCount);
  const trial = new NearSearch(ends, method, bounds);
  const trials = Math.min(16, Math.ceil(height / 8));
  let found = 0;
  for (let i = 0; i < trials; i++) found += trial.find(spread(i, height)).order.length / trials;
  const k = Math.min(bounds.nearest, width);
  const byTrees = (TREE_NODE * (trial.work / trials) * height) / ASSUMED_THREADS;
  const byLabels =
    k <= MOST_LABELS && labelBytes(ends, k) <= index.context.memory && k * map.nodeCount < 2 ** 31
      ? labelSpread(map, k, found)
      : Infinity;
  const least = Math.min(byTrees, byLabels);
  const saving = least - (height * sweptSource(map, width)) / ASSUMED_THREADS;
  const indexed = saving > 0 && (await indexedIfItPays(index, ends, options.index === undefined ? saving : Infinity));
  const estimate = duration(least / 1e9);
  if (indexed) return { ...indexed, reason: `searching outward would take about ${estimate}` };
  if (byTrees <= byLabels)
    return { method, algorithm: 'tree', reason: `a small tree from each source takes about ${estimate} in all` };
  const labels = await labelNearest(ends, k, bounds.within * (1 + 1e-10), false, index.context);
  return {
    method: { ...method, labels },
    algorithm: 'labels',
    reason: `one search from all targets takes about ${estimate}`,
  };
}
