// One backward search from all targets, in which a node keeps its k nearest: the order-k Voronoi diagram of Erwig, "The
// Graph Voronoi Diagram with Applications", 2000.

import { shared } from '../../base/arrays.js';
import { findArc } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import type { Successors } from '../../map/successors.js';
import { treeArcsOf } from '../../map/successors.js';
import { queueFor } from '../../search/bucket-queue.js';
import type { BuildContext } from '../../search/build-context.js';
import { type MatrixEnds, SideSeeds, tieTolerance } from './ends.js';

/** Node v has the slots from `v * k` on, in no order. Of equally near targets it keeps the first. */
export interface NearestLabels {
  k: number;
  /** The target plus 1, or 0 in a slot that is not used. */
  target: Int32Array;
  /** On a reweighted graph, less the node's potential and `shift`. */
  cost: Float64Array;
  shift: number;
  /** The next node toward the target, or where the route leaves the graph, -1 less the target's spot. */
  next: Int32Array;
  sums: Float64Array[];
}

export function labelBytes({ map, arcSums }: MatrixEnds, k: number): number {
  return map.nodeCount * k * (17 + 8 * arcSums.length);
}

/** A target that can move is sought at its last spot, and with `bothSpots` at its nearest too. */
export async function labelNearest(
  ends: MatrixEnds,
  k: number,
  within: number,
  bothSpots: boolean,
  context: BuildContext,
): Promise<NearestLabels> {
  const { map } = ends;
  const { firstSpot } = ends.targets;
  const search = new LabelSearch(ends, k, within);
  const seeds = new SideSeeds(ends, 'targets');
  const forEachSpot = (visit: (target: number, spot: number) => void): void => {
    for (let target = 0; target + 1 < firstSpot.length; target++) {
      for (let spot = bothSpots ? firstSpot[target] : firstSpot[target + 1] - 1; spot < firstSpot[target + 1]; spot++) {
        if (seeds.of(spot).count > 0) visit(target, spot);
      }
    }
  };
  const { labels } = search;
  forEachSpot(() => {
    labels.shift = Math.min(labels.shift, seeds.potential);
  });
  forEachSpot((target, spot) => {
    for (let i = 0; i < seeds.count; i++) {
      const slot = search.offer(seeds.nodes[i], target + 1, seeds.offsets[i] + (seeds.potential - labels.shift));
      if (slot < 0) continue;
      labels.next[slot] = -1 - spot;
      for (const [m, measure] of spaceOf(map).measures.entries()) labels.sums[m][slot] = seeds.measureTo(i, measure);
    }
  });
  for (let done = 0; search.spreadSome(); done += SLICE) await context.tick('labels spread', done, k * map.nodeCount);
  return labels;
}

const SLICE = 2 ** 16;

class LabelSearch {
  readonly labels: NearestLabels;
  private readonly arcs: Successors;
  private readonly open: ReturnType<typeof queueFor>;
  /** 1 for a slot whose label has yet to be passed on. */
  private readonly isOpen: Uint8Array;
  private readonly tolerance: number;

  constructor(
    private readonly ends: MatrixEnds,
    k: number,
    private readonly within: number,
  ) {
    const slots = k * ends.map.nodeCount;
    const backward = spaceOf(ends.map).backward();
    const [target, next] = [shared(Int32Array, slots), shared(Int32Array, slots)];
    const [cost, ...sums] = Array.from({ length: 1 + ends.arcSums.length }, () => shared(Float64Array, slots));
    this.labels = { k, target, cost, shift: 0, next, sums };
    this.arcs = treeArcsOf(backward);
    this.open = queueFor(backward);
    this.isOpen = new Uint8Array(slots);
    this.tolerance = tieTolerance(ends);
  }

  /** Returns the slot that took the label, or -1. */
  offer(node: number, target: number, cost: number): number {
    const { k, target: targets, cost: costs } = this.labels;
    if (cost > this.within) return -1;
    let worst = node * k;
    for (let slot = worst, end = slot + k; slot < end; slot++) {
      if (targets[slot] === 0 || targets[slot] === target) {
        worst = slot;
        break;
      }
      if (k > 1 && this.isBefore(costs[worst], targets[worst], slot)) worst = slot;
    }
    if (targets[worst] !== 0 && !this.isBefore(cost, target, worst)) return -1;
    targets[worst] = target;
    costs[worst] = cost;
    this.isOpen[worst] = 1;
    this.open.push(worst, cost);
    return worst;
  }

  /** False once every label is final. */
  spreadSome(): boolean {
    const { arcs, open, isOpen } = this;
    const { k, target, cost, next, sums } = this.labels;
    const { map, arcSums } = this.ends;
    for (let count = 0; count < SLICE && open.size > 0; ) {
      const slot = open.pop();
      if (isOpen[slot] === 0) continue;
      isOpen[slot] = 0;
      count++;
      const node = (slot / k) | 0;
      for (let arc = arcs.open(node, next[slot] < 0 ? node : next[slot]), end = arcs.end; arc < end; arc++) {
        const taken = this.offer(arcs.head[arc], target[slot], cost[slot] + arcs.weight[arc]);
        if (taken < 0) continue;
        next[taken] = node;
        for (let m = 0; m < sums.length; m++)
          sums[m][taken] = sums[m][slot] + arcSums[m][findArc(map as Graph, arcs.head[arc], node)];
      }
    }
    return open.size > 0;
  }

  /** Whether a label comes before the one in `slot`. */
  private isBefore(cost: number, target: number, slot: number): boolean {
    const other = this.labels.cost[slot];
    return Math.abs(cost - other) <= this.tolerance * other ? target < this.labels.target[slot] : cost < other;
  }
}
