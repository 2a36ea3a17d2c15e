// The elimination tree search of Dibbelt, Strasser and Wagner, "Customizable Contraction Hierarchies", 2016.

import { FloatList, IntList } from '../../base/arrays.js';
import type { Network } from '../../map/network.js';
import type { Seeds } from '../../map/seeds.js';
import { FORWARD } from '../search.js';
import { positionsLength } from './customization.js';
import { type Boundaries, LARGEST_FRONT, lengthOf, padded, shortcutAt } from './dissection.js';
import type { Cch } from './hierarchy.js';
import type { Hubs } from './hubs.js';
import { leastSum, type MinPlus } from './min-plus.js';
import { sizeOf } from './separators.js';
import { labelShortcut } from './shortcuts.js';

/**
 * A search up from one end. All that it can reach lies in the separators above its seeds, so it needs no queue. It visits those
 * in order, and each is a *level* with a vector of costs: to each position of that separator's front.
 */
export class Sweep {
  /** By level: the separator, which ascend, and the vector's address. */
  readonly separators = new IntList();
  readonly vectors = new IntList();
  /** The levels at which it stopped: those of regions, or else the root's. */
  readonly tops = new IntList();
  /** For each way in: the address that it was offered at, its seed, and the arc from that or -1. Then what it costs. */
  private readonly origins = new IntList();
  private readonly originCosts = new FloatList();
  private readonly boundaries: Boundaries;
  private readonly toBoundary: Int32Array;
  private readonly across: number;
  /** The room for vectors, and how much of it is used. */
  private room = 0;
  private capacity = 0;
  private used = 0;

  /** `graph` has the weights that the hierarchy was customized with. */
  constructor(
    private readonly graph: Network,
    private readonly cch: Cch,
    private readonly minPlus: MinPlus,
    private readonly direction: number,
  ) {
    this.boundaries = cch.dissection.boundaries[direction];
    this.toBoundary = cch.blocks.toBoundary[direction];
    this.across = minPlus.allocate(LARGEST_FRONT);
  }

  run(seeds: Seeds): void {
    const { separators, vectors, tops, boundaries, toBoundary } = this;
    const { dissection, hubs } = this.cch;
    const { kernels } = this.minPlus;
    this.begin(seeds);
    for (let level = 0; level < separators.length; level++) {
      const separator = separators.items[level];
      const vector = vectors.items[level];
      const own = sizeOf(dissection, separator);
      const length = lengthOf(boundaries, separator);
      const above = dissection.parent[separator];
      kernels.multiply(vector + own, vector, toBoundary[separator], own, padded(length), Infinity);
      if (above < 0 || (hubs && hubs.regionOf[above] < 0)) tops.push(level);
      else kernels.scatter(this.vectorOf(above), vector + own, toBoundary[separator] - positionsLength(length), length);
    }
  }

  regionAt(level: number): number {
    return (this.cch.hubs as Hubs).regionOf[this.separators.items[level]];
  }

  /** The address of a level's costs to its boundary. */
  private boundaryAt(level: number): number {
    return this.vectors.items[level] + sizeOf(this.cch.dissection, this.separators.items[level]);
  }

  /** The cost between the end and the hub of a label, which must be one of the level's region. */
  costTo(level: number, label: number): number {
    return this.minPlus.kernels.dot(
      this.boundaryAt(level),
      label,
      lengthOf(this.boundaries, this.separators.items[level]),
    );
  }

  /** Going forward: the costs to a level's own states, by way of each other too. Returns their address, which the next call reuses. */
  cross(level: number, bound: number): number {
    const { kernels } = this.minPlus;
    const separator = this.separators.items[level];
    const own = sizeOf(this.cch.dissection, separator);
    kernels.fill(this.across, own);
    kernels.multiply(
      this.across,
      this.vectors.items[level],
      this.cch.blocks.within[separator],
      own,
      padded(own),
      bound,
    );
    return this.across;
  }

  /** As `trace`, from one of the costs that `cross` gives. */
  traceAcross(level: number, position: number, shortcuts: IntList): number {
    const { dissection, blocks } = this.cch;
    const separator = this.separators.items[level];
    const own = sizeOf(dissection, separator);
    const column = blocks.within[separator] + position;
    const state = leastSum(this.minPlus.values, column, padded(own), this.vectors.items[level], own);
    if (state !== position) shortcuts.push(shortcutAt(dissection, FORWARD, separator, state, position));
    return this.trace(level, state, shortcuts);
  }

  /** The item of a level's boundary by which the hub of a label is cheapest. */
  bestFor(level: number, label: number): number {
    const length = lengthOf(this.boundaries, this.separators.items[level]);
    return leastSum(this.minPlus.values, label, 1, this.boundaryAt(level), length);
  }

  /** As `trace`, from the hub of a label. */
  traceFromHub(level: number, label: number, shortcuts: IntList): number {
    const item = this.bestFor(level, label);
    shortcuts.push(labelShortcut(this.cch, label, item));
    return this.trace(level, sizeOf(this.cch.dissection, this.separators.items[level]) + item, shortcuts);
  }

  /** Appends the shortcuts from a position of a level back to a seed, and returns the number of that seed. */
  trace(top: number, start: number, shortcuts: IntList): number {
    const { separators, vectors, boundaries } = this;
    const { dissection } = this.cch;
    const { values } = this.minPlus;
    let level = top;
    let position = start;
    descent: for (;;) {
      position = this.traceWithin(level, position, shortcuts);
      const address = vectors.items[level] + position;
      for (let below = level - 1; below >= 0; below--) {
        const child = separators.items[below];
        if (dissection.parent[child] !== separators.items[level]) continue;
        const [first, costs] = [boundaries.first[child], this.boundaryAt(below)];
        for (let item = first; item < boundaries.first[child + 1]; item++) {
          if (boundaries.position[item] !== position || values[costs + item - first] !== values[address]) continue;
          level = below;
          position = sizeOf(dissection, child) + item - first;
          continue descent;
        }
      }
      const { items: origins } = this.origins;
      let origin = 0;
      while (origins[3 * origin] !== address || this.originCosts.items[origin] !== values[address]) origin++;
      if (origins[3 * origin + 2] >= 0) shortcuts.push(origins[3 * origin + 2]);
      return origins[3 * origin + 1];
    }
  }

  /** If the cost at a position came from one of the level's own states, appends that shortcut and returns that state. */
  private traceWithin(level: number, position: number, shortcuts: IntList): number {
    const { dissection } = this.cch;
    const { values } = this.minPlus;
    const separator = this.separators.items[level];
    const vector = this.vectors.items[level];
    const own = sizeOf(dissection, separator);
    const step = padded(lengthOf(this.boundaries, separator));
    const cost = values[vector + position];
    for (
      let state = 0, at = this.toBoundary[separator] + position - own;
      state < own && position >= own;
      state++, at += step
    ) {
      // The first test spares reading a row that the sweep did not.
      if (values[vector + state] > cost || values[vector + state] + values[at] !== cost) continue;
      shortcuts.push(shortcutAt(dissection, this.direction, separator, state, position));
      return state;
    }
    return position;
  }

  /** A state that no arc enters is in no separator, so a route from it starts with one of its arcs. */
  private begin({ count, nodes, offsets }: Seeds): void {
    const { firstOut, head, weight } = this.graph;
    this.separators.length = this.vectors.length = this.tops.length = this.used = 0;
    this.origins.length = this.originCosts.length = 0;
    for (let seed = 0; seed < count; seed++) {
      const state = nodes[seed];
      if (this.boundaries.starts[2 * state] >= 0) {
        this.originCosts.push(offsets[seed]);
        this.offer(state, seed, -1);
      } else if (this.direction === FORWARD) {
        for (let arc = firstOut[state]; arc < firstOut[state + 1]; arc++) {
          this.originCosts.push(offsets[seed] + weight[arc]);
          this.offer(head[arc], seed, arc);
        }
      }
    }
  }

  /** The cost is the last of `originCosts`. */
  private offer(state: number, seed: number, arc: number): void {
    const { origins, originCosts } = this;
    const { starts } = this.boundaries;
    const address = this.vectorOf(starts[2 * state]) + starts[2 * state + 1];
    const { values } = this.minPlus;
    values[address] = Math.min(values[address], originCosts.items[originCosts.length - 1]);
    origins.push(address);
    origins.push(seed);
    origins.push(arc);
  }

  /** The address of a separator's vector. If the sweep has not come to it before, it becomes a level. */
  private vectorOf(separator: number): number {
    const { separators, vectors, minPlus } = this;
    let level = separators.length;
    while (level > 0 && separators.items[level - 1] > separator) level--;
    if (level > 0 && separators.items[level - 1] === separator) return vectors.items[level - 1];

    const length = padded(sizeOf(this.cch.dissection, separator) + lengthOf(this.boundaries, separator)) + 2;
    if (this.used + length > this.capacity) {
      this.capacity = 2 * (this.capacity + length);
      this.room = minPlus.allocate(this.capacity);
      this.used = 0;
    }
    const vector = this.room + this.used;
    this.used += length;
    minPlus.kernels.fill(vector, length);
    const order = separators.extend(1);
    const addresses = vectors.extend(1);
    for (let later = separators.length - 1; later > level; later--) {
      order[later] = order[later - 1];
      addresses[later] = addresses[later - 1];
    }
    order[level] = separator;
    addresses[level] = vector;
    return vector;
  }
}
