// From grids and the rules of movement to the kind of map that follows those rules.

import { InputError, quote } from '../base/errors.js';
import { checkSize } from '../base/limits.js';
import { buildAnyAngle } from './any-angle/any-angle.js';
import type { Floor, Grid } from './grid/grid.js';
import type { HexLayout } from './grid/hex.js';
import type { CellLinks } from './lattice/lattice.js';
import { buildLattice } from './lattice/lattice.js';
import type { GridMap, RouteMap } from './map.js';
import type { GridRules, SnapOptions } from './options.js';
import { GRID_RULES } from './options.js';

export interface Storeys {
  /** The map, which is floor 0, and the others by their names. */
  ground: Grid;
  others: [name: string, grid: Grid][];
}

export function stacked({ ground, others }: Storeys): Floor[] {
  const floors: Floor[] = [];
  let first = 0;
  for (const [name, grid] of [['0', ground] as const, ...others]) {
    if (floors.some((floor) => floor.name === name))
      throw new InputError(
        name === '0' ? 'the map itself is floor 0. Give the others other names' : `two floors are named ${quote(name)}`,
      );
    if (name.trim() !== name || name === '' || name.includes(','))
      throw new InputError(
        `a floor cannot be named ${quote(name)}: give it a name without a comma, or a space at either end`,
      );
    floors.push({ name, grid, first });
    first += grid.nodeCount;
  }
  checkSize('cells', first);
  return floors;
}

/** Throws for rules that have no meaning together. `hasMore` is set if there are links or floors. */
export function checkMovement(
  { moves, hex, anchor, turnCost, corners, clearance, inflation }: GridRules,
  hasMore: boolean,
): void {
  const refuse = (isWrong: unknown, message: string): void => {
    if (isWrong) throw new InputError(message);
  };
  refuse(moves === 'any' && (turnCost || hasMore), '--moves any takes none of --turn-cost, --links and --floor');
  refuse(moves !== 'any' && anchor === 'corner', '--anchor corner needs --moves any');
  refuse(moves !== 6 && hex, '--hex needs --moves 6');
  refuse(
    (moves === 6 || moves === 'any') && (corners ?? 'never') !== 'never',
    `--moves ${moves} has no diagonal steps, so it takes no --corners`,
  );
  refuse(
    moves === 6 && (clearance || inflation),
    '--clearance and --inflation are measured on square cells, not under --moves 6',
  );
}

export function hexOf({ moves, hex = GRID_RULES.hex.default }: GridRules): HexLayout | undefined {
  return moves === 6 ? hex : undefined;
}

export function withMovement(floors: Floor[], rules: GridRules, links: CellLinks): GridMap {
  const { moves, anchor, turnCost = 0 } = rules;
  const [{ grid }] = floors;
  if ((moves === 6 || anchor === 'corner') && floors.some((floor) => floor.grid.frame))
    throw new InputError(
      `${moves === 6 ? '--moves 6' : '--anchor corner'} needs columns and rows, and this map has coordinates of its own`,
    );
  if (moves === 'any') return buildAnyAngle(grid, anchor === 'corner' ? 0 : 1);
  const isPlain = moves !== 6 && turnCost === 0 && floors.length === 1 && links.from.length === 0;
  return isPlain ? grid : buildLattice(floors, { hex: hexOf(rules), turnCost, links });
}

/** The map, with `--snap nearest` if it has cells. */
export function withSnapping<M extends RouteMap>(map: M, { snap, snapLimit = Infinity }: SnapOptions): M {
  return snap === 'nearest' && map.kind !== 'graph' && map.snapLimit !== snapLimit ? { ...map, snapLimit } : map;
}
