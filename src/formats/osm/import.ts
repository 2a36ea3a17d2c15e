import { InputError, quote } from '../../base/errors.js';
import type { GraphBuilder } from '../../map/roads/graph-builder.js';
import type { BuildContext } from '../../search/build-context.js';
import { finishGraph } from '../maps/finish-graph.js';
import type { MapReading } from '../maps/format.js';
import { LENGTH_NAMES, TIME_NAMES } from '../network/columns.js';
import type { MapOptions } from '../options.js';
import type { TextFile } from '../text-file.js';
import { BROKEN, cutWays } from './cut-ways.js';
import type { Tally } from './elements.js';
import type { Extract } from './extract.js';
import { matchRestrictions } from './match-restrictions.js';
import { readProfile } from './read-profile.js';
import { SKIPPED } from './restriction-rules.js';
import { addJunctionRules, addOffStreet, type Quantity } from './traffic.js';

const MAPPING_ERRORS = [SKIPPED.closed, SKIPPED.apart, SKIPPED.malformed, SKIPPED.outside];

/** Makes a graph of an extract for one traveller. `source` is an XML file, or the path of a PBF file. */
export async function importExtract(
  source: TextFile | string,
  options: MapOptions,
  context: BuildContext,
): Promise<MapReading> {
  const { profile: name = 'car', cost = 'seconds', needsSeconds } = options;
  const own = quantityNamed('--cost', cost);
  const sum = options.sum ?? (needsSeconds && !own.isTime ? ['seconds'] : []);
  const quantities = [own, ...sum.map((given) => quantityNamed('--sum', given))];
  const { builder, tallies } = await prepare(source, options, quantities, context);
  const reading = await finishGraph(builder, { ...options, nodes: undefined });
  const { kept, applied, conditional, waysLeftOut, restrictionsSkipped } = tallies;
  const { [BROKEN.cut]: clipped, ...leftOut } = waysLeftOut;

  const say = (lead: string, tally: Tally, reasons: string[], element: string): void => {
    const some = Object.fromEntries(reasons.flatMap((reason) => (tally[reason] ? [[reason, tally[reason]]] : [])));
    if (Object.keys(some).length > 0)
      options.onNote?.(`${typeof source === 'string' ? source : source.path}: ${lead}: ${listed(some, element)}`);
  };
  say('broken ways', waysLeftOut, Object.values(BROKEN), 'way');
  say('skipped restrictions', restrictionsSkipped, MAPPING_ERRORS, 'relation');
  const costUnit = quantities[0].isTime ? 'seconds' : 'metres';
  const facts = {
    profile: `${name}, by ${costUnit}`,
    'ways kept': `${kept}${clipped ? `, of which ${clipped.count} ${BROKEN.cut}` : ''}`,
    'ways dropped': listed(leftOut),
    'restrictions applied': String(applied),
    'restrictions skipped': listed(restrictionsSkipped),
    'conditions ignored': `those of ${conditional} way(s), which depend on the hour, the season or the like`,
    ...reading.facts,
    credit: '© OpenStreetMap contributors, under the ODbL',
  };
  return { ...reading, facts, costUnit, isImported: true };
}

interface Tallies extends Pick<Extract, 'conditional' | 'waysLeftOut' | 'restrictionsSkipped'> {
  kept: number;
  /** Known once the graph is built. */
  applied: number;
}

/** The extract's arrays are held only by the builder's turn rules, which it drops before its largest step. */
async function prepare(
  source: TextFile | string,
  options: MapOptions,
  quantities: Quantity[],
  context: BuildContext,
): Promise<{ builder: GraphBuilder; tallies: Tallies }> {
  const { profile: name = 'car' } = options;
  const profile = await readProfile(name);
  const extract =
    typeof source === 'string'
      ? await (await import('./pbf.js')).readPbf(source, profile, context)
      : await (await import('./xml.js')).readXml(source, profile, context);
  const cut = await cutWays(extract, quantities, options, context);
  const { builder, order } = cut;
  const { conditional, waysLeftOut, restrictionsSkipped } = extract;
  if (order.length === 0) {
    const reasons = Object.keys(waysLeftOut).length > 0 ? `: ${listed(waysLeftOut)}` : '';
    const advice = waysLeftOut[BROKEN.short] ? '. An extract needs its nodes too' : '';
    throw new InputError(`no way here is for the profile ${name}${reasons}${advice}`);
  }
  const tallies = { kept: order.length, applied: 0, conditional, waysLeftOut, restrictionsSkipped };
  addOffStreet(builder, profile, quantities);
  addJunctionRules(builder, profile, quantities, (roads) => {
    const { restrictions, applied } = matchRestrictions(extract, cut, roads);
    tallies.applied = applied;
    return { restrictions, kinds: cut.kinds };
  });
  return { builder, tallies };
}

function quantityNamed(option: string, name: string): Quantity {
  const isTime = TIME_NAMES.includes(name.toLowerCase());
  if (isTime || LENGTH_NAMES.includes(name.toLowerCase()))
    return { name, isTime, metresPerUnit: isTime ? undefined : 1 };
  throw new InputError(`${option} on an extract is seconds or metres, not ${quote(name)}`);
}

/** The commonest reason first. With `element`, each has an example. */
function listed(tally: Tally, element?: string): string {
  const entries = Object.entries(tally).sort(([a, one], [b, other]) => other.count - one.count || (a < b ? -1 : 1));
  const parts = entries.map(
    ([reason, { count, example }]) =>
      `${count} ${reason}${element ? ` (${element} ${example}${count > 1 ? ', ...' : ''})` : ''}`,
  );
  return parts.join('; ') || '0';
}
