// Queries and routes as the library's users see them.

import type { RouteDetails } from '../formats/reports/route-fields.js';
import type { RouteMap } from '../map/map.js';
import { edgeId } from '../map/roads/edge-table.js';
import { spaceOf } from '../map/spaces.js';
import { STATUSES, type Status } from '../map/status.js';
import { ANSWER, STRIDE } from '../pipeline/by-trip/answers.js';
import type { RouteLists } from '../pipeline/by-trip/sinks.js';
import type { RouteReply } from '../pipeline/by-trip/worker.js';

/** A node's id, a grid's `[x, y]`, or a point to snap to a graph. Null is a place that is missing. */
export type Place =
  | null
  | string
  | number
  | readonly [x: number, y: number]
  | readonly number[]
  | { lon: number; lat: number; z?: number };

/** One route to plan. It may have other properties too, which come back in its `Route`. */
export interface Query {
  start: Place;
  goal: Place;
}

/** The answer to a query. Test its `status` for `ok`, and TypeScript knows that it has a cost. */
export type Route<Q extends Query = Query, F extends Found = Found> = {
  /** The same object that was given. */
  query: Q;
  /** How many nodes the search expanded, how often it put one on its open list, and how many it expanded again. */
  expanded: number;
  generated: number;
  reopened: number;
  /** For an end that is a point on a graph: how far it is from the spot where it joined the network. */
  startSnapDistance?: number;
  goalSnapDistance?: number;
} & (({ status: 'ok' } & F) | ({ status: Exclude<Status, 'ok'> } & { [Key in keyof Found]?: undefined }));

/** What a route has if its status is `ok`. A `Step` is a grid's cell or a graph's node id. */
export interface Found<Step = [x: number, y: number] | string> {
  cost: number;
  /** With the option `paths`: every cell or node id that the route passes. */
  path?: Step[];
  /** With the option `edges`: the id of every edge that it travels. */
  edges?: string[];
  /** The map's further measures, added up along the route. */
  sums?: Record<string, number>;
}

type StepOn<M extends RouteMap> = M extends { kind: 'grid' } ? [x: number, y: number] : string;

/** The same on a map of one kind. It is sure to have what these options ask for. */
export type FoundOn<M extends RouteMap, Options> = Found<StepOn<M>> &
  (Options extends { paths: true } ? { path: StepOn<M>[] } : unknown) &
  (Options extends { edges: true } ? { edges: string[] } : unknown);

/** The routes in a reply, which answers the queries from `queries[from]` on. */
export function routesIn<Q extends Query>(
  map: RouteMap,
  details: RouteDetails,
  queries: Q[],
  from: number,
  reply: RouteReply,
): Route<Q>[] {
  const { answers } = reply;
  const { lengths, nodes, edges, sums } = reply.lists as RouteLists;
  const { edges: table, measures, placeOf } = spaceOf(map);
  const routes: Route<Q>[] = [];
  for (
    let i = 0, node = 0, edge = 0, sum = 0;
    i < reply.done;
    node += lengths[2 * i], edge += lengths[2 * i + 1], i++
  ) {
    const at = i * STRIDE;
    const query = queries[from + i];
    const status = STATUSES[answers[at + ANSWER.status]];
    const [expanded, generated, reopened] = [
      answers[at + ANSWER.expanded],
      answers[at + ANSWER.generated],
      answers[at + ANSWER.reopened],
    ];
    const route: Route<Q> =
      status === 'ok'
        ? { query, status, cost: answers[at + ANSWER.cost], expanded, generated, reopened }
        : { query, status, expanded, generated, reopened };
    if (answers[at + ANSWER.startSnap] >= 0) route.startSnapDistance = answers[at + ANSWER.startSnap];
    if (answers[at + ANSWER.goalSnap] >= 0) route.goalSnapDistance = answers[at + ANSWER.goalSnap];
    routes.push(route);
    if (route.status !== 'ok') continue;
    if (details.paths) route.path = Array.from(nodes.subarray(node, node + lengths[2 * i]), placeOf);
    if (details.edges)
      route.edges = Array.from(edges.subarray(edge, edge + lengths[2 * i + 1]), (step) => edgeId(table, step));
    if (measures.length > 0) route.sums = Object.fromEntries(measures.map(({ name }) => [name, sums[sum++]]));
  }
  return routes;
}
