import type { Ids } from '../../base/ids.js';
import { formatNumber } from '../../formats/number-text.js';
import { describeQuery, type Queries, queryId } from '../../formats/queries/query-list.js';
import type { RouteMap } from '../../map/map.js';
import { countMisses, diagnose, type Misses, noMisses } from '../../map/misses.js';
import type { Places } from '../../map/places.js';
import { describePlace } from '../../map/places.js';
import { LIMIT, OK, STATUSES } from '../../map/status.js';
import { ANSWER, STRIDE } from '../../routing/answers.js';
import type { Candidate } from '../../routing/auto/ranking.js';
import { CONFINED, MISSED, MOVED, NOT_A_POINT, SWAPPED } from '../../routing/ends.js';
import {
  addCutOff,
  addFar,
  type CutOff,
  emptySnaps,
  isFar,
  type NamedPoint,
  type SnapSummary,
} from '../../routing/snap-summary.js';
import type { Plan } from '../../search/algorithms.js';
import { addCost, addTotals, type Check, compare, emptyTotals, MOST_EXAMPLES, type Totals } from '../totals.js';
import type { RouteReply } from './worker.js';

/** The running totals of a run. */
export interface Tally extends Totals {
  queries: number;
  expanded: { total: number; max: number };
  generated: number;
  reopened: number;
  references: Check;
  snaps: SnapSummary;
  cutOff: CutOff;
  misses: Misses;
  /** By `auto`. A resumed run keeps to it, although a mended file might suit another method. */
  chosen?: Candidate;
}

export function emptyTally(): Tally {
  return {
    queries: 0,
    ...emptyTotals(),
    expanded: { total: 0, max: 0 },
    generated: 0,
    reopened: 0,
    references: { checked: 0, wrong: 0, examples: [] },
    snaps: emptySnaps(),
    cutOff: { count: 0, points: [] },
    misses: noMisses(),
  };
}

/** References must hold only if the plan is `optimal`. */
export function addReply(
  tally: Tally,
  batch: Queries,
  from: number,
  { done, answers }: RouteReply,
  { map, optimal }: Pick<Plan, 'map' | 'optimal'>,
): void {
  const statuses = STATUSES.map(() => 0);
  const { cost } = emptyTotals();
  addAnswers(tally, { statuses, cost }, batch, from, answers.subarray(0, done * STRIDE), optimal);
  addTotals(tally, statuses, cost);
  for (const places of [batch.start, batch.goal, ...(batch.via?.names ? [batch.via] : [])])
    countMisses(tally.misses, map, places, from, from + done);
  tally.queries += done;
}

/** The loop stands alone, since V8 would discard its code for each new shape of the objects around it. */
function addAnswers(
  tally: Tally,
  { statuses, cost }: { statuses: number[]; cost: Totals['cost'] },
  batch: Queries,
  from: number,
  answers: Float64Array,
  optimal: boolean,
): void {
  const { expanded } = tally;
  const { references } = batch;
  for (let query = from, at = 0; at < answers.length; query++, at += STRIDE) {
    const status = answers[at + ANSWER.status];
    const found = answers[at + ANSWER.cost];
    statuses[status]++;
    if (status === OK) addCost(cost, found);
    expanded.total += answers[at + ANSWER.expanded];
    expanded.max = Math.max(expanded.max, answers[at + ANSWER.expanded]);
    tally.generated += answers[at + ANSWER.generated];
    tally.reopened += answers[at + ANSWER.reopened];
    const results = answers[at + ANSWER.snapResults];
    addSnap(tally, batch, query, 'start', (results >> 3) & 7, answers[at + ANSWER.startSnap]);
    addSnap(tally, batch, query, 'goal', results & 7, answers[at + ANSWER.goalSnap]);
    addSnap(tally, batch, query, 'via', results >> 6, NaN);
    if (optimal && references && status !== LIMIT && !Number.isNaN(references[2 * query]))
      checkReference(tally.references, batch, query, status, found);
  }
}

/** Adds the tally of the queries that come next. */
export function addTally(tally: Tally, next: Tally): void {
  const { expanded, references, snaps, cutOff } = tally;
  addTotals(
    tally,
    STATUSES.map((status) => next.statuses[status]),
    next.cost,
  );
  addCounts(tally, next, ['queries', 'generated', 'reopened']);
  addCounts(expanded, next.expanded, ['total']);
  expanded.max = Math.max(expanded.max, next.expanded.max);
  addCounts(references, next.references, ['checked', 'wrong']);
  references.examples = [...references.examples, ...next.references.examples].slice(0, MOST_EXAMPLES);
  addCounts(snaps, next.snaps, ['points', 'offMap', 'swapped', 'moved']);
  for (const point of next.snaps.farthest) addFar(snaps, point, point.distance);
  for (const point of next.cutOff.points) addCutOff(cutOff, () => point);
  cutOff.count += next.cutOff.count - next.cutOff.points.length;
  addCounts(tally.misses, next.misses, ['places', 'unknownIds', 'points', 'swapped']);
  tally.misses.firstUnknown ??= next.misses.firstUnknown;
}

function addCounts<Key extends string>(sum: Record<Key, number>, more: Record<Key, number>, keys: Key[]): void {
  for (const key of keys) sum[key] += more[key];
}

function checkReference(check: Check, batch: Queries, query: number, status: number, found: number): void {
  const references = batch.references as Float64Array;
  const lead = (): string =>
    `${describeQuery(batch, query)} ${status === OK ? `costs ${formatNumber(found)}` : `is ${STATUSES[status]}`}, but its reference is`;
  compare(check, found, references[2 * query], references[2 * query + 1], lead);
}

export function addSnap(
  { snaps, cutOff }: Tally,
  batch: Queries,
  query: number,
  end: 'start' | 'via' | 'goal',
  result: number,
  distance: number,
): void {
  if (result === NOT_A_POINT) return;
  snaps.points++;
  if (result === MOVED) snaps.moved++;
  if (result === MISSED || result === SWAPPED) snaps.offMap++;
  if (result === SWAPPED) snaps.swapped++;
  if (isFar(snaps, distance)) addFar(snaps, nameOf(batch, query, end), distance);
  if (result === CONFINED || result === MISSED || result === SWAPPED)
    addCutOff(cutOff, nameOf.bind(undefined, batch, query, end));
}

function nameOf(batch: Queries, query: number, end: 'start' | 'via' | 'goal'): NamedPoint {
  return { name: `the ${end} of query ${queryId(batch, query)}`, place: describePlace(batch[end] as Places, query) };
}

/** Names the likely cause if most places missed the map. */
export function noteMisses(map: RouteMap, { snaps, misses }: Tally, say: (cause: string) => void, named?: Ids): void {
  const cause = diagnose(
    { ...misses, points: misses.points + snaps.offMap, swapped: misses.swapped + snaps.swapped },
    map,
    named,
  );
  if (cause) say(cause);
}
