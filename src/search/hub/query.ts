// Abraham, Delling, Goldberg and Werneck, "Hierarchical Hub Labelings for Shortest Paths", 2012.

import { IntList, lastAtMost } from '../../base/arrays.js';
import type { Seeds } from '../../map/seeds.js';
import type { HierarchyQuery } from '../ch/hierarchy-search.js';
import { ChQuery } from '../ch/query.js';
import { NO_TOP_TABLE } from '../ch/top-table.js';
import { Outcome } from '../search.js';
import type { Labels } from './label-list.js';
import type { HubLabels } from './labeller.js';

/**
 * The hub label query: the least sum of distances over the hubs that both ends have.
 *
 * A SIMD merge in WebAssembly is not faster by a clear margin, and could not read labels past 4 GiB.
 */
export class HubQuery implements HierarchyQuery {
  /** By hub plus 1. Slot 0 takes the offers that lose, which spares a branch. */
  private readonly known: Float64Array;
  /** The hub of the last route. */
  top = 0;
  /** Kept only so that the compiler cannot drop the reads. */
  fetched = 0;
  /** Labels within a core do not show the way to their hubs. */
  private readonly chQuery?: ChQuery;
  private readonly descent = new IntList();

  constructor(private readonly index: HubLabels) {
    const { hierarchy } = index;
    this.known = new Float64Array(hierarchy.up.nodeCount + 1).fill(Infinity);
    if (hierarchy.levelStarts[1] > 0 && !index.showsRoutes) this.chQuery = new ChQuery(hierarchy, NO_TOP_TABLE);
  }

  meet(from: Seeds, to: Seeds, outcome: Outcome): void {
    outcome.expanded = from.count + to.count;
    if (from.count === 1 && to.count === 1) this.merge(from, to, outcome);
    else this.scatter(from, to, outcome);
  }

  private merge(from: Seeds, to: Seeds, outcome: Outcome): void {
    const { forward, backward } = this.index;
    let here = forward.first[from.nodes[0]];
    let there = backward.first[to.nodes[0]];
    const hereEnd = forward.first[from.nodes[0] + 1];
    const thereEnd = backward.first[to.nodes[0] + 1];
    this.fetched = prefetch(forward, here, hereEnd) ^ prefetch(backward, there, thereEnd);
    outcome.generated = hereEnd - here + thereEnd - there;
    const { hub, distance } = forward;
    const { hub: hubs, distance: distances } = backward;
    let best = Infinity;
    while (here < hereEnd && there < thereEnd) {
      const one = hub[here];
      const other = hubs[there];
      const length = distance[here] + distances[there];
      // Which label is ahead is random, so this is branch-free.
      here = (here + +(one <= other)) | 0;
      there = (there + +(one >= other)) | 0;
      if (!(+(one === other) & +(length < best))) continue;
      best = length;
      this.top = one;
    }
    outcome.cost = from.offsets[0] + best + to.offsets[0];
  }

  /** An end has a label for each of its seeds. Spread the start's over an array by hub, and look the goal's up. */
  private scatter(from: Seeds, to: Seeds, outcome: Outcome): void {
    const { known } = this;
    const { forward, backward } = this.index;
    const { first, hub, distance } = forward;
    let fetched = 0;
    for (let i = 0; i < from.count && i < 2; i++)
      fetched ^= prefetch(forward, first[from.nodes[i]], first[from.nodes[i] + 1]);
    for (let i = 0; i < to.count && i < 2; i++)
      fetched ^= prefetch(backward, backward.first[to.nodes[i]], backward.first[to.nodes[i] + 1]);
    this.fetched = fetched;
    let entries = 0;
    for (let i = 0; i < from.count; i++) {
      const cost = from.offsets[i];
      const end = first[from.nodes[i] + 1];
      entries += end - first[from.nodes[i]];
      for (let entry = first[from.nodes[i]]; entry < end; entry++) {
        const offer = cost + distance[entry];
        const slot = (hub[entry] + 1) | 0;
        // From the third label on, which offer wins is random, so this is branch-free.
        if (i > 1) known[slot & (0 - +(offer < known[slot]))] = offer;
        else if (offer < known[slot]) known[slot] = offer;
      }
    }
    let best = Infinity;
    for (let i = 0; i < to.count; i++) {
      const { hub: hubs, distance: distances } = backward;
      const cost = to.offsets[i];
      const end = backward.first[to.nodes[i] + 1];
      entries += end - backward.first[to.nodes[i]];
      for (let entry = backward.first[to.nodes[i]]; entry < end; entry++) {
        const length = known[(hubs[entry] + 1) | 0] + distances[entry] + cost;
        if (length >= best) continue;
        best = length;
        this.top = hubs[entry];
      }
    }
    for (let i = 0; i < from.count; i++) {
      for (let entry = first[from.nodes[i]], end = first[from.nodes[i] + 1]; entry < end; entry++)
        known[(hub[entry] + 1) | 0] = Infinity;
    }
    outcome.cost = best;
    outcome.generated = entries;
  }

  trace(from: Seeds, to: Seeds, vertices: IntList): void {
    const { chQuery, index } = this;
    if (chQuery) {
      chQuery.meet(from, to, new Outcome());
      chQuery.trace(from, to, vertices);
      return;
    }
    const { top, descent } = this;
    descent.length = 0;
    // Both halves climb together, so that their trips to memory overlap.
    for (
      let up = this.bestSeed(from, index.forward), down = this.bestSeed(to, index.backward);
      up !== top || down !== top;
    ) {
      if (up !== top) vertices.push(up);
      if (down !== top) descent.push(down);
      up = stepToward(index.forward, up, top);
      down = stepToward(index.backward, down, top);
    }
    vertices.push(top);
    for (let i = descent.length - 1; i >= 0; i--) vertices.push(descent.items[i]);
  }

  /** The one from which the last route's hub is nearest. */
  private bestSeed({ count, nodes, offsets }: Seeds, labels: Labels): number {
    let node = nodes[0];
    for (let i = 0, least = Infinity; i < count && count > 1; i++) {
      const entry = entryOf(labels, nodes[i], this.top);
      if (entry < 0 || offsets[i] + labels.distance[entry] >= least) continue;
      least = offsets[i] + labels.distance[entry];
      node = nodes[i];
    }
    return node;
  }
}

/** The next vertex from a node toward one of its hubs, or that hub from itself. The labels must have routes. */
export function stepToward(labels: Labels, node: number, hub: number): number {
  return (labels.next as Int32Array)[entryOf(labels, node, hub)];
}

/** Skims a label, so that the trips to memory for it overlap and do not come one by one. */
function prefetch({ hub, distance }: Labels, from: number, to: number): number {
  let bits = 0;
  for (let entry = from; entry < to; entry += 16) bits ^= hub[entry] ^ distance[entry];
  return bits;
}

function entryOf({ first, hub }: Labels, node: number, wanted: number): number {
  const low = lastAtMost(hub, wanted, first[node], first[node + 1]);
  return hub[low] === wanted ? low : -1;
}
