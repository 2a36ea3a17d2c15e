// ALT from both ends, with average potentials: Goldberg and Harrelson, "Computing the Shortest Path", 2005. Its open lists are the
// unsorted buckets of `surface.ts`.

import { IntList } from '../../base/arrays.js';
import { UNSET_DOUBLE } from '../../base/double.js';
import { type Grid, gridPathCost } from '../../map/grid/grid.js';
import { DX, DY, legalSteps, STEP_LENGTH } from '../../map/grid/moves.js';
import { BucketRing } from '../bucket-ring.js';
import type { Search } from '../search.js';
import { betweenSingleSeeds, FLOAT32_NOISE, type Outcome } from '../search.js';
import type { BorderLandmarks } from './border-landmarks.js';
import { BAND, BORDER_LANDMARKS, cellInSlot, slotCount, slotOf } from './border-landmarks.js';
import { bucketWidth } from './surface.js';

/** A slot's numbers, in half a cache line. First come its two distances: 0 until it is reached, and negated while it is closed. */
const [POTENTIAL, HALF_COST, NUMBERS] = [2, 3, 4];
/** A bucket is this share of a cheap step, since potentials make many steps cost next to nothing. */
const NARROWER = 0.25;

export function altSearch(grid: Grid, landmarks: BorderLandmarks): Search {
  return betweenSingleSeeds(new Alt(grid, landmarks));
}

/** Which of the two it is, is random, so this has no branch. */
const larger = (a: number, b: number): number => (a + b + Math.abs(a - b)) * 0.5;

class Alt {
  private readonly slots: Float64Array;
  /** By slot, the set of its steps. By its row in the band and a direction, what a step adds to a slot. */
  private readonly steps: Uint8Array;
  private readonly offset: Int32Array;
  private readonly met = new IntList();
  private readonly rings: BucketRing[];
  /** The distances of the start to each landmark, and then those of the goal. */
  private readonly ends = new Float64Array(2 * BORDER_LANDMARKS);
  /** The key of each side's first cell, where its first bucket begins. */
  private readonly floors = new Float64Array(2);
  private readonly width: number;
  /** More than the rounding of the landmarks' distances can add to the keys of both sides. */
  private readonly margin: number;
  private best = UNSET_DOUBLE;
  private meeting = 0;

  constructor(
    private readonly grid: Grid,
    private readonly landmarks: BorderLandmarks,
  ) {
    const { width, height, cost, minCost, maxCost, neighbours } = grid;
    this.slots = new Float64Array(NUMBERS * slotCount(grid));
    this.steps = new Uint8Array(slotCount(grid));
    const legal = legalSteps(grid);
    for (let row = 0; row < height; row++) {
      for (let cell = row * width, slot = slotOf(grid, 0, row); cell < (row + 1) * width; cell++, slot += BAND) {
        this.slots[NUMBERS * slot + HALF_COST] = (cost ? cost[cell] : minCost) / 2;
        this.steps[slot] = legal[neighbours[cell]];
      }
    }
    this.offset = new Int32Array(8 * BAND).map(
      (_, i) => slotOf(grid, DX[i & 7], BAND + (i >> 3) + DY[i & 7]) - slotOf(grid, 0, BAND + (i >> 3)),
    );
    this.margin = 8 * FLOAT32_NOISE * landmarks.furthest * minCost;
    this.width = Math.max(NARROWER * bucketWidth(grid), this.margin / 1024);
    this.rings = [0, 1].map(() => new BucketRing((2 * Math.SQRT2 * maxCost + 2 * this.margin) / this.width));
  }

  search(start: number, goal: number, outcome: Outcome): void {
    const { slots, rings, floors, met, grid } = this;
    const ends = [start, goal].map((cell) => slotOf(grid, cell % grid.width, Math.floor(cell / grid.width)));
    for (const [side, end] of ends.entries())
      this.ends.set(
        this.landmarks.distances.subarray(end * BORDER_LANDMARKS, (end + 1) * BORDER_LANDMARKS),
        side * BORDER_LANDMARKS,
      );
    for (const [side, end] of ends.entries()) {
      this.meet(end);
      // A distance starts above 0, so that it has a sign.
      slots[NUMBERS * end + side] = grid.minCost;
      floors[side] = grid.minCost + (1 - 2 * side) * slots[NUMBERS * end + POTENTIAL];
      rings[side].clear();
      rings[side].add(0, end);
    }
    this.best = start === goal ? 0 : Infinity;
    this.meeting = ends[0];
    outcome.generated = 2;
    while (
      rings[0].size > 0 &&
      rings[1].size > 0 &&
      floors[0] + floors[1] + (rings[0].current + rings[1].current) * this.width <= this.best + this.margin
    )
      this.expandBucket(+(rings[1].size < rings[0].size), outcome);
    if (this.best < Infinity) {
      this.descend(0, ends[0], outcome.path);
      outcome.path.view().reverse();
      outcome.path.length--;
      this.descend(1, ends[1], outcome.path);
      outcome.cost = gridPathCost(grid, outcome.path.view());
    }
    for (let i = 0; i < met.length; i++) slots[met.items[i] << 2] = slots[(met.items[i] << 2) + 1] = 0;
    met.length = 0;
  }

  private expandBucket(side: number, outcome: Outcome): void {
    const { slots, offset } = this;
    const ring = this.rings[side];
    const { items, length } = ring.take();
    const sign = 1 - 2 * side;
    const perUnit = 1 / this.width;
    const floor = this.floors[side] + ring.current * this.width;
    for (let i = length - 1; i >= 0; i--) {
      const slot = items[i];
      const distance = slots[(slot << 2) + side];
      if (distance < 0) continue;
      slots[(slot << 2) + side] = -distance;
      outcome.expanded++;
      const half = slots[(slot << 2) + HALF_COST];
      for (let steps = this.improved(slot, side); steps !== 0; steps &= steps - 1) {
        const direction = 31 ^ Math.clz32(steps & (0 - steps));
        const next = slot + offset[((slot & (BAND - 1)) << 3) | direction];
        const at = next << 2;
        const across = Math.abs(slots[at + 1 - side]);
        if (across + Math.abs(slots[at + side]) === 0) this.meet(next);
        const offer = distance + STEP_LENGTH[direction] * (half + slots[at + HALF_COST]);
        slots[at + side] = offer;
        outcome.generated++;
        ring.add(Math.max(0, (offer + sign * slots[at + POTENTIAL] - floor) * perUnit) | 0, next);
        if (across === 0 || offer + across >= this.best) continue;
        this.best = offer + across;
        this.meeting = next;
      }
    }
  }

  /** The steps by which a closed slot improves its neighbours. Those are random, so this finds them without a branch. */
  private improved(slot: number, side: number): number {
    const { slots, offset } = this;
    const distance = -slots[(slot << 2) + side];
    const half = slots[(slot << 2) + HALF_COST];
    let improved = 0;
    for (let steps = this.steps[slot]; steps !== 0; steps &= steps - 1) {
      const direction = 31 ^ Math.clz32(steps & (0 - steps));
      const at = (slot + offset[((slot & (BAND - 1)) << 3) | direction]) << 2;
      const known = Math.abs(slots[at + side]);
      improved |=
        (+(known === 0) | +(distance + STEP_LENGTH[direction] * (half + slots[at + HALF_COST]) < known)) << direction;
    }
    return improved;
  }

  /** Gives a slot its potential: half of the estimate to the goal less that from the start. */
  private meet(slot: number): void {
    const { ends } = this;
    const { distances } = this.landmarks;
    const at = slot * BORDER_LANDMARKS;
    let fromStart = 0;
    let toGoal = 0;
    for (let landmark = 0; landmark < BORDER_LANDMARKS; landmark += 2) {
      const one = distances[at + landmark];
      const other = distances[at + landmark + 1];
      const goal = BORDER_LANDMARKS + landmark;
      fromStart = larger(fromStart, larger(Math.abs(one - ends[landmark]), Math.abs(other - ends[landmark + 1])));
      toGoal = larger(toGoal, larger(Math.abs(one - ends[goal]), Math.abs(other - ends[goal + 1])));
    }
    this.slots[(slot << 2) + POTENTIAL] = ((toGoal - fromStart) * this.grid.minCost) / 2;
    this.met.push(slot);
  }

  /** Appends the cells from the meeting to one end, each the neighbour by which the one before is nearest to it. */
  private descend(side: number, end: number, path: IntList): void {
    const { slots, offset } = this;
    for (let slot = this.meeting; ; ) {
      path.push(cellInSlot(this.grid, slot));
      if (slot === end) return;
      const half = slots[(slot << 2) + HALF_COST];
      let best = slot;
      for (let steps = this.steps[slot], least = Infinity; steps !== 0; steps &= steps - 1) {
        const direction = 31 ^ Math.clz32(steps & (0 - steps));
        const at = (slot + offset[((slot & (BAND - 1)) << 3) | direction]) << 2;
        const length = Math.abs(slots[at + side]) + STEP_LENGTH[direction] * (half + slots[at + HALF_COST]);
        if (slots[at + side] === 0 || length >= least) continue;
        best = at >> 2;
        least = length;
      }
      slot = best;
    }
  }
}
