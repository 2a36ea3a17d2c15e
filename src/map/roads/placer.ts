import { AT_DEGREES, needsSnapping, OFF_MAP, type Places } from '../places.js';
import type { Passages, Placer } from '../space.js';
import { AT_NODE, Spot } from '../spot.js';
import { Approaches } from './approaches.js';
import { FragmentSearch } from './fragment-search.js';
import type { Graph } from './graph.js';
import { spotOfInner } from './inner-nodes.js';
import { LEADS_IN } from './snap/fragments.js';
import { type Role, Snapper } from './snap/snapper.js';
import type { Snapping } from './snap/snapping.js';

export class RoadPlacer implements Placer {
  private readonly fragments?: FragmentSearch;
  private readonly plane?: Snapper;
  private readonly sphere?: Snapper;
  private readonly trial = new Spot();
  private readonly approaches?: Approaches;

  /** `snapping` must have an index for each kind of point that will come. */
  constructor(
    private readonly map: Graph,
    snapping?: Snapping,
  ) {
    const streets = snapping?.streets ?? map.inner?.streets;
    const isInDegrees = map.geographic || (!map.crs && snapping?.sphere !== undefined && !snapping.plane);
    this.approaches = streets && new Approaches(map, streets, map.perDegree ?? (isInDegrees ? 1 : undefined));
    if (!snapping) return;
    if (snapping.streets && snapping.fragments)
      this.fragments = new FragmentSearch(map, snapping.streets, snapping.fragments);
    this.plane = snapping.plane && new Snapper(snapping, snapping.plane);
    this.sphere = snapping.sphere && new Snapper(snapping, snapping.sphere);
  }

  place(places: Places, index: number, spot: Spot, arriving = false): Spot {
    const node = places.nodes[index];
    if (node >= this.map.nodeCount) spotOfInner(this.map, node, spot);
    else if (!needsSnapping(places, index)) spot.atNode(node);
    else this.snapperFor(places, index).snap(spot.from(places, index));
    spot.depart = NaN;
    if (places.conditions) this.restrict(places, index, spot, arriving);
    return spot;
  }

  /** Applies a place's conditions to the spot that has just been found for it. */
  private restrict(places: Places, index: number, spot: Spot, arriving: boolean): void {
    const conditions = places.conditions as Float64Array;
    const [heading, kerb] = [conditions[3 * index], conditions[3 * index + 1]];
    spot.depart = conditions[3 * index + 2];
    if (kerb && spot.street !== AT_NODE && needsSnapping(places, index)) {
      const snapper = this.snapperFor(places, index);
      const side = snapper.side();
      if (side !== 0) this.approaches?.setKerb(spot, side, snapper.isAtVertex, kerb);
    }
    if (heading >= 0 && spot.node >= 0) this.approaches?.setHeading(spot, heading, arriving);
  }

  passages(goal: Spot, start: Spot): Passages | undefined {
    return this.approaches?.passages(goal, start);
  }

  separates(start: Spot, goal: Spot): boolean {
    return this.fragments?.separates(start, goal) ?? false;
  }
  move(places: Places, index: number, spot: Spot, role: Role): boolean {
    if (!needsSnapping(places, index) || !this.snapperFor(places, index).move(spot, role)) return false;
    if (places.conditions) this.restrict(places, index, spot, role === LEADS_IN);
    return true;
  }

  isConfined(places: Places, index: number, spot: Spot, role: Role): boolean {
    return needsSnapping(places, index) && this.snapperFor(places, index).isConfined(spot, role);
  }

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
