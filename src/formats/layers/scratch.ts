import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folders = new Set<string>();
process.once('exit', () => folders.forEach(removeScratch));

/** A new temporary folder, which lasts until `removeScratch` or the end of the process. */
export function makeScratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'pathmill-'));
  folders.add(folder);
  return folder;
}

export function removeScratch(folder: string): void {
  if (folders.delete(folder)) rmSync(folder, { recursive: true, force: true });
}
