import { shared } from '../../map/arrays.js';
import { Access } from '../access.js';
import type { Builder } from '../builder.js';
import { Climb } from './climb.js';
import type { Hierarchy } from './hierarchy.js';
import { LANES, Sweep, select } from './sweep.js';

/** The distances among the highest nodes of a hierarchy, at `[from * size + to]`. Most of a climb is spent there. */
export interface Summit {
  size: number;
  table: Float64Array;
}

export const NO_SUMMIT: Summit = { size: 0, table: new Float64Array(0) };

export function summitSize({ up, levelStarts }: Hierarchy): number {
  const size = Math.floor(Math.min(4096, 4 * Math.sqrt(up.nodeCount), up.nodeCount / 2));
  // A climb that has reached the summit must not be able to leave it.
  return size >= levelStarts[1] ? size : 0;
}

export async function tabulateSummit(hierarchy: Hierarchy, builder: Builder): Promise<Summit> {
  const { up, down } = hierarchy;
  const size = summitSize(hierarchy);
  const table = shared(Float64Array, size * size);
  const each = new Int32Array(size + 1).map((_, rank) => rank);
  const sweep = new Sweep(
    select(hierarchy, {
      nodeCount: size,
      firstOut: each,
      head: each.subarray(0, size),
      weight: new Float64Array(size),
    }),
  );
  const climb = new Climb(up, down);
  const source = new Access();
  for (let first = 0; first < size; first += LANES) {
    await builder.tick('top nodes tabulated', first, size);
    const lanes = Math.min(LANES, size - first);
    sweep.clear();
    for (let lane = 0; lane < lanes; lane++) {
      sweep.seed(lane, climb.allTheWay(source.only(first + lane)));
    }
    sweep.run();
    for (let lane = 0; lane < lanes; lane++)
      sweep.read(lane, table.subarray((first + lane) * size, (first + lane + 1) * size));
  }
  return { size, table };
}
