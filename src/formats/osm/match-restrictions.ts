// Finds the rows of the edge table that a restriction's ways and nodes stand for.

import { emptyIds, findNumber, internNumber } from '../../base/ids.js';
import type { Restriction, Roads } from '../../map/roads/turns/roads.js';
import { BACKWARD, FORWARD } from './access.js';
import type { CutWays } from './cut-ways.js';
import { count, keyOf } from './elements.js';
import type { Extract } from './extract.js';
import { type NamedRestriction, SKIPPED } from './restriction-rules.js';

/** A way that is kept. Its ends are the builder's nodes, or -1 outside the extract. */
interface Way {
  rows: number[];
  ends: number[];
}

/** A restriction that is skipped is counted in the extract's `restrictionsSkipped`. */
export function matchRestrictions(
  extract: Extract,
  cut: CutWays,
  roads: Roads,
): { restrictions: Restriction[]; applied: number } {
  const matcher = new Matcher(extract, cut, roads);
  const restrictions: Restriction[] = [];
  const named = new Map(extract.restrictions.map((restriction) => [restriction.id, restriction]));
  let applied = 0;
  for (const restriction of [...named.values()].sort((a, b) => a.id - b.id)) {
    const matched = matcher.match(restriction);
    if (typeof matched === 'string') count(extract.restrictionsSkipped, matched, restriction.id);
    else {
      for (const sequence of matched) restrictions.push(sequence);
      applied++;
    }
  }
  return { restrictions, applied };
}

class Matcher {
  /** A kept way's position is its place in the order of the cut. */
  private readonly keptIds = emptyIds();

  constructor(
    private readonly extract: Extract,
    private readonly cut: CutWays,
    private readonly roads: Roads,
  ) {
    for (const way of cut.order) internNumber(this.keptIds, keyOf(extract.wayId(way)));
  }

  /** Gives the reason if it must be skipped. */
  match(named: NamedRestriction): Restriction[] | string {
    const { only, viaNode } = named;
    const [from, via, to] = [named.from, named.viaWays, named.to].map((ids) =>
      ids.flatMap((id) => this.wayWith(id) ?? []),
    );
    const blocked = only ? SKIPPED.closed : SKIPPED.needless;
    const whyAbsent = (ids: number[], ifClosed: string): string =>
      ids.some((id) => this.extract.isClosed(id)) ? ifClosed : SKIPPED.outside;
    if (from.length === 0) return whyAbsent(named.from, SKIPPED.needless);
    if (via.length < named.viaWays.length) return whyAbsent(named.viaWays, blocked);
    if (to.length === 0) return whyAbsent(named.to, blocked);

    const node = viaNode === undefined ? -1 : (this.cut.nodeOf[findNumber(this.extract.nodeIds, keyOf(viaNode))] ?? -1);
    const found: Restriction[] = [];
    let reason = SKIPPED.apart;
    for (const first of from) {
      for (const start of new Set(viaNode === undefined ? first.ends : [node])) {
        const middle = start < 0 ? undefined : this.along(via, start);
        const into = middle && this.rowsAt(first, start, this.roads.head);
        const onward = middle && to.map((last) => this.rowsAt(last, middle.end, this.roads.tail));
        if (!into || !onward?.some(Boolean)) continue;
        const nexts = onward.flatMap((rows) => rows ?? []);
        reason = into.length > 0 ? blocked : SKIPPED.needless;
        for (const row of middle.rows ? into : [])
          for (const next of nexts) found.push({ rows: [row, ...(middle.rows ?? [])], next, only });
      }
    }
    if (found.length > 0) return found;
    return reason === SKIPPED.apart && [...from, ...via, ...to].some(({ ends }) => ends.includes(-1))
      ? SKIPPED.outside
      : reason;
  }

  private wayWith(id: number): Way | undefined {
    const { order, firstRow, nodeOf } = this.cut;
    const n = findNumber(this.keptIds, keyOf(id));
    if (n < 0) return undefined;
    const nodes = this.extract.nodesOf(order[n]);
    return {
      rows: Array.from({ length: firstRow[n + 1] - firstRow[n] }, (_, i) => firstRow[n] + i),
      ends: [nodeOf[nodes[0]], nodeOf[nodes[nodes.length - 1]]],
    };
  }

  /**
   * A way's rows that have `node` among `ends`. Undefined if it does not touch the node, or if it runs on past it both
   * ways, so that either side could be meant.
   */
  private rowsAt(way: Way, node: number, ends: Int32Array): number[] | undefined {
    const rows = way.rows.filter((row) => ends[row] === node);
    return way.ends.includes(node) || rows.length === 1 ? rows : undefined;
  }

  /** Follows the ways end to end from `start`, in whatever order they join. `rows` is absent if a step is closed. */
  private along(ways: Way[], start: number): { rows?: number[]; end: number } | undefined {
    const { tail, head, edge } = this.roads;
    const left = [...ways];
    let rows: number[] | undefined = [];
    let end = start;
    while (left.length > 0) {
      const index = left.findIndex(({ ends }) => ends.includes(end));
      if (index < 0) return undefined;
      const [way] = left.splice(index, 1);
      const direction = way.ends[0] === end ? FORWARD : BACKWARD;
      const own = way.rows.filter((row) => ((edge as Int32Array)[row] & 1) === direction);
      if (direction === BACKWARD) own.reverse();
      const isUnbroken = own.length > 0 && own.every((row, i) => tail[row] === (i === 0 ? end : head[own[i - 1]]));
      end = way.ends[1 - direction];
      if (end < 0) return undefined;
      rows = isUnbroken ? rows?.concat(own) : undefined;
    }
    return { rows, end };
  }
}
