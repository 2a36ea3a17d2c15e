import type { Locator } from '../../map/locator.js';
import type { QueryBatch } from './query-batch.js';
import type { TableHead } from './query-lines.js';
import type { QueryStream } from './query-list.js';

/** An open file of queries. Read either its `batches` or its `lazyBatches`, not both. */
export interface QuerySource extends QueryStream {
  /** The same queries, but those of a long table of text are left for workers to parse, by its `head`. */
  lazyBatches: AsyncGenerator<QueryBatch>;
  head?: TableHead;
  locator: Locator;
  /** How many queries there are: an estimate until the last has been read, and NaN from a pipe. */
  expected(): number;
  /** The lines of the file that hold all the batches so far. Absent unless it is read line by line. */
  linesRead?(): number;
  close(): void;
}
