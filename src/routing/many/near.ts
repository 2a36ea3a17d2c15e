// The targets near each source, without finding the cost to the others.

import { FloatList, IntList, partitionPoint } from '../../base/arrays.js';
import { UNSET_DOUBLE } from '../../base/double.js';
import { MinHeap } from '../../base/heap.js';
import { isDigraph } from '../../map/map.js';
import type { Network } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import type { SettableRoute } from '../../map/space.js';
import { readSpot, Spot } from '../../map/spot.js';
import { EarliestArrival } from '../../search/earliest-arrival.js';
import { ShortestPathTree } from '../../search/tree.js';
import { type MatrixEnds, pointCount, SideSeeds, tieTolerance } from './ends.js';
import { type Bounds, Matches } from './matches.js';
import type { NearestLabels } from './nearest-labels.js';
import { Pairing } from './pairing.js';
import type { PathSums } from './path-sums.js';
import { RangeSearch } from './range.js';
import { SiteScan } from './sites.js';
import type { TargetIndex } from './target-index.js';
import { sumsAlong } from './tree-rows.js';

/** A tree from each source that stops at the bounds. With `labels`, nearly every source needs only to read those. */
export interface NearMethod {
  name: 'near';
  index: TargetIndex;
  labels?: NearestLabels;
}

/** Costs must not be negative. */
export class NearSearch {
  readonly matches: Matches;
  /** How many nodes its trees have settled. */
  work = 0;
  private readonly pairing: Pairing;
  private readonly seeds: SideSeeds;
  private readonly scan: SiteScan;
  private readonly within: number;
  private grown?: { tree: ShortestPathTree; sums: PathSums[] };
  /** For each target, the last source that was matched with it, plus 1. */
  private readonly matchedBy: Int32Array;
  private stamp = 0;
  private readonly range?: RangeSearch;

  private readonly timed?: { search: EarliestArrival; route: SettableRoute; goal: Spot };
  /** By target, while the nodes in range are read. Otherwise Infinity. */
  private readonly costOf: Float64Array;
  /** Ways to the targets' spots that may not be the cheapest, by cost. Each has its spot, and its sums in turn. */
  private readonly waiting = new MinHeap();
  private readonly offered = { spots: new IntList(), sums: new FloatList() };
  /** The present search's source and start, the most that a match may cost, and how many it has found. */
  private source = 0;
  private start = 0;
  private bound = UNSET_DOUBLE;
  private found = 0;

  constructor(
    private readonly ends: MatrixEnds,
    private readonly method: NearMethod,
    private readonly bounds: Bounds,
  ) {
    this.matches = new Matches(tieTolerance(ends));
    this.pairing = new Pairing(ends);
    this.seeds = new SideSeeds(ends, 'sources');
    this.scan = new SiteScan(method.index.sites, ends.targets.spots, this.seeds.connector, (cost) =>
      this.matches.slack(cost),
    );
    this.within = this.matches.slack(bounds.within);
    this.matchedBy = new Int32Array(ends.targets.firstSpot.length);
    this.costOf = new Float64Array(bounds.isUnordered ? pointCount(ends.targets) : 0).fill(Infinity);
    const { space, connector } = this.seeds;
    if (space.timetable)
      this.timed = {
        search: new EarliestArrival(ends.map as Graph, connector),
        route: space.route(connector),
        goal: new Spot(),
      };
    else if (bounds.isUnordered && !method.labels && isDigraph(ends.map))
      this.range = new RangeSearch((ends.backward ?? ends.map) as Network, this.within);
  }

  find(source: number): Matches {
    const { matches, pairing, method } = this;
    const { firstSpot } = this.ends.sources;
    matches.clear();
    pairing.begin(source);
    this.stamp++;
    this.source = source;
    this.bound = this.within;
    if (this.range && pairing.isUsual) return this.findUnordered(this.range, firstSpot[source]);
    for (let start = firstSpot[source]; start < firstSpot[source + 1]; start++) {
      this.begin(start);
      if (method.labels && pairing.isUsual) this.readLabels(method.labels);
      else if (this.timed) this.growTimed(this.timed.search);
      else if (this.seeds.count > 0) this.growTree();
      this.acceptUpTo(Infinity);
    }
    matches.rank(this.bounds.nearest);
    return matches;
  }

  /** Gives the matches only their targets and costs. Every target uses its last spot. */
  private findUnordered(range: RangeSearch, start: number): Matches {
    const { matches, costOf, within } = this;
    const { first, spot: spotOf, offset, targetOf } = this.method.index;
    const { firstSpot, spots } = this.ends.targets;
    const { spot } = this.seeds.of(start);
    range.search(this.seeds);
    const { values: distance, nodes: reached } = range.reached;
    const targets = matches.targets.extend(costOf.length + 1);
    let count = 0;
    this.work += reached.length / 4;

    this.scan.run(spot, within, Infinity, (goal, cost) => {
      if (goal + 1 !== firstSpot[targetOf[goal] + 1]) return false;
      if (costOf[targetOf[goal]] === Infinity) targets[count++] = targetOf[goal];
      costOf[targetOf[goal]] = cost;
      return true;
    });
    const hasMoves = spots.node.length > costOf.length;
    for (let i = 0; i < reached.length; i++) {
      const node = reached.items[i];
      for (let link = first[node]; link < first[node + 1]; link++) {
        const cost = distance[node] + offset[link];
        const target = hasMoves ? targetOf[spotOf[link]] : spotOf[link];
        if (cost > within || cost >= costOf[target] || (hasMoves && spotOf[link] + 1 !== firstSpot[target + 1]))
          continue;
        if (costOf[target] === Infinity) targets[count++] = target;
        costOf[target] = cost;
      }
    }
    matches.targets.length = count;
    const costs = matches.costs.extend(count);
    for (let i = 0; i < count; i++) {
      costs[i] = costOf[targets[i]];
      costOf[targets[i]] = Infinity;
    }
    matches.keepAll();
    return matches;
  }

  /** Starts with the targets on the start's own street. */
  private begin(start: number): void {
    const { offered, waiting } = this;
    const { spot, connector } = this.seeds.of(start);
    this.start = start;
    this.found = offered.spots.length = offered.sums.length = 0;
    waiting.clear();
    if (this.timed) return;
    this.scan.run(spot, this.bound, this.bounds.nearest, (goal, cost) => {
      if (!this.offer(goal, cost)) return false;
      for (const measure of this.seeds.space.measures)
        offered.sums.push(connector.direct(spot, this.scan.goal, measure));
      return true;
    });
  }

  private readLabels({ k, target, cost, sums }: NearestLabels): void {
    const { seeds, ends, offered } = this;
    const measures = this.seeds.space.measures;
    for (let i = 0; i < seeds.count; i++) {
      for (let slot = seeds.nodes[i] * k, end = slot + k; slot < end && target[slot] > 0; slot++) {
        if (!this.offer(ends.targets.firstSpot[target[slot]] - 1, seeds.offsets[i] + cost[slot])) continue;
        for (let m = 0; m < sums.length; m++) offered.sums.push(seeds.measureTo(i, measures[m]) + sums[m][slot]);
      }
    }
  }

  private growTree(): void {
    const { nearest } = this.bounds;
    const { seeds, offered, waiting } = this;
    const { first, spot, offset, sums: ofLinks, openCount } = this.method.index;
    if (!this.grown) {
      const { backward, map } = this.ends;
      const tree = new ShortestPathTree(backward ?? map);
      this.grown = { tree, sums: sumsAlong(this.ends, tree, seeds, backward !== undefined) };
    }
    const { tree, sums } = this.grown;
    tree.reset(seeds);
    for (const along of sums) along.reset();
    for (let node = tree.grow(); node >= 0; node = tree.grow()) {
      const { radius } = tree;
      if (waiting.size > 0) this.acceptUpTo(radius);
      if (radius > this.bound || this.found === openCount) break;
      const end = first[node + 1];
      // Past the nearest that are wanted only ties count, and of links that cost exactly the same only the first.
      for (
        let link = first[node], limit = this.bound, taken = 0, equal = 0;
        link < end && radius + offset[link] <= limit;
        link++
      ) {
        const own = offset[link];
        if (own !== offset[link - 1]) equal = 0;
        if (!this.offer(spot[link], radius + own)) continue;
        for (let m = 0; m < sums.length; m++) offered.sums.push(sums[m].at(node) + ofLinks[m][link]);
        if (++taken === nearest) limit = this.matches.slack(radius + own);
        if (++equal === nearest) link = partitionPoint(link, end, (other) => offset[other] === own) - 1;
      }
    }
    this.work += tree.settled;
  }

  /** Grows a tree of earliest arrivals from the source's departure. The index's offsets are then only lower bounds. */
  private growTimed(search: EarliestArrival): void {
    const { spot: start } = this.seeds;
    const { first, spot, openCount } = this.method.index;
    if (start.node < 0) return;
    search.begin(start);
    this.scan.run(start, this.bound, Infinity, (goal) => this.offerTimed(goal));
    for (let node = search.grow(); node >= 0; node = search.grow()) {
      this.acceptUpTo(search.radius);
      if (search.radius > this.bound || this.found === openCount) break;
      for (let link = first[node]; link < first[node + 1]; link++) this.offerTimed(spot[link]);
    }
  }

  private offerTimed(index: number): boolean {
    const { search, route, goal } = this.timed as NonNullable<typeof this.timed>;
    const { measures } = this.seeds.space;
    if (this.matchedBy[this.method.index.targetOf[index]] === this.stamp) return false;
    if (!this.offer(index, search.secondsTo(readSpot(this.ends.targets.spots, index, goal), false))) return false;
    if (measures.length > 0) search.trace(goal, route);
    for (const measure of measures) this.offered.sums.push(route.sum(measure));
    return true;
  }

  /** Returns whether it was taken. Its sums must then be pushed. */
  private offer(goal: number, cost: number): boolean {
    if (cost > this.bound || cost === Infinity || !this.isUsed(goal)) return false;
    this.waiting.push(this.offered.spots.length, cost);
    this.offered.spots.push(goal);
    return true;
  }

  /** Whether the source and a target use the present start and this spot of the target. */
  private isUsed(goal: number): boolean {
    const { sources, targets } = this.ends;
    const target = this.method.index.targetOf[goal];
    const moves = +this.pairing.moves(target);
    return (
      this.start === sources.firstSpot[this.source + moves] - moves &&
      goal === targets.firstSpot[target + moves] - moves
    );
  }

  /** No way that is still to be offered costs less than `radius`. */
  private acceptUpTo(radius: number): void {
    const { waiting, offered, matches, matchedBy, ends, start } = this;
    const measureCount = ends.arcSums.length;
    while (waiting.size > 0 && waiting.minKey() <= Math.min(radius, this.bound)) {
      const cost = waiting.minKey();
      const way = waiting.pop();
      const goal = offered.spots.items[way];
      const target = this.method.index.targetOf[goal];
      if (matchedBy[target] === this.stamp) continue;

      matchedBy[target] = this.stamp;
      matches.add(target, start, goal, cost);
      for (let m = 0; m < measureCount; m++) matches.sums.push(offered.sums.items[way * measureCount + m]);
      if (++this.found === this.bounds.nearest) this.bound = Math.min(this.bound, matches.slack(cost));
    }
  }
}
