import { FloatList } from '../base/arrays.js';
import { InputError, inRange } from '../base/errors.js';
import { resolve } from '../base/option.js';
import { type Notes, type ProgressOptions, ticker } from '../base/progress.js';
import type { Change } from '../map/changes.js';
import { Locator } from '../map/locator.js';
import type { RouteMap } from '../map/map.js';
import { withSnapping } from '../map/movement.js';
import { type GridRules, SNAP_OPTIONS, type SnapOptions } from '../map/options.js';
import { MISSING, PlaceList, type Places } from '../map/places.js';
import type { Graph } from '../map/roads/graph.js';
import { type Snapping, snappingOn, type ToDegrees, withStreetsFound } from '../map/roads/snap/snapping.js';
import { spaceOf } from '../map/spaces.js';
import { onOneThread } from '../search/build-context.js';
import { heuristicNamed } from '../search/heuristics/heuristic.js';
import { IndexParts } from '../search/index-parts.js';
import { matrixEnds } from './many/ends.js';
import { costMatrix, flowField } from './many/tables.js';
import { chooseMethod } from './methods.js';
import { checkSearchOptions, type IndexOptions, memoryOf } from './options.js';
import { PlaceRouter } from './place-router.js';
import type { PlanOptions } from './plan.js';
import { ListSink, routesIn } from './route-lists.js';
import type { CostMatrix, FlowField, Found, Place, Query, Route } from './route-types.js';
import { Router } from './router.js';
import { type Solver, solverFor } from './solver.js';

/** The command's options for a search, in camel case. */
export type CoreOptions = Omit<PlanOptions, 'trace'> &
  Pick<IndexOptions, 'memory'> &
  SnapOptions &
  ProgressOptions &
  Notes & {
    /** Whether a route has its `line`. */
    geometry?: boolean;
  };

/** What a planner's routes are sure to have under these options. */
export type Wanted<Paths, Edges, Geometry> = { paths?: Paths; edges?: Edges; geometry?: Geometry };

/** How users' points come onto a map whose system may be another. */
interface Projector {
  /** For `lon,lat`, or else for `x,y`. */
  adder(locator: Locator, degrees: boolean): (list: PlaceList, x: number, y: number, z?: number) => void;
  toDegrees?: ToDegrees;
}

/** A planner's method, and the index that it was made from. */
export interface Prepared {
  router: Router;
  index: IndexParts;
}

const AS_GIVEN: Projector = {
  adder: (locator, degrees) => (list, x, y, z) => locator.addPoint(list, x, y, degrees, z),
};
const UNLIMITED = { ms: Infinity, bytes: Infinity };

export function checkPlannerOptions(map: RouteMap, options: CoreOptions): void {
  if (typeof map?.nodeCount !== 'number')
    throw new InputError('a planner needs a map from createGrid, createGraph or loadMap');
  const { heuristic, moves, corners, turnCost, path } = options as CoreOptions & GridRules & { path?: unknown };
  // One object may have the options of the map too, as long as the map was made with them.
  const differs =
    'moves' in map && ((moves ?? map.moves) !== map.moves || (corners ?? map.corners) !== map.corners || turnCost);
  if (differs)
    throw new InputError('moves, corners and turnCost belong to the map. Give them to createGrid or loadMap');
  if (path === true) throw new InputError('a planner has no option path. It is called paths');
  heuristicNamed(heuristic);
  checkSearchOptions({
    ...resolve(SNAP_OPTIONS, options),
    heuristic: typeof heuristic === 'string' ? heuristic : undefined,
  });
}

/** With no batch to weigh, `auto` is the method that answers fastest. */
export async function prepareRouter(index: IndexParts, options: CoreOptions): Promise<Prepared> {
  if (options.geometry && !spaceOf(index.map).hasCoordinates)
    throw new InputError("geometry needs the nodes' coordinates");
  const { plan } = await chooseMethod(index, { ...options, trace: options.geometry ? 'whole' : undefined });
  return { router: await Router.create(plan), index };
}

export function prepareHere(map: RouteMap, options: CoreOptions): Promise<Prepared> {
  const context = onOneThread(memoryOf(options), ticker(options));
  return prepareRouter(new IndexParts(withSnapping(map, options), context), options);
}

/** Plans routes on one map, on the calling thread. `F` is what a route has once it is found. */
export class CorePlanner<F extends Found = Found> {
  protected readonly router: Router;
  /** Replaced when the first point of a kind calls for a spatial index. */
  protected snapping?: Snapping;
  private readonly index: IndexParts;
  private readonly locator: Locator;
  private readonly adders: ReturnType<Projector['adder']>[] = [];
  private readonly list = new PlaceList();
  private solver!: Solver;
  private sink!: ListSink;

  /** Use `createPlanner`. */
  constructor(
    { router, index }: Prepared,
    protected readonly options: CoreOptions,
    private readonly projector = AS_GIVEN,
  ) {
    this.router = router;
    this.index = index;
    this.locator = new Locator(index.map);
    this.use(undefined);
  }

  /** The algorithm that runs, which is what `auto` chose. */
  get algorithm(): string {
    return this.router.plan.algorithm;
  }

  /** Whether every route's cost is guaranteed to be the least. Those of `matrix` and `field` always are. */
  get optimal(): boolean {
    return this.router.plan.optimal;
  }

  /** Plans one route. */
  route(start: Place, goal: Place): Route<Query, F> {
    const window = { length: 1, start: this.placesOf([start]), goal: this.placesOf([goal]) };
    const { done, answers } = this.solver.pairs(window, this.sink, UNLIMITED);
    const solved = { done, answers, lists: this.sink.drain() };
    return routesIn(this.index.map, this.options, [{ start, goal }], 0, solved)[0] as Route<Query, F>;
  }

  /** The cost from every source to every target. The targets default to the sources. */
  async matrix(sources: readonly Place[], targets = sources): Promise<CostMatrix> {
    const [from, to] = [sources, targets].map((places) => this.placesOf(places));
    return costMatrix(matrixEnds(this.index.map, from, to, this.snapping), this.index, this.router);
  }

  /** For every cell or node: its nearest target, the cost from there, and the next step. */
  async field(targets: readonly Place[]): Promise<FlowField> {
    const [nodes, to] = [this.locator.space.allPlaces(), this.placesOf(targets)];
    return flowField(matrixEnds(this.index.map, { nodes }, to, this.snapping), nodes, this.index.context);
  }

  /** A planner with the same options on the map after these changes. This one stays as it is. Points snap as they did before. */
  async withChanges(changes: Iterable<Change>, { allowNegative = false } = {}): Promise<this> {
    const { space } = this.locator;
    const [resolver, list] = [space.changeResolver({ allowNegative }), new FloatList()];
    if (!changes?.[Symbol.iterator]) throw new InputError('give the changes as an array');
    for (const change of changes) resolver.add(change, list);
    const map = space.withChanges(list.view());
    const planner = await this.on(map);
    if (this.snapping) planner.use(snappingOn(map as Graph, this.snapping));
    return planner as this;
  }

  protected async on(map: RouteMap): Promise<CorePlanner<F>> {
    return new CorePlanner(await prepareHere(map, this.options), this.options);
  }

  /** With `areDirected`, a route may have to keep its direction at them. */
  protected placesOf(given: readonly Place[], areDirected = false): Places {
    const { list, locator } = this;
    locator.needsStreets ||= areDirected && locator.space.hasIds;
    // Drops what a call that threw has left behind.
    if (list.length > 0) list.take();
    if (typeof given === 'string' || !given?.[Symbol.iterator]) throw new InputError('give the places as an array');
    for (const place of given) this.locate(place);
    for (const degrees of locator.pointKinds) {
      const snapping = locator.space.snapping(degrees, this.options, this.snapping, this.projector.toDegrees);
      if (snapping !== this.snapping) this.use(snapping);
    }
    if (locator.needsStreets && !this.snapping?.streets)
      this.use(withStreetsFound(this.index.map as Graph, this.snapping));
    return list.take();
  }

  private locate(place: Place): void {
    const { list, locator } = this;
    if (place === null || place === '') list.addNode(MISSING);
    else if (typeof place === 'string' || typeof place === 'number') locator.addId(list, String(place), false);
    else if (Array.isArray(place) && place.length >= 2)
      this.addPoint({ x: place[0], y: place[1], z: place[2], floor: place[2] });
    else if (typeof place === 'object' && 'lon' in place) this.adder(true)(list, place.lon, place.lat, place.z);
    else if (typeof place === 'object' && 'x' in place) this.addPoint(place);
    else throw new InputError(`a place is a node's id, [x, y], { x, y } or { lon, lat }, not ${JSON.stringify(place)}`);
    this.setHeading((place as { heading?: number | null } | null)?.heading);
  }

  private addPoint({ x, y, z, floor }: Extract<Place, { x: number }>): void {
    const { cells } = this.locator.space;
    this.adder(false)(this.list, x, y, cells?.hasFloors ? cells.levelNamed(floor) : z);
  }

  /** On a grid a route has a direction only if turning costs something. */
  private setHeading(heading?: number | null): void {
    const { hasIds, hasTurnCosts } = this.locator.space;
    if (heading === undefined || heading === null || !(hasIds || hasTurnCosts)) return;
    this.list.setConditions(inRange('a heading', heading, 0, 360), NaN, NaN);
    this.locator.needsStreets ||= hasIds;
  }

  private adder(degrees: boolean): ReturnType<Projector['adder']> {
    this.adders[Number(degrees)] ??= this.projector.adder(this.locator, degrees);
    return this.adders[Number(degrees)];
  }

  private use(snapping: Snapping | undefined): void {
    const places = new PlaceRouter(this.router, snapping);
    [this.snapping, this.solver, this.sink] = [snapping, solverFor(places), new ListSink(this.options, places)];
  }
}
