import { backwardOf } from '../../map/map.js';
import { duration } from '../../report/wording.js';
import type { Plan } from '../../search/algorithms.js';
import { contractIfItPays, type QuerySample, rankMethods, unlessRefused } from '../../search/auto/choose.js';
import { ASSUMED_THREADS, wholeTree } from '../../search/auto/costs.js';
import type { IndexParts } from '../../search/index-parts.js';
import { type MatrixEnds, type RowMethod, rphastMethod } from '../../search/matrix/rows.js';
import type { SearchOptions } from '../../search/options.js';
import { unusedOptions } from '../../search/plan.js';
import type { JobContext } from '../context.js';
import type { IndexOptions } from '../options.js';
import { chooseMethod } from '../prepare.js';

interface MatrixMethod {
  method: RowMethod | Plan;
  /** As the summary names it. */
  algorithm: string;
  reason?: string;
}

/** A many-to-many method wherever one will do, and otherwise a plan that answers pair by pair. */
export async function chooseMatrixMethod(
  context: JobContext,
  index: IndexParts,
  ends: MatrixEnds,
  options: SearchOptions & IndexOptions,
): Promise<MatrixMethod> {
  const { map } = ends;
  const [sources, targets] = [ends.sources.node, ends.targets.node];
  const { algorithm = 'auto' } = options;
  const needsPath = options.paths || options.edges || (map.kind === 'graph' && map.measures.length > 0);
  if (needsPath || options.maxExpansions !== undefined || !['auto', 'ch', 'dijkstra', 'tree'].includes(algorithm)) {
    const sample: QuerySample = {
      length: 64,
      ends: (i) => [sources[(i * 7919) % sources.length], targets[(1 + i * 104_729) % targets.length]],
      count: sources.length * targets.length,
      newStarts: sources.length,
    };
    const { plan, reason } = await chooseMethod(context, index, options, () => rankMethods(index, sample));
    return { method: plan, algorithm: plan.algorithm, reason };
  }
  for (const flag of unusedOptions('auto', options)) context.options.onNote?.(`${algorithm} has no use for ${flag}`);
  if (algorithm === 'ch') return { method: rphastMethod(ends, await index.hierarchy()), algorithm };
  if (algorithm !== 'auto') return { method: { name: 'source trees' }, algorithm };

  // Every worker grows each target's tree for itself, and keeps a column of the matrix for each.
  const fromTargets =
    targets.length < sources.length / ASSUMED_THREADS &&
    8 * sources.length * targets.length < index.context.memory / 16;
  const trees = {
    algorithm: `a tree from each ${fromTargets ? 'target' : 'source'}`,
    seconds: (wholeTree(map) * (fromTargets ? targets.length : sources.length / ASSUMED_THREADS)) / 1e9,
  };
  const saving = options.index === undefined ? 1e9 * trees.seconds : Infinity;
  const hierarchy = await unlessRefused(async () => (await contractIfItPays(index, saving)) ?? false);
  if (hierarchy) {
    const reason =
      options.index === undefined
        ? `it repays its index, as ${trees.algorithm} would take about ${duration(trees.seconds)}`
        : 'it answers fastest once its index is built';
    return { method: rphastMethod(ends, hierarchy), algorithm: 'ch', reason };
  }
  const method: RowMethod = fromTargets
    ? { name: 'target trees', backward: backwardOf(map) }
    : { name: 'source trees' };
  return {
    method,
    algorithm: 'tree',
    reason: `${trees.algorithm} takes about ${duration(trees.seconds)}, and a hierarchy would ${hierarchy === false ? 'take longer' : 'not fit --memory, or was given up'}`,
  };
}
