// In words, where a trip's ends joined the map, and why it has no route.

import { quote } from '../../base/errors.js';
import { findId } from '../../base/ids.js';
import { counted, figure } from '../../base/wording.js';
import type { QueryOptions } from '../../formats/options.js';
import type { Locator } from '../../map/locator.js';
import { notAmong } from '../../map/misses.js';
import type { SnapOptions } from '../../map/options.js';
import { AT_DEGREES, needsSnapping } from '../../map/places.js';
import { edgeId, streetName } from '../../map/roads/edge-table.js';
import type { Graph } from '../../map/roads/graph.js';
import { type Snapping, snappingOn } from '../../map/roads/snap/snapping.js';
import { Seeds } from '../../map/seeds.js';
import type { Space } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import { ANY_WAY, AT_NODE, roundDistance, Spot } from '../../map/spot.js';
import { snappingFor } from '../../pipeline/snapping.js';
import { MOVED, SWAPPED } from '../../routing/ends.js';
import type { PlaceRouter, Trips } from '../../routing/place-router.js';
import { ShortestPathTree } from '../../search/tree.js';

type End = 'start' | 'goal';
const ENDS: End[] = ['start', 'goal'];
const MOST_NAMED = 3;

export class Diagnosis {
  private readonly space: Space;

  /** `places` has just answered the one trip. */
  constructor(
    private readonly places: PlaceRouter,
    private readonly trip: Trips,
    private readonly locator: Locator,
    private readonly snapping: Snapping | undefined,
    private readonly options: SnapOptions & QueryOptions & Record<End, string>,
  ) {
    this.space = locator.space;
  }

  ends(): string[] {
    return ENDS.map((end) => {
      const spot = this.places[end];
      if (spot.node < 0) return `the ${end} is off the map: ${this.offMap(end)}`;
      if (this.space.isWall(spot.node)) return `the ${end} is in a wall`;
      const moved = this.places[`${end}Result`] === MOVED ? ', since its nearest street is on a fragment' : '';
      return `the ${end} is ${spot.distance >= 0 ? `${this.distanceOf(end, spot)} from` : 'on'} ${this.nameOf(spot)}${moved}`;
    });
  }

  /** For ends that are both on the map. The first rule whose lifting gives a route is blamed, and otherwise the smaller part. */
  reasons(): string[] {
    const { space, snapping } = this;
    const { start, goal } = this.places;
    if ([start, goal].some(({ node }) => node < 0 || space.isWall(node))) return [];
    const [free, freeGoal] = ENDS.map((end) => this.undirected(end));
    const blamed = this.connects(free, goal)
      ? ['start']
      : this.connects(start, freeGoal)
        ? ['goal']
        : this.connects(free, freeGoal)
          ? ENDS
          : [];
    if (blamed.length > 0)
      return [`there is a route without the heading or the kerb of the ${blamed.join(' and the ')}`];
    const { unchanged } = space.map as Partial<Graph>;
    const [from, to] = [this.reached(free, false), this.reached(freeGoal, true)];
    if (unchanged && this.connects(free, freeGoal, spaceOf(unchanged), snapping && snappingOn(unchanged, snapping))) {
      const cutOff = from.length <= to.length ? 'start' : 'goal';
      return [`there is a route without what --speeds, --avoid or --changes closes, which cuts off the ${cutOff}`];
    }
    const fault =
      from.length <= to.length
        ? `the start is on a fragment that no route leaves for the goal: it reaches ${this.describe(from)}`
        : `the goal is on a fragment that no route enters from the start: it is reached from ${this.describe(to)}`;
    const [own, other] = [start, goal].map(({ node }) => space.islandOf(node));
    const cause =
      own === other
        ? space.cells
          ? 'steps join the two, but some lead only the other way. A link is one direction'
          : 'streets join the two, but one-way streets, barriers or turn rules bar the way'
        : 'nothing that this traveller may use joins the two';
    return [fault, cause];
  }

  private offMap(end: End): string {
    const { space, trip, options } = this;
    if (options.named && !trip[end].points && findId(options.named.ids, options[end]) < 0)
      return notAmong(options[end], options.named.ids);
    if (!needsSnapping(trip[end], 0))
      return space.hasIds
        ? `it has no node or place ${quote(options[end])}`
        : `${quote(options[end])} is no x,y within it`;
    const swapped = this.places[`${end}Result`] === SWAPPED ? '. It would be on the map with its x and y swapped' : '';
    const unlimited = snappingFor(this.locator, { ...options, snapLimit: Number.MAX_VALUE });
    const spot = space.placer(unlimited).place({ ...trip[end], conditions: undefined }, 0, new Spot());
    if (spot.node < 0) return `it is not on Earth${swapped}`;
    return `the nearest is ${this.nameOf(spot)}, ${this.distanceOf(end, spot)} away and beyond --snap-limit${swapped}`;
  }

  private distanceOf(end: End, { distance }: Spot): string {
    const isMetres =
      this.space.isGeographic || this.trip[end].nodes[0] === AT_DEGREES || this.space.map.crs?.metresPerUnit === 1;
    return `${figure(roundDistance(distance))}${isMetres ? ' m' : ''}`;
  }

  private nameOf(spot: Spot): string {
    const { edges, hasIds, placeOf } = this.space;
    if (spot.street === AT_NODE || !edges?.edge) return `the ${hasIds ? 'node' : 'cell'} ${placeOf(spot.node)}`;
    const row = this.places.router.connector.streets.forward[spot.street];
    const [name, edge] = [streetName(edges, row), `edge ${edgeId(edges, edges.edge[row] >> 1)}`];
    return name ? `${quote(name)} (${edge})` : `the ${edge}`;
  }

  private undirected(end: End): Spot {
    const spot = Object.assign(this.places[end].copy(), { ways: ANY_WAY });
    return spot.isAtNode ? spot.atNode(spot.node) : spot;
  }

  private connects(start: Spot, goal: Spot, space = this.space, snapping = this.snapping): boolean {
    const connector = space.connector(snapping?.streets);
    const tree = new ShortestPathTree(space.map);
    tree.reset(connector.seed(start, false, new Seeds()));
    return connector.direct(start, goal) < Infinity || tree.nearestOf(connector.seed(goal, true, new Seeds())) >= 0;
  }

  /** The input's nodes that a route can reach from a spot, or with `arriving` come from. */
  private reached(spot: Spot, arriving: boolean): number[] {
    const { space } = this;
    const tree = new ShortestPathTree(arriving ? space.backward() : space.map);
    const nodes = new Set<number>();
    tree.reset(this.places.router.connector.seed(spot, arriving, new Seeds()));
    for (let node = tree.grow(); node >= 0 && nodes.size < 2 ** 23; node = tree.grow())
      nodes.add(space.originalOf(node));
    return [...nodes];
  }

  private describe(nodes: number[]): string {
    const { hasIds, placeOf } = this.space;
    const some = nodes.slice(0, MOST_NAMED).map((node) => String(placeOf(node)));
    return `${counted(nodes.length, hasIds ? 'node' : 'cell')}${some.length > 0 ? ` (${some.join('; ')}${nodes.length > MOST_NAMED ? '; ...' : ''})` : ''}`;
  }
}
