import { appendFile, rm } from 'node:fs/promises';
import { InputError } from '../../errors.js';
import { differences, hashFile, journalLine, readJournalLines } from '../../formats/checkpoint/journal.js';
import { writeWhole, writing } from '../../formats/output.js';
import type { RunSummary } from '../run/run.js';
import { identify, inputsOf } from '../write-report.js';
import type { SuiteJob } from './definition.js';

interface Entry {
  name: string;
  summary: RunSummary;
  /** The SHA-256 of the report. */
  report: string | null;
}

/** A suite's own checkpoint: the jobs whose reports are whole. A job that is under way has that of its run. */
export class FinishedJobs {
  private constructor(
    private readonly path: string,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(path: string, resume = false): Promise<FinishedJobs> {
    const entries = ((resume && (await readJournalLines(path))) || []) as Entry[];
    await writeWhole(path, entries.map(journalLine));
    return new FinishedJobs(path, new Map(entries.map((entry) => [entry.name, entry])));
  }

  /** The job's summary, if it was finished and its report is still as it was. Refuses if it has changed since. */
  async recall({ name, options }: SuiteJob, report: string): Promise<RunSummary | undefined> {
    const entry = this.entries.get(name);
    if (!entry) return undefined;
    const { inputs, identity } = entry.summary;
    const current = {
      ...inputs,
      ...(options.queries === undefined
        ? { [inputs['query file'] ? 'query file' : 'map']: options.map }
        : { map: options.map, 'query file': options.queries }),
    };
    const changes = differences(
      identity as NonNullable<typeof identity>,
      await identify(
        'run',
        inputsOf([current.map, options.nodes ?? inputs["map's second file"]], options, {
          'query file': current['query file'],
        }),
        { algorithm: 'astar', ...options },
      ),
    );
    if (changes.length > 0)
      throw new InputError(
        `cannot resume the job ${name}: ${changes.join(', and ')}. Leave out --resume to start afresh`,
      );
    return entry.report === (await hashFile(report).catch(() => undefined)) ? entry.summary : undefined;
  }

  async record(name: string, summary: RunSummary, report: string): Promise<void> {
    const line = journalLine({ name, summary, report: await hashFile(report) } satisfies Entry);
    await writing(this.path, () => appendFile(this.path, line));
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}
