import { mix } from '../../base/random.js';
import type { Grid } from '../../map/grid/grid.js';
import { spaceOf } from '../../map/spaces.js';
import { suitsJps } from '../../search/grid/jps.js';
import { suitsBuckets } from '../../search/grid/surface.js';
import { estimateLabelSize } from '../../search/hub/labels.js';
import { repaysContraction, unlessRefused, weighHierarchy } from './builds.js';
import * as costs from './costs.js';
import {
  LANDMARKS,
  type Methods,
  MOST_KEPT_CELL_BYTES,
  MOST_LABELLED,
  named,
  type QuerySample,
  Ranking,
  WITH_LANDMARKS,
} from './ranking.js';

const FEW_JUMP_POINTS = 8;

/** On a grid whose free cells all cost the same. */
export function onUniformGrid(grid: Grid): Methods {
  const hasJps: boolean = suitsJps(grid);
  const methods: Methods = {
    aStarQuery: ({ expanded }) => 500 + 35 * expanded,
    leastBuild: () => costs.jumpsBuild(grid),
    repaysHierarchy: async (index, saving) =>
      saving >= costs.LEAST_BUILD + costs.jumpsBuild(grid) && repaysContraction(index, saving),

    async weighSearches(ranking) {
      const work =
        hasJps && ranking.best > 1.5 * costs.jumpsBuild(grid) && (await unlessRefused(() => ranking.tryOut('jps', 16)));
      if (work) ranking.consider('jps', { build: 0, query: costs.jpsQuery(work) });
    },

    async weighIndexes(ranking, searching) {
      const labelled = await weighHierarchy(ranking, searching, methods);
      if (labelled) ranking.consider('hub-cells', costs.afterLabels(grid, ...labelled));
    },

    async byQuery(index) {
      const cells = spaceOf(grid).openNodes();
      const pick = (number: number): number => cells[(mix(number + 1) >>> 0) % cells.length];
      const sample: QuerySample = { length: 64, ends: (i) => [pick(2 * i), pick(2 * i + 1)], count: 0, newStarts: 0 };
      const indexed = await unlessRefused(async () => {
        if (cells.length === 0) return [];
        // On open ground a search goes straight to its goal, while the subgoals all see each other and are slow to contract.
        const { expanded } = await new Ranking(index, sample).tryOut(hasJps ? 'jps' : 'astar', 16);
        if (expanded <= (hasJps ? FEW_JUMP_POINTS : (grid.width + grid.height) / 2)) return [];
        const isSmall = costs.cellLabelBytes(grid, estimateLabelSize(await index.hierarchy())) <= MOST_KEPT_CELL_BYTES;
        return isSmall ? named('hub-cells', 'hub', 'ch') : named('hub', 'ch');
      });
      if (hasJps) return [...(indexed ?? []), ...named('jps', 'astar')];
      return indexed?.length === 0 ? named('astar') : [...(indexed ?? []), WITH_LANDMARKS, ...named('astar')];
    },
  };
  return methods;
}

export function onTerrain(grid: Grid): Methods {
  const hasAlt: boolean = suitsBuckets(grid);
  const methods: Methods = {
    aStarQuery: ({ expanded }) => 500 + 90 * expanded,
    leastBuild: () => 30 * costs.wholeTree(grid),
    // Every free cell is a node, so the graph's size is known without listing it.
    repaysHierarchy: async (index, saving) =>
      saving >= costs.LEAST_BUILD + costs.jumpsBuild(grid) &&
      costs.hierarchyBuild(grid.freeCount, grid.freeCount * grid.moves) <= 2 * saving &&
      repaysContraction(index, saving),

    async weighSearches(ranking, aStar) {
      const build = LANDMARKS * 1.3 * costs.wholeTree(grid);
      if (hasAlt) ranking.consider('alt', costs.alt(grid, aStar));
      else ranking.consider('astar', { build, query: aStar / 3 }, `landmarks:${LANDMARKS}`);
    },

    async weighIndexes(ranking, searching) {
      await weighHierarchy(ranking, searching, methods);
    },

    async byQuery() {
      const indexes = hasAlt && grid.nodeCount > MOST_LABELLED ? [] : named('hub', 'ch');
      return [...indexes, ...(hasAlt ? named('alt') : []), WITH_LANDMARKS, ...named('astar')];
    },
  };
  return methods;
}
