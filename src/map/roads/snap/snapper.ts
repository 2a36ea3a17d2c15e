import { OFF_MAP } from '../../places.js';
import { EARTH_RADIUS, isOnEarth, writeUnitVector } from '../../sphere.js';
import { ANY_WAY, AT_NODE, type Spot } from '../../spot.js';
import { type Fragments, isConfined, type LEADS_IN, type LEADS_OUT } from './fragments.js';
import { NearestSegment } from './nearest-segment.js';
import type { Snapping, SpatialIndex } from './snapping.js';

/** What a spot must have to serve as a start, or as a goal. */
export type Role = typeof LEADS_OUT | typeof LEADS_IN;

/** On the sphere, a spot this near to the end of a segment is that end. Coordinates are seldom given more finely. */
const SAME_PLACE_METRES = 0.01;
/** A point that lies on its street is this far from it by rounding alone. */
const NOISE_METRES = 1e-6;
/** A street this near is taken before a nearer tunnel, motorway or ferry. */
const NEAR_METRES = 500;

/** One thread's way to put points on a graph: in metres along the Earth for degrees, else in the plane. */
export class Snapper {
  private readonly nearest: NearestSegment;

  /** The street of the last spot found, even if that is at a node. */
  private street = 0;
  /** That spot's segment, by its place in the tree, and whether the spot is at an end of it. */
  private place = 0;
  isAtVertex = false;

  constructor(
    private readonly snapping: Snapping,
    private readonly index: SpatialIndex,
  ) {
    this.nearest = new NearestSegment(index.tree, index.heights);
  }

  /** Sets `spot` to the one nearest to its point within the limit, or else off the map. */
  snap(spot: Spot): void {
    if (!this.findFrontage(spot, this.index.limit)) spot.atNode(OFF_MAP);
  }

  /** 1 if the last point lies to the right of its segment, -1 if to the left, and 0 if on its line. */
  side(): number {
    const { ends, spherical, noise } = this.index.tree;
    const { point } = this.nearest;
    const at = 6 * this.place;
    const [ax, ay, az] = [ends[at], ends[at + 1], ends[at + 2]];
    const [ux, uy, uz] = [ends[at + 3] - ax, ends[at + 4] - ay, ends[at + 5] - az];
    const [vx, vy, vz] = [point[0] - ax, point[1] - ay, point[2] - az];
    const left = spherical
      ? (uy * vz - uz * vy) * ax + (uz * vx - ux * vz) * ay + (ux * vy - uy * vx) * az
      : ux * vy - uy * vx;
    const least = (spherical ? SAME_PLACE_METRES / EARTH_RADIUS : noise) * Math.sqrt(ux * ux + uy * uy + uz * uz);
    return Math.abs(left) <= least ? 0 : -Math.sign(left);
  }

  /** Whether a route in this role can join `spot` only to fragments. */
  isConfined(spot: Spot, role: Role): boolean {
    const { fragments } = this.snapping;
    return fragments !== undefined && isConfined(fragments, spot, role);
  }

  /** Moves a confined `spot` to the nearest that is not, if the rule allows it and one is within both limits. */
  move(spot: Spot, role: Role): boolean {
    if (!this.snapping.moves || !this.isConfined(spot, role)) return false;
    const { ofStreet } = this.snapping.fragments as Fragments;
    const { limit, moveLimit } = this.index;
    return this.findFrontage(
      spot,
      Math.min(limit, spot.distance + moveLimit),
      (street) => (ofStreet[street] & role) !== 0,
    );
  }

  private findFrontage(spot: Spot, limit: number, accepts?: (street: number) => boolean): boolean {
    if (!this.find(spot, limit, accepts)) return false;
    const { lastResort } = this.snapping;
    if (!lastResort?.[this.street]) return true;
    this.find(spot, Math.min(limit, NEAR_METRES), (street) => !lastResort[street] && (accepts?.(street) ?? true));
    return true;
  }

  /** Sets `spot` to the nearest within `limit`. If there is none, leaves it as it is and returns false. */
  private find(spot: Spot, limit: number, accepts?: (street: number) => boolean): boolean {
    const { nearest } = this;
    const { tree, owners, shares } = this.index;
    const { x, y } = spot;
    const reach = tree.spherical ? 2 * Math.sin(Math.min(Math.PI, limit / EARTH_RADIUS) / 2) : limit;
    nearest.height = tree.spherical ? spot.z / EARTH_RADIUS : spot.z;
    if (tree.spherical) {
      if (!isOnEarth(x, y)) return false;
      writeUnitVector(x, y, nearest.point, 0);
    } else {
      nearest.point[0] = x;
      nearest.point[1] = y;
    }
    const place = nearest.find(reach, accepts && ((at) => accepts(owners[3 * at])));
    if (place < 0) return false;
    this.street = owners[3 * place];
    let share = this.shareOfSegment(place);
    this.place = place;
    this.isAtVertex = share === 0 || share === 1;
    spot.ways = ANY_WAY;
    if (shares) {
      const at = 2 * place;
      share = share === 1 ? shares[at + 1] : shares[at] + share * (shares[at + 1] - shares[at]);
    }
    spot.node = owners[3 * place + 1 + +(share > 0.5)];
    spot.street = share > 0 && share < 1 ? owners[3 * place] : AT_NODE;
    spot.share = share;
    spot.idNumber = -1;
    spot.distance = tree.spherical ? 2 * EARTH_RADIUS * Math.asin(Math.min(1, nearest.distance / 2)) : nearest.distance;
    const { metresPerUnit = 0 } = this.index;
    const metres = spot.distance * (typeof metresPerUnit === 'number' ? metresPerUnit : metresPerUnit[spot.node]);
    spot.walk = metres > NOISE_METRES ? metres : 0;
    return true;
  }

  /** The share of a segment's length that lies before the spot just found. */
  private shareOfSegment(place: number): number {
    const { along } = this.nearest;
    const { ends, spherical, noise } = this.index.tree;
    if (along === 0 || along === 1) return along;
    const at = 6 * place;
    const chord = Math.sqrt(
      (ends[at + 3] - ends[at]) ** 2 + (ends[at + 4] - ends[at + 1]) ** 2 + (ends[at + 5] - ends[at + 2]) ** 2,
    );
    if (Math.min(along, 1 - along) * chord <= (spherical ? SAME_PLACE_METRES / EARTH_RADIUS : noise))
      return Math.round(along);
    if (!spherical) return along;
    // Equal parts of a chord are not equal parts of its arc.
    const slope = chord / Math.sqrt(Math.max(1e-30, 1 - chord ** 2 / 4));
    return 0.5 + Math.atan((along - 0.5) * slope) / (2 * Math.atan(slope / 2));
  }
}
