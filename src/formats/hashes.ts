import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { InputError, messageOf } from '../base/errors.js';
import { STDIN } from './paths.js';
import { TextFile } from './text-file.js';

/** The SHA-256 of a file, or null for a pipe. */
export async function hashFile(path: string): Promise<string | null> {
  if (path === STDIN) return null;
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return null;
    const hash = createHash('sha256');
    // Each read allocates a buffer of this size. Large buffers for many small files would cause full garbage
    // collections.
    const highWaterMark = Math.min(stats.size + 1, 2 ** 20);
    for await (const chunk of createReadStream(path, { highWaterMark })) hash.update(chunk);
    return hash.digest('hex');
  } catch (error) {
    throw InputError.of(path, messageOf(error));
  }
}

/** The SHA-256 of a text file's first `count` lines. */
export async function hashLines(path: string, count: number, encoding?: string): Promise<string> {
  const hash = createHash('sha256');
  const file = await TextFile.open(path, encoding);
  try {
    for await (const { text, line, end } of file.blocks()) {
      const isLast = end > count;
      hash.update(isLast ? `${text.split('\n', count + 1 - line).join('\n')}\n` : text);
      if (isLast) break;
    }
    return hash.digest('hex');
  } finally {
    file.close();
  }
}
