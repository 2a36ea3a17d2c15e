import { appendFile, rm } from 'node:fs/promises';
import { journalLine, readJournalLines } from '../../formats/checkpoint/journal.js';
import { hashFile } from '../../formats/hashes.js';
import { writeWhole, writing } from '../../formats/output.js';
import type { OutputPath } from '../../formats/own-files.js';
import { identify } from '../../pipeline/checkpoint.js';
import { VERSION } from '../../system/version.js';
import type { JobSummary } from '../in-suite.js';
import type { SuiteJob } from './definition.js';

export interface Finished {
  summary: JobSummary;
  notes: string[];
}

interface Entry extends SuiteJob, Finished {
  /** The SHA-256 of the report. */
  report: string | null;
}

/** A suite's own checkpoint: the jobs whose reports are whole. A job that is under way has its own checkpoint. */
export class FinishedJobs {
  private constructor(
    private readonly path: OutputPath,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(path: OutputPath, resume = true): Promise<FinishedJobs> {
    const entries = ((resume && (await readJournalLines(path))) || []) as Entry[];
    await writeWhole(path, entries.map(journalLine));
    return new FinishedJobs(path, new Map(entries.map((entry) => [entry.name, entry])));
  }

  /** What the job gave, if it was finished and neither its inputs, its options nor its report have changed since. */
  async recall({ name, options }: SuiteJob, report: string): Promise<Finished | undefined> {
    const entry = this.entries.get(name);
    const before = entry?.summary.identity;
    if (!before || before.version !== VERSION || JSON.stringify(entry.options) !== JSON.stringify(options))
      return undefined;
    const now = await identify('run', entry.summary.inputs, {}).catch(() => undefined);
    const same =
      JSON.stringify(before.inputs) === JSON.stringify(now?.inputs) &&
      entry.report === (await hashFile(report).catch(() => undefined));
    return same ? entry : undefined;
  }

  async record({ name, options }: SuiteJob, finished: Finished, report: string): Promise<void> {
    const line = journalLine({ name, options, ...finished, report: await hashFile(report) } satisfies Entry);
    await writing(this.path, () => appendFile(this.path, line));
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}
