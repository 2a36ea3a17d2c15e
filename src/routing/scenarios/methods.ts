import { InputError } from '../../base/errors.js';
import { type CustomizableHierarchy, customize } from '../../search/cch/customization.js';
import type { IndexParts } from '../../search/index-parts.js';
import { unlessRefused } from '../auto/choose.js';
import { customizationBuild, wholeTree } from '../auto/costs.js';

/** The work is estimated from counts, so the choice is the same on every machine. */
export async function chooseHierarchy(
  index: IndexParts,
  trips: number,
  scenarios: number,
  { method = 'auto', allowNegative }: { method?: 'auto' | 'cch' | 'astar'; allowNegative?: boolean },
): Promise<{ hierarchy?: CustomizableHierarchy; reason?: string }> {
  const { map } = index;
  if (method === 'astar') return {};
  if (map.kind === 'grid' || map.reweighting || allowNegative) {
    const reason = `${map.kind === 'grid' ? 'a grid has' : 'negative costs have'} no customizable hierarchy`;
    if (method === 'cch') throw new InputError(`${reason}. Leave out --method`);
    return { reason };
  }
  if (method === 'cch') return { hierarchy: customize(map, await index.chordalGraph()) };
  // A scenario is taken to change a tenth of the trips, and a search to settle a quarter of the map.
  const searching = wholeTree(map) * (trips / 4 + Math.min(scenarios, map.head.length) * (1 + trips / 40));
  if (searching < customizationBuild(map)) return { reason: 'there are too few trips for a hierarchy to repay itself' };
  index.context.workBudget = Math.min(searching / 20, 1e8 + 10_000 * map.head.length);
  const chordal = await unlessRefused(() => index.chordalGraph());
  return chordal
    ? { hierarchy: customize(map, chordal), reason: 'one hierarchy takes the costs of every scenario' }
    : { reason: 'the hierarchy of this map would be too large' };
}
