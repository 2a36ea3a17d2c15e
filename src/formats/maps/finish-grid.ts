import { buildGrid, type Grid, type Terrain } from '../../map/grid/grid.js';
import type { GridRules } from '../../map/options.js';
import { blockingIfLarge } from '../../system/interrupts.js';

/** Builds a grid whose cells have been read. */
export function finishGrid(terrain: Terrain, rules: GridRules): Promise<Grid> {
  return blockingIfLarge(terrain.width * terrain.height, () => buildGrid(terrain, rules));
}
