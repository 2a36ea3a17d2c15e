import type { RouteMap } from '../map/map.js';
import type { Streets } from '../map/snap/streets.js';
import { AT_NODE, type Spot } from '../map/spot.js';
import type { Seeds } from './seeds.js';

/**
 * Joins spots to the graph that is searched. A part of a street costs its share of the whole. Under reweighting a spot's
 * potential lies between those of its street's ends, in proportion, so that holds for reduced costs too.
 */
export class Connector {
  private readonly potential?: Float64Array;
  private readonly sinkOf?: Int32Array;
  readonly streets: Streets;

  /** Without `streets`, every spot must be at a node. */
  constructor(map: RouteMap, streets?: Streets) {
    this.potential = map.kind === 'graph' ? map.reweighting?.potential : undefined;
    this.sinkOf = map.kind === 'graph' ? map.sinkOf : undefined;
    this.streets = streets as Streets;
  }

  /** The nodes by which a route can leave a spot, or with `arriving` reach it. */
  seed(spot: Spot, arriving: boolean, seeds: Seeds): Seeds {
    if (spot.street === AT_NODE) return seeds.only(arriving && this.sinkOf ? this.sinkOf[spot.node] : spot.node);
    const { street, share } = spot;
    const { table, forward, backward } = this.streets;
    const ends = arriving ? table.tail : table.head;
    const along = forward[street];
    const against = backward[street];
    seeds.count = 0;
    seeds.add(ends[along], (arriving ? share : 1 - share) * this.weightOf(along));
    if (against < 0) return seeds;
    const offset = (arriving ? 1 - share : share) * this.weightOf(against);
    // Both ways round a loop lead to one node.
    if (ends[against] === ends[along]) seeds.offsets[0] = Math.min(seeds.offsets[0], offset);
    else seeds.add(ends[against], offset);
    return seeds;
  }

  /** Whether the seed at `node` is reached in the street's own direction. */
  runsForward({ street, share }: Spot, arriving: boolean, node: number): boolean {
    const { table, forward, backward } = this.streets;
    const [along, against] = [forward[street], backward[street]];
    if (table.tail[along] !== table.head[along]) return (arriving ? table.tail : table.head)[along] === node;
    const part = arriving ? share : 1 - share;
    return against < 0 || part * this.weightOf(along) <= (1 - part) * this.weightOf(against);
  }

  /** From one share of a street to another without leaving it. Infinity if its direction forbids that. */
  direct(street: number, from: number, to: number): number {
    const row = (to >= from ? this.streets.forward : this.streets.backward)[street];
    return row < 0 ? Infinity : Math.abs(to - from) * this.weightOf(row);
  }

  potentialAt({ node, street, share }: Spot): number {
    const { potential } = this;
    if (!potential || street === AT_NODE) return potential?.[node] ?? 0;
    const { table, forward } = this.streets;
    return (1 - share) * potential[table.tail[forward[street]]] + share * potential[table.head[forward[street]]];
  }

  private weightOf(row: number): number {
    const { potential } = this;
    const { tail, head, cost } = this.streets.table;
    return potential ? Math.max(0, cost[row] + (potential[tail[row]] - potential[head[row]])) : cost[row];
  }
}
