import { IntList } from '../../base/arrays.js';
import { UNSET_DOUBLE, withoutNoise } from '../../base/double.js';
import { findArc } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import { listInnerNodes } from '../../map/roads/inner-nodes.js';
import { AT_NODE } from '../../map/spot.js';
import { type MatrixEnds, SideSeeds, tieTolerance } from './ends.js';
import { withSlack } from './matches.js';
import type { NearestLabels } from './nearest-labels.js';
import { SiteScan } from './sites.js';
import type { TargetIndex } from './target-index.js';

/** Reads a field: from a node, a cell or an inner node to its nearest target. There must be one label a node. */
export class NextStep {
  /** The last place's nearest target, or -1, and the cost and each of the map's measures from there. */
  target = -1;
  cost = UNSET_DOUBLE;
  readonly sums: Float64Array;
  /** The next place that its route passes, or -1 if none lies before the target. */
  next = -1;
  private readonly from: SideSeeds;
  private readonly to: SideSeeds;
  private readonly tolerance: number;
  private readonly scan?: SiteScan;
  private readonly passed = new IntList();

  /** `index` is needed only where there are inner nodes. */
  constructor(
    private readonly ends: MatrixEnds,
    private readonly labels: NearestLabels,
    private readonly index?: TargetIndex,
  ) {
    [this.from, this.to] = [new SideSeeds(ends, 'sources'), new SideSeeds(ends, 'targets')];
    this.sums = new Float64Array(ends.arcSums.length);
    this.tolerance = tieTolerance(ends);
    this.scan =
      index &&
      new SiteScan(index.sites, ends.targets.spots, this.from.connector, (cost) => withSlack(cost, this.tolerance));
  }

  find(source: number): void {
    const { labels, sums } = this;
    const from = this.from.of(source);
    const { spot, connector } = from;
    const measures = from.space.measures;
    this.target = this.next = -1;
    this.cost = Infinity;
    for (let i = 0; i < from.count; i++) {
      const node = from.nodes[i];
      const reduced = from.offsets[i] + labels.cost[node];
      const shift = labels.shift - from.potential;
      if (
        !this.takes(
          labels.target[node] - 1,
          shift === 0 ? reduced : withoutNoise(reduced + shift, reduced + Math.abs(shift)),
        )
      )
        continue;
      for (let m = 0; m < sums.length; m++) sums[m] = from.measureTo(i, measures[m]) + labels.sums[m][node];
      this.next =
        spot.street === AT_NODE
          ? this.stepFrom(node)
          : this.stepAlong(connector.rows[i], connector.shareOn(connector.rows[i], spot), 1);
    }
    const { index, scan } = this;
    if (!index || !scan || spot.street === AT_NODE) return;
    scan.run(spot, withSlack(this.cost, this.tolerance), 1, (goal, cost) => {
      if (!this.takes(index.targetOf[goal], cost)) return true;
      for (let m = 0; m < sums.length; m++) sums[m] = connector.direct(spot, scan.goal, measures[m]);
      const row = connector.rowBetween(spot.street, spot.share, scan.goal.share);
      this.next = this.stepAlong(row, connector.shareOn(row, spot), connector.shareOn(row, this.to.of(goal).spot));
      return true;
    });
  }

  private takes(target: number, cost: number): boolean {
    if (target < 0 || cost === Infinity) return false;
    if (Math.abs(cost - this.cost) <= this.tolerance * Math.abs(cost) ? target >= this.target : cost > this.cost)
      return false;
    this.target = target;
    this.cost = cost;
    return true;
  }

  private stepFrom(node: number): number {
    const { space } = this.from;
    let next = this.labels.next[node];
    // A turn on the spot is no step.
    while (space.hasTurnCosts && next >= 0 && space.originalOf(next) === space.originalOf(node))
      next = this.labels.next[next];
    if (!space.isExtract) return next < 0 ? -1 : space.originalOf(next);
    const map = space.map as Graph;
    if (next >= 0) return this.stepAlong(map.edges?.rowOfArc[findArc(map, node, next)] as number, 0, 1);
    const to = this.to.of(-1 - next);
    if (to.spot.street === AT_NODE) return -1;
    const row = to.connector.rows[to.indexOf(node)];
    return this.stepAlong(row, 0, to.connector.shareOn(row, to.spot));
  }

  /** The first place after one share of a row, up to another. */
  private stepAlong(row: number, from: number, to: number): number {
    const graph = this.ends.map as Graph;
    this.passed.length = 0;
    listInnerNodes(graph, row, from + 1e-10, to, this.passed);
    return this.passed.length > 0 ? this.passed.items[0] : to === 1 ? (graph.edges?.head[row] as number) : -1;
  }
}
