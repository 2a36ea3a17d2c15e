// The connect phase: Harabor, Uras, Stuckey and Koenig, "Regarding Jump Point Search and Subgoal Graphs", 2019.

import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import { straightCost } from '../../map/any-angle/any-angle.js';
import { TautArcs } from '../../map/any-angle/arcs.js';
import { STRAIGHT } from '../../map/grid/moves.js';
import { isUniformGrid, type RouteMap } from '../../map/map.js';
import { Seeds } from '../../map/seeds.js';
import { JumpScanner } from '../grid/jumps.js';
import type { Hierarchy } from './hierarchy.js';

/** The way from one end of a query onto the hierarchy: its own seeds, or else its cell's first jump points or corners. */
export class ConnectPhase extends Seeds {
  private readonly scanner?: JumpScanner;
  private readonly sight?: TautArcs;
  private node = 0;

  constructor(
    private readonly map: RouteMap,
    private readonly hierarchy: Hierarchy,
  ) {
    super();
    if (map.kind === 'grid' && hierarchy.jumpDistances) this.scanner = new JumpScanner(map, hierarchy.jumpDistances);
    if (map.kind === 'any-angle') this.sight = new TautArcs(map, 0);
  }

  /** `end` has the map's nodes, and this then has the hierarchy's vertices. */
  connect(end: Seeds): this {
    const { vertexOf } = this.hierarchy;
    this.node = end.nodes[0];
    if (vertexOf[this.node] >= 0) {
      this.count = 0;
      for (let i = 0; i < end.count; i++) this.add(vertexOf[end.nodes[i]], end.offsets[i]);
      return this;
    }
    this.scanner?.scan(this.node, this);
    this.sight?.seed(this.node, this);
    // A jump point has its direction in its low bits.
    const shift = this.scanner ? 3 : 0;
    for (let i = 0; i < this.count; i++) this.nodes[i] = vertexOf[this.nodes[i] >> shift];
    return this;
  }

  /** The length of a straight run to `target` that does not get as far as the hierarchy, else Infinity. */
  directPath(target: number): number {
    if (this.hierarchy.vertexOf[this.node] >= 0) return Infinity;
    if (this.sight?.sees(this.node, target)) return straightCost(this.map as AnyAngle, this.node, target);
    return this.scanner?.segmentTo(target)?.length() ?? Infinity;
  }
}

/**
 * The cost on the map of a length in its hierarchy is `length / unit * stepCost`. Dividing first keeps whole ones
 * whole.
 */
export function scaleOf(map: RouteMap): { unit: number; stepCost: number } {
  return { unit: map.kind === 'grid' ? STRAIGHT : 1, stepCost: isUniformGrid(map) ? map.minCost : 1 };
}
