import { createHash } from 'node:crypto';
import type { Redis } from 'ioredis';
import { unpack } from '../../formats/packing.js';
import { KEYS, type Manifest, PIECE_BYTES } from './protocol.js';

/** An array that no workload uses is kept this long, in case the next run has the same map. */
const KEEP_MS = 60_000;
/** The unused arrays that are kept may total this many bytes. */
const KEEP_BYTES = 2 ** 30;

/** The arrays that this machine has fetched, by their content. All workloads and threads share one copy of each. */
export class Downloads {
  private readonly arrays = new Map<string, { buffer: Promise<SharedArrayBuffer>; bytes: number; used: number }>();

  constructor(private readonly redis: Redis) {}

  async fetch(run: string, { skeleton, arrays }: Manifest): Promise<unknown> {
    const buffers: SharedArrayBuffer[] = [];
    for (const { hash, bytes } of arrays) buffers.push(await this.obtain(run, hash, bytes));
    return unpack(skeleton, (bytes) => {
      const buffer = buffers.shift();
      if (buffer?.byteLength !== bytes) throw new Error('its arrays do not match its description');
      return buffer;
    });
  }

  /** Drops the arrays that no workload among `open` has needed for a while. */
  sweep(open: Manifest[]): void {
    const now = performance.now();
    const needed = new Set(open.flatMap(({ arrays }) => arrays.map(({ hash }) => hash)));
    let kept = 0;
    for (const [hash, entry] of [...this.arrays].reverse()) {
      if (needed.has(hash)) entry.used = now;
      else kept += entry.bytes;
      if (!needed.has(hash) && (now - entry.used > KEEP_MS || kept > KEEP_BYTES)) this.arrays.delete(hash);
    }
  }

  private obtain(run: string, hash: string, bytes: number): Promise<SharedArrayBuffer> {
    const download = (): Promise<SharedArrayBuffer> => this.download(KEYS.array(run, hash), hash, bytes);
    // Another run's download may be cut short by that run's end. The entry is set before any wait, so none starts twice.
    const buffer = this.arrays.get(hash)?.buffer.catch(download) ?? download();
    this.arrays.set(hash, { buffer, bytes, used: performance.now() });
    return buffer;
  }

  private async download(key: string, hash: string, bytes: number): Promise<SharedArrayBuffer> {
    const count = Math.ceil(bytes / PIECE_BYTES);
    if ((await this.redis.hlen(key)) !== count) throw new Error('an array is missing from Redis');
    const buffer = new SharedArrayBuffer(bytes);
    const digest = createHash('sha256');
    for (let number = 0; number < count; number++) {
      const piece = (await this.redis.hgetBuffer(key, String(number))) ?? Buffer.alloc(0);
      new Uint8Array(buffer, number * PIECE_BYTES, piece.length).set(piece);
      digest.update(piece);
    }
    if (digest.digest('hex') !== hash) throw new Error('an array does not match its hash');
    return buffer;
  }
}
