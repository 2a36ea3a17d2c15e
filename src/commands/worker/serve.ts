import { serveChunks } from '../../batch/redis/server.js';
import { modulesIn, type Workload } from '../../batch/workers.js';
import { JobContext, type JobOptions } from '../../pipeline/context.js';
import type { OptionsOf } from '../../pipeline/options.js';
import { expectSound } from '../../pipeline/validate.js';
import { identifyModule, modulePathOf } from '../../search/heuristics/module.js';
import type { ModuleFile } from '../../search/host.js';
import { kindOf } from '../kinds.js';
import type { SERVE_GROUPS } from './options.js';

export interface ServeOptions extends OptionsOf<typeof SERVE_GROUPS>, JobOptions {
  signal: AbortSignal;
}

/** Lends this machine's cores to runs that use the same Redis, until `signal` aborts. */
export async function serve(options: ServeOptions): Promise<{ chunks: number }> {
  const { redis = true, heuristic = [], signal, onNote } = options;
  const modules = await Promise.all(heuristic.map((name) => identifyModule(modulePathOf(name) ?? name)));
  return new JobContext({ workers: options.workers }).use(async (context) => ({
    chunks: await serveChunks({
      url: redis || true,
      threads: context.threads(),
      modules: modules.map(({ hash }) => hash),
      validate: (workload) => accept(workload, modules),
      signal,
      onNote,
    }),
  }));
}

/** Checks a workload that came through Redis, and points its heuristic at this machine's own copy of the file. */
async function accept(workload: Workload, own: ModuleFile[]): Promise<(input: unknown) => void> {
  const kind = await kindOf(workload);
  expectSound(kind.validate, 'the kind of workload');
  kind.validate(workload);
  for (const module of modulesIn(workload)) {
    const local = own.find(({ hash }) => hash === module.hash);
    if (!local) throw new Error('it needs a heuristic module that this worker was not started with');
    module.url = local.url;
  }
  return (input) => kind.validateInput?.(workload, input);
}
