import { type Answered, inOrder, type Reply } from '../batch/in-order.js';
import type { Job } from '../batch/workers.js';
import { InputError } from '../errors.js';
import { CHECKPOINT_FORMAT, hashFile, type Identity } from '../formats/checkpoint/journal.js';
import { openReport, type Report, type ReportOptions } from '../formats/checkpoint/report.js';
import type { Target } from '../formats/output.js';
import { counted } from '../report/wording.js';
import { isModulePath } from '../search/heuristics/module.js';
import { outputSettings } from './settings.js';
import type { Workbench } from './workbench.js';

export interface OutputOptions extends Pick<ReportOptions, 'resume'> {
  /** A path gets the report only once it is whole. A stream gets rows as they come, and is left open. */
  output: Target;
}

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

/** The files that decide a job's output, by their role. */
export function inputsOf(
  mapFiles: string[],
  options: { heuristic?: string },
  others: Record<string, string | undefined>,
): Record<string, string> {
  const { heuristic = '' } = options;
  const all = {
    map: mapFiles[0],
    "map's second file": mapFiles[1],
    'heuristic module': isModulePath(heuristic) ? heuristic : undefined,
    ...others,
  };
  return Object.fromEntries(Object.entries(all).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

export async function identify(command: string, inputs: Record<string, string>, options: object): Promise<Identity> {
  const hashes = await Promise.all(Object.entries(inputs).map(async ([role, path]) => [role, await hashFile(path)]));
  return {
    format: CHECKPOINT_FORMAT,
    inputs: Object.fromEntries(hashes),
    options: { 'the command': command, ...outputSettings(options) },
  };
}

/** Claims the report. If the job then breaks or is interrupted, its checkpoint stays. */
export async function beginReport<State>(
  bench: Workbench,
  command: 'run' | 'matrix',
  inputs: Record<string, string>,
  options: OutputOptions & { verify?: number },
): Promise<Report<State>> {
  const { output, resume, verify } = options;
  const report = await openReport<State>(output, () => identify(command, inputs, options), {
    ...bench.options,
    resume,
  });
  const { resumed } = report;
  // Mending bad input changes its hash, so a checkpoint of this run alone could never be used.
  bench.defer((error) => report.close(!(error instanceof InputError) || resumed !== undefined));
  if (resumed) {
    const done = command === 'run' ? counted(resumed.done, 'query', 'queries') : counted(resumed.done, 'source');
    bench.options.onNote?.(`resuming after ${done}${verify ? '. --verify samples the rest' : ''}`);
  }
  return report;
}

/** For items that are all at hand. */
export async function* batchOf<Batch extends { length: number }>(batch: Batch): AsyncGenerator<Batch> {
  if (batch.length > 0) yield batch;
}
