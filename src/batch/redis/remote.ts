import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { InputError, quote, RunError } from '../../base/errors.js';
import { VERSION } from '../../system/version.js';
import { modulesIn, type Session, WorkerDied, type Workers, type Workload } from '../workers.js';
import { atomically, type Connection, connect, describeFault } from './connection.js';
import {
  type Answer,
  decode,
  encode,
  HEARTBEAT_MS,
  KEYS,
  type Presence,
  QUEUE_OPTIONS,
  queueName,
  RUN_TTL_MS,
  type Ticket,
} from './protocol.js';
import { Uploads } from './uploads.js';

/** Timeouts count heartbeats and not seconds, so that long work on this thread is not taken for silence. */
const TIMEOUT_BEATS = { redis: 15, workers: 20, lostChunk: 3 };
const FAULTS = { input: InputError, run: RunError, died: WorkerDied };

interface Pending {
  queue: Queue<Ticket>;
  module?: { path: string; hash: string };
  resolve(reply: unknown): void;
  reject(error: Error): void;
  /** For how many heartbeats BullMQ has had no record of the chunk, and for how many no worker could take it. */
  lost: number;
  unserved: number;
}

/** The threads of whatever `pathmill worker` processes use one Redis. */
export class RemoteWorkers implements Workers {
  count = 1;
  readonly chunkMs = 120;
  private readonly run = randomUUID();
  private readonly redis: Redis;
  /** A second connection, which blocks on the list of answers. */
  private readonly listener: Redis;
  private readonly uploads: Uploads;
  private readonly queues = new Map<string, Queue<Ticket>>();
  private readonly pending = new Map<number, Pending>();
  private readonly waiters = new Set<(error: Error) => void>();
  private readonly timer = setInterval(() => this.beat(), HEARTBEAT_MS);
  private readonly said = new Set<string>();
  private lastNumber = 0;
  private unanswered = 0;
  private ended?: RunError;

  private constructor(
    private readonly connection: Connection,
    private readonly onNote?: (note: string) => void,
  ) {
    this.redis = connection.redis;
    this.listener = this.redis.duplicate().on('error', () => {});
    this.uploads = new Uploads(this.redis, this.run);
  }

  static async connect(url: string | true, onNote?: (note: string) => void): Promise<RemoteWorkers> {
    const workers = new RemoteWorkers(await connect(url), onNote);
    await workers.guarded(async () => {
      await workers.store('version', VERSION);
      await workers.look();
    });
    workers.listen().catch((error) => workers.fail(error));
    return workers;
  }

  async open<Input, Reply>(workload: Workload): Promise<Session<Input, Reply>> {
    const number = ++this.lastNumber;
    const [module] = modulesIn(workload);
    const manifest = await this.guarded(() => this.uploads.add(workload));
    await this.guarded(() => this.store(`workload:${number}`, JSON.stringify(manifest)));
    return {
      run: (input, signal) => this.submit(number, module, input, signal) as Promise<Reply>,
      close: () => {
        this.uploads.release(manifest);
        this.redis.hdel(KEYS.run(this.run), `workload:${number}`).catch(() => {});
      },
    };
  }

  async close(): Promise<void> {
    const waiting = [...this.pending].map(([chunk, { queue }]) => queue.remove(this.jobId(chunk)));
    const tidy = Promise.allSettled([
      ...waiting,
      this.redis.unlink(KEYS.run(this.run), KEYS.answers(this.run), ...this.uploads.keys()),
    ]);
    // If Redis is gone, the keys expire by themselves.
    await Promise.race([tidy, delay(2000, undefined, { ref: false })]);
    this.end(new RunError('the workers have been closed'));
  }

  private async submit(
    workload: number,
    module: Pending['module'],
    input: unknown,
    signal?: AbortSignal,
  ): Promise<unknown> {
    signal?.throwIfAborted();
    if (this.ended) throw this.ended;
    const chunk = ++this.lastNumber;
    const queue = this.queueFor(module?.hash);
    const answer = new Promise((resolve, reject) =>
      this.pending.set(chunk, { queue, module, resolve, reject, lost: 0, unserved: 0 }),
    );
    // One connection carries both commands, so the input is stored before a worker can get its ticket.
    const sent = [
      this.store(`chunk:${chunk}`, encode(input)),
      queue.add(
        'chunk',
        { run: this.run, workload, chunk },
        { jobId: this.jobId(chunk), removeOnComplete: true, removeOnFail: true },
      ),
    ];
    Promise.all(sent).catch((error) => this.fail(error));
    return answer;
  }

  private async store(field: string, value: string | Buffer): Promise<void> {
    await atomically(this.redis.multi().hset(KEYS.run(this.run), field, value).pexpire(KEYS.run(this.run), RUN_TTL_MS));
  }

  private queueFor(moduleHash?: string): Queue<Ticket> {
    const name = queueName(moduleHash);
    const options = { connection: this.redis, ...QUEUE_OPTIONS, streams: { events: { maxLen: 100 } } };
    const queue = this.queues.get(name) ?? new Queue<Ticket>(name, options).on('error', () => {});
    this.queues.set(name, queue);
    return queue;
  }

  private jobId(chunk: number): string {
    return `${this.run}-${chunk}`;
  }

  private async listen(): Promise<void> {
    while (!this.ended) {
      const popped = await this.listener.blpopBuffer(KEYS.answers(this.run), 5);
      if (!popped) continue;
      const answer = decode(popped[1]) as Answer;
      const pending = this.settle(answer.chunk);
      if ('reply' in answer) pending?.resolve(answer.reply);
      else pending?.reject(new FAULTS[answer.fault](answer.message));
    }
  }

  /** Undefined for a chunk that has been answered already: delivery is at least once. */
  private settle(chunk: number): Pending | undefined {
    const pending = this.pending.get(chunk);
    if (this.pending.delete(chunk)) this.redis.hdel(KEYS.run(this.run), `chunk:${chunk}`).catch(() => {});
    return pending;
  }

  private beat(): void {
    if (this.unanswered++ > TIMEOUT_BEATS.redis) this.fail(new Error(`no answer for ${TIMEOUT_BEATS.redis} s`));
    if (this.unanswered > 1) return;
    const answered = (): void => {
      this.unanswered = 0;
    };
    this.look().then(answered, (error) => this.fail(error));
  }

  /** Renews the run's keys, counts the workers, and finds the chunks that will never be answered. */
  private async look(): Promise<void> {
    const { redis } = this;
    const renewal = [KEYS.run(this.run), ...this.uploads.keys()].reduce(
      (multi, key) => multi.pexpire(key, RUN_TTL_MS),
      // This is a write, so that a full Redis, in which workers can neither announce nor answer, is found here too.
      redis.multi().hsetnx(KEYS.run(this.run), 'version', VERSION).smembers(KEYS.workers),
    );
    const [missing, ids] = (await atomically(renewal)) as [number, string[]];
    if (missing) throw new Error("it no longer has this run's keys, as after a restart");
    const present = (ids.length > 0 ? await redis.mget(ids.map(KEYS.worker)) : []).flatMap((text): Presence[] =>
      text ? [JSON.parse(text)] : [],
    );
    const usable = present.filter(({ version }) => version === VERSION);
    const threads = usable.reduce((sum, worker) => sum + (Number(worker.threads) || 0), 0);
    this.count = Math.max(1, Math.min(4096, threads));
    const refused = present.filter(({ version }) => version !== VERSION);
    const others = [...new Set(refused.map(({ version }) => quote(String(version))))].join(', ');
    if (others) this.sayOnce(`workers with pathmill ${others} are refused, as this is version ${VERSION}`);

    const chunks = [...this.pending];
    const exist = await Promise.all(chunks.map(([chunk, { queue }]) => redis.exists(queue.toKey(this.jobId(chunk)))));
    for (const [i, [chunk, pending]] of chunks.entries()) {
      const { module } = pending;
      pending.lost = exist[i] ? 0 : pending.lost + 1;
      const isServed = usable.some(({ modules }) => !module || modules.includes(module.hash));
      pending.unserved = isServed ? 0 : pending.unserved + 1;
      if (pending.lost >= TIMEOUT_BEATS.lostChunk) this.settle(chunk)?.reject(new WorkerDied('its process was lost'));
      if (isServed) continue;
      const start = `pathmill worker --redis ${this.redis.options.password ? 'THE-SAME-URL' : this.connection.address}${module ? ` --heuristic ${module.path}` : ''}`;
      const lack = `no worker${module ? ' with this same heuristic file' : ''}${others ? ` of version ${VERSION}, only of ${others}` : ''}`;
      this.sayOnce(`waiting, as there is ${lack}. Start one with: ${start}`);
      if (pending.unserved < TIMEOUT_BEATS.workers) continue;
      pending.queue.remove(this.jobId(chunk)).catch(() => {});
      this.settle(chunk)?.reject(
        new RunError(`for ${TIMEOUT_BEATS.workers} s there was ${lack}. Start one with: ${start}`),
      );
    }
  }

  private sayOnce(note: string): void {
    if (this.said.size < this.said.add(note).size) this.onNote?.(note);
  }

  /** Runs `action`, but rejects as soon as the run ends, since a command to a lost Redis may never settle. */
  private guarded<T>(action: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      this.waiters.add(reject);
      action()
        .then(resolve, (error) => (error instanceof InputError ? reject(error) : this.fail(error)))
        .finally(() => this.waiters.delete(reject));
    });
  }

  private fail(error: unknown): void {
    this.end(new RunError(describeFault(this.connection.address, error)));
  }

  private end(reason: RunError): void {
    if (this.ended) return;
    this.ended = reason;
    clearInterval(this.timer);
    for (const reject of [...this.waiters, ...[...this.pending.values()].map((pending) => pending.reject)])
      reject(reason);
    this.pending.clear();
    for (const client of [this.listener, this.redis]) client.disconnect();
  }
}
