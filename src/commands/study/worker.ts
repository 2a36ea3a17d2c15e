// Builds the tables of a heuristic on a worker, so that the coordinator stays free and no core runs two things at once.

import type { Workload, WorkloadKind } from '../../batch/workers.js';
import type { RouteMap } from '../../map/map.js';
import { unlessRefused } from '../../routing/auto/choose.js';
import { onOneThread } from '../../search/build-context.js';
import { heuristicNamed } from '../../search/heuristics/heuristic.js';
import { IndexParts } from '../../search/index-parts.js';

export interface TablesWorkload extends Workload<string[], Tables> {
  kind: 'tables';
  map: RouteMap;
  memory: number;
}

export interface Tables {
  /** Of an index. Any that would not fit is left out. */
  parts: Record<string, unknown>;
  seconds: number;
}

export const tablesKind: WorkloadKind<TablesWorkload, string[], Tables> = {
  attach: async ({ map, memory }) => ({
    async answer(names) {
      const began = performance.now();
      const index = new IndexParts(map, onOneThread(memory));
      await unlessRefused(() => heuristicNamed(names)(index));
      return { parts: index.parts, seconds: (performance.now() - began) / 1000 };
    },
  }),
};
