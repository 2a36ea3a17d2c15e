// Where scenarios come from: a file, or the edges that trips use.

import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FloatList } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { readChangeTable } from '../../formats/changes.js';
import { discardDraft, draftName } from '../../formats/drafts.js';
import { writing } from '../../formats/output.js';
import { stemOf } from '../../formats/queries/scenario-files.js';
import { addChange, type Changes } from '../../map/changes/changes.js';
import { RowsByName } from '../../map/changes/resolve.js';
import { placeOf, type RouteMap } from '../../map/map.js';
import { groupBy } from '../../map/network.js';
import type { EdgeTable } from '../../map/roads/edge-table.js';
import { edgeId } from '../../map/roads/edge-table.js';
import type { Graph } from '../../map/roads/graph.js';
import { edgesOf } from '../../map/roads/graph.js';
import { findStreets } from '../../map/roads/snap/streets.js';
import type { JobContext } from '../../pipeline/context.js';

export interface Scenarios {
  count: number;
  nameOf(scenario: number): string;
  changesOf(scenario: number): Promise<Changes>;
}

/** Past this many numbers, the changes that have been read go to a temporary file. */
const MOST_HELD = 2 ** 21;

/** In the order that they first appear. A scenario's rows may lie anywhere in the file. */
export async function readScenarios(
  context: JobContext,
  path: string,
  map: RouteMap,
  options: Parameters<typeof readChangeTable>[2],
): Promise<Scenarios> {
  const spool = draftName(join(tmpdir(), 'pathmill-changes'));
  context.deferEvenIfAborted(() => discardDraft(spool));
  const file = await writing(spool, () => open(spool, 'wx+', 0o600));
  context.defer(() => file.close());
  /** For each scenario, the offset and the length of each of its pieces in turn. */
  const pieces = new Map<string, number[]>();
  const held = new Map<string, FloatList>();
  let bytes = 0;
  const spill = async (): Promise<void> => {
    const lists = [...held].map(([name, list]) => {
      pieces.get(name)?.push(bytes, 8 * list.length);
      bytes += 8 * list.length;
      return new Uint8Array(list.items.buffer, 0, 8 * list.length);
    });
    held.clear();
    await writing(spool, () => file.appendFile(Buffer.concat(lists)));
  };
  const listOf = (name: string): FloatList => {
    if (!pieces.has(name)) pieces.set(name, []);
    return held.get(name) ?? (held.set(name, new FloatList()).get(name) as FloatList);
  };
  await readChangeTable(path, map, options, listOf, async (rows, share) => {
    context.options.signal?.throwIfAborted();
    context.options.onProgress?.({ unit: 'changes read', done: rows, total: Math.round(rows / share) });
    if ([...held.values()].reduce((sum, list) => sum + list.items.length, 0) > MOST_HELD) await spill();
  });
  await spill();
  const names = [...pieces.keys()];
  if (names.length === 0) throw InputError.at(path, undefined, 'there are no changes');
  const spellings = new Map<string, string>();
  const twin = names.find((name) => spellings.has(name.toLowerCase()) || !spellings.set(name.toLowerCase(), name));
  if (twin !== undefined)
    throw InputError.at(
      path,
      undefined,
      `${quote(spellings.get(twin.toLowerCase()) ?? '')} and ${quote(twin)} may be one scenario or two. Spell them alike, or apart`,
    );
  return {
    count: names.length,
    nameOf: (scenario) => names[scenario] || stemOf(path),
    async changesOf(scenario) {
      const own = pieces.get(names[scenario]) as number[];
      const changes = new Uint8Array(own.reduce((sum, value, i) => sum + (i % 2) * value, 0));
      for (let i = 0, at = 0; i < own.length; at += own[i + 1], i += 2)
        await file.read(changes, at, own[i + 1], own[i]);
      return new Float64Array(changes.buffer);
    },
  };
}

/** One closure for each of the `most` busiest streets or cells, the busiest first. `loads` is by row or cell. */
export function closures(map: RouteMap, loads: Float64Array, most: number): Scenarios {
  const table = map.kind === 'graph' ? edgesOf(map) : undefined;
  const edges = table && new RowsByName(table, map.kind === 'graph' ? streetNamer(map, table) : undefined);
  const placesOf = (item: number): Iterable<number> => edges?.rowsAt(item) ?? [item];
  const totals = !edges
    ? loads
    : Float64Array.from({ length: edges.count }, (_, item) => {
        // The busiest segment of each direction stands for it.
        const busiest = new Map<number, number>();
        for (const row of placesOf(item))
          if (loads[row] > 0)
            busiest.set(table.edge?.[row] ?? 0, Math.max(loads[row], busiest.get(table.edge?.[row] ?? 0) ?? 0));
        return [...busiest.values()].reduce((sum, load) => sum + load, 0);
      });
  const order = new Int32Array(totals.length)
    .map((_, item) => item)
    .filter((item) => totals[item] > 0)
    .sort((a, b) => totals[b] - totals[a] || a - b);
  return {
    count: Math.min(most, order.length),
    nameOf: (scenario) => edges?.nameAt(order[scenario]) ?? String(placeOf(map, order[scenario])),
    async changesOf(scenario) {
      const changes = new FloatList();
      for (const place of placesOf(order[scenario])) addChange(changes, place, Infinity, false);
      return changes.view().slice();
    },
  };
}

/** Returns the function that gives an edge's id, or that of the earlier edge which is the other direction of its street. */
function streetNamer(graph: Graph, table: EdgeTable): (id: string, edge: number) => string {
  const { cost } = table;
  const edge = table.edge as Int32Array;
  // An extract has a way for each street, and two of them between the same nodes are two carriageways.
  if (graph.inner) return (id) => id;
  const { ofRow, forward } = findStreets(graph);
  const twoWay = new Uint8Array((edge[edge.length - 1] >> 1) + 1);
  for (const directed of edge) twoWay[directed >> 1] |= 1 << (directed & 1);
  // A two-way edge is half of a street only if its twin costs the same, as under --undirected.
  const isOwn = (row: number): boolean => ofRow[row] >= 0 && (twoWay[edge[row] >> 1] !== 3 || (edge[row] & 1) === 0);
  const none = 2 * forward.length;
  const { first, members } = groupBy(
    ofRow.map((side, row) => (isOwn(row) ? side : none)),
    none + 1,
  );
  /** For each edge: the one that runs back along all its rows, -1 if none does, and -2 until one of its rows is seen. */
  const twinOf = new Int32Array(twoWay.length).fill(-2);
  for (let side = 0; side < none; side += 2) {
    const [ahead, back] = [side, side + 1].map((own) =>
      members.subarray(first[own], first[own + 1]).sort((a, b) => cost[a] - cost[b] || a - b),
    );
    for (let i = 0; i < Math.max(ahead.length, back.length); i++) {
      const [one, other] = [ahead[i], back[i]].map((row) => (row === undefined ? -1 : edge[row] >> 1));
      const isPair =
        one >= 0 &&
        other >= 0 &&
        (twoWay[one] === 3 ? twoWay[other] === 3 && cost[ahead[i]] === cost[back[i]] : twoWay[other] !== 3);
      for (const [own, twin] of [
        [one, other],
        [other, one],
      ])
        if (own >= 0) twinOf[own] = isPair && (twinOf[own] === -2 || twinOf[own] === twin) ? twin : -1;
    }
  }
  return (id, own) =>
    twinOf[own] >= 0 && twinOf[own] < own && twinOf[twinOf[own]] === own ? edgeId(table, twinOf[own]) : id;
}
