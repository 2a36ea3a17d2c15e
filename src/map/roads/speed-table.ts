import { FloatList, withRoom } from '../../base/arrays.js';
import { checkSize } from '../../base/limits.js';
import { WHOLE_ROW } from '../changes.js';
import type { Graph } from './graph.js';
import { RowFinder } from './row-finder.js';
import { RowSegments } from './segments.js';

export const BOTH_WAYS = 2;
export const NO_SPEEDS = -1;
const [ROWS, SEGMENTS] = [2, 3];

/**
 * A user's speeds, by the rows and segments that they are for. A *slot* holds the speeds of one way, edge or segment, and is used
 * again if that comes again, so that the map bounds the memory. Where two overlap, the later counts.
 */
export class SpeedTable {
  readonly finder: RowFinder;
  readonly segments: RowSegments;
  /** Whether a slot has been given other speeds than it had. */
  hasReplaced = false;
  /** For each slot in turn: how many were set before it last was, and its speeds. */
  private readonly values = new FloatList();
  private setCount = 0;
  /** For edges, ways, rows and segments: the slot of each, plus 1. A name has three keys, one for each direction. */
  private readonly slots = [0, 1, 2, 3].map((): Int32Array => new Int32Array(0));

  /** Each setter takes the speeds that are in `given`, and returns whether it matched anything. */
  constructor(
    graph: Graph,
    readonly given: Float64Array,
  ) {
    this.finder = new RowFinder(graph);
    this.segments = new RowSegments(graph);
  }

  get slotCount(): number {
    return this.values.length / (this.given.length + 1);
  }

  /** In metres a second. NaN is the map's own speed. */
  speedOf(slot: number, period: number): number {
    return this.values.items[slot * (this.given.length + 1) + 1 + period];
  }

  /** `direction` is 0 along the way or edge, 1 against it, or `BOTH_WAYS`. */
  setNamed(name: string, isWay: boolean, direction: number): boolean {
    const named = this.finder.byName(isWay);
    const position = named.positionOf(name);
    const key = 3 * position + direction;
    const isKnown = direction === BOTH_WAYS || this.slots[Number(isWay)][key] > 0;
    const { edge } = this.finder.table;
    if (
      position < 0 ||
      !(isKnown || named.rowsAt(position).some((row) => ((edge as Int32Array)[row] & 1) === direction))
    )
      return false;
    this.store(Number(isWay), key);
    return true;
  }

  /** With `named`, only those rows count, and two junctions need not be consecutive nodes if one of them joins the two. */
  setBetween(from: number, to: number, named?: Int32Array): boolean {
    const { items, length } = this.finder.between(from, to);
    let isMatched = false;
    for (let at = 0; at < length; at += 2) {
      const row = items[at];
      if (named && !named.includes(row)) continue;
      isMatched = true;
      if (items[at + 1] === WHOLE_ROW) this.store(ROWS, row);
      else this.store(SEGMENTS, this.segments.firstOf(row) + items[at + 1]);
    }
    if (isMatched || !named) return isMatched;
    const { tail, head } = this.finder.table;
    const rows = named.filter((row) => tail[row] === from && head[row] === to);
    for (const row of rows) this.store(ROWS, row);
    return rows.length > 0;
  }

  /** Once all are set: the slot of each row, or `NO_SPEEDS`. */
  slotsOfRows(): Int32Array {
    const { tail, edge } = this.finder.table;
    const ofRow = tail.map((_, row) => (this.slots[ROWS][row] ?? 0) - 1);
    for (const [kind, slots] of this.slots.slice(0, ROWS).entries()) {
      if (slots.length === 0) continue;
      const { first, members } = this.finder.byName(kind === 1).groups;
      for (let key = 0; key < slots.length; key++) {
        for (let position = Math.floor(key / 3), i = first[position]; slots[key] > 0 && i < first[position + 1]; i++)
          if (key % 3 === BOTH_WAYS || key % 3 === ((edge as Int32Array)[members[i]] & 1))
            ofRow[members[i]] = this.later(ofRow[members[i]], slots[key] - 1);
      }
    }
    return ofRow;
  }

  get hasSegments(): boolean {
    return this.slots[SEGMENTS].length > 0;
  }

  /** A segment's slot: its own or its row's, whichever was set later. */
  slotOfSegment(segment: number, ofRow: number): number {
    return this.later(ofRow, (this.slots[SEGMENTS][segment] ?? 0) - 1);
  }

  private differs(slot: number): boolean {
    const { given } = this;
    for (let i = 0; i < given.length; i++) if (!Object.is(given[i], this.speedOf(slot, i))) return true;
    return false;
  }

  private later(one: number, other: number): number {
    const stride = this.given.length + 1;
    return Math.min(one, other) < 0
      ? Math.max(one, other)
      : this.values.items[one * stride] > this.values.items[other * stride]
        ? one
        : other;
  }

  private store(kind: number, key: number): void {
    const { given, values } = this;
    if (key >= this.slots[kind].length) this.slots[kind] = withRoom(this.slots[kind], key + 1);
    const slots = this.slots[kind];
    if (slots[key] === 0) {
      checkSize('speeds', (this.slotCount + 1) * given.length);
      values.extend(given.length + 1);
      slots[key] = this.slotCount;
    } else this.hasReplaced ||= this.differs(slots[key] - 1);
    const at = (slots[key] - 1) * (given.length + 1);
    values.items[at] = this.setCount++;
    for (let i = 0; i < given.length; i++) values.items[at + 1 + i] = given[i];
  }
}
