import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mix } from '../../base/random.js';

const PARTS = 256;
const HELD = 4096;

/**
 * Notices a repeated key among any number, in a few megabytes: 72-bit fingerprints are dealt into parts, which spill
 * to disk, and each part is sorted on its own at the end.
 */
export class Repeats {
  private readonly held = new Int32Array(2 * PARTS * HELD);
  private readonly counts = new Int32Array(PARTS);
  private folder?: string;

  add(key: string): void {
    const [part, high, low] = fingerprint(key);
    const at = 2 * (part * HELD + (this.counts[part]++ % HELD));
    this.held[at] = low;
    this.held[at + 1] = high;
    if (this.counts[part] % HELD > 0) return;
    this.folder ??= mkdtempSync(join(tmpdir(), 'pathmill-diff-'));
    appendFileSync(join(this.folder, String(part)), new Uint8Array(this.held.buffer, 8 * part * HELD, 8 * HELD));
  }

  /** A test for some key that was added twice, if there is one. */
  find(): ((key: string) => boolean) | undefined {
    for (const [part, count] of this.counts.entries()) {
      const all = new Uint8Array(8 * count);
      if (count >= HELD) all.set(readFileSync(join(this.folder as string, String(part))));
      all.set(new Uint8Array(this.held.buffer, 8 * part * HELD, 8 * (count % HELD)), 8 * (count - (count % HELD)));
      const words = new Int32Array(new BigUint64Array(all.buffer).sort().buffer);
      for (let at = 2; at < words.length; at += 2) {
        if (words[at] === words[at - 2] && words[at + 1] === words[at - 1])
          return (key) => String(fingerprint(key)) === String([part, words[at + 1], words[at]]);
      }
    }
    return undefined;
  }

  close(): void {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }
}

function fingerprint(key: string): [part: number, high: number, low: number] {
  let a = 1;
  let b = 2;
  let c = 3;
  for (let i = 0; i < key.length; i++) {
    a = mix(a + key.charCodeAt(i));
    b = mix(b ^ a) + 1;
    c = (Math.imul(c, 0x01000193) ^ b) + i;
  }
  return [mix(c) & (PARTS - 1), mix(b + c), a];
}
