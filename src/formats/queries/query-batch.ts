import type { QueryLines } from './query-lines.js';
import { joinQueries, type Queries, sliceQueries } from './query-list.js';

/** Some of a file's queries, which may still be text. */
export interface QueryBatch {
  /** How many queries come before these. */
  readonly first: number;
  readonly length: number;
  /** What a worker needs to answer those from `from` up to `to`, in one piece or several. */
  chunk(from: number, to: number): (Queries | QueryLines)[];
  /** The same, parsed on this thread. */
  slice(from: number, to: number): Queries;
  /** Parses it all on this thread, in the file's order. Throws at the file's first bad row. */
  parse(): void;
  /** Says that every row has been read without fault. */
  release(): void;
}

export function parsedBatch(queries: Queries): QueryBatch {
  const slice = (from: number, to: number): Queries => sliceQueries(queries, from, to);
  const chunk = (from: number, to: number): Queries[] => [slice(from, to)];
  return { first: queries.first, length: queries.length, chunk, slice, parse() {}, release() {} };
}

/** A batch whose items are tours, so that none is ever cut. */
export function batchOfTours(queries: Queries): QueryBatch {
  const { length, legs = [] } = queries;
  const firstLeg = [...[...legs.keys()].filter((leg) => legs[leg] === 1), length];
  const slice = (from: number, to: number): Queries => sliceQueries(queries, firstLeg[from], firstLeg[to]);
  return { ...parsedBatch(queries), length: firstLeg.length - 1, slice, chunk: (from, to) => [slice(from, to)] };
}

/** All but the first `count` items. */
export function restOf(batch: QueryBatch, count: number): QueryBatch {
  return {
    first: batch.first + count,
    length: batch.length - count,
    chunk: (from, to) => batch.chunk(count + from, count + to),
    slice: (from, to) => batch.slice(count + from, count + to),
    parse: () => batch.parse(),
    release: () => batch.release(),
  };
}

export async function* parsedBatches(source: AsyncIterable<Queries> | Iterable<Queries>): AsyncGenerator<QueryBatch> {
  for await (const queries of source) yield parsedBatch(queries);
}

/** Joins batches until each has as many queries as `wanted` asks for, given how many came before it. */
export async function* longerBatches(
  batches: AsyncIterable<QueryBatch>,
  wanted: (first: number) => number,
): AsyncGenerator<QueryBatch> {
  const held: QueryBatch[] = [];
  for await (const batch of batches) {
    held.push(batch);
    const { first } = held[0];
    if (batch.first + batch.length - first >= wanted(first)) yield joinedBatch(held.splice(0));
  }
  if (held.length > 0) yield joinedBatch(held);
}

function joinedBatch(parts: QueryBatch[]): QueryBatch {
  const { first } = parts[0];
  const piecesOf = <T>(from: number, to: number, piece: (part: QueryBatch, from: number, to: number) => T): T[] =>
    parts.flatMap((part) => {
      const [start, end] = [from, to].map((at) => Math.max(0, Math.min(part.length, first + at - part.first)));
      return start < end ? [piece(part, start, end)] : [];
    });
  return {
    first,
    length: parts.reduce((sum, { length }) => sum + length, 0),
    chunk: (from, to) => piecesOf(from, to, (part, start, end) => part.chunk(start, end)).flat(),
    slice: (from, to) => joinQueries(piecesOf(from, to, (part, start, end) => part.slice(start, end))),
    parse() {
      for (const part of parts) part.parse();
    },
    release() {
      for (const part of parts) part.release();
    },
  };
}
