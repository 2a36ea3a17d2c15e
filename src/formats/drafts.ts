// Temporary files that become an output once they are whole. Their names say which process made them, so that those of
// a killed process can be removed.
import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { inFolder } from './paths.js';
import { hostIdentity, isRunning } from './processes.js';

const DRAFT_NAME = /\.([\da-f]{8})-(\d+)-[\da-f]{8}\.partial$/;
/** A draft from another machine or container counts as abandoned once it has not grown for this long. */
const ABANDONED_MS = 6 * 3_600_000;

const unfinished = new Set<string>();
const sweptFolders = new Set<string>();

/** A new name beside `final`. The file is removed when the process exits, unless `discardDraft` has been called. */
export function draftName(final: string): string {
  if (sweptFolders.size === 0) process.once('exit', () => unfinished.forEach(discardDraft));
  const host = createHash('sha256').update(hostIdentity()).digest('hex').slice(0, 8);
  const folder = dirname(final);
  if (!sweptFolders.has(folder)) removeAbandoned(folder, host);
  sweptFolders.add(folder);
  const path = `${final}.${host}-${process.pid}-${randomUUID().slice(0, 8)}.partial`;
  unfinished.add(path);
  return path;
}

export function discardDraft(path: string): void {
  if (unfinished.delete(path)) unlessDenied(() => rmSync(path));
}

function removeAbandoned(folder: string, host: string): void {
  for (const name of unlessDenied(() => readdirSync(folder)) ?? []) {
    const [, madeOn, pid] = DRAFT_NAME.exec(name) ?? [];
    if (!madeOn) continue;
    const path = inFolder(folder, name);
    unlessDenied(() => {
      if (madeOn === host ? !isRunning(Number(pid)) : Date.now() - statSync(path).mtimeMs > ABANDONED_MS) rmSync(path);
    });
  }
}

/** Tidying must not break a run: the file may be gone already, or be another user's. */
function unlessDenied<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
