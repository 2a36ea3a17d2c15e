import { FloatList, withRoom } from '../../base/arrays.js';
import { checkSize } from '../../base/limits.js';
import { WHOLE_ROW } from '../changes.js';
import type { Graph } from './graph.js';
import { RowFinder } from './row-finder.js';
import { RowSegments } from './segments.js';

export const BOTH_WAYS = 2;
export const NO_SPEEDS = -1;

/**
 * A user's speeds, by the rows and segments that they are for. A *slot* holds the speeds of one way, edge or segment, and is used
 * again if that comes again, so that the map bounds the memory. Where two overlap, the later counts.
 */
export class SpeedTable {
  /** For each slot in turn, its metres a second in each period. NaN is the map's own speed. */
  readonly speeds = new FloatList();
  readonly ofRow: Int32Array;
  /** A segment without a slot has its row's. */
  ofSegment?: Int32Array;
  readonly finder: RowFinder;
  readonly segments: RowSegments;
  /** For ways, edges, rows and segments: the slot of each, plus 1. */
  private readonly slots = [0, 1, 2, 3].map((): Int32Array => new Int32Array(0));

  /** Each setter takes the speeds that are in `given`, and returns whether it matched anything. */
  constructor(
    graph: Graph,
    readonly given: Float64Array,
  ) {
    this.finder = new RowFinder(graph);
    this.segments = new RowSegments(graph);
    this.ofRow = new Int32Array(this.finder.table.tail.length).fill(NO_SPEEDS);
  }

  /** `direction` is 0 along the way or edge, 1 against it, or `BOTH_WAYS`. */
  setNamed(name: string, isWay: boolean, direction: number): boolean {
    const named = this.finder.byName(isWay);
    const { first, members } = named.groups;
    const edge = this.finder.table.edge as Int32Array;
    const position = named.positionOf(name);
    let slot = NO_SPEEDS;
    for (let i = first[position]; position >= 0 && i < first[position + 1]; i++) {
      if (direction !== BOTH_WAYS && direction !== (edge[members[i]] & 1)) continue;
      if (slot === NO_SPEEDS) slot = this.store(Number(isWay), 3 * position + direction);
      this.setRow(members[i], slot);
    }
    return slot !== NO_SPEEDS;
  }

  /** With `named`, only those rows count, and two junctions need not be consecutive nodes if one of them joins the two. */
  setBetween(from: number, to: number, named?: Int32Array): boolean {
    const { items, length } = this.finder.between(from, to);
    let isMatched = false;
    for (let at = 0; at < length; at += 2) {
      const row = items[at];
      if (named && !named.includes(row)) continue;
      isMatched = true;
      if (items[at + 1] === WHOLE_ROW) this.setRow(row, this.store(2, row));
      else {
        const segment = this.segments.firstOf(row) + items[at + 1];
        this.ofSegment ??= new Int32Array(this.segments.count).fill(NO_SPEEDS);
        this.ofSegment[segment] = this.store(3, segment);
      }
    }
    if (isMatched || !named) return isMatched;
    const { tail, head } = this.finder.table;
    const rows = named.filter((row) => tail[row] === from && head[row] === to);
    for (const row of rows) this.setRow(row, this.store(2, row));
    return rows.length > 0;
  }

  private setRow(row: number, slot: number): void {
    const { segments, ofSegment } = this;
    this.ofRow[row] = slot;
    ofSegment?.fill(NO_SPEEDS, segments.firstOf(row), segments.firstOf(row) + segments.countOf(row));
  }

  private store(kind: number, key: number): number {
    const { given, speeds } = this;
    this.slots[kind] = withRoom(this.slots[kind], key + 1);
    const slots = this.slots[kind];
    if (slots[key] === 0) {
      checkSize('speeds', speeds.length + given.length);
      speeds.extend(given.length);
      slots[key] = speeds.length / given.length;
    }
    for (let i = 0, at = (slots[key] - 1) * given.length; i < given.length; i++) speeds.items[at + i] = given[i];
    return slots[key] - 1;
  }
}
