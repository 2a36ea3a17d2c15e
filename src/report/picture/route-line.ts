import { cellLine, lineOf } from '../../map/lines.js';
import { coordinatesOf } from '../../map/map.js';
import { groupBy } from '../../map/network.js';
import { drawableEdges, type Graph } from '../../map/roads/graph.js';
import type { Spot } from '../../map/spot.js';
import { OK } from '../../map/status.js';
import type { Router } from '../../routing/router.js';

/** The route between two spots, in a picture's coordinates. It is empty if there is none. The plan must need paths. */
export function lineInPicture(router: Router, start: Spot, goal: Spot): number[] {
  const { map } = router.plan;
  if (router.route(start, goal) !== OK) return [];
  if (map.kind === 'graph') return router.line(map.geographic);
  return cellLine(map, router.outcome.path.view());
}

/** Returns the function that gives the line through some places, along the cheapest edge between each two. */
export function lineFinder(graph: Graph): (places: number[]) => number[] {
  const table = drawableEdges(graph);
  const { first, members } = groupBy(table.tail, graph.nodeCount);
  return (places) =>
    places.flatMap((place, i) => {
      // With inner nodes, a path lists every vertex.
      const leaving =
        graph.inner || i === 0 ? [] : [...members.subarray(first[places[i - 1]], first[places[i - 1] + 1])];
      const [row] = leaving.filter((own) => table.head[own] === place).sort((a, b) => table.cost[a] - table.cost[b]);
      return row === undefined ? coordinatesOf(graph, place) : lineOf(graph, table, row).slice(2);
    });
}
