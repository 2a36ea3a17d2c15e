import { checkOptions, type Given } from '../base/option.js';
import type { Notes, ProgressOptions } from '../base/progress.js';
import { defaultThreadCount } from '../batch/capacity.js';
import { Threads } from '../batch/threads.js';
import { inlineWorkers, type Workers, type WorkloadKind } from '../batch/workers.js';
import type { OutputPath } from '../formats/own-files.js';
import { Scope } from '../system/scope.js';
import { fileKind } from './by-trip/file-worker.js';
import { routesKind } from './by-trip/worker.js';
import { REDIS_OPTIONS, WORKER_OPTIONS } from './options.js';

import '../system/host.js';

/** What every long job takes. */
export interface JobOptions extends Given<typeof WORKER_OPTIONS & typeof REDIS_OPTIONS>, ProgressOptions, Notes {
  /** Files that the caller will write too, which must not be inputs either. */
  otherOutputs?: (OutputPath | undefined)[];
}

export const INLINE_WORK = 200_000;

/** A job's scope and its workers, which start when they are first needed. */
export class JobContext extends Scope {
  private scratchBytes = 0;
  private local?: Threads;
  private other?: Promise<Workers>;

  /** With a `parent`, the workers are the parent's. */
  constructor(
    readonly options: JobOptions,
    private readonly parent?: JobContext,
  ) {
    super(options.signal);
    checkOptions({ ...WORKER_OPTIONS, ...REDIS_OPTIONS }, options);
  }

  async use<T>(job: (context: JobContext) => Promise<T>): Promise<T> {
    try {
      // Connecting first reports a missing Redis before any long work.
      if (this.options.redis) await this.workers();
      return await job(this);
    } catch (error) {
      await this.close(error);
      throw error;
    } finally {
      await this.close();
    }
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

  /** How many workers answer the job's queries. Asking starts none. */
  async workerCount(): Promise<number> {
    return this.parent?.workerCount() ?? (await this.other)?.count ?? this.threadCount;
  }

  /**
   * Answers chunks of these kinds on the calling thread, if `work`, a bound on the nodes that they visit and the rows that they
   * write, takes less time than starting a thread. Never when `--workers` is given.
   */
  preferInline(work: number, kinds: Record<string, WorkloadKind> = {}): void {
    if (work > INLINE_WORK || this.parent || this.options.workers !== undefined) return;
    this.other ??= Promise.resolve(inlineWorkers({ ...kinds, routes: routesKind, queries: fileKind }));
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
}
