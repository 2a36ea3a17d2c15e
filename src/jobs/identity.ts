import { CHECKPOINT_FORMAT, hashFile, type Identity } from '../formats/checkpoint/journal.js';
import { isModulePath } from '../search/heuristics/module.js';

/** The files that decide a job's output, by their role. */
export function inputsOf(
  mapFiles: string[],
  options: { heuristic?: string },
  others: Record<string, string | undefined>,
): Record<string, string> {
  const { heuristic = '' } = options;
  const all = {
    map: mapFiles[0],
    "map's second file": mapFiles[1],
    'heuristic module': isModulePath(heuristic) ? heuristic : undefined,
    ...others,
  };
  return Object.fromEntries(Object.entries(all).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** `options` are from `identityOf`. */
export async function identify(command: string, inputs: Record<string, string>, options: object): Promise<Identity> {
  const hashes = await Promise.all(Object.entries(inputs).map(async ([role, path]) => [role, await hashFile(path)]));
  return {
    format: CHECKPOINT_FORMAT,
    inputs: Object.fromEntries(hashes),
    options: { 'the command': command, ...options },
  };
}
