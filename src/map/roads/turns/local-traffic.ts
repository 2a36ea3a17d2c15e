// Private and destination-only roads. A penalty on them would show in costs, so a route goes through phases instead:
// it may use them to leave where it starts and to arrive where it ends, and never in between.

import { gather } from '../../../base/arrays.js';
import { strongComponents } from '../../components.js';
import { FROM_CORE, spreadCoreFlags, TO_CORE, weakComponents } from '../../islands.js';
import { groupBy } from '../../network.js';
import { LOCAL_ONLY } from '../edge-table.js';
import { BARRIER, GATE } from './junctions.js';
import { type Roads, rowsLeaving } from './roads.js';

/** `LEAVING` lasts until the first node from which public roads lead to a public network. */
export const [THROUGH, LEAVING, ARRIVING] = [0, 1, 2];
export const PHASE_COUNT = 3;
/** A public network is the largest strongly connected part of an island's public roads, or any with this many nodes. */
const LEAST_NODES = 1000;

export class LocalTraffic {
  private readonly obstacle: Uint8Array;
  private readonly isLocal: Uint8Array;
  /** For each node, whether public roads lead from it to a public network (`TO_CORE`), and from one to it. */
  private readonly links: Uint8Array;

  constructor(
    private readonly roads: Roads,
    gates: number[],
    barriers: number[],
  ) {
    this.obstacle = new Uint8Array(roads.nodeIds.count);
    for (const node of gates) this.obstacle[node] = GATE;
    for (const node of barriers) this.obstacle[node] = BARRIER;
    this.isLocal = roads.flags?.map((flags) => flags & LOCAL_ONLY) ?? new Uint8Array(roads.tail.length);
    const links = this.findLinks();
    this.links = this.openLinksBetweenNetworks(links) ? this.findLinks() : links;
  }

  /** The phase of a route that starts at `node`. */
  phaseAt(node: number): number {
    return this.links[node] & TO_CORE ? THROUGH : LEAVING;
  }

  /** The phase at the head of `row`, of a route that starts part of the way along it. */
  phaseOn(row: number, isRestricted: boolean): number {
    return this.isPublicBothWays(row) && this.links[this.roads.tail[row]] & TO_CORE
      ? THROUGH
      : this.after(LEAVING, row, isRestricted);
  }

  /** Whether a route may go part of the way along `row`. It may not pass a gate to get where public roads lead too. */
  mayEnter(phase: number, row: number): boolean {
    const { tail, head } = this.roads;
    if (phase === LEAVING || this.obstacle[tail[row]] !== GATE) return true;
    return !(this.links[head[row]] & FROM_CORE && this.isPublicBothWays(row));
  }

  /**
   * The phase at the head of `row`, or -1 if only through traffic would go all the way. If a turn out of it `isRestricted`,
   * the public road there may be no way out.
   */
  after(phase: number, row: number, isRestricted: boolean): number {
    const { tail, head } = this.roads;
    if (phase === LEAVING) return isRestricted && !this.isPublic(row) ? LEAVING : this.phaseAt(head[row]);
    if (phase === THROUGH && this.isPublic(row) && this.obstacle[tail[row]] !== GATE) return THROUGH;
    return this.links[head[row]] & FROM_CORE ? -1 : ARRIVING;
  }

  private isPublic(row: number): boolean {
    return !this.isLocal[row];
  }

  private isPublicBothWays(row: number): boolean {
    const { tail, head } = this.roads;
    const isWayBack = (other: number): boolean => head[other] === tail[row] && this.isPublic(other);
    return this.isPublic(row) && rowsLeaving(this.roads, head[row]).some(isWayBack);
  }

  private findLinks(): Uint8Array {
    const { tail, head, nodeIds } = this.roads;
    const { count } = nodeIds;
    const isLink = (row: number): boolean => this.isPublic(row) && this.obstacle[tail[row]] === 0;
    // The other rows are grouped under one node more, which is then left out.
    const { first, members } = groupBy(
      tail.map((node, row) => (isLink(row) ? node : count)),
      count + 1,
    );
    const network = { firstOut: first.subarray(0, count + 1), head: gather(head, members) };
    const components = strongComponents(network);
    const { component } = components;
    const size = new Int32Array(components.count);
    for (let node = 0; node < count; node++) size[component[node]]++;

    const island = weakComponents(count, tail, head);
    const largest = new Int32Array(count + 1).fill(-1);
    for (let node = 0; node < count; node++) {
      if (size[component[node]] > (size[largest[island[node]]] ?? 1)) largest[island[node]] = component[node];
    }
    const flags = new Uint8Array(components.count);
    for (let row = 0; row < tail.length; row++) {
      if (!isLink(row)) continue;
      const best = largest[island[tail[row]]];
      // Where public roads form no cycle at all, each of them counts as a network.
      for (let end = 0; end < 2; end++) {
        const part = component[(end === 0 ? tail : head)[row]];
        if ((best < 0 && this.obstacle[head[row]] === 0) || part === best || size[part] >= LEAST_NODES)
          flags[part] = FROM_CORE | TO_CORE;
      }
    }
    spreadCoreFlags(network, component, components.members, flags);
    return gather(flags, component);
  }

  /** Where only local roads or gates join two public networks, a route has to pass them. Returns whether there were any. */
  private openLinksBetweenNetworks(links: Uint8Array): boolean {
    const { tail, head, nodeIds } = this.roads;
    const { obstacle, isLocal } = this;
    const joinedBy = (test: (row: number) => boolean): Int32Array =>
      weakComponents(
        nodeIds.count,
        tail,
        head.map((node, row) => (test(row) ? node : tail[row])),
      );
    const isInNetwork = (node: number): boolean => links[node] !== 0 && obstacle[node] === 0;
    const network = joinedBy((row) => !isLocal[row] && isInNetwork(tail[row]) && isInNetwork(head[row]));
    // The roads outside all networks fall into pockets. A local road between two networks' nodes is a pocket by itself.
    const pocket = joinedBy((row) => !isInNetwork(tail[row]) && !isInNetwork(head[row]));
    const touched = new Int32Array(nodeIds.count + 1);
    const SEVERAL = -1;
    for (let row = 0; row < tail.length; row++) {
      const inside = isInNetwork(tail[row]) ? head[row] : tail[row];
      const outside = tail[row] + head[row] - inside;
      if (isInNetwork(inside) || !isInNetwork(outside) || obstacle[inside] === BARRIER) continue;
      const known = touched[pocket[inside]];
      touched[pocket[inside]] = known === 0 || known === network[outside] ? network[outside] : SEVERAL;
    }
    let hasOpened = false;
    for (let row = 0; row < tail.length; row++) {
      const inside = isInNetwork(tail[row]) ? head[row] : tail[row];
      const isNeeded = isInNetwork(inside)
        ? network[tail[row]] !== network[head[row]]
        : touched[pocket[inside]] === SEVERAL;
      if (!isNeeded || !(isLocal[row] || obstacle[inside] === GATE)) continue;
      isLocal[row] = 0;
      if (obstacle[inside] === GATE) obstacle[inside] = 0;
      hasOpened = true;
    }
    return hasOpened;
  }
}
