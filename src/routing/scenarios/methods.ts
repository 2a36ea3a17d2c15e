import { InputError } from '../../base/errors.js';
import { spaceOf } from '../../map/spaces.js';
import { checkFits } from '../../search/build-context.js';
import type { Dissection } from '../../search/cch/dissection.js';
import { customize, customizedBytes } from '../../search/cch/hierarchy.js';
import type { IndexParts } from '../../search/index-parts.js';
import { dissectIfItPays, unlessRefused } from '../auto/builds.js';
import { dissectionBuild, wholeTree } from '../auto/costs.js';
import { forScenarios, type ScenarioHierarchy } from './hierarchy.js';

/** From this many trips on, hubs repay themselves in the one pass over the unchanged map. */
const LEAST_FOR_HUBS = 200_000;

/** The work is estimated from counts, so the choice is the same on every machine. */
export async function chooseHierarchy(
  index: IndexParts,
  trips: number,
  scenarios: number,
  { method = 'auto', allowNegative }: { method?: 'auto' | 'cch' | 'astar'; allowNegative?: boolean },
): Promise<{ hierarchy?: ScenarioHierarchy; reason?: string }> {
  const { map } = index;
  if (method === 'astar') return {};
  if (map.kind !== 'graph' || map.reweighting || allowNegative) {
    const reason = `whatif customizes no hierarchy ${spaceOf(map).cells ? 'on a grid' : 'with negative costs'}`;
    if (method === 'cch') throw new InputError(`${reason}. Leave out --method`);
    return { reason };
  }
  const build = async (dissection: Dissection): Promise<ScenarioHierarchy> => {
    // Beside the hierarchy, each shortcut has a flow and a list of the trips that use it.
    checkFits(index.context, customizedBytes(dissection, true) + 16 * (dissection.firstShortcut.at(-1) as number));
    const needs = { hasWitnesses: true, hasHubs: trips >= LEAST_FOR_HUBS };
    return forScenarios(map, { dissection, ...(await customize(map, dissection, needs, index.context)) });
  };
  if (method === 'cch') return { hierarchy: await build(await index.dissection()) };
  // A scenario is taken to change a tenth of the trips, and a search to settle a quarter of the map.
  const searching = wholeTree(map) * (trips / 4 + Math.min(scenarios, map.head.length) * (1 + trips / 40));
  if (searching < dissectionBuild(map)) return { reason: 'there are too few trips for a hierarchy to repay itself' };
  const hierarchy = await unlessRefused(async () => {
    const dissection = await dissectIfItPays(index, searching);
    return dissection && build(dissection);
  });
  return hierarchy
    ? { hierarchy, reason: 'one hierarchy takes the costs of every scenario' }
    : { reason: 'the hierarchy of this map would be too large' };
}
