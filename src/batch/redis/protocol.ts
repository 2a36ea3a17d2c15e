// What coordinators and workers keep in Redis. BullMQ carries only a `Ticket` for each chunk: its data is JSON, and
// ours is typed arrays. Every key of ours has a time to live, which its owner renews.
import { pack, piecesOf, unpack } from '../../formats/packing.js';
import { VERSION } from '../../system/version.js';

export const PREFIX = 'pathmill';
/** BullMQ's version check needs `INFO`, which an ACL often forbids. Without it, BullMQ uses only what Redis 5 has. */
export const QUEUE_OPTIONS = { prefix: PREFIX, skipVersionCheck: true };
export const HEARTBEAT_MS = 1000;
export const RUN_TTL_MS = 120_000;
export const PRESENCE_TTL_MS = 10_000;
export const PIECE_BYTES = 2 ** 22;

export const KEYS = {
  /** A set of worker ids, each with a `Presence` at `worker`. */
  workers: `${PREFIX}:workers`,
  worker: (id: string) => `${PREFIX}:worker:${id}`,
  /** A hash with each open workload's `Manifest` at `workload:N`, and each waiting chunk's input at `chunk:N`. */
  run: (run: string) => `${PREFIX}:run:${run}`,
  /** A list of encoded `Answer`s. */
  answers: (run: string) => `${PREFIX}:run:${run}:answers`,
  /** A hash with the pieces of one array, by their number. */
  array: (run: string, hash: string) => `${PREFIX}:run:${run}:array:${hash}`,
};

/** A worker takes chunks only from the queues of its own version and of the modules that it was started with. */
export function queueName(moduleHash?: string): string {
  return `chunks-${VERSION}-${moduleHash ?? 'plain'}`;
}

export interface Presence {
  version: string;
  threads: number;
  /** The hashes of its heuristic modules. */
  modules: string[];
}

/** A workload without its arrays, which are fetched by their SHA-256 unless the worker has them already. */
export interface Manifest {
  skeleton: string;
  arrays: { hash: string; bytes: number }[];
}

export interface Ticket {
  run: string;
  workload: number;
  chunk: number;
}

export type Answer = { chunk: number } & ({ reply: unknown } | { fault: 'input' | 'run' | 'died'; message: string });

export function encode(value: unknown): Buffer {
  const { skeleton, buffers } = pack(value);
  return Buffer.concat([Buffer.from(`${skeleton}\n`), ...piecesOf(buffers)]);
}

export function decode(bytes: Buffer): unknown {
  let at = bytes.indexOf(10) + 1;
  return unpack(bytes.toString('utf8', 0, at), (length) => {
    if (at + length > bytes.length) throw new RangeError('the message is cut short');
    at += length;
    return new Uint8Array(bytes.subarray(at - length, at)).buffer;
  });
}
