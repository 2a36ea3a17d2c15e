import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import { TautArcs } from '../../map/any-angle/arcs.js';
import { Seeds } from '../../map/seeds.js';
import { spaceOf } from '../../map/spaces.js';
import { estimateTotal } from '../../search/build-context.js';
import { visibilityGraphSize } from '../../search/ch/search-graph.js';
import { meanCellLabel } from '../../search/hub/cell-labels.js';
import type { IndexParts } from '../../search/index-parts.js';
import { unlessRefused } from './builds.js';
import * as costs from './costs.js';
import { LANDMARKS, type Methods, MOST_KEPT_CELL_BYTES, named } from './ranking.js';

/** More corners than this are dense clutter, whose labels have thousands of hubs each. Labelling may take so many nanoseconds. */
const [MOST_CORNERS, LONGEST_LABELLING] = [50_000, 3e10];

export function atAnyAngle(map: AnyAngle): Methods {
  return {
    aStarQuery: ({ expanded, generated }) => 4000 + 60 * expanded + 90 * generated,
    leastBuild: () => 30 * costs.wholeTree(map),
    repaysHierarchy: async (_, saving) => costs.cornerSearches(visibilityGraphSize(map)) < saving,

    /** A straight line is a good estimate already, unless the map is a maze. */
    async weighSearches(ranking, aStar) {
      const consider = (count: number, gain: number): void =>
        ranking.consider(
          'astar',
          { build: count * 3 * costs.wholeTree(map), query: aStar / gain },
          `landmarks:${count}`,
        );
      if (aStar <= 4e5) return;
      consider(LANDMARKS, 2);
      consider(4 * LANDMARKS, 4);
    },

    async weighIndexes(ranking, searching) {
      const labels = await unlessRefused(() => labelIfItPays(ranking.index, map, ranking.saving(searching)));
      if (labels)
        for (const [algorithm, times] of costs.afterCornerLabels(map, labels)) ranking.consider(algorithm, times);
    },

    async byQuery(index) {
      const labels = await unlessRefused(() => labelIfItPays(index, map, Infinity));
      if (!labels) return named('astar');
      const isSmall = 12 * labels.ofCell * map.grid.freeCount <= MOST_KEPT_CELL_BYTES;
      return isSmall ? named('hub-cells', 'hub', 'astar') : named('hub', 'astar');
    },
  };
}

/** Labels the corners if that should take less than `saving`. A visibility graph may be far too large to list, so a sample goes first. */
async function labelIfItPays(
  index: IndexParts,
  map: AnyAngle,
  saving: number,
): Promise<costs.CornerLabels | undefined> {
  const allowed = Math.min(saving, LONGEST_LABELLING);
  if (map.corners.length / 4 > MOST_CORNERS || costs.cornerLabelling(visibilityGraphSize(map)) > allowed)
    return undefined;
  index.context.workBudget = allowed / costs.LABELLING_STEP;
  const labels = await index.labels().finally(() => {
    index.context.workBudget = Infinity;
  });
  const { hierarchy, forward } = labels;
  const [cells, sight] = [spaceOf(map).openNodes(), new TautArcs(map, 0)];
  const seeds =
    estimateTotal(cells.length, (i) => sight.seed(cells[i], new Seeds()).count, 256) / Math.max(1, cells.length);
  return {
    seeds,
    ofCorner: forward.hub.length / Math.max(1, hierarchy.up.nodeCount),
    ofCell: meanCellLabel(map, labels),
  };
}
