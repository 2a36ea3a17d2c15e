import { serveChunks } from '../../batch/redis/server.js';
import { identifyModule } from '../../search/heuristics/module.js';
import { type JobOptions, Workbench } from '../workbench.js';
import { admit } from './admit.js';

export interface ServeOptions extends JobOptions {
  /** The heuristic modules that it may run. A run's module must have the same bytes as one of them. */
  heuristic?: string[];
  signal: AbortSignal;
}

/** Lends this machine's cores to runs that use the same Redis, until `signal` aborts. */
export async function serve(options: ServeOptions): Promise<{ chunks: number }> {
  const { redis = true, heuristic = [], signal, onNote } = options;
  const modules = await Promise.all(heuristic.map(identifyModule));
  return new Workbench({ workers: options.workers }).use(async (bench) => ({
    chunks: await serveChunks({
      url: redis,
      threads: bench.threads(),
      modules: modules.map(({ hash }) => hash),
      admit: (job) => admit(job, modules),
      signal,
      onNote,
    }),
  }));
}
