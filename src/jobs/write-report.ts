import { statSync } from 'node:fs';
import { InputError } from '../errors.js';
import { FORMAT_1_DEFAULTS, hashFile, hashLines } from '../formats/checkpoint/journal.js';
import { openReport, type Report, type ReportOptions } from '../formats/checkpoint/report.js';
import type { Target } from '../formats/output.js';
import { identityOf } from '../option.js';
import { counted } from '../report/wording.js';
import type { JobContext } from './context.js';
import { identify } from './identity.js';
import { MATRIX_GROUPS, merged, RUN_GROUPS } from './options.js';

export interface OutputOptions extends Pick<ReportOptions, 'resume' | 'afreshIfChanged'> {
  /** A path gets the report only once it is whole. A stream gets rows as they come, and is left open. */
  output: Target;
}

/** Claims the report. If the job then breaks or is interrupted, its checkpoint stays. */
export async function beginReport<State>(
  context: JobContext,
  command: 'run' | 'matrix',
  inputs: Record<string, string>,
  options: OutputOptions & { verify?: number; encoding?: string },
): Promise<Report<State>> {
  const { output, resume, verify } = options;
  const report = await openReport<State>(
    output,
    () =>
      identify(command, inputs, identityOf(command === 'run' ? merged(RUN_GROUPS) : merged(MATRIX_GROUPS), options)),
    {
      ...context.options,
      resume,
      afreshIfChanged: options.afreshIfChanged,
      startsWith: async ({ role, lines, hash }) =>
        role in inputs && isFile(inputs[role]) && (await hashLines(inputs[role], lines, options.encoding)) === hash,
    },
  );
  const { resumed } = report;
  // Mending bad input changes its hash, so unless `keepRows` saves it, this run's checkpoint could never be used.
  context.defer((error) => report.close(!(error instanceof InputError) || resumed !== undefined));
  if (resumed) {
    const done = command === 'run' ? counted(resumed.done, 'query', 'queries') : counted(resumed.done, 'source');
    context.options.onNote?.(`resuming after ${done}${verify ? '. --verify samples the rest' : ''}`);
  }
  return report;
}

/** `options`, with the defaults that held when the report was begun. */
export function optionsOfReport<Options extends object>({ identity }: Report<unknown>, options: Options): Options {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return identity?.format === 1 ? { ...options, ...FORMAT_1_DEFAULTS, ...Object.fromEntries(given) } : options;
}

/** If `error` is a bad row of the query file, saves the rows before it for `--resume`, and says so in the error. */
export async function keepRows(
  report: Report<unknown>,
  error: unknown,
  queries: { path: string; linesRead: number; done: number; encoding?: string },
): Promise<void> {
  const { path, done, encoding } = queries;
  const role = 'query file';
  if (!(error instanceof InputError) || error.file !== path || done === 0 || !report.suspend) return;
  const hash = report.identity?.inputs[role];
  if (!hash || hash !== (await hashFile(path))) return;
  const lines = Math.min(queries.linesRead, (error.line ?? Infinity) - 1);
  await report.suspend({ role, lines, hash: await hashLines(path, lines, encoding) });
  error.message += `\nThe answers to the first ${counted(done, 'query', 'queries')} are kept. Mend the file, and run again with --resume`;
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}
