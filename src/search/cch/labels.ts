// Hub labels for the boundaries of regions, as in Abraham, Delling, Goldberg and Werneck, "Hierarchical Hub Labelings for
// Shortest Paths", 2012. A *hub* of a cell is a state of a separator above it, and they are numbered from the root down.

import { IntList, shared, sharedCopy } from '../../base/arrays.js';
import { type Blocks, withinAt } from './customization.js';
import { type Dissection, lengthOf, padded } from './dissection.js';
import type { MinPlus } from './min-plus.js';
import { sizeOf } from './separators.js';

/**
 * A *label* has the true cost from each state of a cell's forward boundary to one hub, or from the hub to each state of its
 * backward boundary. Labels lie in the memory of the blocks.
 */
export interface Labels {
  /** By separator at or above a region: how many hubs its cell has, and where its entries in `addresses` start. */
  hubCount: Int32Array;
  firstLabel: Int32Array;
  /** By direction, each label's address, or 0 if it was not needed. A separator's own states follow its hubs. */
  addresses: Int32Array[];
  /** The labels by ascending address, and for each its separator, and twice its hub plus its direction. */
  made: { address: Int32Array; separator: Int32Array; hub: Int32Array };
}

/** The hub that the state at this place of a cell's boundary is. */
export function hubAt(
  dissection: Dissection,
  { hubCount }: Pick<Labels, 'hubCount'>,
  direction: number,
  separator: number,
  item: number,
): number {
  const boundaries = dissection.boundaries[direction];
  const position = boundaries.position[boundaries.first[separator] + item];
  const above = dissection.parent[separator];
  const own = sizeOf(dissection, above);
  return position < own
    ? hubCount[above] + position
    : hubAt(dissection, { hubCount }, direction, above, position - own);
}

/** Makes each label when it is first asked for, from those of the cell's parent. Its least value is stored before it. */
export class Labeller {
  readonly hubCount: Int32Array;
  private readonly firstLabel: Int32Array;
  private readonly addresses: Int32Array[];
  private readonly made = { address: new IntList(), separator: new IntList(), hub: new IntList() };

  /** `regionOf` is as `regionsOf` gives it. */
  constructor(
    readonly dissection: Dissection,
    readonly blocks: Blocks,
    private readonly minPlus: MinPlus,
    regionOf: Int32Array,
  ) {
    const { parent } = dissection;
    const [hubCount, firstLabel] = [shared(Int32Array, parent.length), shared(Int32Array, parent.length)];
    let count = 0;
    for (let separator = parent.length - 1; separator >= 0; separator--) {
      const above = parent[separator];
      if (above >= 0 && regionOf[above] >= 0) continue;
      hubCount[separator] = above < 0 ? 0 : hubCount[above] + sizeOf(dissection, above);
      firstLabel[separator] = count;
      count += hubCount[separator] + sizeOf(dissection, separator);
    }
    [this.hubCount, this.firstLabel] = [hubCount, firstLabel];
    this.addresses = [shared(Int32Array, count), shared(Int32Array, count)];
  }

  /** The label's address. `hub` may also be one of the separator's own states. */
  labelOf(direction: number, separator: number, hub: number): number {
    const slot = this.firstLabel[separator] + hub;
    this.addresses[direction][slot] ||= this.make(direction, separator, hub);
    return this.addresses[direction][slot];
  }

  finish(): Labels {
    const { hubCount, firstLabel, addresses } = this;
    const [address, separator, hub] = Object.values(this.made).map((list) => sharedCopy(list.view()));
    return { hubCount, firstLabel, addresses, made: { address, separator, hub } };
  }

  private make(direction: number, separator: number, hub: number): number {
    const { minPlus, made } = this;
    const length = lengthOf(this.dissection.boundaries[direction], separator);
    const label = minPlus.allocate(2 + length) + 2;
    made.address.push(label);
    made.separator.push(separator);
    made.hub.push(2 * hub + direction);
    minPlus.kernels.fill(label, length);
    if (hub < this.hubCount[separator]) this.inherit(label, direction, separator, hub);
    else this.reenter(label, direction, separator, hub);

    const { values } = minPlus;
    let least = Infinity;
    for (let item = 0; item < length; item++) if (values[label + item] < least) least = values[label + item];
    values[label - 1] = least;
    return label;
  }

  /** A route from one of the parent's own states stays in the parent's cell, or leaves it by its boundary. */
  private inherit(label: number, direction: number, separator: number, hub: number): void {
    const { dissection, blocks, minPlus } = this;
    const boundaries = dissection.boundaries[direction];
    const above = dissection.parent[separator];
    const [own, length] = [sizeOf(dissection, above), lengthOf(boundaries, above)];
    const inherited = this.labelOf(direction, above, hub);
    const { values, kernels } = minPlus;
    const hubPosition = hub - this.hubCount[above];
    for (let item = boundaries.first[separator], at = label; item < boundaries.first[separator + 1]; item++, at++) {
      const position = boundaries.position[item];
      if (position >= own) values[at] = values[inherited + position - own];
      else values[at] = kernels.dot(blocks.toBoundary[direction][above] + position * padded(length), inherited, length);
      if (position >= own || hubPosition < 0) continue;
      values[at] = Math.min(values[at], values[withinAt(this, direction, above, position, hubPosition)]);
    }
  }

  /** A route from the boundary to one of the cell's own states comes back in by the opposite boundary, whose states are hubs. */
  private reenter(label: number, direction: number, separator: number, hub: number): void {
    const { dissection, minPlus } = this;
    const [length, opposite] = [direction, 1 - direction].map((side) =>
      lengthOf(dissection.boundaries[side], separator),
    );
    const costs =
      this.blocks.toBoundary[1 - direction][separator] + (hub - this.hubCount[separator]) * padded(opposite);
    for (let item = 0; item < opposite; item++) {
      if (minPlus.values[costs + item] === Infinity) continue;
      const other = this.labelOf(direction, separator, hubAt(dissection, this, 1 - direction, separator, item));
      minPlus.kernels.multiply(label, costs + item, other, 1, padded(length), Infinity);
    }
  }
}
