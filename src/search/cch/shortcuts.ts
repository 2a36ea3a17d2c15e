// What shortcuts stand for. One range of numbers has the graph's arcs, then the separators' shortcuts, and then the entries
// of labels. Each is made of lower ones.

import { IntList, lastAtMost, reverse } from '../../base/arrays.js';
import { BACKWARD } from '../search.js';
import { withinAt } from './customization.js';
import { LARGEST_FRONT, lengthOf, padded, shortcutAt, widthOf } from './dissection.js';
import type { Cch } from './hierarchy.js';
import type { Hubs } from './hubs.js';
import { hubAt } from './labels.js';
import { leastSum } from './min-plus.js';
import { sizeOf } from './separators.js';

export function shortcutCount(cch: Cch): number {
  const { address } = cch.hubs?.made ?? { address: [] };
  const { firstShortcut } = cch.dissection;
  return address.length > 0
    ? labelShortcut(cch, address[address.length - 1], LARGEST_FRONT)
    : firstShortcut[firstShortcut.length - 1];
}

/** The way between a label's hub and one item of its boundary. */
export function labelShortcut({ dissection: { firstShortcut }, hubs }: Cch, label: number, item: number): number {
  return firstShortcut[firstShortcut.length - 1] + label - (hubs as Hubs).made.address[0] + item;
}

/** One thread's way to split shortcuts. The hierarchy must have witnesses. */
export class Shortcuts {
  readonly arcCount: number;
  private readonly values: Float64Array;
  private readonly pending = new IntList();

  constructor(private readonly cch: Cch) {
    this.arcCount = cch.dissection.firstShortcut[0];
    this.values = new Float64Array(cch.blocks.memory.buffer);
  }

  /** Appends the parts of a shortcut that is no arc, in the order of travel. */
  split(shortcut: number, parts: IntList): void {
    const { firstShortcut } = this.cch.dissection;
    const firstOfLabels = firstShortcut[firstShortcut.length - 1];
    if (shortcut < firstOfLabels) {
      this.splitWithin(lastAtMost(firstShortcut, shortcut), shortcut, parts);
      return;
    }
    const { address, separator, hub } = (this.cch.hubs as Hubs).made;
    const entry = shortcut - firstOfLabels + address[0];
    const [label, from] = [lastAtMost(address, entry), parts.length];
    this.followLabel(hub[label] & 1, separator[label], hub[label] >> 1, entry - address[label], parts);
    if ((hub[label] & 1) === BACKWARD) reverse(parts, from);
  }

  /** Moves the flow on each shortcut down to the arcs, and tells `onPart` of each step. `flows` is by shortcut. */
  spread(flows: Float64Array, onPart?: (part: number, whole: number) => void): void {
    const parts = new IntList();
    for (let shortcut = flows.length - 1; shortcut >= this.arcCount; shortcut--) {
      if (flows[shortcut] === 0) continue;
      parts.length = 0;
      this.split(shortcut, parts);
      for (let i = 0; i < parts.length; i++) {
        flows[parts.items[i]] += flows[shortcut];
        onPart?.(parts.items[i], shortcut);
      }
    }
  }

  private splitWithin(separator: number, shortcut: number, parts: IntList): void {
    const { pending } = this;
    const { dissection, blocks } = this.cch;
    const witnesses = blocks.witnesses as Int32Array;
    const [first, width] = [dissection.firstShortcut[separator], widthOf(dissection, separator)];
    let row = ((shortcut - first) / width) | 0;
    // The stack holds the columns that are still to be reached. An own state has the same number as a row and as a column.
    pending.push(shortcut - first - row * width);
    while (pending.length > 0) {
      const witness = witnesses[first + row * width + pending.items[pending.length - 1]];
      if (witness < 0) pending.push(~witness);
      else {
        parts.push(witness);
        row = pending.items[--pending.length];
      }
    }
  }

  /** Appends the shortcuts from an item of a label to its hub, by finding again the least of what `Labeller` compared. */
  private followLabel(direction: number, separator: number, hub: number, item: number, parts: IntList): void {
    const { values } = this;
    const { dissection, blocks } = this.cch;
    const hubs = this.cch.hubs as Hubs;
    if (hub >= hubs.hubCount[separator]) {
      this.followBackIn(direction, separator, hub, item, parts);
      return;
    }
    const boundaries = dissection.boundaries[direction];
    const above = dissection.parent[separator];
    const [own, length] = [sizeOf(dissection, above), lengthOf(boundaries, above)];
    const position = boundaries.position[boundaries.first[separator] + item];
    const hubPosition = hub - hubs.hubCount[above];
    if (position === hubPosition) return;
    let next = position - own;
    if (position < own) {
      const label = hubs.addresses[direction][hubs.firstLabel[above] + hub];
      const costs = blocks.toBoundary[direction][above] + position * padded(length);
      next = leastSum(values, costs, 1, label, length);
      const around = length > 0 ? values[costs + next] + values[label + next] : Infinity;
      const staysInside =
        hubPosition >= 0 && values[withinAt(this.cch, direction, above, position, hubPosition)] <= around;
      parts.push(shortcutAt(dissection, direction, above, position, staysInside ? hubPosition : own + next));
      if (staysInside) return;
    }
    this.followLabel(direction, above, hub, next, parts);
  }

  private followBackIn(direction: number, separator: number, hub: number, item: number, parts: IntList): void {
    const { dissection, blocks } = this.cch;
    const hubs = this.cch.hubs as Hubs;
    const opposite = 1 - direction;
    const [length, position] = [lengthOf(dissection.boundaries[opposite], separator), hub - hubs.hubCount[separator]];
    const costs = blocks.toBoundary[opposite][separator] + position * padded(length);
    let [best, least] = [0, Infinity];
    for (let other = 0; other < length; other++) {
      if (this.values[costs + other] === Infinity) continue;
      const label =
        hubs.addresses[direction][hubs.firstLabel[separator] + hubAt(dissection, hubs, opposite, separator, other)];
      const cost = this.values[costs + other] + this.values[label + item];
      if (cost < least) [best, least] = [other, cost];
    }
    this.followLabel(direction, separator, hubAt(dissection, hubs, opposite, separator, best), item, parts);
    parts.push(shortcutAt(dissection, opposite, separator, position, sizeOf(dissection, separator) + best));
  }
}
