// From a change as a user words it to the rows that it is for.

import type { FloatList } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { addChange, type Change, valueOfChange, WHOLE_ROW } from '../changes.js';
import type { ChangeResolver, ChangeRules } from '../space.js';
import { type EdgeTable, edgeId } from './edge-table.js';
import { type Graph, nodeNamed } from './graph.js';
import { RowFinder } from './row-finder.js';
import { RowSegments } from './segments.js';

export class RowResolver implements ChangeResolver {
  private readonly finder: RowFinder;
  private readonly segments: RowSegments;

  constructor(
    private readonly map: Graph,
    private readonly rules: ChangeRules,
  ) {
    this.finder = new RowFinder(map);
    this.segments = new RowSegments(map);
  }

  add(change: Change, changes: FloatList): void {
    const { table } = this.finder;
    const isFactor = change.factor !== undefined;
    const value = valueOfChange(change);
    if (value < 0 && (isFactor || !this.rules.allowNegative))
      throw new InputError(
        `the ${isFactor ? 'factor' : 'cost'} ${value} is negative. To close an edge, give the cost "closed"`,
      );
    const add = (row: number, own: number, segment = WHOLE_ROW): void => {
      const isClosed = this.segments.valueOf(table.cost, table.uneven, row, segment) === Infinity;
      if (isClosed && this.rules.keepsClosed && own < Infinity && !isFactor) addChange(changes, row, 1, true);
      else addChange(changes, row, own, isFactor, segment);
    };
    if (this.addSegments(change, (row, segment) => add(row, value, segment))) return;
    const rows = this.rowsOf(change);
    const isPerRow = isFactor || value === Infinity || rows.length === 1;
    const shares = isPerRow ? undefined : sharesOf(table, rows, change.way !== undefined);
    for (let i = 0; i < rows.length; i++) add(rows[i], shares ? value * shares[i] : value);
  }

  /** Returns false unless the change is for the way between two consecutive nodes. */
  private addSegments({ edge, way, from, to }: Change, add: (row: number, segment: number) => void): boolean {
    const { map } = this;
    if (from === undefined || to === undefined) return false;
    const [tail, head] = [nodeOf(map, String(from)), nodeOf(map, String(to))];
    const name = edge ?? way;
    // With the name of an edge or a way, two junctions give only a direction along it.
    if (name !== undefined && Math.max(tail, head) < map.nodeCount) return false;
    const named = name === undefined ? undefined : this.rowsNamed(String(name), way !== undefined);
    const { items, length } = this.finder.between(tail, head);
    let count = 0;
    for (let at = 0; at < length; at += 2) {
      if (named && !named.includes(items[at])) continue;
      add(items[at], items[at + 1]);
      count++;
    }
    if (count > 0) return true;
    throw new InputError(
      map.inner
        ? `no way leads from ${quote(String(from))} straight to ${quote(String(to))}. Give two consecutive nodes, or name the edge or the way too`
        : `no edge leads from ${quote(String(from))} to ${quote(String(to))}`,
    );
  }

  private rowsOf({ edge, way, from, to, x, y }: Change): Int32Array {
    const { map } = this;
    const { table } = this.finder;
    if ((from === undefined) !== (to === undefined)) throw new InputError('give both from and to');
    if (edge !== undefined && way !== undefined) throw new InputError('give an edge or a way, not both');
    const name = edge ?? way;
    if (name === undefined)
      throw new InputError(
        `${(x ?? y) === undefined ? 'give' : 'a graph has no cells. Give'} an edge, a way, or from and to`,
      );
    const named = this.rowsNamed(String(name), way !== undefined);
    if (from === undefined) return named;
    const [tail, head] = [from, to].map((id) => nodeOf(map, String(id)));
    const edgeOf = table.edge as Int32Array;
    const keyOf = (row: number): number => (way === undefined ? edgeOf[row] : edgeOf[row] & 1);
    const firstAt = (ends: Int32Array, node: number, key: number): number =>
      named.findIndex((row) => keyOf(row) === key && ends[row] === node);
    // Rows follow the edge's own direction, so those against it come in reverse.
    const keys = [...new Set(named.map(keyOf))].filter((key) => {
      const [start, end] = [firstAt(table.tail, tail, key), firstAt(table.head, head, key)];
      return start >= 0 && end >= 0 && (key & 1 ? end <= start : start <= end);
    });
    if (keys.length > 0) return named.filter((row) => keys.includes(keyOf(row)));
    throw new InputError(`${quote(String(name))} does not lead from ${quote(String(from))} to ${quote(String(to))}`);
  }

  has(name: string, isWay: boolean): boolean {
    return this.finder.byName(isWay).positionOf(name) >= 0;
  }

  private rowsNamed(name: string, isWay: boolean): Int32Array {
    const { table } = this.finder;
    const rows = this.finder.byName(isWay).rowsOf(name);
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
