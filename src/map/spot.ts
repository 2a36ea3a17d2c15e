import { FloatList, IntList, sharedCopy } from '../base/arrays.js';
import { OFF_MAP, type Places } from './places.js';

export const AT_NODE = -1;
/** Sets of a street's directions. */
export const [NO_WAY, FORWARD_WAY, BACKWARD_WAY, ANY_WAY] = [0, 1, 2, 3];

/** Where a route starts or ends: a node, or part of the way along a street. One is reused from query to query. */
export class Spot {
  /** The node itself, or the nearer end of the street. `OFF_MAP` if there is no such spot. */
  node = OFF_MAP;
  /**
   * `AT_NODE`, or the street and the share of its length that lies before the spot, which is 0 or 1 only with `ways`. On a grid,
   * a spot with `ways` has a heading, and `share` is that in degrees.
   */
  street = AT_NODE;
  share = 0;
  /** The directions that its heading and its kerb allow. */
  ways = ANY_WAY;
  /** For a start at the very beginning of a street: the state from which it turns into that, or -1. */
  turnFrom = -1;
  /** The second of the day at which a route leaves from here, or NaN for the map's. */
  depart = NaN;
  /** How far the user's point was from here. NaN unless a point was snapped. */
  distance = NaN;
  /** The same in metres if that way is part of a route, as under `foot`, and otherwise 0. */
  walk = 0;
  /** The number that is the id of its place, if that has been looked up already, and otherwise negative. */
  idNumber = -1;
  /** The point that was snapped, as it was given. */
  x = NaN;
  y = NaN;
  z = NaN;

  /** Takes the point that is to be snapped. */
  from({ points, heights }: Places, index: number): this {
    this.x = (points as Float64Array)[2 * index];
    this.y = (points as Float64Array)[2 * index + 1];
    this.z = heights ? heights[index] : NaN;
    return this;
  }

  atNode(node: number): this {
    this.node = node;
    this.street = AT_NODE;
    this.ways = ANY_WAY;
    this.distance = NaN;
    this.walk = 0;
    this.idNumber = -1;
    return this;
  }

  copy(): Spot {
    return Object.assign(new Spot(), this);
  }

  get isAtNode(): boolean {
    return this.street === AT_NODE || this.share === 0 || this.share === 1;
  }

  /** Whether both are at one node, although one of them has a heading. No route leads there and back. */
  isSameNode(other: Spot): boolean {
    return (this.ways & other.ways) !== ANY_WAY && this.node === other.node && this.isAtNode && other.isAtNode;
  }

  /** Whether both are one point beside the street. No route leads there and back. */
  isSamePoint({ walk, x, y, z }: Spot): boolean {
    return walk > 0 && walk === this.walk && x === this.x && y === this.y && Object.is(z, this.z);
  }
}

/** A list of spots in shared memory. The optional columns are absent if none is a snapped point. */
export interface Spots {
  node: Int32Array;
  street?: Int32Array;
  share?: Float64Array;
  distance?: Float64Array;
  /** The `walk`, x, y and z of each in turn. Absent if none has a walk. */
  walks?: Float64Array;
  /** Each is absent if no spot has one. */
  ways?: Uint8Array;
  departs?: Float64Array;
}

export function readSpot(
  { node, street, share, distance, walks, ways, departs }: Spots,
  index: number,
  spot: Spot,
): Spot {
  if (departs) spot.depart = departs[index];
  if (!street || !share || !distance) return spot.atNode(node[index]);
  spot.node = node[index];
  spot.street = street[index];
  spot.share = share[index];
  spot.ways = ways ? ways[index] : ANY_WAY;
  spot.distance = distance[index];
  spot.walk = walks ? walks[4 * index] : 0;
  if (!walks) return spot;
  spot.x = walks[4 * index + 1];
  spot.y = walks[4 * index + 2];
  spot.z = walks[4 * index + 3];
  return spot;
}

/** A snap distance as it is shown: to the millimetre for metres, and finer below 1 for maps whose unit is large. */
export function roundDistance(distance: number): number {
  const scale = distance < 1 ? 1e6 : 1e3;
  return Math.round(distance * scale) / scale;
}

export class SpotList {
  private readonly node = new IntList();
  private readonly street = new IntList();
  private readonly share = new FloatList();
  private readonly distance = new FloatList();
  private readonly walks = new FloatList();
  private readonly ways = new IntList();
  private readonly departs = new FloatList();

  get length(): number {
    return this.node.length;
  }

  push({ node, street, share, distance, walk, x, y, z, ways, depart }: Spot): void {
    this.ways.push(ways);
    this.departs.push(depart);
    const at = 4 * this.length;
    if (walk > 0) this.walks.extend(at + 4 - this.walks.length).set([walk, x, y, z], at);
    this.node.push(node);
    this.street.push(street);
    this.share.push(share);
    this.distance.push(distance);
  }

  /** A copy in shared memory. */
  toShared(): Spots {
    const { node, street, share, distance, walks } = this;
    const [ways, departs] = [this.ways.view(), this.departs.view()];
    return {
      ways: ways.some((own) => own !== ANY_WAY) ? sharedCopy(Uint8Array.from(ways)) : undefined,
      departs: departs.some((depart) => depart >= 0) ? sharedCopy(departs) : undefined,
      node: sharedCopy(node.view()),
      street: sharedCopy(street.view()),
      share: sharedCopy(share.view()),
      distance: sharedCopy(distance.view()),
      walks: walks.length > 0 ? sharedCopy(walks.view(), 4 * node.length) : undefined,
    };
  }
}
