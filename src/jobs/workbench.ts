import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { defaultThreadCount } from '../batch/capacity.js';
import { Threads } from '../batch/threads.js';
import type { Job, Session, Workers } from '../batch/workers.js';
import { type Given, resolve } from '../option.js';
import type { BuildContext } from '../search/build-context.js';
import { type REDIS_OPTIONS, WORKER_OPTIONS } from './options.js';

/** How far a step of a job has come. */
export interface Progress {
  /** What is being counted, such as "queries". */
  unit: string;
  done: number;
  /** May be an estimate, and is NaN where there is none. */
  total: number;
}

/** What every long job takes. */
export interface JobOptions extends Given<typeof WORKER_OPTIONS & typeof REDIS_OPTIONS> {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Told of whatever was skipped or assumed on the way. */
  onNote?: (note: string) => void;
  /** Files that the caller will write too, which must not be inputs either. */
  otherOutputs?: (string | undefined)[];
}

const TICK_MS = 50;

/** The workers of one job, which start when first needed, and whatever else must be let go when it ends. */
export class Workbench {
  private readonly cleanups: ((error: unknown) => unknown)[] = [];
  private scratchBytes = 0;
  private local?: Threads;
  private other?: Promise<Workers>;

  /** With a `parent`, the workers are the parent's. */
  constructor(
    readonly options: JobOptions,
    private readonly parent?: Workbench,
  ) {
    // A suite's jobs all listen to one signal.
    if (options.signal) setMaxListeners(0, options.signal);
    resolve(WORKER_OPTIONS, options);
  }

  async use<T>(job: (bench: Workbench) => Promise<T>): Promise<T> {
    try {
      // A Redis that is not there shows before any long work.
      if (this.options.redis) await this.workers();
      return await job(this);
    } catch (error) {
      await this.close(error);
      throw error;
    } finally {
      await this.close();
    }
  }

  /** `cleanup` is given the error, if one ended the job. */
  defer(cleanup: (error: unknown) => unknown): void {
    this.cleanups.push(cleanup);
  }

  /** The process may end right after an abort, so `cleanup` must not wait for anything. It may be called twice. */
  deferEvenIfAborted(cleanup: () => void): void {
    const { signal } = this.options;
    signal?.addEventListener('abort', cleanup);
    this.defer(() => signal?.removeEventListener('abort', cleanup));
    this.defer(cleanup);
  }

  async close(error?: unknown): Promise<void> {
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup(error);
  }

  /** What each thread will need, which bounds how many there are by default. */
  expectScratch(bytes: number): void {
    this.scratchBytes = Math.max(this.scratchBytes, bytes);
    this.parent?.expectScratch(bytes);
  }

  get threadCount(): number {
    return (
      this.parent?.threadCount ?? this.local?.count ?? this.options.workers ?? defaultThreadCount(this.scratchBytes)
    );
  }

  threads(): Workers {
    if (this.parent) return this.parent.threads();
    if (!this.local) {
      const threads = new Threads(this.threadCount);
      this.defer(() => threads.close());
      this.local = threads;
    }
    return this.local;
  }

  withNewThreads<T>(job: (bench: Workbench) => Promise<T>): Promise<T> {
    return new Workbench({ ...this.options, workers: this.threadCount }, this.options.redis ? this : undefined).use(
      job,
    );
  }

  /** For a job that would be over before a thread had started. It yields to any wish for particular workers. */
  answerHere(attach: (job: never) => Promise<(input: never) => unknown>): void {
    if (this.parent || this.options.workers !== undefined) return;
    const open = async <Input, Reply>(job: Job): Promise<Session<Input, Reply>> => {
      const answer = await attach(job as never);
      return { run: async (input) => answer(input as never) as Reply, close: () => {} };
    };
    this.other ??= Promise.resolve({ count: 1, open, close: async () => {} });
  }

  /** Whatever answers the job's queries. Nothing of Redis is loaded unless it is asked for. */
  async workers(): Promise<Workers> {
    const { redis, onNote } = this.options;
    if (this.parent || !redis) return this.parent?.workers() ?? this.other ?? this.threads();
    this.other ??= import('../batch/redis/remote.js').then(async ({ RemoteWorkers }) => {
      const workers = await RemoteWorkers.connect(redis, onNote);
      this.defer(() => workers.close());
      return workers;
    });
    return this.other;
  }

  builder(memory: number): BuildContext {
    const { signal, onProgress } = this.options;
    let last = performance.now();
    const tick = async (unit: string, done: number, total: number): Promise<void> => {
      if (performance.now() - last < TICK_MS) return;
      onProgress?.({ unit, done, total });
      await setImmediate();
      signal?.throwIfAborted();
      last = performance.now();
    };
    return {
      memory,
      workBudget: Infinity,
      threadCount: this.threadCount,
      tick,
      share: (job) => this.threads().open(job),
    };
  }
}
