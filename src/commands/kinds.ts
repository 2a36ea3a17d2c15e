import type { Handler, Job, JobKind } from '../batch/workers.js';

import '../system/host.js';

/** Each kind of job loads only its own code. */
const JOB_KINDS: Record<string, () => Promise<JobKind>> = {
  routes: async () => (await import('../pipeline/by-trip/worker.js')).routesKind,
  queries: async () => (await import('../pipeline/by-trip/file-worker.js')).fileKind,
  matrix: async () => (await import('./matrix/worker.js')).matrixKind,
  near: async () => (await import('./matrix/near-worker.js')).nearKind,
  reach: async () => (await import('./reach/worker.js')).reachKind,
  field: async () => (await import('./field/worker.js')).fieldKind,
  whatif: async () => (await import('./whatif/worker.js')).whatifKind,
  audit: async () => (await import('./audit/worker.js')).auditKind,
  pbf: async () => (await import('../formats/osm/pbf-decoder.js')).pbfKind,
  parquet: async () => (await import('../formats/reports/parquet.js')).parquetKind,
  contraction: async () => (await import('../search/ch/round.js')).contractionKind,
  cells: async () => (await import('../search/hub/cell-labels.js')).cellsKind,
  labels: async () => (await import('../search/hub/labeller.js')).labelsKind,
};

export async function kindOf(job: Job): Promise<JobKind> {
  if (Object.hasOwn(JOB_KINDS, job?.kind)) return JOB_KINDS[job.kind]();
  throw new Error('the kind of job is malformed');
}

export async function attach<Input, Reply>(job: Job<Input, Reply>): Promise<Handler<Input, Reply>> {
  return (await kindOf(job)).attach(job) as Promise<Handler<Input, Reply>>;
}
