import { OFF_MAP } from './map.js';

export const AT_NODE = -1;

/** Where a route starts or ends: a node, or part of the way along a street. One is reused from query to query. */
export class Spot {
  /** The node itself, or the nearer end of the street. `OFF_MAP` if there is no such spot. */
  node = OFF_MAP;
  /** `AT_NODE`, or the street and the share of its length that lies before the spot, strictly between 0 and 1. */
  street = AT_NODE;
  share = 0;
  /** How far the user's point was from here. NaN unless a point was snapped. */
  distance = NaN;

  atNode(node: number): this {
    this.node = node;
    this.street = AT_NODE;
    this.distance = NaN;
    return this;
  }
}
