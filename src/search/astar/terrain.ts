// A* with the buckets of Dinitz, "Economical Algorithms for Finding Shortest Paths in a Network", 1978.

import { withRoom } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import { type Grid, gridPathCost } from '../../map/grid/grid.js';
import { legalSteps, STEP_LENGTH, stepOffsets } from '../../map/grid/moves.js';
import { canonicalSteps, onwardSteps } from '../grid/canonical.js';
import type { Distance } from '../heuristics/distances.js';
import { betweenSingleSeeds, type Outcome, ROUNDING, type Search } from '../search.js';
import type { Buckets } from './buckets.js';
import { reducedCosts, regionOf } from './reduced-costs.js';

// One buffer holds the tables, the two lists of each bucket, and then the entries. The first two offsets count in floats.
const REDUCED_COSTS = 0;
const LENGTHS = 360;
const OFFSET = 768;
const STEPS = 1024;
const LISTS = STEPS + 2 * 8 * 256;

// An entry is two floats, f and its cell's cost, and then these words.
const ARRIVAL = 4;
const EXITS = 5;
const NEXT = 6;
const ENTRY = 8;
/** In place of an arrival, once a better entry has been made for the cell. */
const STALE = -1;
/** Beside the exits: they all lead to cells that cost the same as this one. */
const EVEN = 256;
const LAST_STAMP = 2 ** 30;

/**
 * A* on a grid with terrain costs, which leaves most of its open list unsorted: see `Buckets`. It expands the cells that
 * any A* must, each once and by a cheapest route. `metric` must be consistent and linear within each octant.
 */
export function terrainAStar(grid: Grid, buckets: Buckets, metric: Distance, maxExpansions: number): Search {
  return betweenSingleSeeds(new TerrainAStar(grid, buckets, metric, Math.min(maxExpansions, 2 ** 30)));
}

export class TerrainAStar {
  /** An open cell has `~entry`, and a closed one `stamp` plus its direction of arrival. Any other is not reached. */
  private readonly cells: Int32Array;
  private readonly heap = new MinHeap();
  private readonly legal: Uint8Array;
  private readonly firstEntry: number;
  private words: Int32Array;
  private floats: Float64Array;
  private stamp = 0;
  private bucket = 0;

  constructor(
    private readonly grid: Grid,
    private readonly buckets: Buckets,
    metric: Distance,
    private readonly maxExpansions: number,
  ) {
    this.cells = new Int32Array(grid.nodeCount);
    this.legal = legalSteps(grid);
    this.firstEntry = LISTS + 2 * buckets.ring;
    this.words = new Int32Array(this.firstEntry + 4096 * ENTRY);
    this.floats = new Float64Array(this.words.buffer);
    const reduced = reducedCosts(metric, grid.moves).map((reducedCost) => reducedCost * grid.minCost);
    this.floats.set(reduced, REDUCED_COSTS);
    this.floats.set(STEP_LENGTH, LENGTHS);
    this.words.set(stepOffsets(grid.width), OFFSET);
    this.words.set([...onwardSteps(grid), ...Array.from(canonicalSteps(grid), (steps) => steps | EVEN)], STEPS);
  }

  search(start: number, goal: number, outcome: Outcome): void {
    // Starting again with twice the room is rare, and keeps growth out of the loop.
    while (!this.attempt(start, goal, outcome)) {
      this.words = withRoom(this.words, 2 * this.words.length);
      this.floats = new Float64Array(this.words.buffer);
    }
  }

  /**
   * False if the open list ran out of room. This is one call a query on purpose: V8 can leave a short function with
   * nested loops to start in its interpreter on every call, at a quarter of the speed.
   */
  private attempt(start: number, target: number, outcome: Outcome): boolean {
    let rest = this.begin(start) | 0;
    const { cells, words, floats } = this;
    const { neighbours, minCost } = this.grid;
    const { perUnit, expensive } = this.buckets;
    const cost = this.grid.cost as Float64Array;
    const even = this.grid.even as Uint8Array;
    const width = this.grid.width | 0;
    const ringMask = (this.buckets.ring - 1) | 0;
    const limit = this.maxExpansions | 0;
    const room = (words.length - 8 * ENTRY) | 0;
    const stamp = this.stamp | 0;
    const goal = target | 0;
    const goalY = (goal / width) | 0;
    const goalX = (goal - goalY * width) | 0;
    let used = (rest + ENTRY) | 0;
    let spare = 0;
    let taken = 0;
    let expanded = 0;
    let generated = 1;
    let best = Infinity;
    let gaveUp = false;

    // Invariant: the cells in the list `rest` have their final f. The goal's bucket is finished, since it may hold cells
    // whose f is lower.
    while (taken < generated && used <= room) {
      if (rest === 0) rest = this.nextList(best === Infinity) | 0;
      if (rest === 0) break;
      const level = floats[rest >> 1];
      const here = floats[(rest >> 1) | 1];
      const arrival = words[rest | ARRIVAL];
      const exits = words[rest | EXITS];
      const after = words[rest | NEXT];
      words[rest | NEXT] = spare;
      spare = rest;
      rest = after;
      taken = (taken + 1) | 0;
      if (arrival === STALE) continue;
      const cell = arrival >> 3;
      cells[cell] = stamp | (arrival & 7);
      if (cell === goal) best = level * (1 - ROUNDING);
      if (level >= best) continue;
      if (expanded >= limit) {
        gaveUp = true;
        break;
      }
      expanded = (expanded + 1) | 0;
      const y = (cell / width) | 0;
      const reduced = REDUCED_COSTS + (regionOf((cell - Math.imul(y, width) - goalX) | 0, (y - goalY) | 0) << 3);
      for (let steps = exits & 255; steps !== 0; steps &= steps - 1) {
        const direction = 31 ^ Math.clz32(steps & (0 - steps));
        const next = (cell + words[OFFSET | direction]) | 0;
        const known = cells[next];
        if (known >= stamp) continue;
        const there = exits & EVEN ? here : cost[next];
        const reducedCost = floats[reduced | direction] + floats[LENGTHS | direction] * ((here + there) / 2 - minCost);
        const f = level + reducedCost;
        if (known < 0) {
          if (f >= floats[~known >> 1] * (1 - ROUNDING)) continue;
          words[~known | ARRIVAL] = STALE;
        }
        let entry = spare;
        if (entry !== 0) spare = words[entry | NEXT];
        else {
          entry = used;
          used = (used + ENTRY) | 0;
        }
        cells[next] = ~entry;
        floats[entry >> 1] = f;
        floats[(entry >> 1) | 1] = there;
        words[entry | ARRIVAL] = (next << 3) | direction;
        // Looked up now, while nothing waits for the answer.
        words[entry | EXITS] = words[(STEPS + ((even[next] << 11) | (direction << 8) | neighbours[next])) | 0];
        generated = (generated + 1) | 0;
        if (reducedCost === 0) {
          words[entry | NEXT] = rest;
          rest = entry;
        } else {
          const to = LISTS + ((((f * perUnit) & ringMask) << 1) | (+(there >= expensive) & +(next !== goal)));
          words[entry | NEXT] = words[to];
          words[to] = entry;
        }
      }
    }

    this.forget(used);
    if (used > room) return false;
    outcome.expanded = expanded;
    outcome.generated = generated;
    outcome.gaveUp = gaveUp;
    if (best < Infinity && !gaveUp) this.trace(start, goal, outcome);
    return true;
  }

  /** A bucket's cheap cells go first, one at a time in order of f, since they may add to it. Then its expensive ones go. */
  private nextList(mayAdvance: boolean): number {
    const { heap, words, floats } = this;
    for (; ; this.bucket = (this.bucket + 1) & (this.buckets.ring - 1)) {
      const lists = LISTS + 2 * this.bucket;
      for (let entry = words[lists]; entry !== 0; entry = words[entry | NEXT]) {
        heap.incoming = floats[entry >> 1];
        heap.insert(entry);
      }
      words[lists] = 0;
      if (heap.size > 0) {
        const least = heap.pop();
        words[least | NEXT] = 0;
        return least;
      }
      const unsorted = words[lists + 1];
      words[lists + 1] = 0;
      if (unsorted !== 0 || !mayAdvance) return unsorted;
    }
  }

  /** Returns the entry of `start`. f counts from its value there. */
  private begin(start: number): number {
    const { words, grid, firstEntry } = this;
    if (this.stamp === LAST_STAMP) this.cells.fill(0);
    this.stamp = (this.stamp % LAST_STAMP) + 8;
    this.bucket = 0;
    this.heap.clear();
    words.fill(0, LISTS, firstEntry + ENTRY);
    this.floats[firstEntry / 2 + 1] = (grid.cost as Float64Array)[start];
    words[firstEntry | ARRIVAL] = start << 3;
    words[firstEntry | EXITS] = this.legal[grid.neighbours[start]];
    return firstEntry;
  }

  /** Open cells have no stamp to outdate them. */
  private forget(used: number): void {
    const { cells, words } = this;
    for (let entry = this.firstEntry; entry < used; entry += ENTRY) {
      const arrival = words[entry | ARRIVAL];
      if (arrival !== STALE && cells[arrival >> 3] < 0) cells[arrival >> 3] = 0;
    }
  }

  private trace(start: number, goal: number, outcome: Outcome): void {
    const { path } = outcome;
    for (let cell = goal; cell !== start; cell -= this.words[OFFSET + (this.cells[cell] & 7)]) path.push(cell);
    path.push(start);
    outcome.cost = gridPathCost(this.grid, path.view().reverse());
  }
}
