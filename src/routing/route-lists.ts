// Routes as flat lists, which are quick to send between threads, and from those as the objects that a planner returns.

import { FloatList, IntList } from '../base/arrays.js';
import type { RouteMap } from '../map/map.js';
import { edgeId } from '../map/roads/edge-table.js';
import { spaceOf } from '../map/spaces.js';
import { STATUSES } from '../map/status.js';
import { ANSWER, STRIDE } from './answers.js';
import type { PlaceRouter } from './place-router.js';
import type { Query, Route } from './route-types.js';
import type { RouteSink, Solved, Window } from './solver.js';

/** What a planner's routes have beside their costs. */
export interface ListDetails {
  paths?: boolean;
  edges?: boolean;
  geometry?: boolean;
}

/** For each route in turn, its items of `nodes`, `edges`, `lines` and `sums`. The first three are counted in `lengths`. */
export interface RouteLists {
  lengths: Int32Array;
  nodes: Int32Array;
  edges: Int32Array;
  lines: Float64Array;
  sums: Float64Array;
}

export class ListSink implements RouteSink {
  private readonly lengths = new IntList();
  private readonly nodes = new IntList();
  private readonly edges = new IntList();
  private readonly lines = new FloatList();
  private readonly sums = new FloatList();

  constructor(
    private readonly details: ListDetails,
    private readonly places: PlaceRouter,
  ) {}

  get bytes(): number {
    return 4 * (this.lengths.length + this.nodes.length + this.edges.length + 2 * this.lines.length);
  }

  add(_window: Window, _index: number, _answers: Float64Array, found: boolean): void {
    const { details, nodes, edges } = this;
    const { router } = this.places;

    const [nodesBefore, edgesBefore] = [nodes.length, edges.length];
    const places = found && details.paths ? router.last.places() : undefined;
    if (places) nodes.extend(places.length).set(places.view(), nodesBefore);
    if (found && details.edges) router.last.listEdges(edges);
    this.lengths.push(nodes.length - nodesBefore);
    this.lengths.push(edges.length - edgesBefore);
    const line = found && details.geometry ? router.last.line(router.space.isGeographic) : [];
    for (const value of line) this.lines.push(value);
    this.lengths.push(line.length);
    if (found) for (const measure of router.space.measures) this.sums.push(router.last.sum(measure));
  }

  /** The lists so far, which the next route overwrites. They may be longer than their items. */
  drain(): RouteLists {
    const { lengths, nodes, edges, lines, sums } = this;
    lengths.length = nodes.length = edges.length = lines.length = sums.length = 0;
    return { lengths: lengths.items, nodes: nodes.items, edges: edges.items, lines: lines.items, sums: sums.items };
  }

  /** A copy of them, for another thread. */
  take(): { lists: RouteLists } {
    const { lengths, nodes, edges, lines, sums } = this;
    const lists = {
      lengths: lengths.view().slice(),
      nodes: nodes.view().slice(),
      edges: edges.view().slice(),
      lines: lines.view().slice(),
      sums: sums.view().slice(),
    };
    this.drain();
    return { lists };
  }
}

/** The routes in a reply, which answers the queries from `queries[from]` on. */
export function routesIn<Q extends Query>(
  map: RouteMap,
  details: ListDetails,
  queries: Q[],
  from: number,
  reply: Solved & { lists?: RouteLists },
): Route<Q>[] {
  const { answers } = reply;
  const { lengths, nodes, edges, lines, sums } = reply.lists as RouteLists;
  const { edges: table, measures, placeOf } = spaceOf(map);
  const routes: Route<Q>[] = [];
  for (
    let i = 0, node = 0, edge = 0, line = 0, sum = 0;
    i < reply.done;
    node += lengths[3 * i], edge += lengths[3 * i + 1], line += lengths[3 * i + 2], i++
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
    if (details.paths) {
      route.path = [];
      for (let k = node; k < node + lengths[3 * i]; k++) route.path.push(placeOf(nodes[k]));
    }
    if (details.edges)
      route.edges = Array.from(edges.subarray(edge, edge + lengths[3 * i + 1]), (step) => edgeId(table, step));
    if (details.geometry)
      route.line = Array.from({ length: lengths[3 * i + 2] / 2 }, (_, k) => [
        lines[line + 2 * k],
        lines[line + 2 * k + 1],
      ]);
    if (measures.length > 0) route.sums = Object.fromEntries(measures.map(({ name }) => [name, sums[sum++]]));
  }
  return routes;
}
