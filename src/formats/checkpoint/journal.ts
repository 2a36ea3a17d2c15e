import { readFile } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { codeOf, InputError, messageOf } from '../../base/errors.js';
import { kebabCase } from '../../base/option.js';

export const CHECKPOINT_FORMAT = 3;

/** The defaults that have changed since a format. A run that began under them ends under them. */
export function earlierDefaults(format: number): Record<string, unknown> {
  return { ...(format < 2 && { reopen: true, snap: 'node' }), ...(format < 3 && { moveLimit: Number.MAX_VALUE }) };
}

/** All that decides a report's bytes. */
export interface Identity {
  format: number;
  /** The version of pathmill. Formats 1 and 2 do not have it. */
  version?: string;
  /** The SHA-256 of each input by its role, or null for a pipe. */
  inputs: Record<string, string | null>;
  options: Record<string, unknown>;
}

/** A point in a report from which its run can resume. */
export interface Mark<State> {
  /** Items answered. */
  done: number;
  /** The length and CRC-32 of the file up to here. */
  bytes: number;
  crc: number;
  state: State;
  /** Only on the last mark of a run that met a bad row. */
  goodInput?: InputPrefix;
}

/** The first lines of an input, from which all the rows so far came. The rest of the file may change. */
export interface InputPrefix {
  role: string;
  lines: number;
  hash: string;
}

export function journalLine(entry: object): string {
  const json = JSON.stringify(entry);
  return `${crc32(json)} ${json}\n`;
}

/** The entries before the first damaged line. Undefined if there is no journal. */
export async function readJournalLines(path: string): Promise<unknown[] | undefined> {
  const text = await readFile(path, 'utf8').catch((error) => {
    if (codeOf(error) !== 'ENOENT') throw InputError.of(path, messageOf(error));
  });
  if (text === undefined) return undefined;
  const entries = [];
  for (const line of text.split('\n')) {
    const json = line.slice(line.indexOf(' ') + 1);
    if (json === '' || `${crc32(json)} ${json}` !== line) break;
    entries.push(JSON.parse(json));
  }
  return entries;
}

/** In words, what makes `now` another run than `before`. */
export function differences(before: Identity, now: Identity): string[] {
  if (!(before.format <= now.format))
    return [`the checkpoint has format ${before.format}, and this version reads formats up to ${now.format}`];
  const wasDefault = (name: string): boolean =>
    !(name in before.options) &&
    Object.entries(earlierDefaults(before.format)).some(
      ([key, value]) => name === `--${kebabCase(key)}` && now.options[name] === value,
    );
  const keys = (part: 'inputs' | 'options'): string[] => Object.keys({ ...before[part], ...now[part] });
  const shown = (value: unknown): string => JSON.stringify(value) ?? 'not given';
  return [
    ...keys('inputs').flatMap((role) => {
      if (now.inputs[role] === null) return [`the ${role} is a pipe, which cannot be compared`];
      return before.inputs[role] === now.inputs[role] ? [] : [`the ${role} has changed`];
    }),
    ...keys('options').flatMap((name) => {
      const [was, is] = [shown(before.options[name]), shown(now.options[name])];
      return was === is || wasDefault(name) ? [] : [`${name} was ${was} and is ${is}`];
    }),
  ];
}
