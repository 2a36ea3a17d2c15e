import { fstatSync, type Stats, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { codeOf, InputError, messageOf } from '../base/errors.js';
import { partsOfShapefile } from './layers/shapefile-parts.js';
import { finalPath, isDescriptor, STDIN } from './paths.js';

/** False for a device, a named pipe or an open descriptor, which can only be written to. */
export function isReplaceable(path: string): boolean {
  return checkWritable(path)?.isFile() !== false && !isDescriptor(finalPath(path));
}

/** Refuses an output that is also an input or another output, under any name. */
export function checkOutputs(outputs: (string | Writable | undefined)[], inputs: (string | undefined)[]): void {
  if (inputs.filter((path) => path === STDIN).length > 1)
    throw new InputError('only one input can be -, standard input');
  const taken = new Map(
    inputs
      .flatMap((path) => (path === undefined ? [] : [path, ...Object.values(partsOfShapefile(path))]))
      .map((path) => [identityOf(path), `the input ${path}`]),
  );
  for (const path of outputs) {
    if (typeof path !== 'string' || checkWritable(path)?.isFile() === false) continue;
    const clash = taken.get(identityOf(path));
    if (clash) throw new InputError(`writing ${path} would replace ${clash}`);
    taken.set(identityOf(path), `the output ${path}`);
  }
}

export function checkWritable(path: string): Stats | undefined {
  try {
    if (path === '') throw new Error('the name is empty');
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /[/\\]$/.test(path)) throw new Error('it is a folder');
    statSync(dirname(finalPath(path)));
    return existing;
  } catch (error) {
    throw new InputError(
      `cannot write ${path}: ${codeOf(error) === 'ENOENT' ? 'its folder does not exist' : messageOf(error)}`,
    );
  }
}

/** The same for all names of one file, whether or not it exists yet. */
function identityOf(path: string): string {
  try {
    const stats =
      path === STDIN ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true, throwIfNoEntry: false });
    if (stats) return `${stats.dev}:${stats.ino}`;
    const final = finalPath(path);
    return `${identityOf(dirname(final))}/${basename(final)}`;
  } catch {
    return path;
  }
}
