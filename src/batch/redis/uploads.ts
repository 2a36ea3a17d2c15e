import { createHash } from 'node:crypto';
import type { Redis } from 'ioredis';
import { pack, piecesOf } from '../../formats/packing.js';
import type { Workload } from '../workers.js';
import { atomically } from './connection.js';
import { KEYS, type Manifest, PIECE_BYTES, RUN_TTL_MS } from './protocol.js';

/** The arrays that one run has put in Redis: each once, however many of its workloads have it. */
export class Uploads {
  private readonly arrays = new Map<string, { users: number; sent: Promise<void> }>();

  constructor(
    private readonly redis: Redis,
    private readonly run: string,
  ) {}

  keys(): string[] {
    return [...this.arrays.keys()].map((hash) => KEYS.array(this.run, hash));
  }

  async add(workload: Workload): Promise<Manifest> {
    const { skeleton, buffers } = pack(workload);
    const arrays: Manifest['arrays'] = [];
    for (const buffer of buffers) {
      const digest = createHash('sha256');
      for (const piece of piecesOf([buffer])) digest.update(piece);
      const hash = digest.digest('hex');
      const entry = this.arrays.get(hash) ?? { users: 0, sent: this.send(hash, buffer) };
      this.arrays.set(hash, entry);
      entry.users++;
      await entry.sent;
      arrays.push({ hash, bytes: buffer.byteLength });
    }
    // Unused arrays are removed here and not in `release`, since the next workload often has the same map.
    const unused = [...this.arrays].flatMap(([hash, { users }]) =>
      users === 0 && this.arrays.delete(hash) ? [KEYS.array(this.run, hash)] : [],
    );
    if (unused.length > 0) await this.redis.unlink(unused);
    return { skeleton, arrays };
  }

  release({ arrays }: Manifest): void {
    for (const { hash } of arrays) (this.arrays.get(hash) as { users: number }).users--;
  }

  private async send(hash: string, buffer: ArrayBufferView): Promise<void> {
    const key = KEYS.array(this.run, hash);
    for (const [number, piece] of [...piecesOf([buffer], PIECE_BYTES)].entries()) {
      await atomically(this.redis.multi().hset(key, String(number), Buffer.from(piece)).pexpire(key, RUN_TTL_MS));
    }
  }
}
