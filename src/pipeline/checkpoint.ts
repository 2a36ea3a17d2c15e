// What a job tells its report's checkpoint: which inputs and options it has, and how far the input was good.

import { statSync } from 'node:fs';
import { InputError } from '../base/errors.js';
import { kebabCase } from '../base/option.js';
import { CHECKPOINT_FORMAT, earlierDefaults, type Identity } from '../formats/checkpoint/journal.js';
import { type CheckpointOptions, openReport, type Report } from '../formats/checkpoint/report.js';
import { hashFile, hashLines } from '../formats/hashes.js';
import { partsOfShapefile } from '../formats/layers/shapefile-parts.js';
import type { Sink } from '../formats/output.js';
import { modulePathOf } from '../search/heuristics/module.js';
import { VERSION } from '../system/version.js';
import type { JobContext } from './context.js';
import type { Inputs } from './inputs.js';

/** The files that decide a job's output, by their role. */
export function inputsOf(
  { files, companions, isInMemory }: Inputs,
  options: { heuristic?: string; priority?: string },
  others: Record<string, string | undefined>,
): Record<string, string> {
  const all = {
    map: isInMemory ? undefined : files[0],
    ...companions,
    'heuristic module': modulePathOf(options.heuristic),
    'priority module': modulePathOf(options.priority),
    ...others,
  };
  const given = Object.entries(all).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const parts = given.flatMap(([role, path]) =>
    Object.entries(partsOfShapefile(path)).map(([ending, part]) => [`${role}'s .${ending}`, part]),
  );
  return Object.fromEntries([...given, ...parts]);
}

/** `options` are from `identityOf`. */
export async function identify(command: string, inputs: Record<string, string>, options: object): Promise<Identity> {
  const hashes = await Promise.all(Object.entries(inputs).map(async ([role, path]) => [role, await hashFile(path)]));
  return {
    format: CHECKPOINT_FORMAT,
    version: VERSION,
    inputs: Object.fromEntries(hashes),
    options: { 'the command': command, ...options },
  };
}

/** Locks the report. If the job then breaks or is interrupted, its checkpoint stays. */
export async function beginReport<State>(
  context: JobContext,
  command: string,
  inputs: Record<string, string>,
  decisive: object,
  options: Omit<CheckpointOptions, 'startsWith'> & { output: Sink; encoding?: string },
): Promise<Report<State>> {
  const { output, resume, afreshIfChanged, encoding, isSpool, hasNewRules } = options;
  const isFile = (path?: string): boolean =>
    path !== undefined && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  const report = await openReport<State>(output, () => identify(command, inputs, decisive), {
    ...context.options,
    resume,
    afreshIfChanged,
    hasNewRules,
    isSpool,
    startsWith: async ({ role, lines, hash }) =>
      isFile(inputs[role]) && (await hashLines(inputs[role], lines, encoding)) === hash,
  });
  // Mending bad input changes its hash, so unless `keepRows` saves it, this run's checkpoint could never be used.
  context.defer((error) => report.close(!(error instanceof InputError) || report.resumed !== undefined));
  return report;
}

/** The files that a module loads are known only once it has run, so they are no part of a checkpoint's identity. */
export async function checkUnchanged(loaded: Record<string, string> = {}): Promise<void> {
  for (const [path, hash] of Object.entries(loaded))
    if ((await hashFile(path)) !== hash)
      throw InputError.of(path, 'it has changed since the unfinished run loaded it. Give --no-resume to start afresh');
}

/** `options`, with the defaults that held when the report was begun. */
export function optionsOfReport<Options extends object>({ identity }: Report<unknown>, options: Options): Options {
  if (!identity || identity.format >= CHECKPOINT_FORMAT) return options;
  const then = Object.entries(earlierDefaults(identity.format)).map(([name, value]) => [
    name,
    identity.options[`--${kebabCase(name)}`] ?? value,
  ]);
  return { ...options, ...Object.fromEntries(then) };
}

/** An input that is read while the report is written. */
export interface StreamedInput {
  role: string;
  path: string;
  /** The lines that hold all the items read so far. */
  linesRead(): number;
}

/** If `error` is a bad row of `input`, saves the rows so far for `--resume`, and says so in the error. */
export async function keepRows(
  report: Report<unknown>,
  error: unknown,
  input: StreamedInput,
  done: string,
  encoding?: string,
): Promise<void> {
  const { role, path } = input;
  if (!(error instanceof InputError) || error.file !== path || !report.suspend) return;
  const hash = report.identity?.inputs[role];
  if (!hash || hash !== (await hashFile(path))) return;
  const lines = Math.min(input.linesRead(), (error.line ?? Infinity) - 1);
  await report.suspend({ role, lines, hash: await hashLines(path, lines, encoding) });
  error.message += `\nThe answers to the first ${done} are kept. Mend the file, and run again with --resume`;
}
