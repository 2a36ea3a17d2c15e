import { type FileHandle, mkdir, open, rename, rmdir } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { codeOf, InputError, messageOf, RunError } from '../base/errors.js';
import { discardDraft, draftName } from './drafts.js';
import { checkWritable, isReplaceable } from './output-paths.js';
import type { OutputPath } from './own-files.js';
import { finalPath } from './paths.js';
import { openSink } from './streams.js';
import { isGzipped } from './text-file.js';

/** A `Target` is an output as the user gave it. A `Sink` is one that `own-files.ts` has allowed to be written. */
export type Target = string | Writable;
export type Sink = OutputPath | Writable;
export type Bytes = Uint8Array | string;

/** Where a file's bytes go as they are made. */
export interface Output {
  /** Resolves when there is room for more. The caller may then overwrite `data`. */
  write(data: Bytes): Promise<void>;
  /** Declares the file whole. */
  commit(): Promise<void>;
  /** Releases the file. Without a commit, any older file of that name stays as it was. */
  close(): Promise<void>;
}

export async function openOutput(target: Sink, signal?: AbortSignal): Promise<Output> {
  if (typeof target !== 'string') return streamOutput(target, 'the output', false);
  if (!isReplaceable(target)) return streamOutput(await creating(target, () => openSink(target, signal)), target, true);
  const draft = await Draft.open(target, draftName(finalPath(target)), 'wx');
  return {
    async write(data) {
      signal?.throwIfAborted();
      await draft.append(data);
    },
    commit: () => draft.commit(),
    close: () => draft.close().finally(() => discardDraft(draft.path)),
  };
}

/** Fails now if `path` could not be written later, after long work. */
export async function checkCanWrite(path: OutputPath): Promise<void> {
  if (isReplaceable(path)) await (await openOutput(path)).close();
}

export async function writeWhole(
  target: Sink,
  data: string | Iterable<Bytes> | AsyncIterable<Bytes>,
  signal?: AbortSignal,
): Promise<void> {
  const output = await openOutput(target, signal);
  try {
    for await (const piece of typeof data === 'string' ? [data] : data) await output.write(piece);
    await output.commit();
  } finally {
    await output.close();
  }
}

/** Joins lines into pieces that are worth a write. */
export async function* inBlocks(lines: AsyncIterable<string>): AsyncGenerator<string> {
  let block = '';
  for await (const line of lines) {
    block += line;
    if (block.length < 2 ** 18) continue;
    yield block;
    block = '';
  }
  yield block;
}

/** Makes the folder. The function that it returns removes it, if this call made it and it is still empty. */
export async function makeFolder(path: string): Promise<() => Promise<void>> {
  const made = await creating(path, () => mkdir(path, { recursive: true }));
  return async () => (made ? rmdir(path).catch(() => {}) : undefined);
}

/** A temporary file beside an output. `commit` renames it to the output. */
export class Draft {
  private constructor(
    private readonly name: string,
    readonly path: string,
    private readonly file: FileHandle,
    private readonly isPacked: boolean,
  ) {}

  /** A spool is never gzipped, and only its owner may read it. */
  static async open(name: string, path: string, flags: string, isSpool = false): Promise<Draft> {
    const file = await creating(name, () => open(path, flags, isSpool ? 0o600 : checkWritable(name)?.mode));
    return new Draft(name, path, file, !isSpool && isGzipped(name));
  }

  /**
   * Returns the bytes as stored. Each piece of a gzipped file is a member of its own, so it can be cut between any two.
   */
  async append(data: Bytes): Promise<Uint8Array> {
    const stored = this.isPacked
      ? await promisify(gzip)(data, { level: 3 })
      : typeof data === 'string'
        ? Buffer.from(data)
        : data;
    await writing(this.name, () => this.file.appendFile(stored));
    return stored;
  }

  commit(): Promise<void> {
    return writing(this.name, async () => {
      await this.file.sync();
      await this.file.close();
      await rename(this.path, finalPath(this.name));
    });
  }

  close(): Promise<void> {
    return this.file.close();
  }
}

/** Runs `action`, and turns its failure into a `RunError`. */
export async function writing<T>(name: string, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw new RunError(`cannot write ${name}: ${messageOf(error)}`, { cause: error });
  }
}

/** As `writing`, but failing to create a file is an `InputError`, unless the disk is full. */
export function creating<T>(name: string, action: () => Promise<T>): Promise<T> {
  return writing(name, action).catch((error: RunError) => {
    throw ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error.cause) ?? '') ? error : new InputError(error.message);
  });
}

function streamOutput(stream: Writable, name: string, owned: boolean): Output {
  // The callback of `write` reports the error.
  if (stream.listenerCount('error') === 0) stream.on('error', () => {});
  // A caller's own stream may keep what it is given.
  const mayKeep = !owned && !('fd' in stream);
  return {
    write: (data) =>
      writing(name, () => promisify<Bytes, void>(stream.write).call(stream, mayKeep ? Buffer.from(data) : data)),
    commit: async () => {},
    close: async () => void (owned && stream.end()),
  };
}
