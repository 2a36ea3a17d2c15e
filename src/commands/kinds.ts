import type { Handler, Workload, WorkloadKind } from '../batch/workers.js';

import '../system/host.js';

/** Each kind of workload loads only its own code. */
const WORKLOAD_KINDS: Record<string, () => Promise<WorkloadKind>> = {
  routes: async () => (await import('../pipeline/by-trip/worker.js')).routesKind,
  queries: async () => (await import('../pipeline/by-trip/file-worker.js')).fileKind,
  matrix: async () => (await import('./matrix/worker.js')).matrixKind,
  near: async () => (await import('./matrix/near-worker.js')).nearKind,
  reach: async () => (await import('./reach/worker.js')).reachKind,
  field: async () => (await import('./field/worker.js')).fieldKind,
  whatif: async () => (await import('./whatif/worker.js')).whatifKind,
  member: async () => (await import('./study/worker.js')).memberKind,
  tables: async () => (await import('./study/worker.js')).tablesKind,
  audit: async () => (await import('./audit/worker.js')).auditKind,
  pbf: async () => (await import('../formats/osm/pbf-decoder.js')).pbfKind,
  parquet: async () => (await import('../formats/reports/parquet.js')).parquetKind,
  bisection: async () => (await import('../search/cch/bisection.js')).bisectionKind,
  contraction: async () => (await import('../search/ch/round.js')).contractionKind,
  cells: async () => (await import('../search/hub/cell-labels.js')).cellsKind,
  surfaces: async () => (await import('../search/grid/border-landmarks.js')).surfacesKind,
  labels: async () => (await import('../search/hub/labeller.js')).labelsKind,
};

export async function kindOf(workload: Workload): Promise<WorkloadKind> {
  if (Object.hasOwn(WORKLOAD_KINDS, workload?.kind)) return WORKLOAD_KINDS[workload.kind]();
  throw new Error('the kind of workload is malformed');
}

export async function attach<Input, Reply>(workload: Workload<Input, Reply>): Promise<Handler<Input, Reply>> {
  return (await kindOf(workload)).attach(workload) as Promise<Handler<Input, Reply>>;
}
