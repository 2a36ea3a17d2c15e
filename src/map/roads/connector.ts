import { withRoom } from '../../base/arrays.js';
import type { Seeds } from '../seeds.js';
import { ANY_WAY, AT_NODE, BACKWARD_WAY, FORWARD_WAY, type Spot } from '../spot.js';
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
      if (spot.ways !== ANY_WAY) seeds.count = 0;
      else if (arriving && turns)
        for (let copy = turns.nextCopy[spot.node]; copy >= 0; copy = turns.nextCopy[copy]) seeds.add(copy, 0);
    } else {
      seeds.count = 0;
      const ways = this.waysOf(spot);
      if (ways & FORWARD_WAY) this.link(spot, true, arriving, seeds);
      if (ways & BACKWARD_WAY) this.link(spot, false, arriving, seeds);
    }
    if (spot.walk > 0) for (let i = 0; i < seeds.count; i++) seeds.offsets[i] += spot.walk * this.walkCost;
    if (spot.turnFrom >= 0 && seeds.count > 0) seeds.offsets[0] += this.turnInto(spot, turns?.cost);
    if (this.potential) reweight(seeds, arriving, this.potential);
    return seeds;
  }

  /** The row between a spot on a street and its seed at `node`. `seeds` is overwritten. */
  rowTo(spot: Spot, arriving: boolean, node: number, seeds: Seeds): number {
    const seed = this.seed(spot, arriving, seeds).indexOf(node);
    return this.rows[seed];
  }

  /** The directions in which a route may pass a spot on a street. */
  waysOf({ street, ways }: Spot): number {
    return this.streets.backward[street] < 0 ? ways & FORWARD_WAY : ways;
  }

  /** What the turn into a start's street adds to the cost, or to a measure. */
  turnInto({ street, ways, turnFrom }: Spot, ofTurns: Float64Array | undefined): number {
    if (turnFrom < 0 || !ofTurns) return 0;
    return ofTurns[
      findTurn(
        this.turns as Turns,
        turnFrom,
        (ways & FORWARD_WAY ? this.streets.forward : this.streets.backward)[street],
      )
    ];
  }

  /** Whether the headings and kerbs of two spots on one street allow the way straight from the one to the other. */
  private allowsDirect(start: Spot, goal: Spot): boolean {
    if ((start.ways & goal.ways) === ANY_WAY) return true;
    const common = this.waysOf(start) & this.waysOf(goal);
    if (start.share === goal.share) return common !== 0 || start.ways === goal.ways;
    return (common & (goal.share > start.share ? FORWARD_WAY : BACKWARD_WAY)) !== 0;
  }

  /**
   * From one spot to another without passing a node, in the input's costs or in another `measure`. Infinity unless they are on
   * one street whose direction allows it, or are one point.
   */
  direct(start: Spot, goal: Spot, measure?: Omit<Measure, 'name'>): number {
    const isSameNode = start.isSameNode(goal);
    if (start.isSamePoint(goal) && (isSameNode || this.allowsDirect(start, goal))) return 0;
    if (!isSameNode && (start.street === AT_NODE || start.street !== goal.street || !this.allowsDirect(start, goal)))
      return Infinity;
    const walks = (start.walk + goal.walk) * (measure ? (measure.offStreet ?? 0) : this.walkCost);
    if (isSameNode) return walks;
    return (
      walks +
      this.turnInto(start, measure ? measure.ofTurns : this.turns?.cost) +
      this.along(start.street, start.share, goal.share, measure)
    );
  }

  /** The least that the way from one share of a street to another can cost. */
  least(street: number, from: number, to: number): number {
    return this.along(street, from, to);
  }

  /** The row that leads from one share of a street to another, or -1 against a one-way street. */
  rowBetween(street: number, from: number, to: number): number {
    return (to >= from ? this.streets.forward : this.streets.backward)[street];
  }

  /** The share of one of its street's rows that lies before a spot. */
  shareOn(row: number, { street, share }: Spot): number {
    return row === this.streets.forward[street] ? share : 1 - share;
  }

  private along(street: number, from: number, to: number, measure?: RowValues): number {
    const row = this.rowBetween(street, from, to);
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

/** The same for searches that run against the arcs, from the goal of a route to its start. */
export class BackwardConnector extends Connector {
  override seed(spot: Spot, arriving: boolean, seeds: Seeds): Seeds {
    super.seed(spot, !arriving, seeds).potential *= -1;
    return seeds;
  }

  override direct(start: Spot, goal: Spot, measure?: Omit<Measure, 'name'>): number {
    return super.direct(goal, start, measure);
  }

  override least(street: number, from: number, to: number): number {
    return super.least(street, to, from);
  }

  override measureOfLink(spot: Spot, arriving: boolean, node: number, row: number, measure: Measure): number {
    return super.measureOfLink(spot, !arriving, node, row, measure);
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
