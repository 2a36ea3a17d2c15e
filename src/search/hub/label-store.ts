// The shared arrays that a build fills with labels, in the order of their nodes.
import { shared } from '../../base/arrays.js';
import { IndexTooLarge } from '../build-context.js';
import type { Labels } from './label-list.js';

const [TAKEN, PLACED] = [0, 1];
const MOST_ENTRIES = 2 ** 31 - 2;

/** What each entry of some labels holds beside its hub. */
export interface EntryParts {
  /** Set if its distance fits a 32-bit integer. */
  isShort: boolean;
  hasRoutes: boolean;
}

export function entryBytes({ isShort, hasRoutes }: EntryParts): number {
  return (isShort ? 8 : 12) + (hasRoutes ? 4 : 0);
}

/** Pages that are never written cost no memory, so `room` may be far more bytes than are needed, and they never have to grow. */
export function reserveLabels(count: number, parts: EntryParts, room: number): Labels {
  const capacity = Math.max(
    0,
    Math.floor(Math.min((room - 4 * (count + 1)) / entryBytes(parts), (count * (count + 1)) / 2, MOST_ENTRIES)),
  );
  return {
    first: shared(Int32Array, count + 1),
    hub: shared(Int32Array, capacity),
    distance: parts.isShort ? shared(Int32Array, capacity) : shared(Float64Array, capacity),
    next: parts.hasRoutes ? shared(Int32Array, capacity) : undefined,
  };
}

/** The nodes from `from` up to `to`, which threads take in pieces. */
export interface LabelRange {
  from: number;
  to: number;
  piece: number;
  /** How many pieces have been taken, and how many have their place in the arrays. */
  turns: Int32Array;
}

/** Fills a range on `threads`, or without them by `here`. */
export async function fillRange<Range extends Omit<LabelRange, 'turns'>>(
  range: Range,
  here: (range: Range & LabelRange) => void,
  threads?: { run(range: Range & LabelRange): Promise<void> },
  threadCount = 1,
): Promise<void> {
  if (!threads) return here({ ...range, turns: new Int32Array(2) });
  const turns = shared(Int32Array, 2);
  await Promise.all(Array.from({ length: threadCount }, () => threads.run({ ...range, turns })));
}

/**
 * Stores pieces of a range until none is left. Any number of threads may do so at once. A piece starts where the one before
 * ends, so its thread waits for that one's size. Only a thread that is running holds a piece, so the wait is short.
 */
export function fillLabels(
  labels: Labels,
  range: LabelRange,
  labelsOf: (from: number, to: number) => Required<Labels>,
): void {
  const { first, hub, distance, next } = labels;
  const { piece, turns } = range;
  for (;;) {
    const turn = Atomics.add(turns, TAKEN, 1);
    const from = range.from + turn * piece;
    if (from >= range.to) return;
    const count = Math.min(piece, range.to - from);
    const made = labelsOf(from, from + count);
    for (let placed = Atomics.load(turns, PLACED); placed < turn; placed = Atomics.load(turns, PLACED))
      Atomics.wait(turns, PLACED, placed);
    const base = first[from];
    for (let i = 1; i <= count; i++) first[from + i] = Math.min(base + made.first[i], MOST_ENTRIES + 1);
    Atomics.store(turns, PLACED, turn + 1);
    Atomics.notify(turns, PLACED);
    if (first[from + count] > hub.length) continue;
    hub.set(made.hub, base);
    distance.set(made.distance, base);
    next?.set(made.next, base);
  }
}

/** Throws if a range that has been filled did not fit. `indexBytes` gives the size of the index if these labels take so many bytes. */
export function checkRoom(
  { first, hub, distance, next }: Labels,
  { from, to }: Pick<LabelRange, 'from' | 'to'>,
  indexBytes: (bytes: number) => number,
): void {
  if (first[to] <= hub.length) return;
  // The nodes still to come are taken to have labels as long as these.
  const entries = first[from] + ((first[to] - first[from]) * (first.length - 1 - from)) / (to - from);
  throw new IndexTooLarge(indexBytes(first.byteLength + ((next ? 8 : 4) + distance.BYTES_PER_ELEMENT) * entries));
}

export function trimLabels(labels: Labels): void {
  const count = labels.first[labels.first.length - 1];
  labels.hub = labels.hub.subarray(0, count);
  labels.distance = labels.distance.subarray(0, count);
  labels.next &&= labels.next.subarray(0, count);
}
