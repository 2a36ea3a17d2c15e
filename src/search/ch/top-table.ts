// A distance table over the top of a hierarchy: Sanders and Schultes, "Engineering Highway Hierarchies", 2006.
import { shared } from '../../base/arrays.js';
import { Seeds } from '../../map/seeds.js';
import type { BuildContext } from '../build-context.js';
import type { Hierarchy } from './hierarchy.js';
import { LANES, Rphast, select } from './rphast.js';
import { UpwardSearch } from './upward-search.js';

/** The distances among the highest nodes of a hierarchy, at `[from * size + to]`. An upward search does most of its work there. */
export interface TopTable {
  size: number;
  table: Float64Array;
}

export const NO_TOP_TABLE: TopTable = { size: 0, table: new Float64Array(0) };

export function topTableSize({ up, levelStarts }: Hierarchy): number {
  const size = Math.floor(Math.min(4096, 4 * Math.sqrt(up.nodeCount), up.nodeCount / 2));
  // A search that has reached the top vertices must not be able to leave them.
  return size >= levelStarts[1] ? size : 0;
}

export async function buildTopTable(hierarchy: Hierarchy, context: BuildContext): Promise<TopTable> {
  const { up, down } = hierarchy;
  const size = topTableSize(hierarchy);
  const table = shared(Float64Array, size * size);
  const each = new Int32Array(size + 1).map((_, vertex) => vertex);
  const sweep = new Rphast(
    select(hierarchy, {
      nodeCount: size,
      firstOut: each,
      head: each.subarray(0, size),
      weight: new Float64Array(size),
    }),
  );
  const search = new UpwardSearch(up, down);
  const source = new Seeds();
  for (let first = 0; first < size; first += LANES) {
    await context.tick('top nodes tabulated', first, size);
    const lanes = Math.min(LANES, size - first);
    sweep.clear();
    for (let lane = 0; lane < lanes; lane++) {
      sweep.seed(lane, search.runAll(source.only(first + lane)).reached);
    }
    sweep.run();
    for (let lane = 0; lane < lanes; lane++)
      sweep.read(lane, table.subarray((first + lane) * size, (first + lane + 1) * size));
  }
  return { size, table };
}
