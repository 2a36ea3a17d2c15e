import { Parser } from 'yargs/helpers';
import { CHECKPOINT_FORMAT, hashFile, type Identity } from '../formats/checkpoint/journal.js';
import { isModulePath } from '../search/heuristics/module.js';
import {
  GRAPH_SETTINGS,
  GRID_SETTINGS,
  INPUT_SETTINGS,
  MATRIX_SETTINGS,
  ROW_SETTINGS,
  SEARCH_SETTINGS,
  type Settings,
} from './settings.js';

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

export async function identify(command: string, inputs: Record<string, string>, options: object): Promise<Identity> {
  const hashes = await Promise.all(Object.entries(inputs).map(async ([role, path]) => [role, await hashFile(path)]));
  return {
    format: CHECKPOINT_FORMAT,
    inputs: Object.fromEntries(hashes),
    options: { 'the command': command, ...outputSettings(options) },
  };
}

const DEFAULTS: Record<string, unknown> = {
  moves: 8,
  corners: 'never',
  clearance: 0,
  weight: 1,
  sum: [],
};

/** The options that can change a report, by their flags, less those left at their defaults. Files count by content. */
function outputSettings(options: object): Record<string, unknown> {
  const given: Record<string, unknown> = { ...options };
  const settings: Settings = {
    ...INPUT_SETTINGS,
    ...GRID_SETTINGS,
    ...GRAPH_SETTINGS,
    ...SEARCH_SETTINGS,
    ...ROW_SETTINGS,
    ...MATRIX_SETTINGS,
  };
  const entries: [string, unknown][] = Object.entries(settings).flatMap(([name, [type]]): [string, unknown][] => {
    const value = given[Parser.camelCase(name)];
    const fallback = name === 'reopen' ? (Number(given.weight) > 1 ? undefined : true) : (DEFAULTS[name] ?? false);
    const usual = value === undefined || JSON.stringify(value) === JSON.stringify(fallback);
    return usual || type === 'path' || (name === 'heuristic' && isModulePath(String(value)))
      ? []
      : [[`--${name}`, value]];
  });
  // These two decide what `auto` picks, and the first also how much of a hierarchy is tabulated.
  if (given.algorithm === 'auto' || given.algorithm === 'ch') entries.push(['--memory', given.memory]);
  if (given.algorithm === 'auto') entries.push(['--index', given.index === undefined ? undefined : 'given']);
  return Object.fromEntries(entries);
}
