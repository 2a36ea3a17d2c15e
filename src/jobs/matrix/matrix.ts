import { InputError, located } from '../../errors.js';
import { type Report, sidecarsOf } from '../../formats/checkpoint/report.js';
import { csvLine } from '../../formats/csv-writer.js';
import { allPoints, type Points, pointId, readPoints } from '../../formats/queries/points.js';
import type { QueryOptions } from '../../formats/queries/read-queries.js';
import { withAddedColumns } from '../../formats/route-rows.js';
import { sharedCopy } from '../../map/arrays.js';
import type { RouteMap } from '../../map/map.js';
import { seededRandom } from '../../map/random.js';
import { counted } from '../../report/wording.js';
import type { SearchOptions } from '../../search/plan.js';
import { STATUSES } from '../../search/status.js';
import { type IndexOptions, withIndex } from '../prepare.js';
import { type InputOptions, loadInputs } from '../run/inputs.js';
import { checkRunOptions, inSeconds, type Summary } from '../run/run.js';
import { costRange, emptyTally, type Tally } from '../run/tally.js';
import { type Sampled, type VerifyOptions, verify } from '../verify.js';
import { type JobOptions, Workbench } from '../workbench.js';
import {
  answersTo,
  batchOf,
  identify,
  inputsOf,
  noteResumed,
  type OutputOptions,
  withReport,
} from '../write-report.js';
import type { MatrixJob, MatrixReply, SourceRange } from './answer.js';
import { chooseMatrixMethod } from './method.js';

export interface MatrixOptions
  extends Omit<InputOptions, 'queries'>,
    QueryOptions,
    SearchOptions,
    IndexOptions,
    VerifyOptions,
    OutputOptions,
    JobOptions {
  /** Files of points. Without `targets` they are the sources, and without `sources` those are all nodes. */
  sources?: string;
  targets?: string;
  /** One row for each source and one column for each target. */
  wide?: boolean;
}

export interface MatrixSummary extends Summary {
  sources: number;
  targets: number;
  /** `search` is the part of `threads` before the costs became text. */
  seconds: Summary['seconds'] & { search: number };
}

type State = Pick<Tally, 'statuses' | 'cost'>;

/** Writes the cost from every source to every target. */
export async function matrix(given: MatrixOptions): Promise<MatrixSummary> {
  const began = performance.now();
  const options = { ...given, algorithm: given.algorithm ?? 'auto' };
  checkRunOptions(options);
  if (options.wide && (options.paths || options.sum?.length))
    throw new InputError('--wide has room only for costs, not for --paths or --sum');
  return new Workbench(options).use(async (bench) => {
    const files = { 'source file': options.sources, 'target file': options.targets };
    const loaded = await loadInputs(
      options,
      [options.output, ...sidecarsOf(options.output), options.index],
      Object.values(inputsOf([], options, files)),
    );
    const { map } = loaded;
    const sources =
      options.sources === undefined ? everyNode(map, options.map) : await readPoints(options.sources, map, options);
    const targets = options.targets === undefined ? sources : await readPoints(options.targets, map, options);
    const ends = { map, sources: sources.nodes, targets: targets.nodes };
    const [height, width] = [sources.nodes.length, targets.nodes.length];
    options.onNote?.(
      `${counted(height, 'source')} and ${counted(width, 'target')}: ${counted(options.wide ? height : height * width, 'row')} to write`,
    );
    const identity = (): ReturnType<typeof identify> =>
      identify('matrix', inputsOf(loaded.files, options, files), options);

    const { method, sample, state, times, ...chosen } = await withReport(
      bench,
      options,
      identity,
      async (report: Report<State>) => {
        const loadedAt = performance.now();
        const choice = await withIndex(bench, map, options, (index) => chooseMatrixMethod(bench, index, ends, options));
        const preparedAt = performance.now();
        const watched = samplePairs((report.resumed?.done ?? 0) * width, height * width, options.verify ?? 0);
        noteResumed(bench, report, 'source');
        const { threads, search, ...answers } = await answerAll(
          bench,
          {
            kind: 'matrix',
            map,
            sources,
            targets,
            method: choice.method,
            wide: options.wide,
            paths: options.paths,
            watched,
          },
          report,
        );
        return {
          ...choice,
          ...answers,
          times: {
            load: loadedAt - began,
            prepare: preparedAt - loadedAt,
            queries: performance.now() - preparedAt,
            threads,
            search,
          },
        };
      },
    );
    return {
      map: loaded.files[0],
      ...chosen,
      optimal: 'optimal' in method ? method.optimal : true,
      workers: (await bench.workers()).count,
      sources: height,
      targets: width,
      statuses: state.statuses,
      cost: costRange(state),
      verified: options.verify ? await verify(bench, map, sample) : undefined,
      seconds: inSeconds({ ...times, total: performance.now() - began }),
    };
  });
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
  bench: Workbench,
  job: MatrixJob,
  report: Report<State>,
): Promise<{ state: State; sample: Sampled[]; threads: number; search: number }> {
  const { sources, targets } = job;
  const { statuses, cost } = report.resumed?.state ?? emptyTally();
  const result = { state: { statuses, cost }, sample: [] as Sampled[], threads: 0, search: 0 };
  const skipped = report.resumed?.done ?? 0;
  if (!report.resumed) await report.write(headerOf(job), 0, result.state);
  const answers = answersTo<{ length: number }, SourceRange, MatrixReply>(bench, {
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
    result.threads += reply.ms;
    result.search += reply.searchMs;
    bench.options.onProgress?.({ unit: 'sources', done, total: sources.nodes.length });
  }
  return result;
}
