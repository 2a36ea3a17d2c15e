// Geometric estimates on maps of cells.

import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import { xOfNode, yOfNode } from '../../map/any-angle/any-angle.js';
import type { Grid } from '../../map/grid/grid.js';
import type { Hexagons } from '../../map/grid/hex.js';
import type { Lattice } from '../../map/lattice/lattice.js';
import { cellsOf, spaceOf } from '../../map/spaces.js';
import type { Estimate } from '../search.js';
import type { DistanceName } from './distances.js';
import { DISTANCES } from './distances.js';

export type CellMetric = DistanceName | 'hex';

/** Past this many pairs of a cell and a portal, the way to a portal is not counted. */
const MOST_PAIRS = 2 ** 28;

/** With `hexagons`, a distance is between their centres. */
export function gridEstimate({ width, minCost }: Grid, name: CellMetric, hexagons?: Hexagons): Estimate {
  if (hexagons)
    return (cell, goal) => {
      const row = (cell / width) | 0;
      const goalRow = (goal / width) | 0;
      const column = (cell - Math.imul(row, width)) | 0;
      const goalColumn = (goal - Math.imul(goalRow, width)) | 0;
      if (name === 'hex') return minCost * hexagons.steps(column, row, goalColumn, goalRow);
      const [[x, y], [goalX, goalY]] = [hexagons.centreOf(column, row), hexagons.centreOf(goalColumn, goalRow)];
      return minCost * (1 - 2 ** -48) * DISTANCES[name](Math.abs(x - goalX), Math.abs(y - goalY));
    };
  const metric = DISTANCES[name as DistanceName];
  return (cell, goal) => {
    const rows = (((cell / width) | 0) - ((goal / width) | 0)) | 0;
    const columns = (cell - goal - Math.imul(rows, width)) | 0;
    return minCost * metric(Math.abs(columns), Math.abs(rows));
  };
}

export function anyAngleEstimate(map: AnyAngle, name: DistanceName): Estimate {
  const [metric, scale] = [DISTANCES[name], map.grid.minCost / 2];
  return (node, goal) =>
    scale *
    metric(Math.abs(xOfNode(map, node) - xOfNode(map, goal)), Math.abs(yOfNode(map, node) - yOfNode(map, goal)));
}

/** Between two cells without any link, so Infinity between floors. */
function floorEstimate(lattice: Lattice, name: CellMetric): Estimate {
  const cells = cellsOf(lattice);
  const estimates = cells.floors.map(({ grid }) => gridEstimate(grid, name, cells.hexagons));
  if (!cells.hasFloors) return estimates[0];
  return (cell, goal) => {
    const level = cells.levelOf(cell);
    const { first } = cells.floors[level];
    return level === cells.levelOf(goal) ? estimates[level](cell - first, goal - first) : Infinity;
  };
}

/**
 * A *portal* is a link that costs less than the estimate across it. A route takes none, or else it gets through one and later leads
 * from some portal to the goal. The lesser of those two bounds is consistent, toward the goal and from the start.
 */
export function latticeEstimate(lattice: Lattice, name: CellMetric): Estimate {
  const { originalOf, partCount } = spaceOf(lattice);
  const onFloor = floorEstimate(lattice, name);
  const { from, to, cost } = lattice.links;
  const portals = [...from.keys()].filter((link) => cost[link] < onFloor(from[link], to[link]));
  let estimate = onFloor;
  if (portals.length * partCount > MOST_PAIRS) {
    const cheapest = portals.reduce((least, link) => Math.min(least, cost[link]), Infinity);
    estimate = (cell, goal) => Math.min(onFloor(cell, goal), cheapest);
  } else if (portals.length > 0) {
    const leastOf = (bound: (cell: number, link: number) => number): ((cell: number) => number) => {
      const known = new Float64Array(partCount).fill(-1);
      return (cell) => {
        if (known[cell] < 0)
          known[cell] = portals.reduce((least, link) => Math.min(least, bound(cell, link)), Infinity);
        return known[cell];
      };
    };
    const through = leastOf((cell, link) => onFloor(cell, from[link]) + cost[link]);
    const beyond = leastOf((goal, link) => onFloor(to[link], goal));
    estimate = (cell, goal) => Math.min(onFloor(cell, goal), through(cell) + beyond(goal));
  }
  return lattice.turns ? (node, goal) => estimate(originalOf(node), originalOf(goal)) : estimate;
}
