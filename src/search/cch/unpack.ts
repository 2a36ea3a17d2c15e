// Sums and paths along shortcuts. Routes share their long shortcuts, so each thread remembers those that it has worked out.
// A shortcut has one slot, which it takes from whichever had it. What is remembered is what would be worked out again.

import { IntList } from '../../base/arrays.js';
import { mix } from '../../base/random.js';
import type { Shortcuts } from './shortcuts.js';

function slotCount({ arcCount }: Shortcuts, most: number): number {
  return Math.min(most, 2 ** Math.ceil(Math.log2(2 + 2 * arcCount)));
}

/** The sums of a value for each arc. */
export class ShortcutSums {
  /** For each slot its shortcut, which is never 0 as that is an arc, and then its sum. */
  private readonly slots: Float64Array;
  private readonly mask: number;
  private readonly parts = new IntList();

  constructor(
    private readonly shortcuts: Shortcuts,
    private readonly ofArcs: Float64Array,
  ) {
    this.mask = slotCount(shortcuts, 2 ** 20) - 1;
    this.slots = new Float64Array(2 * (this.mask + 1));
  }

  /** Along the end of a list of shortcuts, from a place on. */
  along({ items, length }: IntList, from: number): number {
    let sum = 0;
    for (let i = from; i < length; i++) sum += this.of(items[i]);
    return sum;
  }

  of(shortcut: number): number {
    if (shortcut < this.shortcuts.arcCount) return this.ofArcs[shortcut];
    const slot = 2 * (mix(shortcut) & this.mask);
    if (this.slots[slot] !== shortcut) this.workOut(shortcut, slot);
    return this.slots[slot + 1];
  }

  private workOut(shortcut: number, slot: number): void {
    const { parts } = this;
    const from = parts.length;
    this.shortcuts.split(shortcut, parts);
    let sum = 0;
    for (let i = from, end = parts.length; i < end; i++) sum += this.of(parts.items[i]);
    parts.length = from;
    this.slots[slot] = shortcut;
    this.slots[slot + 1] = sum;
  }
}

/** A shorter path is as quick to unpack again. */
const LEAST_REMEMBERED = 8;
/** When the remembered paths have this many nodes in all, they are forgotten. */
const MOST_NODES = 2 ** 23;

export class ShortcutPaths {
  /** For each slot its shortcut, and where its nodes start and end in `nodes`. */
  private readonly slots: Int32Array;
  private readonly mask: number;
  private readonly nodes = new IntList();
  private readonly parts = new IntList();

  constructor(
    private readonly shortcuts: Shortcuts,
    private readonly head: Int32Array,
  ) {
    this.mask = slotCount(shortcuts, 2 ** 18) - 1;
    this.slots = new Int32Array(3 * (this.mask + 1));
  }

  /** Appends the head of each arc of the shortcut. */
  unpack(shortcut: number, path: IntList): void {
    const { parts, slots, nodes } = this;
    if (shortcut < this.shortcuts.arcCount) {
      path.push(this.head[shortcut]);
      return;
    }
    const slot = 3 * (mix(shortcut) & this.mask);
    if (slots[slot] === shortcut) {
      append(path, nodes.items, slots[slot + 1], slots[slot + 2]);
      return;
    }
    const [from, start] = [parts.length, path.length];
    this.shortcuts.split(shortcut, parts);
    for (let i = from, end = parts.length; i < end; i++) this.unpack(parts.items[i], path);
    parts.length = from;

    if (path.length - start < LEAST_REMEMBERED) return;
    if (nodes.length > MOST_NODES) {
      slots.fill(0);
      nodes.length = 0;
    }
    slots[slot] = shortcut;
    slots[slot + 1] = nodes.length;
    append(nodes, path.items, start, path.length);
    slots[slot + 2] = nodes.length;
  }
}

function append(list: IntList, items: Int32Array, from: number, to: number): void {
  const offset = list.length - from;
  const all = list.extend(to - from);
  for (let i = from; i < to; i++) all[offset + i] = items[i];
}
