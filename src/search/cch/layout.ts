// The boundaries of a dissection's cells, and the place of each arc among the shortcuts.

import { IntList, shared } from '../../base/arrays.js';
import { inSlices, type Tick } from '../../base/progress.js';
import type { Graph } from '../../map/roads/graph.js';
import { type Boundaries, LARGEST_FRONT, lengthOf, padded } from './dissection.js';
import { type Placement, type Separators, sizeOf } from './separators.js';

export class Layout {
  readonly firstArc: Int32Array;
  readonly arcs: Int32Array;
  readonly slots: Int32Array;
  /** By direction, the end of each of `arcs` that lies in that direction. */
  private readonly ends: Int32Array[];
  /** The region that each separator lies in, or -1 above the regions. */
  private readonly regionOf: Int32Array;

  constructor(
    private readonly graph: Graph,
    private readonly placement: Placement,
    readonly regions: Int32Array,
  ) {
    const { nodeCount, firstOut, head } = graph;
    const { separatorOf, parent } = placement;
    const count = parent.length;
    this.regionOf = regionsOf(placement, regions);

    const firstArc = shared(Int32Array, count + 1);
    for (let state = 0; state < nodeCount; state++)
      for (let arc = firstOut[state]; arc < firstOut[state + 1] && separatorOf[state] >= 0; arc++)
        firstArc[Math.min(separatorOf[state], separatorOf[head[arc]]) + 1]++;
    for (let separator = 0; separator < count; separator++) firstArc[separator + 1] += firstArc[separator];
    const [arcs, slots] = [shared(Int32Array, firstArc[count]), shared(Int32Array, firstArc[count])];
    const [next, heads, tails] = [firstArc.slice(), new Int32Array(arcs.length), new Int32Array(arcs.length)];
    for (let state = 0; state < nodeCount; state++) {
      for (let arc = firstOut[state]; arc < firstOut[state + 1] && separatorOf[state] >= 0; arc++) {
        const at = next[Math.min(separatorOf[state], separatorOf[head[arc]])]++;
        arcs[at] = arc;
        heads[at] = head[arc];
        tails[at] = state;
      }
    }
    [this.firstArc, this.arcs, this.slots, this.ends] = [firstArc, arcs, slots, [heads, tails]];
  }

  /** Forward must come first, and be given when going backward. Undefined if a front is too large. */
  async boundaries(direction: number, forward: Boundaries | undefined, tick: Tick): Promise<Boundaries | undefined> {
    const { placement, firstArc, slots } = this;
    const { parent, firstBelow, firstState, states } = placement;
    const ends = this.ends[direction];
    const guests = this.guestsOf(direction);
    const first = shared(Int32Array, parent.length + 1);
    const starts = shared(Int32Array, 2 * this.graph.nodeCount).fill(-1);
    const [items, positions] = [new IntList(), new IntList()];
    /** For each state in turn, the last separator whose front has it, and its position there. */
    const known = new Int32Array(starts.length).fill(-1);
    let length = 0;
    const positionOf = (state: number, separator: number): number => {
      if (known[2 * state] === separator) return known[2 * state + 1];
      known[2 * state] = separator;
      known[2 * state + 1] = length;
      items.push(state);
      return length++;
    };

    let longest = 0;
    await inSlices(tick, 'separators laid out', parent.length, (from, to) => {
      for (let separator = from; separator < to && longest <= LARGEST_FRONT; separator++) {
        const own = sizeOf(placement, separator);
        for (length = 0; length < own; length++) {
          const state = states[firstState[separator] + length];
          known[2 * state] = separator;
          known[2 * state + 1] = length;
          if (starts[2 * state] >= 0) continue;
          starts[2 * state] = separator;
          starts[2 * state + 1] = length;
        }
        for (let child = separator - 1; child >= firstBelow[separator]; child = firstBelow[child] - 1)
          for (let item = first[child]; item < first[child + 1]; item++)
            positions.items[item] = positionOf(items.items[item], separator);
        const step = forward ? padded(own + lengthOf(forward, separator)) : 1;
        for (let i = firstArc[separator]; i < firstArc[separator + 1]; i++)
          slots[i] += step * positionOf(ends[i], separator);
        for (const state of guests.get(separator) ?? []) {
          starts[2 * state] = separator;
          starts[2 * state + 1] = positionOf(state, separator);
        }
        positions.extend(items.length - positions.length);
        first[separator + 1] = items.length;
        longest = Math.max(longest, length);
      }
    });
    if (longest > LARGEST_FRONT) return undefined;
    const position = shared(Uint16Array, positions.length);
    position.set(positions.view());
    return { first, position, starts };
  }

  /**
   * Every sweep starts in a region. So each state above the regions is the guest of one, on whose boundary it is put: one
   * that has it there anyway, or else that of its junction.
   */
  private guestsOf(direction: number): Map<number, number[]> {
    const { regionOf, regions, firstArc, placement } = this;
    const { separatorOf, lowestOf, firstState, firstBelow, states } = placement;
    const ends = this.ends[direction];
    const hosts = new Map<number, number>();
    for (let separator = 0; separator < regionOf.length; separator++) {
      if (regionOf[separator] >= 0) continue;
      const firstRegion = regionOf[firstBelow[separator]];
      for (const state of states.subarray(firstState[separator], firstState[separator + 1]))
        hosts.set(state, Math.max(firstRegion, regionOf[lowestOf[state]]));
    }
    for (const [region, top] of regions.entries())
      for (let i = firstArc[firstBelow[top]]; i < firstArc[top + 1]; i++)
        if (separatorOf[ends[i]] > top) hosts.set(ends[i], region);

    const guests = new Map(Array.from(regions, (top): [number, number[]] => [top, []]));
    for (const [state, region] of hosts) guests.get(regions[region])?.push(state);
    return guests;
  }
}

/** For each separator, the place in `regions` of the one that holds it, or -1 if it lies above them. */
export function regionsOf({ parent, firstBelow }: Separators, regions: Int32Array): Int32Array {
  const regionOf = shared(Int32Array, parent.length).fill(-1);
  for (const [region, top] of regions.entries()) regionOf.fill(region, firstBelow[top], top + 1);
  return regionOf;
}
