import { setMaxListeners } from 'node:events';
import { createRequire } from 'node:module';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Piscina } from 'piscina';
import { InputError, messageOf, RunError } from '../base/errors.js';
import { stopSafely, stopSafelyAtExit } from './stop-safely.js';
import { type Session, type Task, type TaskResult, WorkerDied, type Workers, type Workload } from './workers.js';

/** A Piscina pool of this machine's threads. An idle one does not keep the process alive. */
export class Threads implements Workers {
  private readonly pool: Piscina<Task, TaskResult>;
  /** Chunks wait here, where they can be dropped: cancelling one inside Piscina can kill a thread and its scratch. */
  private readonly gate: LimitFunction;
  private readonly openWorkloads = new Set<number>();
  private lastWorkload = 0;
  private ended?: RunError;

  constructor(readonly count: number) {
    // Loaded only here, since a very small run starts no thread.
    const require = createRequire(import.meta.url);
    this.pool = new (require('piscina') as typeof Piscina)({
      filename: require.resolve('#worker'),
      // Otherwise idle threads are torn down, scratch and all.
      minThreads: count,
      maxThreads: count,
      recordTiming: false,
      // Node refuses to start a worker from a file under this flag, which a host program may have.
      execArgv: process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined,
    });
    stopSafelyAtExit();
    this.gate = pLimit(2 * count);
    // A thread that fails while it loads leaves its tasks pending for ever.
    this.pool.on('error', (error) => void this.end(`a worker could not start: ${messageOf(error)}`));
  }

  async open<Input, Reply>(workload: Workload): Promise<Session<Input, Reply>> {
    const id = ++this.lastWorkload;
    this.openWorkloads.add(id);
    const stuck = new AbortController();
    setMaxListeners(0, stuck.signal);
    return {
      run: (input, signal) =>
        this.gate(() => this.run({ id, workload, input }, stuck.signal, signal)) as Promise<Reply>,
      close: () => {
        this.openWorkloads.delete(id);
        // A chunk that outlives its workload by this long may never end, so its thread is replaced.
        setTimeout(() => stuck.abort(), 1000).unref();
      },
    };
  }

  close(): Promise<void> {
    return this.end('the workers have been closed');
  }

  private async run(task: Omit<Task, 'open'>, stuck: AbortSignal, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    if (this.ended) throw this.ended;
    const result = await this.pool.run({ ...task, open: [...this.openWorkloads] }, { signal: stuck }).catch((error) => {
      throw this.ended ?? new WorkerDied(messageOf(error));
    });
    if ('reply' in result) return result.reply;
    throw result.fault === 'input' ? new InputError(result.message) : new RunError(result.message);
  }

  private async end(reason: string): Promise<void> {
    if (this.ended) return;
    this.ended = new RunError(reason);
    await stopSafely(() => this.pool.destroy());
  }
}
