import { setMaxListeners } from 'node:events';

/** Whatever must be released when a job ends, in the reverse order of its making. */
export class Scope {
  private readonly cleanups: ((error: unknown) => unknown)[] = [];

  constructor(private readonly signal?: AbortSignal) {
    // A suite's jobs all listen to one signal.
    if (signal) setMaxListeners(0, signal);
  }

  /** `cleanup` is given the error, if one ended the job. */
  defer(cleanup: (error: unknown) => unknown): void {
    this.cleanups.push(cleanup);
  }

  /** Also runs `cleanup` at an abort. The process may exit next, so it must be synchronous. It may be called twice. */
  deferEvenIfAborted(cleanup: () => void): void {
    this.signal?.addEventListener('abort', cleanup);
    this.defer(() => this.signal?.removeEventListener('abort', cleanup));
    this.defer(cleanup);
  }

  async close(error?: unknown): Promise<void> {
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup(error);
  }
}
