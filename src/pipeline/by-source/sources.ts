// What the jobs that answer source by source have in common.

import { partitionPoint, sharedCopy } from '../../base/arrays.js';
import { lend } from '../../base/lent-bytes.js';
import { stratifiedSample } from '../../base/random.js';
import { textAt } from '../../base/text-column.js';
import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import { type BatchTask, batchOf, orderedMap } from '../../batch/ordered-map.js';
import type { Workload } from '../../batch/workers.js';
import type { Points } from '../../formats/queries/points.js';
import { describePlace, MISSING, placeAt } from '../../map/places.js';
import { spaceOf } from '../../map/spaces.js';
import { OK, STATUSES } from '../../map/status.js';
import type { MatrixEnds } from '../../routing/many/ends.js';
import type { JobContext } from '../context.js';
import type { Answering } from '../pipeline.js';
import { addCost, addTotals, emptyTotals, type Totals } from '../totals.js';
import { areNodes, expectSound, validateMap } from '../validate.js';
import type { Sampled } from '../verify.js';

export interface SourceRange {
  from: number;
  to: number;
}

export interface SourcesWorkload extends Workload<SourceRange, SourcesReply> {
  ends: MatrixEnds;
  /** How many items there are. */
  length: number;
  /** The answers that are wanted back for `--verify`, ascending: sources, or pairs as `source * targets + target`. */
  watched: Float64Array;
}

export interface SourcesReply extends Reply {
  rows: Uint8Array;
  statuses: number[];
  cost: Totals['cost'];
  watched: [source: number, target: number, cost: number][];
  /** The time before the costs became text. Only a many-to-many method can tell. */
  searchMs: number;
}

/** Calls `answer` for the first items of `range`, until the time or the room of a chunk is up. */
export function answerRange(
  { from, to }: SourceRange,
  rows: { readonly length: number; drain(): Uint8Array },
  answer: (item: number, reply: SourcesReply) => void,
): SourcesReply {
  const began = performance.now();
  const reply: SourcesReply = {
    done: 0,
    ms: 0,
    searchMs: 0,
    statuses: STATUSES.map(() => 0),
    cost: emptyTotals().cost,
    watched: [],
    // Drops what a chunk that threw has left behind.
    rows: rows.drain(),
  };
  for (; from + reply.done < to && reply.ms < CHUNK_LIMIT.ms && rows.length < CHUNK_LIMIT.bytes; reply.done++) {
    answer(from + reply.done, reply);
    reply.ms = performance.now() - began;
  }
  return { ...reply, rows: lend(rows.drain()) };
}

export function tally({ statuses, cost: range }: SourcesReply, status: number, cost: number): void {
  statuses[status]++;
  if (status === OK) addCost(range, cost);
}

/** The place of the first of `watched` that is at least `item`. */
export function firstWatched(watched: Float64Array, item: number): number {
  return partitionPoint(0, watched.length, (place) => watched[place] < item);
}

/** One from each of `wanted` equal stretches of the numbers from `first` up to `end`. */
export function watchSome(first: number, end: number, wanted = 0): Float64Array {
  const count = Math.max(0, Math.min(wanted, end - first));
  return sharedCopy(stratifiedSample(count, end - first, 0).map((item) => first + item));
}

export const validation = {
  validate({ ends: { map, sources, targets } }: SourcesWorkload): void {
    validateMap(map);
    for (const { firstSpot, spots } of [sources, targets])
      expectSound(
        areNodes(spots.node, MISSING, map.nodeCount) && firstSpot.at(-1) === spots.node.length,
        'a list of points',
      );
  },
  validateInput: ({ length }: SourcesWorkload, { from, to }: SourceRange): void =>
    expectSound(
      Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from < to && to <= length,
      'the range of sources',
    ),
};

/** The coordinator's half: the part of an `Answering` that follows from the workload. */
export function answeringBySource(
  context: JobContext,
  workload: SourcesWorkload,
  from: Points,
  to: Points,
  skip: number,
): Pick<Answering<unknown>, 'answer' | 'totals' | 'expected' | 'sample'> & { searchMs(): number } {
  const nameOf = ({ ids, places }: Points, i: number): string =>
    ids.offsets.length > 1 ? textAt(ids, i) : `number ${i + 1}${places.points ? ` (${describePlace(places, i)})` : ''}`;
  const sample: Sampled[] = [];
  let searchMs = 0;
  const task: BatchTask<{ length: number }, SourceRange, SourcesReply> = {
    workload,
    batches: batchOf({ length: workload.length - skip }),
    slice: (_, first, end) => ({ from: skip + first, to: skip + end }),
    describe: (_, item) => `source ${nameOf(from, (skip + item) % from.places.nodes.length)}`,
  };
  return {
    totals: emptyTotals(),
    async *answer(totals) {
      for await (const { reply } of orderedMap(context, task)) {
        addTotals(totals, reply.statuses, reply.cost);
        searchMs += reply.searchMs;
        for (const [source, target, cost] of reply.watched)
          sample.push({
            stops: workload.ends.backward
              ? [placeAt(to.places, target), placeAt(from.places, source)]
              : [placeAt(from.places, source), placeAt(to.places, target)],
            cost,
            name: `${nameOf(from, source)} to ${nameOf(to, target)}`,
          });
        yield reply;
      }
    },
    expected: () => workload.length,
    sample,
    searchMs: () => searchMs,
  };
}

/** For `preferInline`: a whole search, and `rowsEach` rows, for each source. */
export function workOf({ ends: { map }, length }: SourcesWorkload, rowsEach: number): number {
  return length * (spaceOf(map).partCount + 4 * rowsEach);
}
