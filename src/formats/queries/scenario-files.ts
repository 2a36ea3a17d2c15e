import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError, quote } from '../../base/errors.js';
import { Lines } from '../lines.js';
import { inFolder, realPath } from '../paths.js';
import { TextFile } from '../text-file.js';
import { isScenario, parseRow } from './scenario.js';

/** The files under a folder, by their names without `.gz`. */
export type MapFolder = { path: string; files: Map<string, string[]> };

export function listMapFolder(path: string): MapFolder {
  if (!isFolder(path)) throw new InputError(`--maps ${quote(path)} is not a folder`);
  const files = new Map<string, string[]>();
  for (const file of readdirSync(realPath(path), { recursive: true, encoding: 'utf8' }).sort()) {
    const name = basename(file).replace(/\.gz$/i, '');
    files.set(name, [...(files.get(name) ?? []), inFolder(path, file)]);
  }
  return { path, files };
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** A scenario names its map by a path that is rarely where the map lies, so this looks in `among`, or else in the usual places. */
export async function findScenarioMap(
  path: string,
  {
    encoding,
    among,
    advice = 'Give both: pathmill run MAP SCENARIO',
  }: { encoding?: string; among?: MapFolder; advice?: string },
): Promise<string> {
  const file = await TextFile.open(path, encoding);
  const lines = new Lines(file);
  let named: string | undefined;
  const scan = lines.scan(() => {
    named ??= parseRow(lines)?.map;
  });
  await scan.next().finally(() => file.close());
  const names = [...(named === undefined ? [] : [basename(named), named]), `${stemOf(path)}.map`];
  if (among) return mapAmong(among, path, names);
  const folders = ['.', 'maps', '..', '../maps', '../..'].map((folder) =>
    folder === '.' ? dirname(path) : inFolder(dirname(path), folder),
  );
  const found = folders
    .flatMap((folder) =>
      names.flatMap((name) => [name, `${name}.gz`].map((file) => inFolder(folder, file.replace(/^\/+/, '')))),
    )
    .find(existsSync);
  if (found) return found;
  throw InputError.of(path, `its map ${quote(names[0])} is not beside it. ${advice}`);
}

/** Benchmark sets repeat names, so of several maps it takes the one in a folder that is named as the scenario's or in its rows. */
function mapAmong({ path: folder, files }: MapFolder, scenario: string, names: string[]): string {
  const found = names.map((name) => files.get(name)).find(Boolean) ?? [];
  if (found.length === 0) throw InputError.of(scenario, `its map ${quote(names[0])} is not in ${folder}`);
  const setOf = (file: string): string => basename(dirname(file)).replace(/[-_]?(?:maps?|scen(?:arios?)?)$/i, '');
  const sets = [realPath(scenario), ...names].map(setOf);
  const likely = found.length > 1 ? found.filter((file) => sets.includes(setOf(file))) : found;
  if (new Set(likely.map((file) => file.replace(/\.gz$/i, ''))).size === 1) return likely[0];
  throw InputError.of(
    scenario,
    `its map may be ${found[0]} or ${found[1]}. Give --maps a folder with only one of them`,
  );
}

/** A file's name without its folder and its extensions: `maze` for `maps/maze.map.scen.gz`. */
export function stemOf(path: string): string {
  return basename(path)
    .replace(/\.gz$/i, '')
    .replace(/(?<=.)(?:\.map)?\.\w+$/i, '');
}

/** The scenarios at any depth in a folder, each named by its place there. */
export function scenariosIn(folder: string): { name: string; path: string }[] {
  const files = readdirSync(realPath(folder), { recursive: true, encoding: 'utf8' }).filter(
    (path) => isScenario({ path, head: '' }) && !basename(path).startsWith('.'),
  );
  if (files.length === 0) throw InputError.of(folder, 'there is no .scen file in this folder');
  return files
    .sort()
    .map((file) => ({ name: join(dirname(file), stemOf(file)).replace(/[/\\]/g, '-'), path: inFolder(folder, file) }));
}
