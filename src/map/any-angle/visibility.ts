// What a node sees, found by pushing cones of rays through the runs of one row after another, as Anya does: Harabor, Grastien,
// Öz and Aksakalli, "Optimal Any-Angle Pathfinding in Practice", 2016.

import { partitionPoint, withRoom } from '../../base/arrays.js';
import type { AnyAngle } from './any-angle.js';
import { LEFT, NEXT, RIGHT, RUN_WORDS, xOfNode, yOfNode } from './any-angle.js';

const [UP, DOWN] = [0, 1];
/** A ray at the side of a cone is *spent* once it has touched a corner. What lies further along it is seen from that corner. */
const [LEFT_SPENT, RIGHT_SPENT] = [1, 2];
/** A cone's words on the stack: its run, its depth, its two rays, and which of them are spent. */
const CONE_WORDS = 7;

/**
 * A ray is the x and the depth of a point on it, from the origin, so two are compared by cross-multiplying whole numbers. The
 * limit on cells keeps each product below 2^31. What is seen is appended to `head` and `weight`, up to `end`.
 */
export class Visibility {
  head = new Int32Array(1024);
  weight = new Float64Array(1024);
  end = 0;
  private stack = new Int32Array(64 * CONE_WORDS);
  private x = 0;
  private y = 0;

  /** With `seesAll` it finds cells and corners. Otherwise it finds only the corners round which a route could then turn. */
  constructor(
    protected readonly map: AnyAngle,
    private readonly seesAll: boolean,
  ) {}

  /** In every direction. */
  lookAround(node: number): void {
    this.standAt(node);
    this.sweep(DOWN, -1, 0, 1, 0);
    this.lookAlong(1);
    // A cell's node on a double corner belongs to the cell, which is below it and to its right.
    if (this.isDoubleCorner(this.x, this.y)) return;
    this.sweep(UP, -1, 0, 1, 0);
    this.lookAlong(-1);
  }

  /**
   * From a corner, for a route that arrives in the direction `dx, dy`: between straight on and along the wall. A route that
   * turned any other way would not be taut, so there would be a shorter one.
   */
  lookBehind(corner: number, dx: number, dy: number): void {
    const at = 4 * (corner - this.map.grid.nodeCount);
    const wallX = this.map.corners[at + 2];
    const wallY = this.map.corners[at + 3];
    if (dx * wallX * dy * wallY > 0 || (dx === 0 && dy === 0)) return;
    this.standAt(corner);
    const depth = Math.abs(dy);
    if (dx * wallX > 0 || dy * wallY < 0) {
      const side = wallY > 0 ? UP : DOWN;
      wallX > 0 ? this.sweep(side, dx, depth, 1, 0) : this.sweep(side, -1, 0, dx, depth);
      this.lookAlong(wallX);
    } else {
      const side = wallY > 0 ? DOWN : UP;
      wallX > 0 ? this.sweep(side, dx, depth, 0, 1) : this.sweep(side, 0, 1, dx, depth);
      if (dy === 0) this.lookAlong(-wallX);
    }
  }

  /** Whether the straight line between two cells is open. It may say no if that line touches a corner. */
  sees(from: number, to: number): boolean {
    const { runs } = this.map;
    this.standAt(from);
    const { x, y } = this;
    const dx = xOfNode(this.map, to) - x;
    const dy = yOfNode(this.map, to) - y;
    const rise = Math.abs(dy);
    if (dy === 0 && dx === 0) return true;
    const isUpOrLeft = dy < 0 || (dy === 0 && dx < 0);
    if (isUpOrLeft ? this.isDoubleCorner(x, y) : this.isDoubleCorner(x + dx, y + dy)) return false;
    if (dy === 0 && y % 2 === 0) return Math.abs(dx) <= Math.abs(this.endAlong(Math.sign(dx)) - x);
    const side = dy < 0 ? UP : DOWN;
    for (let run = this.firstRun(side), depth = 2 - (y & 1); run >= 0; depth += 2) {
      const at = RUN_WORDS * run;
      if (depth > rise) return runs[at + LEFT] - x <= dx && dx <= runs[at + RIGHT] - x;
      const across = Math.imul(dx, depth);
      if (across < Math.imul(runs[at + LEFT] - x, rise) || across > Math.imul(runs[at + RIGHT] - x, rise)) return false;
      if (depth === rise) return true;
      const end = runs[at + NEXT + 2 * side + 1];
      run = this.firstRunPast(runs[at + NEXT + 2 * side], end, across, rise);
      if (run === end || across < Math.imul(runs[RUN_WORDS * run + LEFT] - x, rise)) return false;
    }
    return false;
  }

  protected add(node: number, dx: number, dy: number): void {
    if (this.end === this.head.length) {
      this.head = withRoom(this.head, this.end + 1);
      this.weight = withRoom(this.weight, this.end + 1);
    }
    this.head[this.end] = node;
    this.weight[this.end++] = Math.sqrt(dx * dx + dy * dy) * (this.map.grid.minCost / 2);
  }

  /** The corner at a point, or -1. */
  protected cornerAt(x: number, y: number): number {
    const { corners, grid } = this.map;
    const found = partitionPoint(0, corners.length / 4, (i) => (corners[4 * i + 1] - y || corners[4 * i] - x) < 0);
    return corners[4 * found] === x && corners[4 * found + 1] === y ? grid.nodeCount + found : -1;
  }

  protected isFree(column: number, row: number): boolean {
    const { width, height, island } = this.map;
    return column >= 0 && column < width && row >= 0 && row < height && island[row * width + column] !== 0;
  }

  private standAt(node: number): void {
    this.x = xOfNode(this.map, node);
    this.y = yOfNode(this.map, node);
  }

  /** Whether two walls meet at a point, to its upper right and its lower left. */
  private isDoubleCorner(x: number, y: number): boolean {
    return (x & 1) === 0 && !this.isFree(x >> 1, (y >> 1) - 1) && !this.isFree((x >> 1) - 1, y >> 1);
  }

  /** The run that rays from the origin enter first, or -1. */
  private firstRun(side: number): number {
    const { firstRun, runs, height } = this.map;
    const row = (this.y + side - 1) >> 1;
    if (row < 0 || row >= height) return -1;
    const run = this.firstRunPast(firstRun[row], firstRun[row + 1], 0, 1);
    return run < firstRun[row + 1] && runs[RUN_WORDS * run + LEFT] <= this.x ? run : -1;
  }

  /** The first of some runs whose right end is not left of `across / rise`, from the origin. */
  private firstRunPast(from: number, to: number, across: number, rise: number): number {
    const { runs } = this.map;
    let low = from;
    for (let high = to; low < high; ) {
      const middle = (low + high) >> 1;
      if (Math.imul(runs[RUN_WORDS * middle + RIGHT] - this.x, rise) < across) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Visits all that lies on one side of the origin's row, between two rays. */
  private sweep(side: number, fromX: number, fromDepth: number, toX: number, toDepth: number): void {
    const { runs, runCorners, inset } = this.map;
    const { x, seesAll } = this;
    let run = this.firstRun(side);
    /** The depth of the far side of the run's row. */
    let depth = 2 - (this.y & 1);
    let leftX = fromX;
    let leftDepth = fromDepth;
    let rightX = toX;
    let rightDepth = toDepth;
    let spent = 0;
    for (let top = 0; run >= 0; ) {
      const at = RUN_WORDS * run;
      const left = runs[at + LEFT] - x;
      const right = runs[at + RIGHT] - x;
      if (seesAll && inset === 1 && depth > 1)
        this.addCells(
          side,
          depth - 1,
          Math.max(left, (leftX * (depth - 1)) / leftDepth),
          Math.min(right, (rightX * (depth - 1)) / rightDepth),
        );
      if (Math.imul(leftX, depth) < Math.imul(left, leftDepth)) {
        leftX = left;
        leftDepth = depth;
        spent &= ~LEFT_SPENT;
      }
      if (Math.imul(rightX, depth) > Math.imul(right, rightDepth)) {
        rightX = right;
        rightDepth = depth;
        spent &= ~RIGHT_SPENT;
      }
      const width = Math.imul(rightX, leftDepth) - Math.imul(leftX, rightDepth);
      const isOpen = width > 0 || (width === 0 && spent === 0 && leftDepth > 0);
      if (isOpen && seesAll && inset === 0)
        this.addCells(side, depth, (leftX * depth) / leftDepth, (rightX * depth) / rightDepth);

      const leftAcross = Math.imul(leftX, depth);
      const rightAcross = Math.imul(rightX, depth);
      const end = isOpen ? runs[at + NEXT + 2 * side + 1] : 0;
      let next = runs[at + NEXT + 2 * side];
      if (end - next > 3) next = this.firstRunPast(next, end, leftAcross, leftDepth);
      while (next < end && Math.imul(runs[RUN_WORDS * next + RIGHT] - x, leftDepth) < leftAcross) next++;
      // Most often the whole cone passes into one run, and touches nothing.
      if (
        next < end &&
        Math.imul(Math.max(left, runs[RUN_WORDS * next + LEFT] - x), leftDepth) < leftAcross &&
        Math.imul(Math.min(right, runs[RUN_WORDS * next + RIGHT] - x), rightDepth) > rightAcross
      ) {
        run = next;
        depth += 2;
        continue;
      }
      for (; next < end; next++) {
        const nextLeft = runs[RUN_WORDS * next + LEFT] - x;
        const nextRight = runs[RUN_WORDS * next + RIGHT] - x;
        const from = Math.max(left, nextLeft);
        const to = Math.min(right, nextRight);
        // How far each end of the opening lies within the cone, from its left ray and from its right.
        const fromInRight = rightAcross - Math.imul(from, rightDepth);
        if (fromInRight < 0) break;
        const toInLeft = Math.imul(to, leftDepth) - leftAcross;
        if (toInLeft < 0) continue;
        const fromInLeft = Math.imul(from, leftDepth) - leftAcross;
        const toInRight = rightAcross - Math.imul(to, rightDepth);
        const cutsLeft = left !== nextLeft && fromInLeft >= 0;
        const cutsRight = right !== nextRight && toInRight >= 0;
        const pastLeft = spent & LEFT_SPENT;
        const pastRight = (spent & RIGHT_SPENT) >> 1;
        if (cutsLeft && fromInLeft >= pastLeft && fromInRight >= pastRight) {
          if (left > nextLeft) this.add(runCorners[4 * run + 2 * side], from, depth);
          else if (seesAll || from >= 0) this.add(runCorners[4 * next + 2 - 2 * side], from, depth);
        }
        if (cutsRight && toInLeft >= pastLeft && toInRight >= pastRight) {
          if (right < nextRight) this.add(runCorners[4 * run + 2 * side + 1], to, depth);
          else if (seesAll || to <= 0) this.add(runCorners[4 * next + 3 - 2 * side], to, depth);
        }
        if (top === this.stack.length) this.stack = withRoom(this.stack, 2 * top).subarray(0, 2 * top);
        const { stack } = this;
        stack[top++] = next;
        stack[top++] = depth + 2;
        stack[top++] = cutsLeft ? from : leftX;
        stack[top++] = cutsLeft ? depth : leftDepth;
        stack[top++] = cutsRight ? to : rightX;
        stack[top++] = cutsRight ? depth : rightDepth;
        stack[top++] = spent | (cutsLeft ? LEFT_SPENT : 0) | (cutsRight ? RIGHT_SPENT : 0);
      }
      if (top === 0) return;
      const { stack } = this;
      spent = stack[--top];
      rightDepth = stack[--top];
      rightX = stack[--top];
      leftDepth = stack[--top];
      leftX = stack[--top];
      depth = stack[--top];
      run = stack[--top];
    }
  }

  /** The cells whose nodes lie at a depth, between two x from the origin. Each is a quotient, which is whole only if it is exact. */
  private addCells(side: number, depth: number, from: number, to: number): void {
    const { width, inset } = this.map;
    const y = this.y + (2 * side - 1) * depth;
    const last = Math.floor(to) + this.x;
    for (let x = Math.ceil(from) + this.x; x <= last; x++) {
      if ((x & 1) !== inset) continue;
      if (inset === 0 && (!this.isFree(x >> 1, y >> 1) || (side === DOWN && this.isDoubleCorner(x, y)))) continue;
      this.add((y >> 1) * width + (x >> 1), x - this.x, depth);
    }
  }

  /** Along the origin's own row, to the left or the right. */
  private lookAlong(sign: number): void {
    const { x, y, seesAll } = this;
    const { runs, inset } = this.map;
    if (y & 1) {
      if (!seesAll) return;
      const end = runs[RUN_WORDS * this.firstRun(DOWN) + (sign > 0 ? RIGHT : LEFT)] - x;
      this.addCells(DOWN, 0, Math.min(sign, end), Math.max(sign, end));
      return;
    }
    const end = this.endAlong(sign);
    if (end === x) return;
    if (seesAll && inset === 0) sign > 0 ? this.addCells(DOWN, 0, 1, end - x) : this.addCells(UP, 0, end - x, -1);
    const corner = this.cornerAt(end, y);
    if (corner >= 0) this.add(corner, end - x, 0);
  }

  /** How far the line between two rows is open: to the first place where the cells on either side of it change. */
  private endAlong(sign: number): number {
    const row = this.y >> 1;
    let column = (this.x + sign) >> 1;
    const above = this.isFree(column, row - 1);
    const below = this.isFree(column, row);
    if (!above && !below) return this.x;
    while (this.isFree(column + sign, row - 1) === above && this.isFree(column + sign, row) === below) column += sign;
    return 2 * column + 1 + sign;
  }
}
