import { counted, duration, figure } from '../base/wording.js';
import { csvLine } from '../formats/csv-text.js';
import { CHANGE_KINDS, type Comparison, describeComparison, worstTable } from './changes.js';
import { type Markup, markup, page, table, withHeader } from './markup.js';

/** How one job of a suite went. */
export interface JobResult {
  name: string;
  /** What `run` and `diff` would have exited with, whichever is higher. */
  exitCode: number;
  /** What went wrong, if anything did. */
  problems: string[];
  /** The job's notes on its inputs. */
  notes: string[];
  seconds: number;
  run?: {
    algorithm: string;
    queries?: number;
    statuses: { ok: number; unreachable: number };
    expanded?: { total: number };
    references?: { wrong: number };
  };
  /** Absent without a baseline for this job. */
  comparison?: Comparison;
}

function verdictOf({ exitCode }: JobResult): string {
  return ['passed', 'failed', 'bad input', 'broke'][exitCode];
}

export function headline(jobs: JobResult[]): string {
  const failed = jobs.filter(({ exitCode }) => exitCode > 0).length;
  return failed === 0
    ? `${counted(jobs.length, 'job')} passed`
    : `${figure(failed)} of ${counted(jobs.length, 'job')} did not pass`;
}

/** A header and rows, the jobs that need attention first. */
export function jobTable(jobs: JobResult[]): string[][] {
  const rows = jobs
    .toSorted((a, b) => b.exitCode - a.exitCode)
    .map((job) => [
      job.name,
      verdictOf(job),
      job.comparison ? describeComparison(job.comparison) : '-',
      ...[job.run?.queries, job.run?.statuses.ok, job.run?.expanded?.total].map((count) =>
        count === undefined ? '-' : figure(count),
      ),
      duration(job.seconds),
    ]);
  return [['Job', 'Result', 'Against the baseline', 'Queries', 'Routes', 'Expanded', 'Time'], ...rows];
}

/** A header and rows. A note on a map that several jobs share stands once. */
function noteTable(jobs: JobResult[]): string[][] {
  const byNote = new Map<string, string[]>();
  for (const { name, notes } of jobs) for (const note of notes) byNote.set(note, [...(byNote.get(note) ?? []), name]);
  const named = (names: string[]): string =>
    names.length > 3 ? `${names[0]} and ${names.length - 1} more` : names.join(', ');
  return [['Job', 'Note'], ...[...byNote].map(([note, names]) => [named(names), note])];
}

/** The counts of this many kinds of change come before the `message` column, and the rest after it. */
const FIRST_KINDS = 8;

export function suiteCsv(jobs: JobResult[]): string[] {
  return withHeader(jobs.map(columnsOf)).map(csvLine);
}

function columnsOf(job: JobResult): Record<string, string | number | undefined> {
  const { run, comparison } = job;
  const changes = CHANGE_KINDS.map((kind) => [kind, comparison?.counts[kind]] as const);
  return {
    name: job.name,
    result: verdictOf(job),
    exit_code: job.exitCode,
    algorithm: run?.algorithm,
    queries: run?.queries,
    ok: run?.statuses.ok,
    unreachable: run?.statuses.unreachable,
    expanded: run?.expanded?.total,
    wrong_references: run?.references?.wrong,
    ...Object.fromEntries(changes.slice(0, FIRST_KINDS)),
    expansion_growth_percent: comparison?.expanded?.growth,
    seconds: Number(job.seconds.toFixed(3)),
    message: job.problems.join('. '),
    ...Object.fromEntries(changes.slice(FIRST_KINDS)),
  };
}

export function suiteJunit(jobs: JobResult[]): string {
  const count = (test: (code: number) => boolean): number => jobs.filter(({ exitCode }) => test(exitCode)).length;
  const cases = jobs.map(({ name, exitCode, problems, seconds, comparison }) => {
    const details = [
      ...problems,
      ...(comparison?.changed ? worstTable(comparison).map((row) => row.join('\t')) : []),
    ].join('\n');
    const tag = exitCode === 1 ? 'failure' : 'error';
    const fault = exitCode > 0 && markup`<${tag} message="${problems[0]}">${details}</${tag}>`;
    return markup`    <testcase classname="pathmill" name="${name}" time="${seconds.toFixed(3)}">${fault}</testcase>\n`;
  });
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="pathmill" tests="${jobs.length}" failures="${count((code) => code === 1)}" errors="${count((code) => code > 1)}">
${cases}  </testsuite>
</testsuites>
`.text;
}

export function suiteMarkdown(jobs: JobResult[], notes: string[]): string {
  // Entities, since a backslash does not stop a name from becoming a mention or a link.
  const text = (cell: string): string =>
    cell.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&~#!@$]|:(?=\/)|(?<=www)\./g, (mark) => `&#${mark.charCodeAt(0)};`);
  const grid = ([header, ...rows]: string[][]): string =>
    [header, header.map(() => '---'), ...rows.map((row) => row.map(text))]
      .map((row) => `| ${row.join(' | ')} |`)
      .join('\n');
  const details = jobs
    .filter(({ exitCode }) => exitCode > 0)
    .slice(0, 50)
    .flatMap(({ name, problems, comparison }) => [
      `### ${text(name)}`,
      problems.map((problem) => `- ${text(problem)}`).join('\n'),
      ...(comparison?.changed ? [grid(worstTable(comparison))] : []),
    ]);
  const noted = noteTable(jobs);
  const sections = [
    `## pathmill: ${headline(jobs)}`,
    ...notes.map((note) => `Note: ${text(note)}`),
    ...details,
    grid(jobTable(jobs)),
    ...(noted.length > 1 ? ['### Notes', grid(noted)] : []),
  ];
  return `${sections.join('\n\n')}\n`;
}

export function suitePage(jobs: JobResult[], notes: string[], pictures: Map<string, Markup>): string {
  const [header, ...rows] = jobTable(jobs);
  const coloured = rows.map(([name, verdict, ...rest]) => [
    name,
    markup`<span class="${verdict === 'passed' ? 'good' : 'bad'}">${verdict}</span>`,
    ...rest,
  ]);
  const details = jobs
    .filter(({ exitCode }) => exitCode > 0)
    .map(({ name, problems, comparison }) => {
      const changes = comparison ? worstTable(comparison) : [];
      const picture = pictures.get(name);
      const shown =
        picture &&
        markup`<div class="charts"><figure>${picture}<figcaption>The worst changes on tonight's map. Earlier routes show if the baseline has paths.</figcaption></figure></div>`;
      const all = markup`<p>The worst are above, and all are in <a href="changes/${encodeURIComponent(name)}.csv">changes/${name}.csv</a>.</p>`;
      return markup`<h2>${name}</h2>${problems.map((problem) => markup`<p>${problem}</p>`)}${changes.length > 1 && [table(changes, 3), all]}${shown}`;
    });
  const noted = noteTable(jobs);
  return page(
    `pathmill: ${headline(jobs)}`,
    markup`${notes.map((note) => markup`<p>Note: ${note}</p>`)}${details}<h2>All jobs</h2>${table([header, ...coloured], 3)}${noted.length > 1 && markup`<h2>Notes</h2>${table(noted, 2)}`}`,
  );
}
