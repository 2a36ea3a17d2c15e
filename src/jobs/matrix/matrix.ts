import { batchOf, orderedMap } from '../../batch/ordered-map.js';
import { InputError, located } from '../../errors.js';
import { type Report, sidecarsOf } from '../../formats/checkpoint/report.js';
import { csvLine } from '../../formats/csv-writer.js';
import { allPoints, type Points, pointId, readPoints } from '../../formats/queries/points.js';
import { withAddedColumns } from '../../formats/route-rows.js';
import { sharedCopy } from '../../map/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { seededRandom } from '../../map/random.js';
import { resolve } from '../../option.js';
import { counted } from '../../report/wording.js';
import { checkSearchOptions } from '../../search/options.js';
import { STATUSES } from '../../search/status.js';
import { JobContext, type JobOptions } from '../context.js';
import { inputsOf } from '../identity.js';
import { type InputOptions, loadInputs } from '../inputs.js';
import { MATRIX_GROUPS, merged, type OptionsOf } from '../options.js';
import { withIndex } from '../prepare.js';
import { costRange, emptyTally, type Tally } from '../run/tally.js';
import { Stopwatch, type Summary } from '../summary.js';
import { type Sampled, verify } from '../verify.js';
import { beginReport, type OutputOptions, optionsOfReport } from '../write-report.js';
import { chooseMatrixMethod } from './method.js';
import type { MatrixJob } from './worker.js';

export type MatrixOptions = OptionsOf<typeof MATRIX_GROUPS> &
  Omit<InputOptions, 'queries'> &
  OutputOptions &
  JobOptions;

export interface MatrixSummary extends Summary {
  sources: number;
  targets: number;
  /** `search` adds up the selection of targets, and the workers' time before the costs became text. */
  seconds: Summary['seconds'] & { search: number };
}

type State = Pick<Tally, 'statuses' | 'cost'>;

/** Writes the cost from every source to every target. */
export async function matrix(given: MatrixOptions): Promise<MatrixSummary> {
  const options = { ...given, algorithm: given.algorithm ?? 'auto' };
  resolve(merged(MATRIX_GROUPS), options);
  checkSearchOptions(options);
  if (options.wide && (options.paths || options.sum?.length))
    throw new InputError('--wide has room only for costs, not for --paths or --sum');
  return new JobContext(options).use((context) => matrixIn(context, options));
}

async function matrixIn(context: JobContext, options: MatrixOptions): Promise<MatrixSummary> {
  const clock = new Stopwatch();
  const { output, wide, paths } = options;
  const loaded = await loadInputs(
    options,
    [output, ...sidecarsOf(output), options.index],
    [options.heuristic, options.sources, options.targets],
  );
  const { map } = loaded;
  const sources =
    options.sources === undefined ? everyNode(map, options.map) : await readPoints(options.sources, map, options);
  const targets = options.targets === undefined ? sources : await readPoints(options.targets, map, options);
  const [height, width] = [sources.nodes.length, targets.nodes.length];
  options.onNote?.(
    `${counted(height, 'source')} and ${counted(width, 'target')}: ${counted(wide ? height : height * width, 'row')} to write`,
  );
  const inputs = inputsOf(loaded.files, options, { 'source file': options.sources, 'target file': options.targets });
  const report = await beginReport<State>(context, 'matrix', inputs, options);
  const load = clock.lap();

  const ends = { map, sources: sources.nodes, targets: targets.nodes };
  const { method, ...choice } = await withIndex(context, map, options, (index) =>
    chooseMatrixMethod(context, index, ends, optionsOfReport(report, options)),
  );
  const prepare = clock.lap();

  const watched = samplePairs((report.resumed?.done ?? 0) * width, height * width, options.verify ?? 0);
  const job: MatrixJob = { kind: 'matrix', map, sources, targets, method, wide, paths, watched };
  const { state, sample, threads, search } = await answerAll(context, job, report);
  await report.commit();
  const queries = clock.lap();

  return {
    map: loaded.files[0],
    ...choice,
    optimal: 'optimal' in method ? method.optimal : true,
    workers: (await context.workers()).count,
    sources: height,
    targets: width,
    statuses: state.statuses,
    cost: costRange(state),
    verified: options.verify ? await verify(context, map, sample) : undefined,
    seconds: { load, prepare, queries, threads, search, total: clock.total() },
  };
}

function everyNode(map: RouteMap, path: string): Points {
  try {
    return allPoints(map);
  } catch (error) {
    throw located(error, path);
  }
}

/** One from each of `count` equal stretches of the pairs. */
function samplePairs(first: number, end: number, wanted: number): Float64Array {
  const random = seededRandom(0);
  const count = Math.min(wanted, end - first);
  const edge = (i: number): number => first + Math.floor((i * (end - first)) / count);
  return sharedCopy(Float64Array.from({ length: count }, (_, i) => edge(i) + random(edge(i + 1) - edge(i))));
}

function headerOf({ map, targets, wide, paths }: MatrixJob): string {
  if (!wide) return csvLine(withAddedColumns(['source', 'target', 'status', 'cost'], map, { paths }));
  return `source,${Array.from(targets.nodes, (_, target) => pointId(targets, target)).join(',')}\n`;
}

async function answerAll(
  context: JobContext,
  job: MatrixJob,
  report: Report<State>,
): Promise<{ state: State; sample: Sampled[]; threads: number; search: number }> {
  const { sources, targets } = job;
  const { statuses, cost } = report.resumed?.state ?? emptyTally();
  const result = {
    state: { statuses, cost },
    sample: [] as Sampled[],
    threads: 0,
    search: 'selectionMs' in job.method ? job.method.selectionMs / 1000 : 0,
  };
  const skipped = report.resumed?.done ?? 0;
  if (!report.resumed) await report.write(headerOf(job), 0, result.state);
  const answers = orderedMap(context, {
    job,
    batches: batchOf({ length: sources.nodes.length - skipped }),
    slice: (_, from, to) => ({ from: skipped + from, to: skipped + to }),
    describe: (_, index) => `source ${pointId(sources, skipped + index)}`,
  });
  for await (const { from, reply } of answers) {
    for (const [code, status] of STATUSES.entries()) statuses[status] += reply.statuses[code];
    Object.assign(cost, {
      total: cost.total + reply.cost.total,
      min: Math.min(cost.min, reply.cost.min),
      max: Math.max(cost.max, reply.cost.max),
    });
    const done = skipped + from + reply.done;
    await report.write(reply.rows, done, result.state);
    for (const [pair, found] of reply.watched) {
      const [source, target] = [Math.floor(pair / targets.nodes.length), pair % targets.nodes.length];
      result.sample.push({
        start: sources.nodes[source],
        goal: targets.nodes[target],
        cost: found,
        name: `${pointId(sources, source)} to ${pointId(targets, target)}`,
      });
    }
    result.threads += reply.ms / 1000;
    result.search += reply.searchMs / 1000;
    context.options.onProgress?.({ unit: 'sources', done, total: sources.nodes.length });
  }
  return result;
}
