// A* among hexagons that all cost the same. A step then adds 0, 1 or 2 to f, so the open list is three stacks.

import { IntList } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import type { HexLayout } from '../../map/grid/hex.js';
import { Hexagons } from '../../map/grid/hex.js';
import { DX, DY, stepOffsets } from '../../map/grid/moves.js';
import type { Lattice } from '../../map/lattice/lattice.js';
import type { RouteMap } from '../../map/map.js';
import type { Search } from '../search.js';
import { betweenSingleSeeds, type Outcome } from '../search.js';

export function suitsHexagonalAStar(map: RouteMap): map is Lattice {
  return (
    map.kind === 'lattice' &&
    Boolean(map.hex) &&
    !map.turns &&
    map.links.from.length === 0 &&
    map.floors.length === 1 &&
    !map.floors[0].grid.cost
  );
}

/** A* whose estimate is the number of steps where nothing is in the way. */
export function hexagonalAStar({ floors: [{ grid }], hex }: Lattice, maxExpansions: number): Search {
  return betweenSingleSeeds(new HexagonalAStar(grid, new Hexagons(hex as HexLayout), maxExpansions));
}

/** From the signs of the three cube coordinates of the goal, as seen from a cell. They decide what each step adds to f. */
function regionOf(along: number, across: number): number {
  const signOf = (value: number): number => (value >> 31) | ((0 - value) >>> 31);
  return (Math.imul(signOf(along), 9) + Math.imul(signOf(across), 3) + signOf((along + across) | 0) + 13) | 0;
}

class HexagonalAStar {
  /** For each cell: `top` less 8 times its f, plus the direction by which it was reached. An earlier search left a lower number. */
  private readonly marks: Int32Array;
  private top = 0;
  private readonly stacks = [0, 1, 2].map(() => new IntList());
  /** By a cell's shift and region: the set of its steps, and then what each direction adds to f, in two bits each. */
  private readonly steps = new Int32Array(2 * 27);
  private readonly offset: Int32Array;

  constructor(
    private readonly grid: Grid,
    private readonly hexagons: Hexagons,
    private readonly maxExpansions: number,
  ) {
    this.marks = new Int32Array(grid.nodeCount);
    this.offset = stepOffsets(grid.width);
    for (let pair = 0; pair < 2 * 81; pair++) {
      const [cell, x, y] = [pair & 1, ((pair >> 1) % 9) - 4, Math.floor((pair >> 1) / 9) - 4];
      let word = 0;
      for (const direction of hexagons.directionsAt(cell, cell)) {
        const added =
          1 + hexagons.steps(cell + DX[direction], cell + DY[direction], x, y) - hexagons.steps(cell, cell, x, y);
        word |= (1 << direction) | (added << (8 + 2 * direction));
      }
      this.steps[this.kindOf(cell, cell, x, y)] = word;
    }
  }

  search(start: number, goal: number, outcome: Outcome): void {
    const { marks, stacks, offset, grid } = this;
    const { width, neighbours } = grid;
    const goalY = (goal / width) | 0;
    const goalX = (goal - goalY * width) | 0;
    // f rises by at most 2 with each step.
    const room = Math.min(2 ** 31 - 8, 16 * grid.freeCount + 32);
    if (this.top > 2 ** 31 - 8 - room) this.top = marks.fill(0)[0];
    this.top += room;
    let level = this.top | 0;
    let [expanded, generated] = [0, 1];
    for (const stack of stacks) stack.length = 0;
    marks[start] = level;
    stacks[0].push(start);
    for (let stack = stacks[0], idle = 0; idle < 3; ) {
      if (stack.length === 0) {
        stacks[0] = stacks[1];
        stacks[1] = stacks[2];
        stacks[2] = stack;
        stack = stacks[0];
        level -= 8;
        idle++;
        continue;
      }
      idle = 0;
      const cell = stack.items[--stack.length];
      if ((marks[cell] & ~7) !== level) continue;
      if (cell === goal) {
        this.trace(start, goal, outcome);
        break;
      }
      outcome.gaveUp = expanded >= this.maxExpansions;
      if (outcome.gaveUp) break;
      expanded++;
      const y = (cell / width) | 0;
      const word = this.steps[this.kindOf((cell - Math.imul(y, width)) | 0, y, goalX, goalY)];
      for (let steps = word & neighbours[cell]; steps !== 0; steps &= steps - 1) {
        const direction = 31 ^ Math.clz32(steps & (0 - steps));
        const next = (cell + offset[direction]) | 0;
        const added = (word >> (8 + 2 * direction)) & 3;
        const mark = (level - (added << 3)) | 0;
        if (mark <= marks[next]) continue;
        marks[next] = mark | direction;
        stacks[added].push(next);
        generated++;
      }
    }
    outcome.expanded = expanded;
    outcome.generated = generated;
  }

  private kindOf(x: number, y: number, goalX: number, goalY: number): number {
    const { hexagons } = this;
    const across = hexagons.shiftsRows ? goalY - y : goalX - x;
    return (regionOf(hexagons.along(x, y, goalX, goalY), across) << 1) | hexagons.shiftOf(x, y);
  }

  private trace(start: number, goal: number, outcome: Outcome): void {
    const { path } = outcome;
    for (let cell = goal; cell !== start; cell -= this.offset[this.marks[cell] & 7]) path.push(cell);
    path.push(start);
    outcome.cost = (path.view().reverse().length - 1) * this.grid.minCost;
  }
}
