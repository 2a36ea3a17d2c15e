import { RunError } from '../base/errors.js';
import { WorkerDied, type Workers } from './workers.js';

/** Chunks are sized to take about this long: short enough to end together, long enough to hide the round trip. */
const CHUNK_MS = 40;
/** A worker hands back what it has not reached after this long, or once its reply is this large. */
export const CHUNK_LIMIT = { ms: 150, bytes: 2 ** 22 };
/** How many chunks per worker may be under way, or finished and waiting for an earlier one. */
const WINDOW = 8;
const TRIES = 3;

export interface Reply {
  /** How many items of the chunk were answered, from its first on. At least 1. */
  done: number;
  ms: number;
  /** Set if the worker gains by larger chunks than the pace calls for: how many items it would like. */
  wanted?: number;
  rows?: Uint8Array;
}

export interface Work<Batch, R extends Reply> {
  batches: AsyncIterator<Batch>;
  /** Answers the items of `batch` from `from` up to `to`, or the first few of them. */
  solve(batch: Batch, from: number, to: number, signal: AbortSignal): Promise<R>;
  describe(batch: Batch, index: number): string;
  workers: Pick<Workers, 'count' | 'chunkMs'>;
  signal?: AbortSignal;
  /** How many items the first chunks have. The default is 1. */
  firstSize?: number;
}

export interface Answered<Batch, R> {
  batch: Batch;
  from: number;
  reply: R;
}

interface Chunk<Batch, R> {
  batch: Batch;
  from: number;
  to: number;
  running?: boolean;
  deaths?: number;
  reply?: R;
}

/**
 * Spreads the items of `batches` over workers, and yields the replies in input order.
 *
 * Chunk sizes follow the measured pace, and whatever a worker hands back is cut up again, so all workers stay busy
 * however the hard items are spread. Only a fixed window of chunks is open, so a slow consumer stops the reading too.
 */
export async function* inOrder<Batch extends { length: number }, R extends Reply>(
  work: Work<Batch, R>,
): AsyncGenerator<Answered<Batch, R>> {
  /** Every item that has been read and not yet yielded, in order. */
  const chunks: Chunk<Batch, R>[] = [];
  const stop = new AbortController();
  let [size, running, reading, exhausted] = [work.firstSize ?? 1, 0, false, false];
  let wake = (): void => {};

  const fail = (error: unknown): void => {
    stop.abort(error);
    wake();
  };
  const cut = (chunk: Chunk<Batch, R>, at: number): void => {
    if (at >= chunk.to) return;
    chunks.splice(chunks.indexOf(chunk) + 1, 0, { batch: chunk.batch, from: at, to: chunk.to });
    chunk.to = at;
  };

  async function solve(chunk: Chunk<Batch, R>): Promise<void> {
    cut(chunk, chunk.from + size);
    chunk.running = true;
    running++;
    try {
      const reply = await work.solve(chunk.batch, chunk.from, chunk.to, stop.signal);
      cut(chunk, chunk.from + reply.done);
      chunk.reply = reply;
      // What a worker hands back it may have parsed in vain, so a chunk should fit its reply as well as its time.
      const room = (0.8 * CHUNK_LIMIT.bytes) / (reply.rows?.length ?? 0);
      const paced = Math.floor(reply.done * Math.min(room, (work.workers.chunkMs ?? CHUNK_MS) / reply.ms));
      size = Math.max(1, Math.min(4 * size, 2 ** 20, Math.max(paced, reply.wanted ?? 0)));
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      // Smaller pieces close in on an item that kills every worker.
      if (chunk.to - chunk.from > 1) cut(chunk, chunk.from + Math.ceil((chunk.to - chunk.from) / 8));
      else chunk.deaths = (chunk.deaths ?? 0) + 1;
      if (chunk.deaths === TRIES) {
        throw new RunError(
          `a worker died ${TRIES} times on ${work.describe(chunk.batch, chunk.from)}: ${error.message}`,
        );
      }
    }
    chunk.running = false;
    running--;
  }

  async function read(): Promise<void> {
    reading = true;
    const next = await work.batches.next();
    if (next.done) exhausted = true;
    else chunks.push({ batch: next.value, from: 0, to: next.value.length });
    reading = false;
  }

  function advance(): void {
    if (stop.signal.aborted) return;
    const { count } = work.workers;
    const isWaiting = (chunk: Chunk<Batch, R>): boolean => !chunk.running && !chunk.reply;
    for (let i = 0; i < chunks.length && i < WINDOW * count && running < 2 * count; i++) {
      if (isWaiting(chunks[i])) solve(chunks[i]).then(advance, fail);
    }
    if (!reading && !exhausted && chunks.filter(isWaiting).length < 2) read().then(advance, fail);
    wake();
  }

  const abort = (): void => fail(work.signal?.reason);
  work.signal?.addEventListener('abort', abort);
  try {
    work.signal?.throwIfAborted();
    for (advance(); !exhausted || chunks.length > 0; ) {
      stop.signal.throwIfAborted();
      const [first] = chunks;
      if (first?.reply) {
        chunks.shift();
        advance();
        yield { batch: first.batch, from: first.from, reply: first.reply };
      } else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    work.signal?.removeEventListener('abort', abort);
    stop.abort();
    work.batches.return?.().catch(() => {});
  }
}
