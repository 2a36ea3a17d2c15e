import type { QueryLines } from './query-lines.js';
import { type Queries, sliceQueries } from './query-list.js';

/** Some of a file's queries, which may still be text. */
export interface QueryBatch {
  /** How many queries come before these. */
  readonly first: number;
  readonly length: number;
  /** What a worker needs to answer those from `from` up to `to`. */
  chunk(from: number, to: number): Queries | QueryLines;
  /** The same, parsed on this thread. */
  slice(from: number, to: number): Queries;
  /** Parses it all on this thread, in the file's order. Throws at the file's first bad row. */
  parse(): void;
  /** Says that every row has been read without fault. */
  release(): void;
}

export function parsedBatch(queries: Queries): QueryBatch {
  const slice = (from: number, to: number): Queries => sliceQueries(queries, from, to);
  return { first: queries.first, length: queries.length, chunk: slice, slice, parse() {}, release() {} };
}

export async function* parsedBatches(source: AsyncIterable<Queries> | Iterable<Queries>): AsyncGenerator<QueryBatch> {
  for await (const queries of source) yield parsedBatch(queries);
}
