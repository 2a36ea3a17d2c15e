import type { Digraph } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { dissectIfItPays, repaysContraction, unlessRefused, weighHierarchy } from './builds.js';
import * as costs from './costs.js';
import { LANDMARKS, type Methods, MOST_LABELLED, named, WITH_LANDMARKS } from './ranking.js';

/** A trial search may always expand this many nodes. */
const SHORT_TRIAL = 2 ** 15;

export function onDigraph(map: Digraph): Methods {
  // Hub labels answer a small graph sooner than `cch` does. Turns make them slow to build, and sums slow to use.
  const suitsLabels = map.nodeCount <= MOST_LABELLED && !map.turns && spaceOf(map).measures.length === 0;
  const methods: Methods = {
    aStarQuery: ({ expanded }) => 500 + 150 * expanded,
    leastBuild: () => costs.dissectionBuild(map),
    repaysHierarchy: repaysContraction,

    /** Hardly any heuristic or second direction cuts the n nodes that Dijkstra expands to below n^(2/3). */
    async searchFloor(ranking) {
      const floorOf = (expanded: number): number => {
        const query = methods.aStarQuery({ expanded: expanded ** (2 / 3), generated: 0 });
        const floor = (ranking.batch.count * query) / costs.ASSUMED_THREADS;
        return floor > 2 * costs.dissectionBuild(map) ? floor : 0;
      };
      const maxExpansions = Math.max(SHORT_TRIAL, map.nodeCount >> 5);
      if (floorOf(maxExpansions) === 0) return 0;
      return floorOf((await ranking.tryOut('astar', 4, { heuristic: 'zero', maxExpansions })).expanded);
    },

    async weighSearches(ranking, aStar) {
      if (ranking.best > 3 * costs.reversal(map)) {
        const query = costs.bidirectionalQuery(await ranking.tryOut('bidirectional', ranking.trials));
        ranking.consider('bidirectional', { build: costs.reversal(map), query });
      }
      const build = 2 * LANDMARKS * 1.3 * costs.wholeTree(map);
      ranking.consider('astar', { build, query: aStar / 3 }, `landmarks:${LANDMARKS}`);
    },

    async weighIndexes(ranking, searching) {
      const { index, batch } = ranking;
      const dissect = async (): Promise<boolean> => {
        const dissection = await unlessRefused(() => dissectIfItPays(index, ranking.saving(searching)));
        if (dissection) ranking.consider('cch', costs.afterDissection(dissection));
        return dissection !== undefined;
      };
      const labelsFirst = suitsLabels && !batch.hasPoints && costs.labelsRepay(map, batch.count);
      // The states of a grid's cells take far longer to contract than their few arcs suggest.
      if (!labelsFirst && (await dissect()) && spaceOf(map).hasTurnCosts) return;
      await weighHierarchy(ranking, searching, methods);
      if (labelsFirst) await dissect();
    },

    async byQuery(index) {
      const isDissected = !suitsLabels && (await unlessRefused(() => dissectIfItPays(index, Infinity)));
      return [...(isDissected ? named('cch') : []), ...named('hub', 'ch'), WITH_LANDMARKS, ...named('astar')];
    },
  };
  return methods;
}
