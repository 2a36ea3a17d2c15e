// For each pair of regions, the few hubs of which every cheapest route between them passes one. All the queries between two
// regions share this work, which would otherwise be most of each one's. It is kept small as transit-node routing keeps its
// access nodes: Bast, Funke, Sanders and Schultes, "Fast Routing in Road Networks with Transit Nodes", 2007.

import { IntList, shared, sharedCopy } from '../../base/arrays.js';
import { spread } from '../../base/random.js';
import { type BuildContext, checkFits } from '../build-context.js';
import { BACKWARD, FORWARD } from '../search.js';
import type { Customization } from './customization.js';
import { type Dissection, lengthOf } from './dissection.js';
import { hubAt, Labeller, type Labels } from './labels.js';
import { regionsOf } from './layout.js';
import type { MinPlus } from './min-plus.js';
import { childrenOf, statesInCell } from './separators.js';

export interface Hubs extends Labels {
  /** As `regionsOf` gives it. */
  regionOf: Int32Array;
  /** The pair of regions a and b has the entries of `labels` from `range[2 * (a * regions + b)]` up to the next number. */
  range: Int32Array;
  /** For each hub of each pair, the address of its forward label and then of its backward one. */
  labels: Int32Array;
}

/** How many hubs are tried in turn as one that makes others needless. */
const TRIES = 4;

/** A hub also counts as needless if another is dearer only by this share of a route, as rounding may make it. */
const ROUNDED = 1e-14;

/** With `isIntegral` costs there is no rounding. `context` must allow for the memory that the blocks take. */
export async function findHubs(
  dissection: Dissection,
  { blocks, minPlus }: Customization,
  isIntegral: boolean,
  context: BuildContext,
): Promise<Hubs> {
  const { regions, parent } = dissection;
  const regionOf = regionsOf(dissection, regions);
  const labeller = new Labeller(dissection, blocks, minPlus, regionOf);
  const search = new HubSearch(dissection, minPlus, labeller, regionOf, isIntegral ? 0 : ROUNDED);
  for (const top of regions) search.begin(top, top);
  while (search.visitSome() || search.beginNext(parent)) {
    checkFits(context, minPlus.values.byteLength);
    await context.tick('pairs of regions joined', search.done, regions.length ** 2);
  }
  return { ...labeller.finish(), regionOf, range: search.range, labels: sharedCopy(search.labels.view()) };
}

/** Goes down pairs of cells. Each pair has those of its parent pair's hubs that it needs. */
class HubSearch {
  readonly range: Int32Array;
  readonly labels = new IntList();
  /** How many pairs of regions have their hubs. */
  done = 0;
  /** The pairs of cells that wait, each with its hubs. */
  private readonly pending: { source: number; target: number; hubs: number[] }[] = [];
  private readonly children = new Map<number, number[]>();
  private nextParent = 0;

  constructor(
    private readonly dissection: Dissection,
    private readonly minPlus: MinPlus,
    private readonly labeller: Labeller,
    private readonly regionOf: Int32Array,
    private readonly tolerance: number,
  ) {
    this.range = shared(Int32Array, 2 * dissection.regions.length ** 2);
    for (let separator = 0; separator < regionOf.length; separator++)
      if (regionOf[separator] < 0) this.children.set(separator, childrenOf(dissection, separator));
  }

  /** A route that leaves a cell passes its boundary. */
  begin(source: number, target: number): void {
    const { dissection, labeller } = this;
    const length = lengthOf(dissection.boundaries[FORWARD], source);
    const hubs = Array.from({ length }, (_, item) => hubAt(dissection, labeller, FORWARD, source, item));
    this.pending.push({ source, target, hubs });
  }

  /** Begins the pairs of children of the next separator above the regions. False if none is left. */
  beginNext(parent: Int32Array): boolean {
    while (this.nextParent < parent.length && this.regionOf[this.nextParent] >= 0) this.nextParent++;
    const children = this.children.get(this.nextParent++);
    for (const source of children ?? [])
      for (const target of children ?? []) if (source !== target) this.begin(source, target);
    return children !== undefined;
  }

  /** False if no pair was waiting. */
  visitSome(): boolean {
    const { dissection, pending, children } = this;
    const count = pending.length;
    for (let left = 256; left > 0 && pending.length > 0; left--) {
      const { source, target, hubs: all } = pending.pop() as (typeof pending)[number];
      const hubs = this.needed(source, target, all);
      const [sources, targets] = [children.get(source), children.get(target)];
      if (sources && !(targets && statesInCell(dissection, target) > statesInCell(dissection, source)))
        for (const child of sources) pending.push({ source: child, target, hubs });
      else if (targets) for (const child of targets) pending.push({ source, target: child, hubs });
      else this.keep(source, target, hubs);
    }
    return count > 0;
  }

  private keep(source: number, target: number, hubs: number[]): void {
    const { labels, labeller, regionOf } = this;
    const pair = regionOf[source] * this.dissection.regions.length + regionOf[target];
    this.range[2 * pair] = labels.length;
    for (const hub of hubs) {
      labels.push(labeller.labelOf(FORWARD, source, hub));
      labels.push(labeller.labelOf(BACKWARD, target, hub));
    }
    this.range[2 * pair + 1] = labels.length;
    this.done++;
  }

  /** Drops each hub that another matches or beats from every state of one boundary to every state of the other. */
  private needed(source: number, target: number, all: number[]): number[] {
    if (all.length <= 1) return all;
    const { labeller, minPlus, tolerance } = this;
    const exits = lengthOf(this.dissection.boundaries[FORWARD], source);
    const entries = lengthOf(this.dissection.boundaries[BACKWARD], target);
    const hubs = all.slice();
    const to = hubs.map((hub) => labeller.labelOf(FORWARD, source, hub));
    const from = hubs.map((hub) => labeller.labelOf(BACKWARD, target, hub));
    const { values, kernels } = minPlus;

    let count = hubs.length;
    for (let round = 0, tried = 0; round < TRIES && count > 1; round++) {
      // The hub that is best for some two states is tried against the others.
      const [exit, entry] = [spread(2 * round, exits), spread(3 * round + 1, entries)];
      let best = 0;
      for (let i = 1; i < count; i++)
        if (values[to[i] + exit] + values[from[i] + entry] < values[to[best] + exit] + values[from[best] + entry])
          best = i;
      const [toBest, fromBest] = [to[best], from[best]];
      if (toBest === tried) continue;
      tried = toBest;
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const least = values[to[i] - 1] + values[from[i] - 1];
        if (least === Infinity) continue;
        if (i !== best) {
          const loss =
            kernels.leastDifference(to[i], toBest, exits) + kernels.leastDifference(from[i], fromBest, entries);
          if (loss >= -tolerance * least) continue;
        }
        hubs[kept] = hubs[i];
        to[kept] = to[i];
        from[kept++] = from[i];
      }
      count = kept;
    }
    hubs.length = count;
    return hubs;
  }
}
