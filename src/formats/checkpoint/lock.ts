import { rmSync } from 'node:fs';
import { readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { codeOf, InputError } from '../../base/errors.js';
import { draftName } from '../drafts.js';
import { creating } from '../output.js';
import type { OutputPath } from '../own-files.js';
import { hostIdentity, isRunning, startOf } from '../processes.js';

/** A holder on another machine, or in another container, can be judged only by when it last touched its lock. */
const HEARTBEAT_MS = 2000;
const SILENCE_MS = 20_000;

interface Holder {
  pid: number;
  /** The machine or container in which `pid` is valid. */
  place: string;
  /** Tells the holder from a later process with the same id. */
  started?: string;
}

/** Makes this process the only live one that writes `name`, through the file `path`. Returns the function that unlocks. */
export async function acquireLock(path: OutputPath, name: string): Promise<() => void> {
  const own: Holder = { pid: process.pid, place: hostIdentity(), started: startOf(process.pid) };
  while (!(await creating(name, () => createNew(path, JSON.stringify(own))))) await removeIfDead(path, name);
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS).unref();
  let held = true;
  return () => {
    clearInterval(heartbeat);
    if (held) rmSync(path, { force: true });
    held = false;
  };
}

async function createNew(path: string, text: string): Promise<boolean> {
  try {
    await writeFile(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    await rm(path, { force: true }).catch(() => {});
    throw error;
  }
}

async function removeIfDead(path: string, name: string): Promise<void> {
  const read = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');
  // An empty lock may be one that is just being written.
  const text = (await read(path)) || (await setTimeout(100).then(() => read(path)));
  const holder = parseHolder(text);
  const touched = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
  if (
    holder &&
    (holder.place === hostIdentity() ? isRunning(holder.pid, holder.started) : Date.now() - touched < SILENCE_MS)
  ) {
    throw new InputError(`another run, process ${holder.pid}, is writing ${name}`);
  }
  // Two runs may find the same dead lock. The slower must not remove the quicker one's new lock in its place.
  const aside = draftName(path);
  await creating(name, () =>
    rename(path, aside).catch((error) => (codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error))),
  );
  if ([text, ''].includes(await read(aside))) await rm(aside, { force: true });
  else await rename(aside, path);
}

function parseHolder(text: string): Holder | undefined {
  try {
    const holder = JSON.parse(text);
    return holder.pid > 0 ? holder : undefined;
  } catch {
    return undefined;
  }
}
