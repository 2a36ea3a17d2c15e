// The one way from a map and a question to a report: load, lock, resume, prepare, answer, write, verify and summarise.

import { InputError } from '../base/errors.js';
import { giveBack } from '../base/lent-bytes.js';
import { checkOptions, identityOf, type Schema } from '../base/option.js';
import { counted } from '../base/wording.js';
import type { Reply } from '../batch/in-order.js';
import { sidecarsOf } from '../formats/checkpoint/report.js';
import type { Target } from '../formats/output.js';
import { named } from '../formats/own-files.js';
import { hashOf, pack } from '../formats/packing.js';
import { REPORT_FORMATS } from '../formats/reports/formats.js';
import { type ReportFormatName, reportFormatOf } from '../formats/reports/names.js';
import { isWgs84 } from '../map/crs.js';
import type { Snapping } from '../map/roads/snap/snapping.js';
import { spaceOf } from '../map/spaces.js';
import { checkSearchOptions } from '../routing/options.js';
import type { IndexParts } from '../search/index-parts.js';
import { beginReport, checkUnchanged, inputsOf, keepRows, optionsOfReport, type StreamedInput } from './checkpoint.js';
import type { JobContext } from './context.js';
import { type InputOptions, type Inputs, loadInputs } from './inputs.js';
import type { OptionsOf, REPORT_GROUPS } from './options.js';
import type { Output, Saved } from './outputs.js';
import { buildContextOf, withIndex } from './prepare.js';
import { Stopwatch, type Summary } from './summary.js';
import { costRange, type Totals } from './totals.js';
import { type Sampled, verify } from './verify.js';

/** What the pipeline itself reads. */
export type ReportOptions = OptionsOf<typeof REPORT_GROUPS> & CommonOptions;

export type CommonOptions = InputOptions & {
  /** A path gets the report only once it is whole. A stream gets rows as they come, and is left open. */
  output: Target;
  /** Even with `resume`, starts afresh where the checkpoint is for other inputs or options. */
  afreshIfChanged?: boolean;
  turnAtStops?: boolean;
};

/** What a command gives the pipeline. `S` is its summary, and `T` the totals that its checkpoint holds. */
export interface ReportJob<Options, S, T = Totals> {
  command: string;
  schema: Schema;
  /** What a checkpoint and the progress count. */
  unit: [one: string, many: string];
  /** Set unless the job's output is `asRows`: the checkpoint then holds something other than the report. */
  spools?: boolean;
  /** Set if the output is no table, so that its name tells no format. */
  format?: ReportFormatName;
  /** What the job needs of the map, whatever the user asked for. */
  needs?: Pick<InputOptions, 'edges' | 'takesDeparture'>;
  /** The files that it reads beside the map, by their role. */
  files(options: Options, queries?: string): Record<string, string | undefined>;
  /** Opens those files, so that a fault in their headers is found before a checkpoint is touched. */
  open(setting: JobSetup<Options>): Promise<Question<Options, S, T>>;
}

export interface JobSetup<Options> {
  context: JobContext;
  loaded: Inputs;
  /** Each file that the job reads, by its role. */
  inputs: Record<string, string>;
  options: Options;
  format: ReportFormatName;
}

interface Question<Options, S, T> {
  /** Set if an input is still being read while rows are written. */
  streamed?: StreamedInput;
  /** Set if its inputs mean something else than they did under checkpoint format 2. */
  hasNewRules?: boolean;
  /** `options` may differ from those given, if a checkpoint is continued. `skip` items are done already. */
  prepare(
    index: IndexParts,
    options: Options,
    skip: number,
    checkpoint: { format?: number; totals?: T },
  ): Promise<Answering<S, T>>;
}

export interface Answering<S, T = Totals> {
  /** Yields the workers' replies in input order, and adds each to `totals` first. Absent if `prepare` did all the work. */
  answer?(totals: T): AsyncIterable<Chunk>;
  output: Output;
  method: Pick<Summary, 'algorithm' | 'reason' | 'optimal'>;
  snapping?: Snapping;
  /** The totals of no items. */
  totals: T;
  /** How many items there are in all, or an estimate. */
  expected?(): number;
  /** The answers for `--verify` to check, which `answer` collects. */
  sample?: Sampled[];
  summarise(common: Summary, totals: T): S;
}

export type Chunk = Reply & Pick<Totals, 'loaded'> & { rows: Uint8Array };

export async function runPipeline<Options extends ReportOptions, S, T extends Totals>(
  context: JobContext,
  job: ReportJob<Options, S, T>,
  given: Options,
): Promise<S> {
  const clock = new Stopwatch();
  const { onNote, onProgress } = given;
  const output = named(given.output);
  checkOptions(job.schema, given);
  const format = job.format ?? reportFormatOf(output, given.outputFormat);
  checkSearchOptions(given);
  const loaded = await loadInputs(
    { ...given, ...job.needs },
    [output, ...sidecarsOf(output), given.index],
    Object.values(job.files(given)),
  );
  // A suite's default of `edges` is for its graphs.
  const options =
    !spaceOf(loaded.map).hasIds && given.lenient?.includes('edges') ? { ...given, edges: undefined } : given;
  const inputs = inputsOf(loaded, options, job.files(options, loaded.queries));
  const question = await job.open({ context, loaded, inputs, options, format });
  const identity = {
    ...identityOf(job.schema, { ...options, outputFormat: format }),
    ...(loaded.isInMemory && { 'the map': hashOf(pack(loaded.map)) }),
  };
  const isSpool = job.spools || REPORT_FORMATS[format].convert !== undefined;
  const hasNewRules = Boolean(
    loaded.isImported || (loaded.map.crs && !isWgs84(loaded.map.crs)) || options.profile || question.hasNewRules,
  );
  const report = await beginReport<T & Saved>(context, job.command, inputs, identity, {
    ...options,
    output,
    isSpool,
    hasNewRules,
  });
  let done = report.resumed?.done ?? 0;
  await checkUnchanged(report.resumed?.state.loaded);
  if (report.resumed)
    onNote?.(`resuming after ${counted(done, ...job.unit)}${options.verify ? '. --verify samples the rest' : ''}`);
  const load = clock.lap();

  const answering = await withIndex(
    context,
    loaded.map,
    options,
    (index) =>
      question.prepare(index, optionsOfReport(report, options), done, {
        format: report.identity?.format,
        totals: report.resumed?.state,
      }),
    loaded.imported,
  );
  const prepare = clock.lap();

  const totals = { ...answering.totals, ...report.resumed?.state };
  // An older checkpoint lacks the statuses that were added since.
  totals.statuses = { ...answering.totals.statuses, ...totals.statuses };
  let threads = 0;
  const writer = await answering.output(
    { report, target: output, format, context: buildContextOf(context, 0) },
    totals,
  );
  try {
    for await (const reply of answering.answer?.(totals) ?? []) {
      done += reply.done;
      if (reply.loaded) totals.loaded = { ...totals.loaded, ...reply.loaded };
      threads += reply.ms / 1000;
      await writer.write(reply.rows, done, totals);
      giveBack(reply.rows);
      onProgress?.({ unit: job.unit[1], done, total: answering.expected?.() ?? done });
    }
  } catch (error) {
    if (question.streamed && done > 0) {
      if (error instanceof InputError) await writer.save?.(done, totals);
      await keepRows(report, error, question.streamed, counted(done, ...job.unit), options.encoding);
    }
    throw error;
  }
  await writer.commit();
  const queries = clock.lap();

  const common: Summary = {
    map: loaded.files[0],
    inputs,
    identity: report.identity,
    ...answering.method,
    workers: await context.workerCount(),
    statuses: totals.statuses,
    cost: costRange(totals),
    costUnit: loaded.costUnit,
    snapUnit: answering.snapping?.sphere && !answering.snapping.plane ? 'metres' : undefined,
    index: answering.index,
    verified: options.verify
      ? await verify(context, loaded.map, answering.snapping, answering.sample ?? [], options.turnAtStops)
      : undefined,
    seconds: { load, prepare, queries, threads, total: clock.total() },
  };
  return answering.summarise(common, totals);
}
