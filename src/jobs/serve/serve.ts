import { serveChunks } from '../../batch/redis/server.js';
import { identifyModule } from '../../search/heuristics/module.js';
import type { OptionsOf, SERVE_GROUPS } from '../options.js';
import { type JobOptions, Workbench } from '../workbench.js';
import { admit } from './admit.js';

export interface ServeOptions extends OptionsOf<typeof SERVE_GROUPS>, JobOptions {
  signal: AbortSignal;
}

/** Lends this machine's cores to runs that use the same Redis, until `signal` aborts. */
export async function serve(options: ServeOptions): Promise<{ chunks: number }> {
  const { redis = true, heuristic = [], signal, onNote } = options;
  const modules = await Promise.all(heuristic.map(identifyModule));
  return new Workbench({ workers: options.workers }).use(async (bench) => ({
    chunks: await serveChunks({
      url: redis || true,
      threads: bench.threads(),
      modules: modules.map(({ hash }) => hash),
      admit: (job) => admit(job, modules),
      signal,
      onNote,
    }),
  }));
}
