import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError, quote } from '../../base/errors.js';
import { Lines } from '../lines.js';
import { inFolder, realPath } from '../paths.js';
import { TextFile } from '../text-file.js';
import { isScenario, parseRow } from './scenario.js';

/** A scenario names its map by a path that is rarely where the map lies, so this looks in the usual places. */
export async function findScenarioMap(path: string, encoding?: string): Promise<string> {
  const file = await TextFile.open(path, encoding);
  const lines = new Lines(file);
  let named: string | undefined;
  const scan = lines.scan(() => {
    named ??= parseRow(lines.rest())?.map;
  });
  await scan.next().finally(() => file.close());
  const names = [...(named === undefined ? [] : [basename(named), named]), `${stemOf(path)}.map`];
  const folders = ['.', 'maps', '..', '../maps', '../..'].map((folder) =>
    folder === '.' ? dirname(path) : inFolder(dirname(path), folder),
  );
  const found = folders
    .flatMap((folder) =>
      names.flatMap((name) => [name, `${name}.gz`].map((file) => inFolder(folder, file.replace(/^\/+/, '')))),
    )
    .find(existsSync);
  if (found) return found;
  throw InputError.of(path, `its map ${quote(names[0])} is not beside it. Give both: pathmill run MAP SCENARIO`);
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
