// From a change as a user words it to the rows that it is for.

import type { FloatList } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { emptyIds, findId, type Ids, idAt, internId } from '../../base/ids.js';
import { addChange, type Change, valueOfChange } from '../changes.js';
import { groupBy } from '../network.js';
import type { ChangeResolver } from '../space.js';
import { type EdgeTable, edgeId, NO_EDGE_TABLE } from './edge-table.js';
import { edgesOf, type Graph, nodeNamed } from './graph.js';
import { Segments } from './segments.js';

/** The rows of an edge table, by the name of their edge. */
export class RowsByName {
  private readonly ids: Ids = emptyIds();
  private readonly groups: ReturnType<typeof groupBy>;

  constructor(table: EdgeTable, nameOf: (id: string, edge: number) => string = (id) => id) {
    const edge = table.edge as Int32Array;
    const keys = new Int32Array(edge.length);
    for (let row = 0; row < edge.length; row++) {
      const isSame = row > 0 && edge[row] >> 1 === edge[row - 1] >> 1;
      keys[row] = isSame ? keys[row - 1] : internId(this.ids, nameOf(edgeId(table, edge[row] >> 1), edge[row] >> 1));
    }
    this.groups = groupBy(keys, this.ids.count);
  }

  get count(): number {
    return this.ids.count;
  }

  nameAt(position: number): string {
    return idAt(this.ids, position);
  }

  rowsAt(position: number): Int32Array {
    const { first, members } = this.groups;
    return position < 0 ? members.subarray(0, 0) : members.subarray(first[position], first[position + 1]);
  }

  rowsOf(name: string): Int32Array {
    return this.rowsAt(findId(this.ids, name));
  }
}

export class RowResolver implements ChangeResolver {
  private edges?: EdgeTable;
  private byEdge?: RowsByName;
  private byWay?: RowsByName;
  private byTail?: ReturnType<typeof groupBy>;
  private segments?: Segments;

  constructor(
    private readonly map: Graph,
    private readonly allowNegative = false,
    /** Unset if no change will have a `from`, which spares remembering the others. */
    private readonly hasEnds = true,
  ) {}

  add(change: Change, changes: FloatList, scenario = ''): void {
    const { map } = this;
    const isFactor = change.factor !== undefined;
    const value = valueOfChange(change);
    if (value < 0 && (isFactor || !this.allowNegative))
      throw new InputError(
        `the ${isFactor ? 'factor' : 'cost'} ${value} is negative. To close an edge, give the cost "closed"`,
      );
    if (map.inner && this.hasEnds) this.segments ??= new Segments(map);
    if (this.addSegments(change, value, changes, scenario)) return;
    const rows = this.rowsOf(change);
    const isPerRow = isFactor || value === Infinity || rows.length === 1 || (change.edge ?? change.way) === undefined;
    const shares = isPerRow ? undefined : sharesOf(this.table, rows, change.way !== undefined);
    for (let i = 0; i < rows.length; i++) {
      const own = shares ? value * shares[i] : value;
      addChange(changes, rows[i], own, isFactor);
      this.segments?.change(scenario, { row: rows[i] }, own, isFactor);
    }
  }

  /** Returns false unless the change is for the way between two consecutive nodes of an extract. */
  private addSegments(change: Change, value: number, changes: FloatList, scenario: string): boolean {
    const { edge, way, from, to, factor } = change;
    const { map, segments } = this;
    if (!segments || from === undefined || to === undefined) return false;
    const [tail, head] = [from, to].map((id) => nodeOf(map, String(id)));
    const name = edge ?? way;
    // With the name of an edge or a way, two junctions give only a direction along it.
    if (name !== undefined && Math.max(tail, head) < map.nodeCount) return false;
    const named = name === undefined ? undefined : this.rowsNamed(String(name), way !== undefined);
    const found = segments.between(tail, head).filter(({ row }) => named?.includes(row) ?? true);
    if (found.length === 0)
      throw new InputError(
        `no way leads from ${quote(String(from))} straight to ${quote(String(to))}. Give two consecutive nodes, or name the edge or the way too`,
      );
    for (const segment of found)
      addChange(changes, segment.row, segments.change(scenario, segment, value, factor !== undefined), false);
    return true;
  }

  private rowsOf({ edge, way, from, to, x, y }: Change): Int32Array {
    const { map, table } = this;
    if ((from === undefined) !== (to === undefined)) throw new InputError('give both from and to');
    if (edge !== undefined && way !== undefined) throw new InputError('give an edge or a way, not both');
    const name = edge ?? way;
    if (name === undefined && from === undefined)
      throw new InputError(
        `${(x ?? y) === undefined ? 'give' : 'a graph has no cells. Give'} an edge, a way, or from and to`,
      );
    const named = name === undefined ? undefined : this.rowsNamed(String(name), way !== undefined);
    if (from === undefined) return named as Int32Array;
    const [tail, head] = [from, to].map((id) => nodeOf(map, String(id)));
    let rows: Int32Array;
    if (named) {
      const edgeOf = table.edge as Int32Array;
      const keyOf = (row: number): number => (way === undefined ? edgeOf[row] : edgeOf[row] & 1);
      const firstAt = (ends: Int32Array, node: number, key: number): number =>
        named.findIndex((row) => keyOf(row) === key && ends[row] === node);
      // Rows follow the edge's own direction, so those against it come in reverse.
      const keys = [...new Set(named.map(keyOf))].filter((key) => {
        const [start, end] = [firstAt(table.tail, tail, key), firstAt(table.head, head, key)];
        return start >= 0 && end >= 0 && (key & 1 ? end <= start : start <= end);
      });
      rows = named.filter((row) => keys.includes(keyOf(row)));
    } else {
      this.byTail ??= groupBy(table.tail, map.nodeCount);
      const { first, members } = this.byTail;
      rows = members.subarray(first[tail], first[tail + 1]).filter((row) => table.head[row] === head);
    }
    if (rows.length > 0) return rows;
    const what = name === undefined ? 'no edge leads' : `${quote(String(name))} does not lead`;
    throw new InputError(`${what} from ${quote(String(from))} to ${quote(String(to))}`);
  }

  has(name: string, isWay: boolean): boolean {
    return this.byName(isWay).rowsOf(name).length > 0;
  }

  private get table(): EdgeTable {
    this.edges ??= edgesOf(this.map);
    return this.edges;
  }

  private byName(isWay: boolean): RowsByName {
    if (!this.table.edge) throw new InputError(NO_EDGE_TABLE);
    if (isWay) this.byWay ??= new RowsByName(this.table, wayOf);
    else this.byEdge ??= new RowsByName(this.table);
    return (isWay ? this.byWay : this.byEdge) as RowsByName;
  }

  private rowsNamed(name: string, isWay: boolean): Int32Array {
    const { table } = this;
    const rows = this.byName(isWay).rowsOf(name);
    if (rows.length > 0) return rows;
    const hint = isWay
      ? "A way's id is a plain number, and the map has only the ways that the profile may use"
      : `Its edges have ids such as ${quote(edgeId(table, (table.edge as Int32Array)[0] >> 1))}`;
    throw new InputError(`the map has no ${isWay ? 'way' : 'edge'} ${quote(name)}. ${hint}`);
  }
}

function nodeOf(graph: Graph, id: string): number {
  const node = nodeNamed(graph, id);
  if (node >= 0) return node;
  throw new InputError(`the map has no node ${quote(id)}`);
}

/** Each row's share of its edge or way in its own direction: by the present costs, or else evenly. */
function sharesOf({ tail, head, cost, edge }: EdgeTable, rows: Int32Array, isWay: boolean): number[] {
  const keyOf = (row: number): number => (isWay ? (edge as Int32Array)[row] & 1 : (edge as Int32Array)[row]);
  const totals = new Map<number, { cost: number; count: number; last: number }>();
  for (const row of rows) {
    const total = totals.get(keyOf(row)) ?? { cost: 0, count: 0, last: -1 };
    // `--undirected` repeats the rows of an edge that was two-way already.
    if (tail[total.last] === tail[row] && head[total.last] === head[row]) continue;
    totals.set(keyOf(row), { cost: total.cost + Math.abs(cost[row]), count: total.count + 1, last: row });
  }
  return Array.from(rows, (row) => {
    const total = totals.get(keyOf(row)) as { cost: number; count: number };
    return total.cost > 0 && total.cost < Infinity ? Math.abs(cost[row]) / total.cost : 1 / total.count;
  });
}

/** The OpenStreetMap way of which an edge is a stretch. */
export function wayOf(edge: string): string {
  return /^(.*):\d+$/.exec(edge)?.[1] ?? edge;
}
