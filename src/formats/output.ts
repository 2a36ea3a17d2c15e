import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  createWriteStream,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { codeOf, InputError, messageOf, RunError } from '../errors.js';
import { isGzipped } from './text-file.js';

/** Where a report goes. */
export interface Output {
  /** Resolves when there is room for more. */
  write(data: Uint8Array | string): Promise<void>;
  /** Declares the report whole. */
  commit(): Promise<void>;
  /** Leaves any older report as it was. Does nothing after `commit`. */
  abandon(): void;
}

export function openOutput(target: string | Writable): Output {
  if (typeof target !== 'string') return streamOutput(target, 'the output');
  const existing = checkWritable(target);
  // A device or a named pipe cannot be replaced, only written to.
  return existing && !existing.isFile()
    ? streamOutput(createWriteStream(target), target, true)
    : fileOutput(target, existing?.mode);
}

export async function writeWhole(target: string | Writable, data: Uint8Array | string): Promise<void> {
  const output = openOutput(target);
  try {
    await output.write(data);
    await output.commit();
  } finally {
    output.abandon();
  }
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

function checkWritable(path: string): (ReturnType<typeof statSync> & { mode: number }) | undefined {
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

function broken(name: string, error: unknown): RunError {
  return new RunError(`cannot write ${name}: ${messageOf(error)}`, { cause: error });
}

function streamOutput(stream: Writable, name: string, owned = false): Output {
  // The callback of `write` reports the error.
  if (stream.listenerCount('error') === 0) stream.on('error', () => {});
  return {
    write: (data) =>
      new Promise((done, fail) => stream.write(data, (error) => (error ? fail(broken(name, error)) : done()))),
    commit: async () => void (owned && stream.end()),
    abandon: () => void (owned && stream.destroy()),
  };
}

function fileOutput(path: string, mode?: number): Output {
  const final = mode === undefined ? path : realpathSync(path);
  const partial = join(dirname(final), `.${basename(final).slice(0, 100)}.${randomUUID().slice(0, 8)}.partial`);
  let file: number | undefined;
  try {
    file = openSync(partial, 'wx', mode);
  } catch (error) {
    throw codeOf(error) === 'ENOSPC'
      ? broken(path, error)
      : new InputError(`cannot write ${path}: ${messageOf(error)}`);
  }
  const attempt = async (action: (descriptor: number) => void): Promise<void> => {
    try {
      action(file as number);
    } catch (error) {
      throw broken(path, error);
    }
  };
  const abandon = (): void => {
    if (file !== undefined) closeSync(file);
    file = undefined;
    rmSync(partial, { force: true });
  };
  return {
    write: (data) => attempt((descriptor) => appendFileSync(descriptor, isGzipped(path) ? gzipSync(data) : data)),
    commit: () =>
      attempt((descriptor) => {
        fsyncSync(descriptor);
        renameSync(partial, final);
      }),
    abandon,
  };
}
