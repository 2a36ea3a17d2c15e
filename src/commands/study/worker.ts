// Workers load a study's maps and build its tables. A busy coordinator would take a core from a search that is being timed.

import type { Workload, WorkloadKind } from '../../batch/workers.js';
import type { RouteMap } from '../../map/map.js';
import type { Member } from '../../pipeline/benchmark-set.js';
import { loadInputs } from '../../pipeline/inputs.js';
import { unlessRefused } from '../../routing/auto/builds.js';
import { onOneThread } from '../../search/build-context.js';
import { heuristicNamed } from '../../search/heuristics/heuristic.js';
import { IndexParts } from '../../search/index-parts.js';
import type { LoadedMember, MemberOptions } from './member.js';
import { readMember } from './member.js';

export interface TablesWorkload extends Workload<string[], Tables> {
  kind: 'tables';
  map: RouteMap;
  memory: number;
}

export interface Tables {
  /** The parts of an index that were built. A part that would not fit is left out. */
  parts: Record<string, unknown>;
  seconds: number;
}

/** By kind of table, how long this thread has run the code that builds it. Until that is warm, a quick build is repeated. */
const secondsSpent = new Map<string, number>();
const [WARM_UP_SECONDS, SLOW_SECONDS, MOST_BUILDS] = [0.06, 0.5, 8];

export const tablesKind: WorkloadKind<TablesWorkload, string[], Tables> = {
  attach: async ({ map, memory }) => ({
    async answer(names) {
      const kinds = names.join().replace(/\d/g, '');
      for (let builds = 1; ; builds++) {
        const began = performance.now();
        const index = new IndexParts(map, onOneThread(memory));
        await unlessRefused(() => heuristicNamed(names)(index));
        const seconds = (performance.now() - began) / 1000;
        const before = secondsSpent.get(kinds) ?? 0;
        secondsSpent.set(kinds, before + seconds);
        if (before > WARM_UP_SECONDS || seconds > SLOW_SECONDS || builds === MOST_BUILDS)
          return { parts: index.parts, seconds };
      }
    },
  }),
};

export interface MemberWorkload extends Workload<Member, MemberReply> {
  kind: 'member';
  options: MemberOptions;
}

type MemberReply = LoadedMember & { notes: string[] };

export const memberKind: WorkloadKind<MemberWorkload, Member, MemberReply> = {
  attach: async ({ options: given }) => ({
    async answer({ name, ...files }) {
      const notes: string[] = [];
      const options = { ...given, workers: 1, onNote: (note: string) => void notes.push(note) };
      return { ...(await readMember(await loadInputs({ ...options, ...files }, []), options, name)), notes };
    },
  }),
};
