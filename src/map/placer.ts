import { OFF_MAP, type RouteMap } from './map.js';
import { AT_DEGREES, needsSnapping, type Places } from './places.js';
import type { Graph } from './roads/graph.js';
import { spotOfInner } from './roads/inner-nodes.js';
import { type Role, Snapper } from './roads/snap/snapper.js';
import type { Snapping } from './roads/snap/snapping.js';
import { Spot } from './spot.js';

/** One thread's way to turn any place into a spot. */
export class Placer {
  private readonly plane?: Snapper;
  private readonly sphere?: Snapper;
  private readonly trial = new Spot();

  /** `snapping` must have an index for each kind of point that will come. */
  constructor(
    readonly map: RouteMap,
    snapping?: Snapping,
  ) {
    if (map.kind === 'grid' || !snapping) return;
    this.plane = snapping.plane && new Snapper(snapping, snapping.plane);
    this.sphere = snapping.sphere && new Snapper(snapping, snapping.sphere);
  }

  place(places: Places, index: number, spot: Spot): Spot {
    const node = places.nodes[index];
    if (node >= this.map.nodeCount) return spotOfInner(this.map as Graph, node, spot);
    if (!needsSnapping(places, index)) return spot.atNode(node);
    this.snapperFor(places, index).snap(spot.from(places, index));
    return spot;
  }

  /** Moves a point's `spot` off the fragments that it is confined to, and says whether it could. A node never moves. */
  move(places: Places, index: number, spot: Spot, role: Role): boolean {
    return needsSnapping(places, index) && this.snapperFor(places, index).move(spot, role);
  }

  /** Whether a point's `spot` can be joined only to fragments. */
  isConfined(places: Places, index: number, spot: Spot, role: Role): boolean {
    return needsSnapping(places, index) && this.snapperFor(places, index).isConfined(spot, role);
  }

  /** Whether a point would be on the map with its x and y swapped. */
  hitsSwapped(places: Places, index: number): boolean {
    const trial = this.trial.from(places, index);
    [trial.x, trial.y] = [trial.y, trial.x];
    this.snapperFor(places, index).snap(trial);
    return trial.node !== OFF_MAP;
  }

  /** A map that is known to be in degrees has no plane. */
  private snapperFor({ nodes }: Places, index: number): Snapper {
    return ((nodes[index] === AT_DEGREES ? undefined : this.plane) ?? this.sphere) as Snapper;
  }
}
