// Gives a dissection's shortcuts their costs, from the leaves up.

import { shared } from '../../base/arrays.js';
import { reserveMemory } from '../../base/wasm-memory.js';
import { BACKWARD, FORWARD } from '../search.js';
import { type Dissection, lengthOf, padded, shortcutAt, widthOf } from './dissection.js';
import { MinPlus } from './min-plus.js';
import { sizeOf, statesInCell } from './separators.js';

/** The shortcuts that sweeps read. They lie in `memory`, and the arrays hold addresses there, by separator. */
export interface Blocks {
  memory: WebAssembly.Memory;
  /** By direction: a row for each of the separator's states, of its costs to or from the boundary. Before it lie the boundary's positions. */
  toBoundary: Int32Array[];
  /** A row for each of its states, of its costs to the others. */
  within: Int32Array;
  /**
   * By shortcut, what it stands for: an arc or a shortcut of a lower separator, or else `~p` if it passes the separator's
   * own state p. Absent unless routes are wanted.
   */
  witnesses?: Int32Array;
}

/** The address of the cost from one of a separator's own states to another, or backward the other way. */
export function withinAt(
  { dissection, blocks }: { dissection: Dissection; blocks: Blocks },
  direction: number,
  separator: number,
  one: number,
  other: number,
): number {
  const width = padded(sizeOf(dissection, separator));
  return blocks.within[separator] + (direction === FORWARD ? one * width + other : other * width + one);
}

/** How many doubles the positions of a boundary take. */
export function positionsLength(boundaryLength: number): number {
  return (boundaryLength + 3) >> 2;
}

/** Addresses for the blocks, and how many doubles they all take. A direction's blocks lie in the order that sweeps go. */
export function addressBlocks(dissection: Dissection): Omit<Blocks, 'memory'> & { length: number } {
  const count = dissection.parent.length;
  const [within, ...toBoundary] = [0, 1, 2].map(() => shared(Int32Array, count));
  let length = 0;
  for (const [direction, boundaries] of dissection.boundaries.entries()) {
    for (let separator = 0; separator < count; separator++) {
      length += positionsLength(lengthOf(boundaries, separator));
      toBoundary[direction][separator] = length;
      length += sizeOf(dissection, separator) * padded(lengthOf(boundaries, separator));
    }
  }
  for (let separator = 0; separator < count; separator++) {
    within[separator] = length;
    length += sizeOf(dissection, separator) * padded(sizeOf(dissection, separator));
  }
  return { within, toBoundary, length };
}

/** A cell of fewer states is customized whole when any arc in it changes, so its inner tables need not be kept. */
const LEAST_KEPT = 512;

/** Owns some `Blocks`, and keeps them true to the weights of the arcs. All are stale at first. */
export class Customization {
  readonly blocks: Blocks;
  readonly minPlus: MinPlus;
  private readonly isStale: Uint8Array;
  /** The matrix in hand, and its witnesses. */
  private readonly matrix: number;
  private readonly witnessesAt: number;
  /** A cell's *table* is the part of its matrix from boundary to boundary, which goes into its parent's. */
  private readonly tables: Float64Array;
  private readonly tableAt: Float64Array;

  /** `weight` is by arc. It may change between updates if the customization `isPartial`. */
  constructor(
    private readonly dissection: Dissection,
    private readonly weight: Float64Array,
    { isPartial = false, hasWitnesses = false },
  ) {
    const { parent, firstShortcut } = dissection;
    const { length, ...addresses } = addressBlocks(dissection);
    const witnesses = hasWitnesses ? shared(Int32Array, firstShortcut[parent.length]) : undefined;
    this.blocks = { ...addresses, memory: reserveMemory(8 * length, true), witnesses };
    this.minPlus = new MinPlus(this.blocks.memory);
    const largest = parent.reduce((most, _, own) => Math.max(most, firstShortcut[own + 1] - firstShortcut[own]), 0);
    this.matrix = this.minPlus.allocate(largest);
    this.witnessesAt = hasWitnesses ? this.minPlus.allocate(largest / 2) : 0;
    this.isStale = new Uint8Array(parent.length).fill(1);
    this.tableAt = new Float64Array(parent.length);
    this.tables = new Float64Array(this.addressTables(isPartial));
    this.copyPositions();
  }

  /** Says that an arc of this separator has changed. */
  mark(separator: number): void {
    const { dissection, isStale } = this;
    const { parent, firstBelow } = dissection;
    if (isStale[separator]) return;
    let top = separator;
    while (!this.isKept(top)) top = parent[top];
    if (statesInCell(dissection, top) < LEAST_KEPT) isStale.fill(1, firstBelow[top], top);
    for (; top >= 0 && !isStale[top]; top = parent[top]) isStale[top] = 1;
  }

  /** Customizes the stale separators from `from` up to `to`. Those before them must not be stale. */
  update(from = 0, to = this.isStale.length): void {
    const { isStale } = this;
    for (let next = isStale.indexOf(1, from); next >= 0 && next < to; next = isStale.indexOf(1, next)) {
      isStale[next] = 0;
      this.customize(next);
    }
  }

  private isKept(separator: number): boolean {
    const { dissection } = this;
    return dissection.parent[separator] < 0 || statesInCell(dissection, dissection.parent[separator]) >= LEAST_KEPT;
  }

  /** The tables that are not kept share a stack, on which each replaces those of its children. Returns the room for all. */
  private addressTables(isPartial: boolean): number {
    const { tableAt } = this;
    const { parent, firstBelow, boundaries } = this.dissection;
    const lengthAt = (own: number): number => lengthOf(boundaries[FORWARD], own) * lengthOf(boundaries[BACKWARD], own);
    const topBefore = new Float64Array(parent.length + 1);
    let room = 0;
    for (let separator = 0; separator < parent.length; separator++) {
      tableAt[separator] = topBefore[firstBelow[separator]];
      topBefore[separator + 1] = tableAt[separator] + lengthAt(separator);
      room = Math.max(room, topBefore[separator + 1]);
    }
    for (let separator = 0; isPartial && separator < parent.length; separator++) {
      if (!this.isKept(separator)) continue;
      tableAt[separator] = room;
      room += lengthAt(separator);
    }
    return room;
  }

  private copyPositions(): void {
    const all = new Uint16Array(this.blocks.memory.buffer);
    for (const [direction, { first, position }] of this.dissection.boundaries.entries()) {
      for (let separator = 0; separator + 1 < first.length; separator++) {
        let to =
          4 * (this.blocks.toBoundary[direction][separator] - positionsLength(first[separator + 1] - first[separator]));
        for (let item = first[separator]; item < first[separator + 1]; item++) all[to++] = position[item];
      }
    }
  }

  private customize(separator: number): void {
    const { dissection, matrix, weight, witnessesAt } = this;
    const { firstArc, arcs, slots, firstBelow, firstShortcut } = dissection;
    const { kernels, values } = this.minPlus;
    const { witnesses } = this.blocks;
    const own = sizeOf(dissection, separator);
    const width = widthOf(dissection, separator);
    const rows = own + lengthOf(dissection.boundaries[BACKWARD], separator);
    const found = witnesses && new Int32Array(values.buffer, 8 * witnessesAt, rows * width);

    kernels.fill(matrix, rows * width);
    for (let i = firstArc[separator]; i < firstArc[separator + 1]; i++) {
      values[matrix + slots[i]] = weight[arcs[i]];
      if (found) found[slots[i]] = arcs[i];
    }
    for (let position = 0; position < own; position++) values[matrix + position * width + position] = 0;
    for (let child = separator - 1; child >= firstBelow[separator]; child = firstBelow[child] - 1)
      this.addTable(child, width, found);
    kernels.eliminate(matrix, own, rows, width, witnessesAt);
    if (found) witnesses.set(found, firstShortcut[separator]);
    this.store(separator, own, width);
  }

  private addTable(child: number, width: number, found?: Int32Array): void {
    const { dissection, tables, matrix } = this;
    const { values } = this.minPlus;
    const witnesses = this.blocks.witnesses as Int32Array;
    const [exits, entries] = dissection.boundaries;
    const columns = lengthOf(exits, child);
    const firstExit = exits.first[child];
    const own = sizeOf(dissection, child);
    for (let i = 0, at = this.tableAt[child]; i < lengthOf(entries, child); i++, at += columns) {
      const row = width * entries.position[entries.first[child] + i];
      const firstShortcut = found ? shortcutAt(dissection, FORWARD, child, own + i, own) : 0;
      for (let j = 0; j < columns; j++) {
        const slot = row + exits.position[firstExit + j];
        if (!(tables[at + j] < values[matrix + slot])) continue;
        values[matrix + slot] = tables[at + j];
        // A shortcut that passes none of the child's own states is skipped, so that unpacking takes one step less.
        if (found) found[slot] = witnesses[firstShortcut + j] >= 0 ? witnesses[firstShortcut + j] : firstShortcut + j;
      }
    }
  }

  /** Copies the finished matrix into the separator's blocks and its table. */
  private store(separator: number, own: number, width: number): void {
    const { matrix, tables, blocks } = this;
    const { values } = this.minPlus;
    const exits = lengthOf(this.dissection.boundaries[FORWARD], separator);
    const entries = lengthOf(this.dissection.boundaries[BACKWARD], separator);
    for (let position = 0; position < own; position++) {
      const row = matrix + position * width;
      copyRow(values, row, 1, own, blocks.within[separator] + position * padded(own));
      copyRow(values, row + own, 1, exits, blocks.toBoundary[FORWARD][separator] + position * padded(exits));
      const column = matrix + own * width + position;
      copyRow(values, column, width, entries, blocks.toBoundary[BACKWARD][separator] + position * padded(entries));
    }
    for (let i = 0, at = this.tableAt[separator]; i < entries; i++)
      for (let j = 0, from = matrix + (own + i) * width + own; j < exits; j++) tables[at++] = values[from + j];
  }
}

function copyRow(values: Float64Array, from: number, step: number, length: number, to: number): void {
  for (let i = 0; i < length; i++) values[to + i] = values[from + i * step];
  if (length & 1) values[to + length] = Infinity;
}
