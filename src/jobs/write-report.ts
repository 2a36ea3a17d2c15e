import { InputError } from '../errors.js';
import { FORMAT_1_DEFAULTS } from '../formats/checkpoint/journal.js';
import { openReport, type Report, type ReportOptions } from '../formats/checkpoint/report.js';
import type { Target } from '../formats/output.js';
import { counted } from '../report/wording.js';
import { identify } from './identity.js';
import type { Workbench } from './workbench.js';

export interface OutputOptions extends Pick<ReportOptions, 'resume'> {
  /** A path gets the report only once it is whole. A stream gets rows as they come, and is left open. */
  output: Target;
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

/** `options`, with the defaults that held when the report was begun. */
export function optionsOfReport<Options extends object>({ identity }: Report<unknown>, options: Options): Options {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return identity?.format === 1 ? { ...options, ...FORMAT_1_DEFAULTS, ...Object.fromEntries(given) } : options;
}
