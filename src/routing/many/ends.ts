import { shared, sharedCopy } from '../../base/arrays.js';
import type { RouteMap, Searchable } from '../../map/map.js';
import { AT_POINT, type Places } from '../../map/places.js';
import type { Connector } from '../../map/roads/connector.js';
import type { Measure } from '../../map/roads/edge-table.js';
import { sumsByArc } from '../../map/roads/links.js';
import { LEADS_IN, LEADS_OUT } from '../../map/roads/snap/fragments.js';
import type { Role } from '../../map/roads/snap/snapper.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { Seeds } from '../../map/seeds.js';
import type { Placer, Space } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import { readSpot, Spot, SpotList, type Spots } from '../../map/spot.js';

/** The sources or the targets of a question. */
export interface SpotSide {
  /**
   * Point i has the spots from `firstSpot[i]` up to `firstSpot[i + 1]`. The first is its nearest. A second is where it
   * moves to, for the pairs that have no route from their nearest spots.
   */
  firstSpot: Int32Array;
  spots: Spots;
}

export function pointCount({ firstSpot }: SpotSide): number {
  return firstSpot.length - 1;
}

/** Many sources and many targets on a map, as plain data. */
export interface MatrixEnds extends Pick<Snapping, 'streets' | 'fragments'> {
  map: RouteMap;
  sources: SpotSide;
  targets: SpotSide;
  /** Each of the map's measures, by arc. */
  arcSums: Float64Array[];
  /** Set if routes lead from the targets to the sources: the map with every step turned round. */
  backward?: Searchable;
}

/** The same ends, for searches that start where the routes end. */
export function inbound(ends: MatrixEnds): MatrixEnds {
  return { ...ends, sources: ends.targets, targets: ends.sources, backward: spaceOf(ends.map).backward() };
}

/** Puts both sides on the map. `snapping` must have an index for each kind of point among them. */
export function matrixEnds(map: RouteMap, from: Places, to: Places, snapping?: Snapping): MatrixEnds {
  const placer = spaceOf(map).placer(snapping);
  const [sources, targets] = [placeSide(from, map, placer, LEADS_OUT), placeSide(to, map, placer, LEADS_IN)];
  return { map, streets: snapping?.streets, fragments: snapping?.fragments, sources, targets, arcSums: sumsByArc(map) };
}

/** Costs that differ by less than this share are equal but for rounding. */
export function tieTolerance({ map, sources, targets }: MatrixEnds): number {
  return spaceOf(map).hasIntegralCosts && !sources.spots.street && !targets.spots.street ? 0 : 1e-11;
}

/** One thread's way to the seeds of one side's spots. */
export class SideSeeds extends Seeds {
  readonly spot = new Spot();
  readonly connector: Connector;
  readonly space: Space;
  private readonly spots: Spots;
  private readonly arriving: boolean;

  constructor(ends: MatrixEnds, side: 'sources' | 'targets') {
    super();
    this.space = spaceOf(ends.map);
    this.spots = ends[side].spots;
    this.arriving = side === 'targets';
    this.connector = this.space.connector(ends.streets, ends.backward !== undefined);
  }

  /** Becomes the seeds of a spot, or none if that is not open. */
  of(index: number): this {
    const { node } = readSpot(this.spots, index, this.spot);
    this.count = 0;
    if (node >= 0 && !this.space.isWall(node)) this.connector.seed(this.spot, this.arriving, this);
    return this;
  }

  /** The part of a measure that lies between the spot and one of its seeds. */
  measureTo(seed: number, measure: Measure): number {
    return this.connector.measureOfLink(this.spot, this.arriving, this.nodes[seed], this.connector.rows[seed], measure);
  }
}

/** From one spot to each of the other side's. A measure is summed only if `sums` has an array for it. */
export interface TargetCosts {
  /** Infinity where there is no route, or an end is not open. */
  costs: Float64Array;
  sums: (Float64Array | undefined)[];
}

/** Fills `row` for one spot of the sources. They come in ascending order, and those up to `end` are likely to follow. */
export type OneToManySearch = (source: number, end: number, row: TargetCosts) => void;

function placeSide(places: Places, map: RouteMap, placer: Placer, role: Role): SpotSide {
  const count = places.nodes.length;
  const firstSpot = shared(Int32Array, count + 1);
  const snaps = map.kind !== 'graph' && map.snapLimit !== undefined;
  if (!snaps && !places.conditions && places.nodes.every((node) => node > AT_POINT && node < map.nodeCount)) {
    for (let i = 0; i <= count; i++) firstSpot[i] = i;
    return { firstSpot, spots: { node: sharedCopy(places.nodes) } };
  }
  const [spots, spot] = [new SpotList(), new Spot()];
  for (let i = 0; i < count; i++) {
    spots.push(placer.place(places, i, spot, role === LEADS_IN));
    if (placer.move(places, i, spot, role)) spots.push(spot);
    firstSpot[i + 1] = spots.length;
  }
  return { firstSpot, spots: spots.toShared() };
}
