// Abraham, Delling, Goldberg and Werneck, "Hierarchical Hub Labelings for Shortest Paths", 2012.
import { FloatList, IntList } from '../../base/arrays.js';

/** Each node's hubs and its distance to each, sorted by hub: the entries from `first[v]` up to `first[v + 1]`. */
export interface Labels {
  first: Int32Array;
  hub: Int32Array;
  /** 32 bits where that is exact, which makes labels a third smaller. */
  distance: Float64Array | Int32Array;
  /** The next vertex on the way to each hub. Absent unless routes are wanted. */
  next?: Int32Array;
}

/** Proof that a hub is needless is sought among no more than this many others. */
const PRUNING_EFFORT = 400;
/** The candidates of the first neighbour are in order already. Up to this many others are sorted by insertion. */
const MOST_INSERTED = 64;

/** Makes one label after another. A node's hubs are among those of the nodes that its upward arcs lead to. */
export class LabelList {
  private readonly ends = new IntList();
  private readonly hubs = new IntList();
  private readonly distances = new FloatList();
  private readonly steps = new IntList();
  /** By hub, for the label in hand: the least distance, the neighbour that gives it, and how many neighbours have that hub. */
  private readonly known: Float64Array;
  private readonly via: Int32Array;
  private readonly owners: Int32Array;
  private readonly candidates = new IntList();
  /** How many candidates came from the first neighbour, and so are sorted. */
  private sortedCount = 0;
  private neighbourCount = 0;

  constructor(
    hubCount: number,
    private readonly slack: number,
  ) {
    this.known = new Float64Array(hubCount).fill(Infinity);
    this.via = new Int32Array(hubCount);
    this.owners = new Int32Array(hubCount);
    this.ends.push(0);
  }

  /** Offers the hubs of `neighbour`, which lies `step` away. */
  inherit({ first, hub, distance }: Labels, neighbour: number, step: number): void {
    const { known, via, owners, candidates } = this;
    let count = candidates.length;
    const items = candidates.extend(first[neighbour + 1] - first[neighbour]);
    for (let entry = first[neighbour], end = first[neighbour + 1]; entry < end; entry++) {
      const own = hub[entry];
      const offer = step + distance[entry];
      if (owners[own]++ === 0) items[count++] = own;
      if (offer >= known[own]) continue;
      known[own] = offer;
      via[own] = neighbour;
    }
    candidates.length = count;
    if (this.neighbourCount++ === 0) this.sortedCount = count;
  }

  /** Spares an inherited hub the search for a proof that it is needless. */
  keep(hub: number): void {
    this.owners[hub] = this.neighbourCount;
  }

  /** Offers a hub that is known to be needed. A label either inherits or is given its hubs. */
  add(hub: number, distance: number): void {
    this.candidates.push(hub);
    this.known[hub] = distance;
  }

  /** Keeps the hubs that are needed, and then `own` if the node is a hub itself. `opposite` are the labels of the way back. */
  endLabel(opposite: Labels, own = -1): void {
    const { known, via, owners, hubs, distances, steps, sortedCount } = this;
    const { items, length } = this.candidates;
    const from = hubs.length;
    const kept = hubs.extend(length + 1);
    const inserts = length - sortedCount <= MOST_INSERTED;
    let end = from;
    for (let i = 0; i < length; i++) {
      const hub = items[i];
      // If every neighbour needs a hub, no higher one lies on any way to it.
      if (owners[hub] < this.neighbourCount && !this.isNeeded(hub, opposite)) continue;
      let slot = end++;
      for (; i >= sortedCount && inserts && slot > from && kept[slot - 1] > hub; slot--) kept[slot] = kept[slot - 1];
      kept[slot] = hub;
    }
    if (!inserts) kept.subarray(from, end).sort();
    const lengths = distances.extend(length + 1);
    const next = steps.extend(length + 1);
    for (let slot = from; slot < end; slot++) {
      lengths[slot] = known[kept[slot]];
      next[slot] = via[kept[slot]];
    }
    if (own >= 0) {
      kept[end] = next[end] = own;
      lengths[end++] = 0;
    }
    for (let i = 0; i < length; i++) {
      known[items[i]] = Infinity;
      owners[items[i]] = 0;
    }
    this.ends.push(end);
    hubs.length = distances.length = steps.length = end;
    this.candidates.length = this.neighbourCount = this.sortedCount = 0;
  }

  /** The labels since the last call. They are valid until the next one is begun. */
  take(): Required<Labels> {
    const { ends, hubs, distances, steps } = this;
    const labels = { first: ends.view(), hub: hubs.view(), distance: distances.view(), next: steps.view() };
    ends.length = 1;
    hubs.length = distances.length = steps.length = 0;
    return labels;
  }

  /** A hub is needless if a higher one lies on a route to it that is as cheap. */
  private isNeeded(candidate: number, { first, hub, distance }: Labels): boolean {
    const { known } = this;
    const bound = known[candidate] * this.slack;
    const own = first[candidate + 1] - 1;
    for (let entry = own - 1, end = Math.max(first[candidate], own - PRUNING_EFFORT); entry >= end; entry--) {
      if (known[hub[entry]] + distance[entry] <= bound) return false;
    }
    return true;
  }
}
