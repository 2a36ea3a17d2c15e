import { IntList } from '../../base/arrays.js';
import type { Queries } from '../../formats/queries/query-list.js';
import { surfaceOf } from '../../formats/reports/geometry-field.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { routeInPicture, spotInPicture } from '../../map/space.js';
import { STATUSES, type Status } from '../../map/status.js';
import { PlaceRouter } from '../../routing/place-router.js';
import { Router } from '../../routing/router.js';
import type { Plan } from '../../search/algorithms.js';
import type { Outcome } from '../../search/search.js';
import { blocking } from '../../system/interrupts.js';
import type { Scene } from './scene.js';

/** Answers a batch's first query on this thread, and keeps what was expanded. */
export async function traceSearch(
  plan: Plan,
  snapping: Snapping | undefined,
  query: Queries,
): Promise<{ scene: Scene; status: Status; outcome: Outcome }> {
  const { map } = plan;
  // A tie rule selects the general loop, which records its expansions. A tree has no such loop, so Dijkstra stands in.
  const algorithm = plan.algorithm === 'tree' ? 'dijkstra' : plan.algorithm;
  const router = await blocking(() =>
    Router.create({ ...plan, algorithm, tieBreak: plan.tieBreak ?? 'goal', needsPath: true }),
  );
  const places = new PlaceRouter(router, snapping);
  const { outcome } = router;
  const expanded = new IntList();
  outcome.expandedNodes = expanded;
  const status = STATUSES[await blocking(() => places.route(query, 0))];
  const found = status === 'ok';
  // A search that failed before a point was moved comes first in the list.
  const scene: Scene = { map, expanded: expanded.view().subarray(Math.max(0, expanded.length - outcome.expanded)) };
  const { space } = router;
  if (!space.hasCoordinates) return { scene, status, outcome };
  const { spherical } = surfaceOf(map, snapping);
  const [start, goal] = [places.start, places.goal].map((spot) =>
    spotInPicture(space, spot, snapping?.streets, spherical),
  );
  const route = found ? routeInPicture(space, router.last, spherical) : [];
  const crossed = found && space.cells ? router.last.parts().view() : undefined;
  return { scene: { ...scene, start, goal, route, crossed }, status, outcome };
}
