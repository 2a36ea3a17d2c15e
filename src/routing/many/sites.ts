// The targets that a source reaches without passing a node. Thousands may lie on one street, or be one point, so a source
// looks only at those that could be among its nearest.

import { partitionPoint, sharedCopy } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import { groupBy } from '../../map/network.js';
import type { Connector } from '../../map/roads/connector.js';
import { ANY_WAY, AT_NODE, readSpot, Spot, type Spots } from '../../map/spot.js';

/**
 * A site is a street, or a node that some points walk to. Site s has the spots `members[first[s]]` up to
 * `members[first[s + 1]]`, along the street, with those of one point together.
 */
export interface Sites {
  streetCount: number;
  first: Int32Array;
  members: Int32Array;
}

export function groupBySite(spots: Spots, nodeCount: number): Sites {
  const { street = new Int32Array(0), node, walks } = spots;
  const streetCount = street.reduce((most, own) => Math.max(most, own + 1), 0);
  const count = streetCount + (walks ? nodeCount : 0);
  // The other spots are grouped under one site more, which is then left out.
  const siteOf = (own: number, i: number): number =>
    own !== AT_NODE ? own : walks?.[4 * i] ? streetCount + node[i] : count;
  const { first, members } = groupBy(street.map(siteOf), count + 1);
  for (let site = 0; site < count; site++)
    if (first[site + 1] - first[site] > 1)
      members.subarray(first[site], first[site + 1]).sort((a, b) => compareSpots(spots, a, b) || a - b);
  return { streetCount, first: sharedCopy(first, count + 1), members: sharedCopy(members, first[count]) };
}

/** How far along its site a spot lies. At a node, that is how far its point walks. */
function positionOf({ street, share, walks }: Spots, index: number): number {
  return street?.[index] === AT_NODE ? (walks as Float64Array)[4 * index] : (share as Float64Array)[index];
}

function compareSpots(spots: Spots, one: number, other: number): number {
  const { walks, ways } = spots;
  let order = positionOf(spots, one) - positionOf(spots, other) || (ways ? ways[one] - ways[other] : 0);
  for (let part = 0; walks && part < 4; part++) order ||= walks[4 * one + part] - walks[4 * other + part] || 0;
  return order;
}

const NONE: number[] = [];

/** The spots at a start's node, if a heading may have put them on other streets. */
export function atSameNode(start: Spot, { node, ways }: Spots): number[] {
  if ((start.ways === ANY_WAY && !ways) || !start.isAtNode || start.node < 0) return NONE;
  const found: number[] = [];
  for (let i = node.indexOf(start.node); i >= 0; i = node.indexOf(start.node, i + 1)) found.push(i);
  return found;
}

/** One thread's way through the spots at a source's site. */
export class SiteScan {
  /** The spot that is being visited. */
  readonly goal = new Spot();
  /** The least costs that have counted, negated. */
  private readonly cheapest = new MinHeap();

  constructor(
    private readonly sites: Sites,
    private readonly spots: Spots,
    private readonly connector: Connector,
    private readonly slack: (cost: number) => number,
  ) {}

  /** Visits at least the `nearest` spots that cost at most `bound`, among those for which `visit` says that they count. It may visit one twice. */
  run(start: Spot, bound: number, nearest: number, visit: (index: number, cost: number) => boolean): void {
    const { spots, connector, cheapest, goal } = this;
    const { streetCount, first, members } = this.sites;
    for (const index of atSameNode(start, spots)) {
      const cost = connector.direct(start, readSpot(spots, index, goal));
      if (cost <= bound && cost < Infinity) visit(index, cost);
    }
    const isAtNode = start.street === AT_NODE;
    const site = isAtNode ? streetCount + start.node : start.street;
    if (isAtNode ? start.walk === 0 || site + 1 >= first.length : site >= streetCount) return;
    const own = isAtNode ? start.walk : start.share;
    const middle = partitionPoint(first[site], first[site + 1], (at) => positionOf(spots, members[at]) < own);
    const leastTo = (position: number): number =>
      position === own
        ? 0
        : isAtNode
          ? Infinity
          : start.walk * connector.walkCost + connector.least(site, own, position);
    let limit = bound;
    cheapest.clear();
    // Each step takes the spots of one point, on the side where the next is nearer.
    for (let ahead = middle, behind = middle; ; ) {
      const forward = ahead < first[site + 1] ? leastTo(positionOf(spots, members[ahead])) : Infinity;
      const backward = behind > first[site] ? leastTo(positionOf(spots, members[behind - 1])) : Infinity;
      if (Math.min(forward, backward) > Math.min(limit, Number.MAX_VALUE)) return;
      const model = members[forward <= backward ? ahead : behind - 1];
      const [from, to] =
        forward <= backward
          ? [ahead, partitionPoint(ahead, first[site + 1], (at) => compareSpots(spots, members[at], model) <= 0)]
          : [partitionPoint(first[site], behind, (at) => compareSpots(spots, members[at], model) < 0), behind];
      [ahead, behind] = [Math.max(ahead, to), Math.min(behind, from)];
      const cost = connector.direct(start, readSpot(spots, model, goal));
      for (let at = from, counted = 0; at < to && counted < nearest && cost <= limit && cost < Infinity; at++) {
        if (!visit(members[at], cost) || nearest === Infinity) continue;
        counted++;
        cheapest.push(0, -cost);
        if (cheapest.size > nearest) cheapest.pop();
        if (cheapest.size === nearest) limit = Math.min(limit, this.slack(-cheapest.minKey()));
      }
    }
  }
}
