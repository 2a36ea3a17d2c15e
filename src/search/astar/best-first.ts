import type { RouteMap } from '../../map/map.js';
import { pathCost } from '../../map/measure.js';
import { successorsOf } from '../../map/successors.js';
import { type Estimate, type Search, TOLERANCE } from '../search.js';
import { BucketQueue } from './bucket-queue.js';

export interface BestFirstRules {
  /** The open list is ordered by f = `gWeight` * g + `hWeight` * h. */
  gWeight: number;
  hWeight: number;
  /** Whether a closed node is opened again when a cheaper route to it turns up. */
  reopen: boolean;
  maxExpansions: number;
}

const CLOSED = 1;
const WAS_EXPANDED = 2;
/** A node's mark is the stamp of the last query that reached it, plus the two flags. */
const STAMP_STEP = 4;
const LAST_STAMP = 2 ** 30;
/** Sums of the same steps in another order differ by about this much. */
const ROUNDING = 1e-13;
/** About as many as there are nodes on a large search's frontier, so that a bucket holds about one. */
const BUCKETS_PER_STEP = 1024;

/**
 * Best-first search on any map: A*, weighted A*, Dijkstra and greedy search differ only in `rules`.
 * Optimal when both weights are 1 and `estimate` is admissible, and either consistent or allowed to reopen.
 */
export function bestFirst(map: RouteMap, estimate: Estimate, rules: BestFirstRules): Search {
  const { gWeight, hWeight, reopen, maxExpansions } = rules;
  const arcs = successorsOf(map);
  const open = new BucketQueue(BUCKETS_PER_STEP / typicalStep(map));
  // Sixteen bytes a node, side by side: g at [2n] of one view, mark and parent at [4n + 2] and [4n + 3] of the other.
  const g = new Float64Array(2 * map.nodeCount);
  const state = new Int32Array(g.buffer);
  // A new route must cost less than this share of the old one. Whole costs have no rounding to allow for.
  const whole = map.kind === 'graph' && map.whole;
  const toImprove = whole ? 1 : 1 - ROUNDING;
  const toReopen = reopen ? (whole ? 1 : 1 - TOLERANCE) : 0;
  let lastStamp = 0;

  return (start, goal, outcome) => {
    if (lastStamp === LAST_STAMP) {
      state.fill(0);
      lastStamp = 0;
    }
    lastStamp += STAMP_STEP;
    const stamp = lastStamp;
    const { head, weight } = arcs;
    let expanded = 0;
    let generated = 1;
    let reopened = 0;
    g[2 * start] = 0;
    state[4 * start + 2] = stamp;
    open.clear();
    open.push(start, 0);

    // Invariant: a node's newest entry in the open list is its best, so an entry for a closed node is stale.
    while (open.size > 0) {
      const node = open.pop();
      const mark = state[4 * node + 2];
      if (mark & CLOSED) continue;
      if (node === goal) {
        for (let step = goal; step !== start; step = state[4 * step + 3]) outcome.path.push(step);
        outcome.path.push(start);
        // An ancestor may have improved since the goal was reached, so the path can be cheaper than g says.
        outcome.cost = pathCost(map, outcome.path.view().reverse());
        break;
      }
      if (expanded >= maxExpansions) {
        outcome.gaveUp = true;
        break;
      }
      expanded++;
      reopened += (mark & WAS_EXPANDED) >> 1;
      state[4 * node + 2] = stamp | CLOSED | WAS_EXPANDED;

      const gNode = g[2 * node];
      for (let arc = arcs.open(node), end = arcs.end; arc < end; arc++) {
        const next = head[arc];
        const gNext = gNode + weight[arc];
        let nextMark = state[4 * next + 2];
        if (nextMark < stamp) nextMark = stamp;
        else if (gNext >= g[2 * next] * (nextMark & CLOSED ? toReopen : toImprove)) continue;
        g[2 * next] = gNext;
        state[4 * next + 2] = nextMark & ~CLOSED;
        state[4 * next + 3] = node;
        open.push(next, hWeight === 0 ? gNext : gWeight * gNext + hWeight * estimate(next, goal));
        generated++;
      }
    }
    outcome.expanded = expanded;
    outcome.generated = generated;
    outcome.reopened = reopened;
  };
}

/** The median cost of a sample of steps. */
function typicalStep(map: RouteMap): number {
  const costs = map.kind === 'grid' ? (map.cost ?? [map.minCost]) : map.weight;
  const sample = Float64Array.from({ length: 999 }, (_, i) => costs[Math.floor((i * costs.length) / 999)]);
  const positive = sample.filter((cost) => cost > 1e-100).sort();
  return positive[positive.length >> 1] ?? 1;
}
