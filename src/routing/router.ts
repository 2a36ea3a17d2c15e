import { IntList } from '../base/arrays.js';
import { cellX, cellY } from '../map/grid/frame.js';
import { ArcPath } from '../map/roads/arc-path.js';
import { Connector } from '../map/roads/connector.js';
import type { EdgeTable } from '../map/roads/edge-table.js';
import { drawableEdges, rowCosts } from '../map/roads/graph.js';
import type { Streets } from '../map/roads/snap/streets.js';
import { pointOfSpot } from '../map/roads/snap/streets.js';
import { Seeds, seedsMayConnect } from '../map/seeds.js';
import { AT_NODE, Spot } from '../map/spot.js';
import { judgeEnds, LIMIT, OK, UNREACHABLE } from '../map/status.js';
import { ALGORITHMS, type Plan } from '../search/algorithms.js';
import { PRIORITIES } from '../search/astar/priority.js';
import { estimateFor } from '../search/heuristics/heuristic.js';
import { modulePriority } from '../search/heuristics/module.js';
import { type Estimate, estimateTo, Outcome, type Search, TOLERANCE } from '../search/search.js';

/** One thread's way to find routes between spots. It searches only if both are open and island labels allow a route. */
export class Router {
  /** The details of the last answer. */
  readonly outcome = new Outcome();
  /** If set, a query's true cost, against which the outcome's `necessary` expansions are counted. */
  optimal = NaN;
  private connector!: Connector;
  private arcPath?: ArcPath;
  private table?: EdgeTable;
  private start = new Spot();
  private readonly places = new IntList();
  private readonly from = new Seeds();
  private readonly to = new Seeds();

  private constructor(
    readonly plan: Plan,
    private readonly estimate: Estimate,
    private readonly search: Search,
  ) {
    this.useStreets(undefined);
  }

  static async create(plan: Plan): Promise<Router> {
    const estimate = await estimateFor(plan.map, plan.heuristic);
    const { priority: own, weight } = plan;
    const priority =
      typeof own === 'object' ? await modulePriority(own.module, weight) : own && PRIORITIES[own](weight);
    return new Router(plan, estimate, ALGORITHMS[plan.algorithm].search(plan, estimate, priority));
  }

  /** The last route found on a graph, if the plan needs paths. */
  get arcs(): ArcPath {
    return this.arcPath as ArcPath;
  }

  /** Every cell, node and inner node that the last route passes, if the plan needs paths. */
  path(): IntList {
    const { plan, outcome, places } = this;
    if (plan.map.kind === 'grid' || !plan.map.inner) return outcome.path;
    places.length = 0;
    this.arcs.listNodes(this.start, outcome.path.view(), places);
    return places;
  }

  /** The x and y of each vertex of the last route, from spot to spot: at least two. The plan must need paths. */
  line(spherical: boolean): number[] {
    const { map } = this.plan;
    let line: number[] = [];
    if (map.kind === 'grid') for (const cell of this.outcome.path.view()) line.push(cellX(map, cell), cellY(map, cell));
    else {
      this.table ??= drawableEdges(map);
      line = this.arcs.line(this.table, spherical);
      if (line.length === 0) line = pointOfSpot(map, this.connector.streets, this.start, spherical);
    }
    return line.length > 2 ? line : [...line, ...line];
  }

  /** Needed before any spot that is not at a node. */
  useStreets(streets: Streets | undefined): void {
    const { map, needsPath } = this.plan;
    this.connector = new Connector(map, streets);
    if (map.kind === 'graph' && needsPath) this.arcPath = new ArcPath(map, this.connector);
  }

  /** Returns the status. */
  route(start: Spot, goal: Spot): number {
    const { outcome, connector, from, to } = this;
    const { map, maxExpansions } = this.plan;
    outcome.reset();
    const status = judgeEnds(map, start.node, goal.node);
    if (status !== OK) return status;
    connector.seed(start, false, from);
    connector.seed(goal, true, to);
    const direct = this.directCost(start, goal);
    if (seedsMayConnect(map, from, to) && (direct === Infinity || leastOffset(from) + leastOffset(to) < direct)) {
      outcome.bound = this.optimal < Infinity ? (this.optimal + this.shift()) * (1 - TOLERANCE) : 0;
      this.search(from, to, outcome);
    }
    if (outcome.gaveUp || outcome.expanded > maxExpansions) {
      outcome.cost = Infinity;
      outcome.expanded = maxExpansions;
      return LIMIT;
    }
    if (direct <= outcome.cost) {
      if (direct === Infinity) return UNREACHABLE;
      outcome.cost = direct;
      outcome.path.length = 0;
      if (start.street === AT_NODE) outcome.path.push(start.node);
    }
    this.arcPath?.set(start, outcome.path.view(), goal, outcome.isPacked);
    this.start = start;
    if (map.kind === 'graph' && map.reweighting)
      outcome.cost = this.arcs.sum({ values: rowCosts(map), ofTurns: map.turns?.cost });
    return OK;
  }

  /** The heuristic's guess at the cost of the last route, between these same spots. */
  estimateRoute(start: Spot, goal: Spot): number {
    const { from, to } = this;
    let least = this.directCost(start, goal);
    for (let i = 0; i < from.count; i++)
      least = Math.min(least, from.offsets[i] + estimateTo(this.estimate, from.nodes[i], to));
    return least - this.shift();
  }

  private directCost(start: Spot, goal: Spot): number {
    return this.connector.direct(start, goal) + this.shift();
  }

  /** What reweighting adds to the cost of every route between the last two spots. */
  private shift(): number {
    return this.from.potential - this.to.potential;
  }
}

function leastOffset({ count, offsets }: Seeds): number {
  let least = Infinity;
  for (let i = 0; i < count; i++) least = Math.min(least, offsets[i]);
  return least;
}
