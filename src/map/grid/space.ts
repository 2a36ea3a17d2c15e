import type { Changes } from '../changes.js';
import { floorsOf } from '../map.js';
import { type StepCosts, stepCostsOf } from '../network.js';
import type { Changed } from '../space.js';
import { CellSpace } from './cell-space.js';
import { Cells } from './cells.js';
import { changedGrid } from './changes.js';
import { type Grid, gridPathCost } from './grid.js';
import { PatchedGrid } from './patched-grid.js';

/** Four or eight steps between the cells of one floor. */
export class GridSpace extends CellSpace<Grid> {
  readonly plainWidth = this.map.frame ? undefined : this.map.width;

  readonly moves = this.map.moves;

  constructor(map: Grid) {
    super(map, new Cells(floorsOf(map)), map.island);
  }

  pathCost = (path: Int32Array): number => gridPathCost(this.map, path);
  stepCosts = (): StepCosts => ({
    least: this.map.minCost,
    total: this.map.cost ? stepCostsOf(this.map.cost).total : 0,
  });
  backward = (): Grid => this.map;
  withChanges = (changes: Changes): Grid => changedGrid(this.map, changes);

  /** Cells are changed in place, unless a clearance or an inflation must follow the walls. */
  override changer(): (changes: Changes) => Changed {
    const [grid, anew] = [this.map.margin ? undefined : new PatchedGrid(this.map), super.changer()];
    return (changes) => {
      const patched = grid?.patch(changes);
      return grid && patched
        ? { map: patched, costlier: grid.hasFallen ? undefined : grid.touched.view() }
        : anew(changes);
    };
  }
}
