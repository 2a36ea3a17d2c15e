import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import pLimit from 'p-limit';
import { InputError, messageOf } from '../../base/errors.js';
import { resolve } from '../../base/option.js';
import { acquireLock } from '../../formats/checkpoint/lock.js';
import { sidecarsOf } from '../../formats/checkpoint/report.js';
import { checkNoAddedColumns, columnCounts } from '../../formats/manifest.js';
import { companionsOf } from '../../formats/maps/finish-graph.js';
import { makeFolder, writeWhole } from '../../formats/output.js';
import { checkOutputs } from '../../formats/output-paths.js';
import { claim } from '../../formats/own-files.js';
import { inFolder, realPath } from '../../formats/paths.js';
import { isFolder } from '../../formats/queries/scenario-files.js';
import { REPORT_FORMAT_NAMES } from '../../formats/reports/names.js';
import { JobContext, type JobOptions } from '../../pipeline/context.js';
import { merged, type OptionsOf, SUITE_JOB_OPTIONS } from '../../pipeline/options.js';
import type { Markup } from '../../report/markup.js';
import { type JobResult, suiteCsv, suiteJunit, suiteMarkdown, suitePage } from '../../report/suite.js';
import { VERSIONS } from '../../system/version.js';
import { type JobSummary, SUITE_COMMANDS } from '../in-suite.js';
import { readSuite, type SuiteJob } from './definition.js';
import { FinishedJobs } from './finished.js';
import { againstBaseline, ownProblems } from './gate.js';
import { type RecordedJob, readManifest } from './manifest.js';
import { SUITE_GROUPS } from './options.js';

/** Any option of a job that is given here is a default for all. */
export type SuiteOptions = OptionsOf<typeof SUITE_GROUPS> &
  JobOptions & {
    /** A folder of `.scen` files, or a YAML or JSON file of jobs. */
    suite: string;
    output: string;
  };

/** How each job of a suite ended. */
export interface SuiteSummary {
  /** The highest exit code of any job. */
  exitCode: number;
  jobs: (JobResult & { run?: JobSummary })[];
  seconds: number;
}

const PAGES = ['summary.csv', 'junit.xml', 'summary.md', 'report.html'];
const OWN_FILES = [...PAGES, 'manifest.json'];

const REMOVED =
  'The baseline has this report, but no job makes it any more. If that is meant, delete it there or give --allow-removed';

/** Runs many jobs on one pool of workers. A job that fails is recorded, and the rest go on. */
export async function suite(options: SuiteOptions): Promise<SuiteSummary> {
  const started = new Date();
  const { output, baseline } = options;
  const limit = pLimit(resolve(merged(SUITE_GROUPS), options).mapsInMemory);
  const defaults = Object.entries(options).filter(([key, value]) => key in SUITE_JOB_OPTIONS && value !== undefined);
  const jobs = await readSuite(options.suite, Object.fromEntries(defaults));
  if (baseline !== undefined && !isFolder(baseline)) throw new InputError(`the baseline ${baseline} is not a folder`);

  return new JobContext(options).use(async (context) => {
    context.defer(await makeFolder(output));
    if (baseline !== undefined && realPath(baseline) === realPath(output))
      throw new InputError(`writing to ${output} would replace the baseline`);
    const inputs = jobs.flatMap(({ options: job }) => [
      job.map,
      job.queries,
      job.index,
      job.changes,
      job.sources,
      job.targets,
      ...Object.values(companionsOf(job)),
    ]);
    const outputs = outputsOf(jobs, output);
    const baselinePaths = baseline === undefined ? [] : readdirSync(baseline).map((name) => inFolder(baseline, name));
    checkOutputs([...outputs, ...(options.otherOutputs ?? [])], [options.suite, ...inputs, ...baselinePaths]);
    for (const path of [...outputs, ...jobs.flatMap((job) => sidecarsOf(inFolder(output, reportName(job))).slice(1))])
      claim(path);
    const checkpoint = claim(inFolder(output, 'suite.checkpoint'));
    await checkNoAddedColumns(output, outputs, checkpoint);
    context.deferEvenIfAborted(await acquireLock(claim(inFolder(output, 'suite.lock')), output));
    const finished = await FinishedJobs.open(checkpoint, options.resume);

    const recorded = await readManifest(baseline);
    const pictures = new Map<string, Markup>();
    const state: SuiteState = { finished, recorded, pictures, said: new Set() };
    let done = 0;
    const results = await limit.map(jobs, async (job) => {
      const result = await perform(context, options, job, state);
      options.onProgress?.({ unit: 'jobs', done: ++done, total: jobs.length });
      return result;
    });
    options.signal?.throwIfAborted();
    const removed = baseline === undefined ? [] : removedJobs(jobs, recorded, baseline);
    const notes: string[] = [];
    if (!options.allowRemoved)
      results.push(...removed.map((name) => ({ name, exitCode: 1, problems: [REMOVED], notes: [], seconds: 0 })));
    else if (removed.length > 0)
      notes.push(`the baseline has reports that no job makes any more: ${removed.slice(0, 20).join(', ')}`);
    for (const note of notes) options.onNote?.(note);
    const exitCode = Math.max(...results.map((result) => result.exitCode));
    const seconds = (Date.now() - started.getTime()) / 1000;
    const pages = [
      suiteCsv(results),
      suiteJunit(results),
      suiteMarkdown(results, notes),
      suitePage(results, notes, pictures),
    ];
    for (const [i, name] of PAGES.entries()) await writeWhole(claim(inFolder(output, name)), pages[i]);
    const manifest = {
      versions: VERSIONS,
      suite: options.suite,
      baseline,
      started,
      finished: new Date(),
      workers: (await context.workers()).count,
      exitCode,
      columns: columnCounts(output, outputsOf(jobs, output)),
      jobs: results.map(({ run, ...result }, i) => ({
        ...result,
        options: { ...jobs[i]?.options, lenient: undefined },
        run,
      })),
    };
    await writeWhole(claim(inFolder(output, 'manifest.json')), `${JSON.stringify(manifest, null, 2)}\n`);
    if (exitCode < 3) await finished.remove();
    return { exitCode, jobs: results, seconds };
  });
}

interface SuiteState {
  finished: FinishedJobs;
  /** The baseline's record of each job, by name. */
  recorded: Map<string, RecordedJob>;
  pictures: Map<string, Markup>;
  /** The notes so far on maps, which several jobs may share. */
  said: Set<string>;
}

async function perform(
  context: JobContext,
  suiteOptions: SuiteOptions,
  job: SuiteJob,
  { finished, recorded, pictures, said }: SuiteState,
): Promise<SuiteSummary['jobs'][number]> {
  const { output, baseline, resume, signal } = suiteOptions;
  const { name, options } = job;
  const began = performance.now();
  const result: SuiteSummary['jobs'][number] = { name, exitCode: 0, problems: [], notes: [], seconds: 0 };
  const fail = (exitCode: number, problem: string): void => {
    result.exitCode = Math.max(result.exitCode, exitCode);
    result.problems.push(problem);
  };

  const [report, changes] = [inFolder(output, reportName(job)), inFolder(output, `changes/${name}.csv`)];
  try {
    signal?.throwIfAborted();
    await rm(claim(changes), { force: true });
    const recalled = await finished.recall(job, report);
    const onNote = (note: string): void => {
      result.notes.push(note);
      if (said.has(note)) return;
      if (note.startsWith(`${options.map}:`)) said.add(note);
      suiteOptions.onNote?.(`${name}: ${note}`);
    };
    const common = { signal, onNote };
    result.run =
      recalled?.summary ??
      (await new JobContext(common, context).use((own) =>
        SUITE_COMMANDS[options.command ?? 'run'].perform(own, {
          ...options,
          ...common,
          output: report,
          resume,
          afreshIfChanged: true,
        }),
      ));
    if (recalled) result.notes.push(...recalled.notes);
    else await finished.record(job, { summary: result.run, notes: result.notes }, report);
    for (const problem of ownProblems(result.run, options)) fail(1, problem);

    const candidates = [reportName(job), ...REPORT_FORMAT_NAMES.map((format) => `${name}.${format}`)];
    const names = candidates.filter((file) => !OWN_FILES.includes(file));
    const old = baseline === undefined ? undefined : names.map((file) => inFolder(baseline, file)).find(existsSync);
    if (old) {
      await makeFolder(inFolder(output, 'changes'));
      const paths = { old, report, changes, recorded: recorded.get(name), pictures };
      const { comparison, problems } = await againstBaseline(context, job, result.run, paths, common);
      result.comparison = comparison;
      for (const problem of problems) fail(1, problem);
    } else if (baseline !== undefined) fail(1, 'The baseline has no report of this job');
  } catch (error) {
    fail(error instanceof InputError ? 2 : 3, messageOf(error));
  }
  return { ...result, seconds: Math.max((performance.now() - began) / 1000, result.run?.seconds.total ?? 0) };
}

/** The names of the baseline's reports that no job makes. */
function removedJobs(jobs: SuiteJob[], recorded: Map<string, unknown>, baseline: string): string[] {
  const known = new Set(jobs.map(({ name }) => name));
  // No job's name starts with a dot, but those of macOS's side files do. A file in another format than CSV may be a
  // user's own, so it counts only if the baseline's manifest has its job.
  const pattern = new RegExp(`^([^.].*)\\.(?:${REPORT_FORMAT_NAMES.join('|')})$`, 's');
  const isReport = (file: string): boolean =>
    !OWN_FILES.includes(file) && (file.endsWith('.csv') || recorded.has(file.replace(/\.\w+$/, '')));
  const names = readdirSync(baseline)
    .filter(isReport)
    .flatMap((file) => pattern.exec(file)?.[1] ?? []);
  return [...new Set(names)].filter((name) => !known.has(name)).sort();
}

function outputsOf(jobs: SuiteJob[], folder: string): string[] {
  const changes = existsSync(inFolder(folder, 'changes')) ? jobs.map(({ name }) => `changes/${name}.csv`) : [];
  return [...OWN_FILES, 'suite.checkpoint', ...jobs.map(reportName), ...changes].map((name) => inFolder(folder, name));
}

function reportName({ name, options }: SuiteJob): string {
  return `${name}.${options.outputFormat ?? 'csv'}`;
}
