import { bytesIn, lastAtMost } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { inSlices } from '../../base/progress.js';
import { MOST_MEMORY } from '../../base/wasm-memory.js';
import type { Digraph, RouteMap } from '../../map/map.js';
import { isDigraph } from '../../map/map.js';
import type { Graph } from '../../map/roads/graph.js';
import { type BuildContext, checkFits, IndexTooLarge } from '../build-context.js';
import { host } from '../host.js';
import { addressBlocks, type Blocks, Customization } from './customization.js';
import type { Dissection } from './dissection.js';
import { findHubs, type Hubs } from './hubs.js';

/** A customizable contraction hierarchy with costs. Without `hubs`, each query sweeps up to the root. */
export interface Cch {
  dissection: Dissection;
  blocks: Blocks;
  hubs?: Hubs;
}

export function suitsCch(map: RouteMap): map is Digraph {
  return isDigraph(map) && host.kernel !== undefined;
}

export function checkSuitsCch(map: RouteMap): void {
  if (suitsCch(map)) return;
  throw new InputError(
    `cch is for graphs, and for grids with hexagons, turn costs, links or floors${host.kernel ? '' : ', and needs the WebAssembly that pathmill/core goes without'}. Use ch or hub`,
  );
}

/** About what `customize` takes, beside the hubs. */
export function customizedBytes(dissection: Dissection, hasWitnesses: boolean): number {
  const shortcuts = dissection.firstShortcut[dissection.parent.length];
  return 8 * addressBlocks(dissection).length + (hasWitnesses ? 4 * shortcuts : 0);
}

/** Gives the dissection the graph's costs. */
export async function customize(
  graph: Graph,
  dissection: Dissection,
  { hasWitnesses, hasHubs }: Record<'hasWitnesses' | 'hasHubs', boolean>,
  context: BuildContext,
): Promise<Omit<Cch, 'dissection'>> {
  const fixed = bytesIn(dissection);
  checkFits(context, fixed + customizedBytes(dissection, hasWitnesses));
  if (customizedBytes(dissection, false) > MOST_MEMORY) throw new IndexTooLarge(MOST_MEMORY);

  const customization = new Customization(dissection, graph.weight, { hasWitnesses });
  const { blocks } = customization;
  const { firstShortcut, parent } = dissection;
  // A slice has about as many shortcuts as any other, however they are spread over the separators.
  const separatorAt = (shortcut: number): number => lastAtMost(firstShortcut, shortcut);
  const total = firstShortcut[parent.length];
  await inSlices(
    context.tick,
    'shortcuts customized',
    total,
    (_, to) => customization.update(0, separatorAt(to)),
    2 ** 20,
  );
  customization.update();
  if (!hasHubs) return { blocks };

  const memory = context.memory - fixed - (blocks.witnesses?.byteLength ?? 0);
  const hubs = await findHubs(dissection, customization, graph.integral, { ...context, memory }).catch((error) => {
    throw error instanceof IndexTooLarge ? new IndexTooLarge(error.bytes + context.memory - memory) : error;
  });
  return { blocks, hubs };
}
