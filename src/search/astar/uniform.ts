// A queue for each arc length: Orlin, Madduri, Subramani and Williamson, "A Faster Algorithm for the Single Source
// Shortest Path Problem with Few Distinct Positive Lengths", 2010. Here the lengths are A*'s reduced costs.

import type { Grid } from '../../map/grid/grid.js';
import { legalSteps, stepOffsets } from '../../map/grid/moves.js';
import { canonicalSteps } from '../grid/canonical.js';
import type { Distance } from '../heuristics/distances.js';
import { betweenSingleSeeds, type Outcome, type Search } from '../search.js';
import { queuedReducedCosts, regionOf } from './reduced-costs.js';

// A cell's whole state is one word: f modulo 2^18 on top, then the query's stamp, then the direction of arrival.
// That is enough of f, since neighbours' values are within a few steps of each other however long the route is.
const F_SHIFT = 14;
const F_MASK = -1 << F_SHIFT;
const STAMP_STEP = 8;
const STAMP_MASK = (1 << F_SHIFT) - STAMP_STEP;

// The tables and the open list share one array, because V8 pays for each array that a loop touches. It is cut into
// equal parts: the tables at these offsets, then a ring of (entry, f) pairs for each of five queues, then the stack.
const BACK = 0;
const FRONT = 8;
const OFFSET = 16;
const REDUCED_COSTS = 32;
const CANONICAL = 512;
const QUEUES = 5;
const STACK = QUEUES + 1;
/** The f that follows a queue's last entry. */
const END = 2 ** 30;
const REBASE = 2 ** 29;

/**
 * A* on a grid whose free cells all cost the same, with an open list that takes constant time.
 *
 * Each step raises f by one of a few fixed amounts. Cells are expanded in order of f, so the cells that rose by the
 * same amount arrive already sorted, and a FIFO queue per amount keeps them so. A stack holds the cells at the current
 * f, which sends ties toward the goal. `metric` must be consistent and linear within each octant; then this is optimal.
 *
 * The same loop in WebAssembly is not faster by a clear margin, and would need its own copy of the map in each thread.
 */
export function uniformAStar(grid: Grid, metric: Distance, maxExpansions: number): Search {
  return betweenSingleSeeds(new UniformAStar(grid, metric, Math.min(maxExpansions, END)));
}

export class UniformAStar {
  private readonly cells: Int32Array;
  private readonly legal: Uint8Array;
  private partBits = 12;
  private words = new Int32Array((STACK + 1) << this.partBits);
  private stamp = 0;

  constructor(
    private readonly grid: Grid,
    metric: Distance,
    private readonly maxExpansions: number,
  ) {
    this.cells = new Int32Array(grid.nodeCount);
    this.legal = legalSteps(grid);
    this.words.set(stepOffsets(grid.width), OFFSET);
    this.words.set(queuedReducedCosts(metric, grid.moves), REDUCED_COSTS);
    this.words.set(canonicalSteps(grid), CANONICAL);
  }

  search(start: number, goal: number, outcome: Outcome): void {
    // Starting again with twice the room is rare, and keeps growth out of the loop.
    while (!this.attempt(start, goal, outcome)) {
      const tables = this.words.subarray(0, 1 << this.partBits);
      this.words = new Int32Array((STACK + 1) << ++this.partBits);
      this.words.set(tables);
    }
  }

  /** False if the open list ran out of room. */
  private attempt(start: number, target: number, outcome: Outcome): boolean {
    const stamp = this.nextStamp() | 0;
    const { cells, words } = this;
    const { neighbours } = this.grid;
    const width = this.grid.width | 0;
    const limit = this.maxExpansions | 0;
    const ringMask = (1 << this.partBits) - 1;
    const bottom = STACK << this.partBits;
    const room = (ringMask >> 1) - 8;
    const goal = target | 0;
    const goalY = (goal / width) | 0;
    const goalX = (goal - goalY * width) | 0;
    for (let queue = 1; queue <= QUEUES; queue++) {
      words[BACK + queue] = words[FRONT + queue] = queue << this.partBits;
      words[words[BACK + queue] + 1] = END;
    }
    let top = bottom;
    let level = 0;
    let expanded = 0;
    let generated = 1;
    let stale = 0;
    let cell = start | 0;
    let steps = this.legal[neighbours[cell]];
    cells[cell] = stamp;

    // Invariant: `cell` and all on the stack have f = `level`, and each queue is sorted by f, none of it lower.
    search: while (cell !== goal && expanded < limit) {
      if (((generated - expanded - stale) | 0) > room) return false;
      expanded = (expanded + 1) | 0;
      const y = (cell / width) | 0;
      const reduced = REDUCED_COSTS + (regionOf((cell - Math.imul(y, width) - goalX) | 0, (y - goalY) | 0) << 3);
      for (; steps !== 0; steps &= steps - 1) {
        const direction = 31 ^ Math.clz32(steps & (0 - steps));
        const next = (cell + words[OFFSET + direction]) | 0;
        const reducedCost = words[(reduced + direction) | 0];
        const f = (level + (reducedCost >> 3)) | 0;
        const old = cells[next];
        if ((old & STAMP_MASK) === stamp && (((f << F_SHIFT) - (old & F_MASK)) | 0) >= 0) continue;
        cells[next] = (f << F_SHIFT) | stamp | direction;
        generated = (generated + 1) | 0;
        if (reducedCost === 0) {
          words[top] = (next << 3) | direction;
          top = (top + 1) | 0;
        } else {
          const slot = words[BACK + (reducedCost & 7)];
          const after = (slot & ~ringMask) | ((slot + 2) & ringMask);
          words[slot] = (next << 3) | direction;
          words[slot | 1] = f;
          words[after | 1] = END;
          words[BACK + (reducedCost & 7)] = after;
        }
      }

      // Move on to the least f at the front of a queue. Which queue has it is random, so this is branch-free.
      while (top === bottom) {
        const f1 = words[words[FRONT + 1] | 1];
        const f2 = words[words[FRONT + 2] | 1];
        const f3 = words[words[FRONT + 3] | 1];
        const f4 = words[words[FRONT + 4] | 1];
        const f5 = words[words[FRONT + 5] | 1];
        level = lesser(lesser(lesser(f1, f2), lesser(f3, f4)), f5);
        if (level >= REBASE) {
          if (level === END) break search;
          this.rebase();
          continue;
        }
        let queues = (+(f1 === level) << 1) | (+(f2 === level) << 2) | (+(f3 === level) << 3);
        queues |= (+(f4 === level) << 4) | (+(f5 === level) << 5);
        do {
          const queue = 31 ^ Math.clz32(queues);
          queues ^= 1 << queue;
          let slot = words[FRONT + queue];
          do {
            const entry = words[slot];
            // An entry is stale if its cell has since been given a lower f.
            const fresh = +((cells[entry >> 3] & F_MASK) === level << F_SHIFT);
            words[top] = entry;
            top = (top + fresh) | 0;
            stale = (stale + 1 - fresh) | 0;
            slot = (slot & ~ringMask) | ((slot + 2) & ringMask);
          } while (words[slot | 1] === level);
          words[FRONT + queue] = slot;
        } while (queues !== 0);
      }
      top = (top - 1) | 0;
      const entry = words[top];
      cell = entry >> 3;
      steps = words[CANONICAL + (((entry & 7) << 8) | neighbours[cell])];
    }
    outcome.expanded = expanded;
    outcome.generated = generated;
    outcome.gaveUp = cell !== goal && level !== END;
    if (cell === goal) this.trace(start, goal, outcome);
    return true;
  }

  /** Keeps f within 32 bits on a long route. The cells hold too few bits of f to notice. */
  private rebase(): void {
    const { words, partBits } = this;
    for (let slot = (1 << partBits) + 1; slot < STACK << partBits; slot += 2)
      if (words[slot] !== END) words[slot] -= REBASE;
  }

  private trace(start: number, goal: number, outcome: Outcome): void {
    const { cells, words } = this;
    const { path } = outcome;
    let diagonals = 0;
    for (let cell = goal; cell !== start; cell -= words[OFFSET + (cells[cell] & 7)]) {
      path.push(cell);
      diagonals += (cells[cell] >> 2) & 1;
    }
    outcome.cost = (path.length - diagonals + diagonals * Math.SQRT2) * this.grid.minCost;
    path.push(start);
    path.view().reverse();
  }

  private nextStamp(): number {
    if (this.stamp === STAMP_MASK) {
      this.cells.fill(0);
      this.stamp = 0;
    }
    this.stamp += STAMP_STEP;
    return this.stamp;
  }
}

function lesser(a: number, b: number): number {
  const difference = (a - b) | 0;
  return (b + (difference & (difference >> 31))) | 0;
}
