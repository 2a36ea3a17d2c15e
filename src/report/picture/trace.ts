import { IntList } from '../../base/arrays.js';
import type { Queries } from '../../formats/queries/query-list.js';
import { surfaceOf } from '../../formats/reports/geometry-field.js';
import { cellLine } from '../../map/lines.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { pointOfSpot } from '../../map/roads/snap/streets.js';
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
  const status = STATUSES[await blocking(() => places.route(query.start, query.goal, 0))];
  const found = status === 'ok';
  // A search that failed before a point was moved comes first in the list.
  const scene: Scene = { map, expanded: expanded.view().subarray(Math.max(0, expanded.length - outcome.expanded)) };
  if (map.kind === 'grid') {
    const cells = found ? outcome.path.view() : new Int32Array(0);
    const [start, goal] = [places.start, places.goal].map(({ node }) => cellLine(map, [node]));
    return { scene: { ...scene, start, goal, route: cellLine(map, cells) }, status, outcome };
  }
  if (!map.points) return { scene, status, outcome };
  const { spherical } = surfaceOf(map, snapping);
  const [start, goal] = [places.start, places.goal].map((spot) => pointOfSpot(map, snapping?.streets, spot, spherical));
  const route = found ? router.line(spherical) : [];
  return { scene: { ...scene, start, goal, route }, status, outcome };
}
