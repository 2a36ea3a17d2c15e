// From the names that users give to the rows of an edge table.

import { IntList } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { emptyIds, findId, type Ids, idAt, internId, internNumber } from '../../base/ids.js';
import type { TextColumn } from '../../base/text-column.js';
import { WHOLE_ROW } from '../changes.js';
import { groupBy } from '../network.js';
import { type EdgeTable, edgeId, NO_EDGE_TABLE, type Shapes } from './edge-table.js';
import { edgesOf, type Graph } from './graph.js';

/** The rows of an edge table, by the name of their edge. */
export class RowsByName {
  readonly groups: ReturnType<typeof groupBy>;
  private readonly ids: Ids = emptyIds();

  /** `numberOf` may give a name that is a whole number, which spares making its text, or else a negative number. */
  constructor(
    table: EdgeTable,
    nameOf: (id: string, edge: number) => string = (id) => id,
    numberOf?: (edge: number) => number,
  ) {
    const edge = table.edge as Int32Array;
    const keys = new Int32Array(edge.length);
    for (let row = 0; row < edge.length; row++) {
      const own = edge[row] >> 1;
      if (row > 0 && own === edge[row - 1] >> 1) keys[row] = keys[row - 1];
      else {
        const number = numberOf?.(own) ?? -1;
        keys[row] = number < 0 ? internId(this.ids, nameOf(edgeId(table, own), own)) : internNumber(this.ids, number);
      }
    }
    this.groups = groupBy(keys, this.ids.count);
  }

  get count(): number {
    return this.ids.count;
  }

  nameAt(position: number): string {
    return idAt(this.ids, position);
  }

  /** -1 for a name that no edge has. */
  positionOf(name: string): number {
    return findId(this.ids, name);
  }

  rowsAt(position: number): Int32Array {
    const { first, members } = this.groups;
    return position < 0 ? members.subarray(0, 0) : members.subarray(first[position], first[position + 1]);
  }

  rowsOf(name: string): Int32Array {
    return this.rowsAt(this.positionOf(name));
  }
}

/** The OpenStreetMap way of which an edge is a stretch. */
export function wayOf(edge: string): string {
  return /^(.*):\d+$/.exec(edge)?.[1] ?? edge;
}

/** The same as a number for an extract's edge, or -1 if it is not a plain one. */
function wayNumberOf({ bytes, offsets }: TextColumn, edge: number): number {
  let number = 0;
  for (let at = offsets[edge]; bytes[at] !== 58; at++) {
    if (!(bytes[at] >= 48 && bytes[at] <= 57 && number < 1e14)) return -1;
    number = 10 * number + bytes[at] - 48;
  }
  return number;
}

/** For each inner node, the last row of its edge, or -1. Bisecting for it would miss the cache on every row of a long file. */
function lastRowsOfInner(edge: Int32Array, { first }: Shapes): Int32Array {
  const rows = new Int32Array(first[first.length - 1]).fill(-1);
  for (let row = 0; row < edge.length; row++) rows.fill(row, first[edge[row] >> 1], first[(edge[row] >> 1) + 1]);
  return rows;
}

/** Each of its indexes is built when it is first needed. */
export class RowFinder {
  readonly table: EdgeTable;
  private readonly named: RowsByName[] = [];
  private byTail?: ReturnType<typeof groupBy>;
  private lastRowOfInner?: Int32Array;
  private readonly found = new IntList();

  constructor(private readonly graph: Graph) {
    this.table = edgesOf(graph);
  }

  get knowsWays(): boolean {
    return this.table.ids !== undefined && !this.table.hasOwnIds;
  }

  byName(isWay: boolean): RowsByName {
    const { table, graph } = this;
    if (!table.edge) throw new InputError(NO_EDGE_TABLE);
    if (isWay && !this.knowsWays)
      throw new InputError(
        "this map's edges are not named by their ways, so it knows no ways. Give a column edge, or from and to",
      );
    const numberOf = graph.inner && ((edge: number): number => wayNumberOf(table.ids as TextColumn, edge));
    this.named[Number(isWay)] ??= isWay ? new RowsByName(table, wayOf, numberOf) : new RowsByName(table);
    return this.named[Number(isWay)];
  }

  /** The row and the segment of each that leads from one place straight to another. Valid until the next call. */
  between(from: number, to: number): IntList {
    const { table, graph, found } = this;
    const inner = Math.max(from, to) - graph.nodeCount;
    found.length = 0;
    if (inner < 0) {
      this.byTail ??= groupBy(table.tail, graph.nodeCount);
      const { first, members } = this.byTail;
      for (let i = first[from]; i < first[from + 1]; i++) this.consider(members[i], from, to);
      return found;
    }
    // An edge with inner nodes has one row or two, side by side.
    const edge = table.edge as Int32Array;
    this.lastRowOfInner ??= lastRowsOfInner(edge, table.shapes as Shapes);
    const last = this.lastRowOfInner[inner];
    for (let row = last; row >= 0 && edge[row] >> 1 === edge[last] >> 1; row--) this.consider(row, from, to);
    return found;
  }

  private consider(row: number, from: number, to: number): void {
    const { table, graph, found } = this;
    const edge = table.edge?.[row] ?? 0;
    const first = graph.inner ? (table.shapes as Shapes).first[edge >> 1] : 0;
    const count = graph.inner ? (table.shapes as Shapes).first[(edge >> 1) + 1] - first : 0;
    const step = edge & 1 ? -1 : 1;
    /** The row's first inner node in the direction of travel. */
    const nearest = graph.nodeCount + (edge & 1 ? first + count - 1 : first);
    const segment = from < graph.nodeCount ? 0 : (from - nearest) * step + 1;
    const isOnRow = from < graph.nodeCount ? from === table.tail[row] : segment >= 1 && segment <= count;
    if (!isOnRow || to !== (segment === count ? table.head[row] : nearest + step * segment)) return;
    found.push(row);
    found.push(count === 0 ? WHOLE_ROW : segment);
  }
}
