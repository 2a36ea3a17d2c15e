// Every trip on the map as it is: its cost, and the parts that its route depends on.

import { IntList, shared } from '../../base/arrays.js';
import { textAt } from '../../base/text-column.js';
import { batchOf, orderedMap } from '../../batch/ordered-map.js';
import { groupStarts } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import type { JobContext } from '../../pipeline/context.js';
import { spreadFlows } from '../../routing/scenarios/hierarchy.js';
import { shortcutCount } from '../../search/cch/shortcuts.js';
import type { Trips } from './trips.js';
import type { Baseline, TripsWorkload } from './worker.js';

/** Past this many parts in all routes together, they are not kept, and each scenario searches every trip. */
const MOST_PARTS = 2 ** 27;

/** `loads` has the volume over each row or cell. A trip without volume adds the least number above 0. */
export async function findBaseline(
  context: JobContext,
  workload: TripsWorkload,
  { count, ids, volumes }: Trips,
): Promise<{ before: Baseline; loads: Float64Array }> {
  const { map, hierarchy } = workload;
  const partCount = spaceOf(map).partCount;
  const flows = new Float64Array(partCount + (hierarchy ? shortcutCount(hierarchy) : 0));
  const [status, cost, lengths] = [shared(Uint8Array, count), shared(Float64Array, count), new Int32Array(count)];
  let parts: IntList | undefined = new IntList();
  for await (const { from, reply } of orderedMap(context, {
    workload,
    batches: batchOf({ length: count }),
    slice: (_, first, end) => ({ from: first, to: end }),
    describe: (_, trip) => `trip ${textAt(ids, trip)}`,
  })) {
    const records = new Float64Array(reply.rows.slice().buffer);
    for (let i = 0, at = 0; i < reply.done; i++) {
      status[from + i] = records[3 * i + 1];
      cost[from + i] = records[3 * i + 2];
      for (const end = at + reply.lengths[i]; at < end; at++)
        flows[reply.parts[at]] += volumes[from + i] || Number.MIN_VALUE;
    }
    lengths.set(reply.lengths, from);
    if (parts && parts.length + reply.parts.length > MOST_PARTS) parts = undefined;
    parts?.extend(reply.parts.length).set(reply.parts, parts.length - reply.parts.length);
    context.options.onProgress?.({ unit: 'trips', done: from + reply.done, total: count });
  }
  const shortcuts = hierarchy && spreadFlows(map as Graph, hierarchy, flows);
  const users = parts && usersOf(parts.view(), lengths, flows.length, shortcuts);
  return { before: { status, cost, users }, loads: flows.subarray(0, partCount) };
}

/** `direct` has the parts of each trip's route in turn, and `lengths` how many. */
function usersOf(
  direct: Int32Array,
  lengths: Int32Array,
  partCount: number,
  shortcuts?: ReturnType<typeof spreadFlows>,
): Baseline['users'] {
  const { parts = new Int32Array(0), wholes = parts } = shortcuts ?? {};
  const all = new Int32Array(direct.length + parts.length);
  all.set(direct);
  all.set(parts, direct.length);
  const first = groupStarts(all, partCount);
  const [next, items] = [first.slice(), shared(Int32Array, all.length)];
  for (let trip = 0, at = 0; trip < lengths.length; trip++)
    for (const end = at + lengths[trip]; at < end; at++) items[next[direct[at]]++] = trip;
  for (let i = 0; i < parts.length; i++) items[next[parts[i]]++] = ~wholes[i];
  return { first, items };
}
