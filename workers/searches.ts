// The code that answers routes. It is bundled whole, so that a thread can load several copies of it: see `worker.ts`.

import type { Handler, Workload } from '../src/batch/workers.js';
import { type FileWorkload, fileKind } from '../src/pipeline/by-trip/file-worker.js';
import { type RouteWorkload, routesKind } from '../src/pipeline/by-trip/worker.js';

import '../src/system/host.js';

export { InputError } from '../src/base/errors.js';

export function attach(workload: Workload): Promise<Handler> {
  return workload.kind === 'routes'
    ? routesKind.attach(workload as RouteWorkload)
    : fileKind.attach(workload as FileWorkload);
}
