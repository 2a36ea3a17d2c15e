// Indexes that are built only if they promise to repay themselves. A `saving` is in nanoseconds.

import { bytesIn } from '../../base/arrays.js';
import { spread } from '../../base/random.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { judgeEnds, OK } from '../../map/status.js';
import { checkFits, IndexTooLarge, OverBudget } from '../../search/build-context.js';
import { NoSmallSeparators } from '../../search/cch/dissect.js';
import type { Dissection } from '../../search/cch/dissection.js';
import { customizedBytes, suitsCch } from '../../search/cch/hierarchy.js';
import { ConnectPhase } from '../../search/ch/connect.js';
import type { Hierarchy } from '../../search/ch/hierarchy.js';
import { estimateLabelSize } from '../../search/hub/labels.js';
import type { IndexParts } from '../../search/index-parts.js';
import * as costs from './costs.js';
import type { Methods, Ranking } from './ranking.js';

/** Undefined if the preprocessing in `action` would not fit, or was given up. */
export async function unlessRefused<T>(action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if ([IndexTooLarge, OverBudget, NoSmallSeparators].some((refusal) => error instanceof refusal)) return undefined;
    throw error;
  }
}

/** Gives up if customizing the dissection would take more than `saving`. */
export async function dissectIfItPays(index: IndexParts, saving: number): Promise<Dissection | undefined> {
  const { map, context } = index;
  if (!suitsCch(map) || (saving < costs.dissectionBuild(map) && !index.built.includes('dissection'))) return undefined;
  context.workBudget = saving / costs.ADDITION;
  const dissection = await index.dissection().finally(() => {
    context.workBudget = Infinity;
  });
  checkFits(context, bytesIn(dissection) + customizedBytes(dissection, false));
  return dissection;
}

/** Gives up if contraction takes much more than `saving`. */
export async function contractIfItPays(
  index: IndexParts,
  saving: number,
  methods: Methods,
): Promise<Hierarchy | undefined> {
  const pays =
    index.built.includes('hierarchy') ||
    (saving >= costs.LEAST_BUILD && (await methods.repaysHierarchy(index, saving)));
  return pays ? index.hierarchy() : undefined;
}

/** Whether contraction should take less than `saving`, by the size of its graph. If so, limits the contraction's work. */
export async function repaysContraction(index: IndexParts, saving: number): Promise<boolean> {
  if (saving === Infinity) return true;
  const { network } = await index.searchGraph();
  if (1.3 * costs.hierarchyBuild(network.nodeCount, network.head.length) > saving) return false;
  index.context.workBudget = (1.5 * saving) / costs.WITNESS_ARC;
  return true;
}

/** Weighs `ch` and `hub` if their hierarchy pays. Returns the mean size of a label, and the times of `hub`. */
export async function weighHierarchy(
  ranking: Ranking,
  searching: number,
  methods: Methods,
): Promise<[number, costs.Times] | undefined> {
  const hierarchy = await unlessRefused(() => contractIfItPays(ranking.index, ranking.saving(searching), methods));
  if (!hierarchy) return undefined;
  const label = estimateLabelSize(hierarchy);
  const { ch, hub } = costs.afterContraction(hierarchy, label, meanSeedCount(ranking, hierarchy));
  ranking.consider('ch', ch);
  ranking.consider('hub', hub);
  return [label, hub];
}

function meanSeedCount({ index: { map }, batch }: Ranking, hierarchy: Hierarchy): number {
  const seeds = new ConnectPhase(map, hierarchy);
  const starts = Array.from({ length: Math.min(32, batch.length) }, (_, i) => batch.ends(spread(i, batch.length))[0]);
  const open = starts.filter((start) => judgeEnds(spaceOf(map), start, start) === OK);
  const total = open.reduce((sum, start) => sum + seeds.connect(new Seeds().only(start)).count, 0);
  return Math.max(1, total / Math.max(1, open.length));
}
