import { InputError } from '../base/errors.js';
import { type Answered, inOrder, type Reply } from './in-order.js';
import type { Workers, Workload } from './workers.js';

/** Batches of items for workers to answer. */
export interface BatchTask<Batch, Input, R> {
  workload: Workload<Input, R>;
  batches: AsyncIterator<Batch>;
  /** What a worker needs to answer the items of `batch` from `from` up to `to`. */
  slice(batch: NoInfer<Batch>, from: number, to: number): NoInfer<Input>;
  describe(batch: NoInfer<Batch>, index: number): string;
  /** Called if a worker finds bad input in a slice. Unless it throws, the slice is made and tried once more. */
  reconsider?(batch: NoInfer<Batch>): void;
  /** As in `Work`. */
  firstSize?: number;
}

/** Opens the task's workload on the workers, and yields their replies in input order. */
export async function* orderedMap<Batch extends { length: number }, Input, R extends Reply>(
  context: { workers(): Promise<Workers>; options: { signal?: AbortSignal } },
  task: BatchTask<Batch, Input, R>,
): AsyncGenerator<Answered<Batch, R>> {
  const workers = await context.workers();
  const session = await workers.open(task.workload);
  try {
    const solve = (batch: Batch, from: number, to: number, signal: AbortSignal): Promise<R> =>
      session.run(task.slice(batch, from, to), signal).catch((error) => {
        if (!(error instanceof InputError && task.reconsider)) throw error;
        task.reconsider(batch);
        return session.run(task.slice(batch, from, to), signal);
      });
    yield* inOrder({ ...task, solve, workers, signal: context.options.signal });
  } finally {
    session.close();
  }
}

/** For items that are all at hand. */
export async function* batchOf<Batch extends { length: number }>(batch: Batch): AsyncGenerator<Batch> {
  if (batch.length > 0) yield batch;
}
