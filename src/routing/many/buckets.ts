// Knopp, Sanders, Schultes, Schulz and Wagner, "Computing Many-to-Many Shortest Paths Using Highway Hierarchies", 2007.
// Each target leaves its costs in *buckets*: at the states of its region that its sweep reaches, and at the region's hubs. A
// source reads the buckets that its own sweep comes to.

import { FloatList, gather, IntList, shared } from '../../base/arrays.js';
import { inSlices } from '../../base/progress.js';
import { groupBy } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import { checkFits } from '../../search/build-context.js';
import type { Cch } from '../../search/cch/hierarchy.js';
import type { Hubs } from '../../search/cch/hubs.js';
import { MinPlus } from '../../search/cch/min-plus.js';
import { AT_HUB, AT_SEED, IN_SEPARATOR } from '../../search/cch/query.js';
import { sizeOf } from '../../search/cch/separators.js';
import { labelShortcut, Shortcuts } from '../../search/cch/shortcuts.js';
import { Sweep } from '../../search/cch/sweep.js';
import { ShortcutSums } from '../../search/cch/unpack.js';
import type { IndexParts } from '../../search/index-parts.js';
import { BACKWARD, FORWARD } from '../../search/search.js';
import { type MatrixEnds, SideSeeds, type TargetCosts } from './ends.js';

export interface BucketMethod {
  name: 'buckets';
  cch: Cch;
  /** For each hub of each pair of regions, its bucket. */
  bucketOfHub: Int32Array;
  /** Bucket b has the entries from `first[b]` up to `first[b + 1]`. */
  first: Int32Array;
  target: Int32Array;
  cost: Float64Array;
  /** Each of the map's measures, by entry. */
  sums: Float64Array[];
  selectionMs: number;
}

/** One thread's sweep from one spot after another, and the sums of the measures along its routes. */
class SpotSweep {
  readonly seeds: SideSeeds;
  readonly sweep: Sweep;
  private readonly sums: ShortcutSums[];
  private readonly route = new IntList();
  /** By the address of a cost and by measure. */
  private readonly known = new Map<number, number>();

  constructor(
    ends: MatrixEnds,
    private readonly cch: Cch,
    minPlus: MinPlus,
    direction: number,
  ) {
    this.seeds = new SideSeeds(ends, direction === FORWARD ? 'sources' : 'targets');
    this.sweep = new Sweep(ends.map as Graph, cch, minPlus, direction);
    this.sums = ends.arcSums.map((ofArcs) => new ShortcutSums(new Shortcuts(cch), ofArcs));
  }

  from(spot: number): void {
    this.sweep.run(this.seeds.of(spot));
    if (this.known.size > 0) this.known.clear();
  }

  toSeed(seed: number, measure: number): number {
    return this.seeds.measureTo(seed, this.seeds.space.measures[measure]);
  }

  toPosition(level: number, position: number, measure: number): number {
    const { route, known, sweep, sums } = this;
    const key = (sweep.vectors.items[level] + position) * sums.length + measure;
    let sum = known.get(key);
    if (sum !== undefined) return sum;
    route.length = 0;
    sum = this.toSeed(sweep.trace(level, position, route), measure) + sums[measure].along(route, 0);
    known.set(key, sum);
    return sum;
  }

  /** To one of the costs that `Sweep.cross` gives. */
  toAcross(level: number, position: number, measure: number): number {
    const { route } = this;
    route.length = 0;
    return this.toSeed(this.sweep.traceAcross(level, position, route), measure) + this.sums[measure].along(route, 0);
  }

  toHub(level: number, label: number, measure: number): number {
    const item = this.sweep.bestFor(level, label);
    const position = sizeOf(this.cch.dissection, this.sweep.separators.items[level]) + item;
    return this.toPosition(level, position, measure) + this.sums[measure].of(labelShortcut(this.cch, label, item));
  }
}

/** The buckets are numbered: one for each of the graph's nodes as a seed, one for each state of a separator, and the hubs'. */
export async function fillBuckets(ends: MatrixEnds, index: IndexParts): Promise<BucketMethod> {
  const cch = await index.customized(ends.arcSums.length > 0);
  const began = performance.now();
  const { context } = index;
  const { dissection } = cch;

  const { nodeCount } = ends.map;
  const minPlus = new MinPlus(cch.blocks.memory);
  const spot = new SpotSweep(ends, cch, minPlus, BACKWARD);
  const { sweep, seeds } = spot;
  const { bucketOfHub, ofRegion, bucketCount } = numberHubs(cch, nodeCount + (dissection.firstState.at(-1) as number));

  const [buckets, targets, costs] = [new IntList(), new IntList(), new FloatList()];
  const sums = ends.arcSums.map(() => new FloatList());
  const addTarget = (target: number): void => {
    spot.from(target);
    for (let seed = 0; seed < seeds.count; seed++) {
      buckets.push(seeds.nodes[seed]);
      costs.push(seeds.offsets[seed]);
      for (let m = 0; m < sums.length; m++) sums[m].push(spot.toSeed(seed, m));
    }
    for (let level = 0; level < sweep.separators.length; level++) {
      const separator = sweep.separators.items[level];
      for (let position = 0; position < sizeOf(dissection, separator); position++) {
        const cost = minPlus.values[sweep.vectors.items[level] + position];
        if (cost === Infinity) continue;
        buckets.push(nodeCount + dissection.firstState[separator] + position);
        costs.push(cost);
        for (let m = 0; m < sums.length; m++) sums[m].push(spot.toPosition(level, position, m));
      }
    }
    for (const level of sweep.tops.view()) {
      for (const [label, bucket] of ofRegion[sweep.regionAt(level)]) {
        const cost = sweep.costTo(level, label);
        if (cost === Infinity) continue;
        buckets.push(bucket);
        costs.push(cost);
        for (let m = 0; m < sums.length; m++) sums[m].push(spot.toHub(level, label, m));
      }
    }
    while (targets.length < buckets.length) targets.push(target);
  };
  const count = ends.targets.spots.node.length;
  const addTargets = (from: number, to: number): void => {
    for (let target = from; target < to; target++) addTarget(target);
    // The targets so far stand for all. An entry is held twice while they are sorted.
    checkFits(context, (2 * (16 + 8 * sums.length) * buckets.length * count) / to);
  };
  await inSlices(context.tick, 'targets swept', count, addTargets, 256);

  const { first, members } = groupBy(buckets.view(), bucketCount);
  return {
    name: 'buckets',
    cch,
    bucketOfHub,
    first,
    target: gather(targets.items, members),
    cost: gather(costs.items, members),
    sums: sums.map(({ items }) => gather(items, members)),
    selectionMs: performance.now() - began,
  };
}

/** Gives a bucket, from `firstBucket` on, to each backward label that some pair of regions has. */
function numberHubs(
  { dissection, hubs }: Cch,
  firstBucket: number,
): { bucketOfHub: Int32Array; ofRegion: Map<number, number>[]; bucketCount: number } {
  const { range, labels } = hubs as Hubs;
  const ofRegion = Array.from(dissection.regions, () => new Map<number, number>());
  const bucketOfHub = shared(Int32Array, labels.length / 2);
  let bucketCount = firstBucket;
  for (let pair = 0; 2 * pair < range.length; pair++) {
    const own = ofRegion[pair % ofRegion.length];
    for (let hub = range[2 * pair]; hub < range[2 * pair + 1]; hub += 2) {
      if (!own.has(labels[hub + 1])) own.set(labels[hub + 1], bucketCount++);
      bucketOfHub[hub >> 1] = own.get(labels[hub + 1]) as number;
    }
  }
  return { bucketOfHub, ofRegion, bucketCount };
}

/** One thread's way to a source's costs. */
export class BucketScan {
  private readonly minPlus: MinPlus;
  private readonly spot: SpotSweep;
  /** For each way from the source to a bucket: what it ends at, the level, and the seed, position or label. Then its cost. */
  private readonly ways = new IntList();
  private readonly wayCosts = new FloatList();
  private readonly wayOfLabel = new Map<number, number>();
  /** For each target in turn, the way and the entry of its best route. */
  private readonly best: Int32Array;

  constructor(
    private readonly ends: MatrixEnds,
    private readonly method: BucketMethod,
  ) {
    this.minPlus = new MinPlus(method.cch.blocks.memory);
    this.spot = new SpotSweep(ends, method.cch, this.minPlus, FORWARD);
    this.best = new Int32Array(2 * ends.targets.spots.node.length);
  }

  fill(source: number, { costs, sums }: TargetCosts): void {
    const { spot, method, minPlus } = this;
    const { sweep, seeds } = spot;
    const { dissection } = method.cch;
    const { first } = method;
    costs.fill(Infinity);
    this.ways.length = this.wayCosts.length = 0;
    spot.from(source);

    for (let seed = 0; seed < seeds.count; seed++)
      this.scan(seeds.nodes[seed], this.addWay(AT_SEED, 0, seed, seeds.offsets[seed]), costs);
    for (let level = 0; level < sweep.separators.length; level++) {
      const separator = sweep.separators.items[level];
      const [bucket, own] = [this.ends.map.nodeCount + dissection.firstState[separator], sizeOf(dissection, separator)];
      if (first[bucket] === first[bucket + own]) continue;
      const across = sweep.cross(level, Infinity);
      for (let position = 0; position < own; position++)
        this.scan(
          bucket + position,
          this.addWay(IN_SEPARATOR, level, position, minPlus.values[across + position]),
          costs,
        );
    }
    for (let i = 0; i < sweep.tops.length; i++) this.scanHubs(sweep.tops.items[i], costs);
    for (const [measure, own] of sums.entries()) if (own) this.addUp(measure, costs, own);
  }

  private scanHubs(level: number, costs: Float64Array): void {
    const { wayOfLabel } = this;
    const { sweep } = this.spot;
    const { cch, bucketOfHub, first } = this.method;
    const { range, labels } = cch.hubs as Hubs;
    const count = cch.dissection.regions.length;
    const firstPair = sweep.regionAt(level) * count;
    wayOfLabel.clear();
    for (let pair = firstPair; pair < firstPair + count; pair++) {
      for (let hub = range[2 * pair]; hub < range[2 * pair + 1]; hub += 2) {
        const [bucket, label] = [bucketOfHub[hub >> 1], labels[hub]];
        if (first[bucket] === first[bucket + 1]) continue;
        let way = wayOfLabel.get(label);
        if (way === undefined) {
          way = this.addWay(AT_HUB, level, label, sweep.costTo(level, label));
          wayOfLabel.set(label, way);
        }
        this.scan(bucket, way, costs);
      }
    }
  }

  private addWay(end: number, level: number, place: number, cost: number): number {
    this.ways.push(end);
    this.ways.push(level);
    this.ways.push(place);
    this.wayCosts.push(cost);
    return this.wayCosts.length - 1;
  }

  private scan(bucket: number, way: number, costs: Float64Array): void {
    const { first, target, cost } = this.method;
    const { best } = this;
    const toBucket = this.wayCosts.items[way];
    for (let entry = first[bucket], end = first[bucket + 1]; entry < end; entry++) {
      const own = target[entry];
      if (toBucket + cost[entry] >= costs[own]) continue;
      costs[own] = toBucket + cost[entry];
      best[2 * own] = way;
      best[2 * own + 1] = entry;
    }
  }

  private addUp(measure: number, costs: Float64Array, sums: Float64Array): void {
    const { best } = this;
    const ofEntries = this.method.sums[measure];
    const ofWays = new Float64Array(this.wayCosts.length).fill(NaN);
    for (let target = 0; target < costs.length; target++) {
      if (costs[target] === Infinity) continue;
      const way = best[2 * target];
      if (Number.isNaN(ofWays[way])) ofWays[way] = this.sumAlong(way, measure);
      sums[target] = ofWays[way] + ofEntries[best[2 * target + 1]];
    }
  }

  private sumAlong(way: number, measure: number): number {
    const { spot } = this;
    const [end, level, place] = this.ways.items.subarray(3 * way, 3 * way + 3);
    if (end === AT_SEED) return spot.toSeed(place, measure);
    return end === AT_HUB ? spot.toHub(level, place, measure) : spot.toAcross(level, place, measure);
  }
}
