import type { IntList } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import { DIAGONAL, DIRECTION_OF_SIGNS, STRAIGHT, stepOffsets } from '../../map/grid/moves.js';
import type { JumpDistances } from './jump-distances.js';

/** The canonical route between two cells on an open grid: so many steps one way, then so many another. */
export class CanonicalSegment {
  firstDirection = 0;
  firstSteps = 0;
  secondDirection = 0;
  secondSteps = 0;
  private readonly width: number;
  private readonly diagonals: boolean;
  readonly offset: Int32Array;

  constructor({ width, moves }: Grid) {
    this.width = width;
    this.diagonals = moves === 8;
    this.offset = stepOffsets(width);
  }

  between(from: number, to: number): this {
    const dy = ((to / this.width) | 0) - ((from / this.width) | 0);
    const dx = (to - from - Math.imul(dy, this.width)) | 0;
    const across = Math.abs(dx);
    const down = Math.abs(dy);
    const horizontal = dx < 0 ? 2 : 0;
    const vertical = dy < 0 ? 3 : 1;
    this.firstDirection = this.diagonals ? DIRECTION_OF_SIGNS[(dx < 0 ? 3 : 5) + (dy < 0 ? -3 : 3)] : horizontal;
    this.firstSteps = this.diagonals ? Math.min(across, down) : across;
    this.secondDirection = this.diagonals && across > down ? horizontal : vertical;
    this.secondSteps = this.diagonals ? Math.abs(across - down) : down;
    return this;
  }

  length(): number {
    return this.firstSteps * (this.diagonals ? DIAGONAL : STRAIGHT) + this.secondSteps * STRAIGHT;
  }

  /** Whether its second part, from the turn, is within that cell's jump. */
  endsWithin(jumpDistances: JumpDistances, from: number): boolean {
    const turn = from + this.firstSteps * this.offset[this.firstDirection];
    return Math.abs(jumpDistances[8 * turn + this.secondDirection]) >= this.secondSteps;
  }

  /** Appends every cell on the way through `waypoints`, which must be joined by open segments. */
  fillIn({ items, length }: IntList, path: IntList): void {
    path.push(items[0]);
    for (let i = 1; i < length; i++) this.append(items[i - 1], items[i], path);
  }

  /** Appends the cells of one segment, without its first. */
  append(from: number, to: number, path: IntList): void {
    const { firstSteps, secondSteps } = this.between(from, to);
    const first = this.offset[this.firstDirection];
    const second = this.offset[this.secondDirection];
    let at = path.length;
    const items = path.extend(firstSteps + secondSteps);
    for (let step = 0, cell = from; step < firstSteps + secondSteps; step++) {
      cell = (cell + (step < firstSteps ? first : second)) | 0;
      items[at++] = cell;
    }
  }
}
