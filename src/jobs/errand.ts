import { type Answered, inOrder, type Reply } from '../batch/in-order.js';
import type { Job } from '../batch/workers.js';
import type { Workbench } from './workbench.js';

/** Items to be answered by workers. */
interface Errand<Batch, Input> {
  job: Job;
  batches: AsyncIterator<Batch>;
  /** What a worker needs to answer the items of `batch` from `from` up to `to`. */
  slice(batch: Batch, from: number, to: number): Input;
  describe(batch: Batch, index: number): string;
}

/** Yields the workers' replies in input order. */
export async function* answersTo<Batch extends { length: number }, Input, R extends Reply>(
  bench: Workbench,
  errand: Errand<Batch, Input>,
): AsyncGenerator<Answered<Batch, R>> {
  const workers = await bench.workers();
  const session = await workers.open<Input, R>(errand.job);
  try {
    const solve = (batch: Batch, from: number, to: number, signal: AbortSignal): Promise<R> =>
      session.run(errand.slice(batch, from, to), signal);
    yield* inOrder({ ...errand, solve, workers, signal: bench.options.signal });
  } finally {
    session.close();
  }
}

/** For items that are all at hand. */
export async function* batchOf<Batch extends { length: number }>(batch: Batch): AsyncGenerator<Batch> {
  if (batch.length > 0) yield batch;
}
