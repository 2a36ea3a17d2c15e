import { lstatSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { codeOf, InputError, messageOf } from '../errors.js';

/** False for a device, a named pipe or an open descriptor, which can only be written to. */
export function isReplaceable(path: string): boolean {
  return !/^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path) && checkWritable(path)?.isFile() !== false;
}

/** Where a link leads, even if nothing is there yet. */
export function finalPath(path: string): string {
  let final = path;
  while (lstatSync(final, { throwIfNoEntry: false })?.isSymbolicLink())
    final = resolve(dirname(final), readlinkSync(final));
  return final;
}

/** Refuses an output that is also an input or another output, under any name. */
export function checkOutputs(outputs: (string | Writable | undefined)[], inputs: (string | undefined)[]): void {
  const taken = new Map(
    inputs.flatMap((path) => (path === undefined ? [] : [[identityOf(path), `the input ${path}`]])),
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
    statSync(dirname(path));
    return existing;
  } catch (error) {
    throw new InputError(
      `cannot write ${path}: ${codeOf(error) === 'ENOENT' ? 'its folder does not exist' : messageOf(error)}`,
    );
  }
}

function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return resolve(path);
  }
}
