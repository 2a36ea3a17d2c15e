import { withRoom } from '../../base/arrays.js';
import type { Seeds } from '../seeds.js';
import { AT_NODE, type Spot } from '../spot.js';
import type { Measure, RowValues, Streets } from './edge-table.js';
import type { Graph } from './graph.js';
import { RowSegments } from './segments.js';
import { findTurn, type Turns } from './turns/expand.js';

/** Joins spots to the graph that is searched. A part of a street costs its share of the whole, and a walk to it its metres. */
export class Connector {
  readonly streets: Streets;
  /** For each seed of the last spot on a street, the row that leads between them. */
  rows: Int32Array = new Int32Array(8);
  private readonly potential?: Float64Array;
  private readonly turns?: Turns;
  private readonly segments: RowSegments;
  /** What a metre between a point and its spot costs. */
  readonly walkCost: number;

  /** Without `streets`, every spot must be at a node or an inner node. */
  constructor({ reweighting, turns, offStreet, inner, edges }: Partial<Graph>, streets?: Streets) {
    this.segments = new RowSegments({ edges, inner });
    this.potential = reweighting?.potential;
    this.turns = turns;
    this.walkCost = offStreet?.cost ?? 0;
    this.streets = (streets ?? inner?.streets) as Streets;
  }

  /** The nodes by which a route can leave a spot, or with `arriving` reach it. */
  seed(spot: Spot, arriving: boolean, seeds: Seeds): Seeds {
    const { turns } = this;
    if (spot.street === AT_NODE) {
      seeds.only(spot.node);
      if (arriving && turns)
        for (let copy = turns.nextCopy[spot.node]; copy >= 0; copy = turns.nextCopy[copy]) seeds.add(copy, 0);
    } else {
      seeds.count = 0;
      this.link(spot, true, arriving, seeds);
      if (this.streets.backward[spot.street] >= 0) this.link(spot, false, arriving, seeds);
    }
    if (spot.walk > 0) for (let i = 0; i < seeds.count; i++) seeds.offsets[i] += spot.walk * this.walkCost;
    if (this.potential) reweight(seeds, arriving, this.potential);
    return seeds;
  }

  /**
   * From one spot to another without passing a node, in the input's costs or in another `measure`. Infinity unless they are on
   * one street whose direction allows it, or are one point.
   */
  direct(start: Spot, goal: Spot, measure?: Omit<Measure, 'name'>): number {
    if (start.isSamePoint(goal)) return 0;
    if (start.street === AT_NODE || start.street !== goal.street) return Infinity;
    const walks = (start.walk + goal.walk) * (measure ? (measure.offStreet ?? 0) : this.walkCost);
    return walks + this.along(start.street, start.share, goal.share, measure);
  }

  /** From one share of a street to another. */
  along(street: number, from: number, to: number, measure?: RowValues): number {
    const row = (to >= from ? this.streets.forward : this.streets.backward)[street];
    return to === from
      ? 0
      : row < 0
        ? Infinity
        : this.part(row, to > from ? from : 1 - from, Math.abs(to - from), measure);
  }

  /** The cost or a measure of the `length` of a row after `from`. Both are shares of it. */
  part(row: number, from: number, length: number, measure?: RowValues): number {
    const { cost, uneven } = this.streets.table;
    return this.segments.part(measure ? measure.values : cost, measure ? measure.uneven : uneven, row, from, length);
  }

  /** The part of a measure that lies between a spot and its seed at `node`, which `row` joins. */
  measureOfLink({ street, share, walk }: Spot, arriving: boolean, node: number, row: number, measure: Measure): number {
    const { ofTurns, offStreet = 0 } = measure;
    if (street === AT_NODE) return walk * offStreet;
    const length = arriving === (row === this.streets.forward[street]) ? share : 1 - share;
    const part = walk * offStreet + this.part(row, arriving ? 0 : 1 - length, length, measure);
    return arriving && ofTurns ? part + ofTurns[findTurn(this.turns as Turns, node, row)] : part;
  }

  private link({ street, share }: Spot, isForward: boolean, arriving: boolean, seeds: Seeds): void {
    const { turns } = this;
    const { table, forward, backward } = this.streets;
    const row = (isForward ? forward : backward)[street];
    const length = arriving === isForward ? share : 1 - share;
    const part = this.part(row, arriving ? 0 : 1 - length, length);
    if (part === Infinity) return;
    const byTurns = arriving && turns;
    const nodes = turns ? (arriving ? turns.from : turns.arrival) : arriving ? table.tail : table.head;
    const end = byTurns ? turns.firstTurn[row + 1] : row + 1;
    for (let at = byTurns ? turns.firstTurn[row] : row; at < end; at++) {
      const offset = byTurns ? part + turns.cost[at] : part;
      // Both ways round a loop can lead to one node.
      const seed = seeds.indexOf(nodes[at]);
      if (seed < 0) seeds.add(nodes[at], offset);
      else if (offset < seeds.offsets[seed]) seeds.offsets[seed] = offset;
      else continue;
      this.rows = withRoom(this.rows, seeds.count);
      this.rows[seed < 0 ? seeds.count - 1 : seed] = row;
    }
  }
}

/** Turns the offsets into reduced costs, by giving the end the potential at which the least of them is 0. */
function reweight(seeds: Seeds, arriving: boolean, potential: Float64Array): void {
  const { count, nodes, offsets } = seeds;
  const sign = arriving ? 1 : -1;
  let least = Infinity;
  for (let i = 0; i < count; i++) {
    offsets[i] += sign * potential[nodes[i]];
    least = Math.min(least, offsets[i]);
  }
  for (let i = 0; i < count; i++) offsets[i] -= least;
  seeds.potential = count > 0 ? sign * least : 0;
}
