import { AT_DEGREES, needsSnapping, OFF_MAP, type Places } from '../places.js';
import type { Placer } from '../space.js';
import { Spot } from '../spot.js';
import { FragmentSearch } from './fragment-search.js';
import type { Graph } from './graph.js';
import { spotOfInner } from './inner-nodes.js';
import { type Role, Snapper } from './snap/snapper.js';
import type { Snapping } from './snap/snapping.js';

export class RoadPlacer implements Placer {
  private readonly fragments?: FragmentSearch;
  private readonly plane?: Snapper;
  private readonly sphere?: Snapper;
  private readonly trial = new Spot();

  /** `snapping` must have an index for each kind of point that will come. */
  constructor(
    private readonly map: Graph,
    snapping?: Snapping,
  ) {
    if (!snapping) return;
    if (snapping.streets && snapping.fragments)
      this.fragments = new FragmentSearch(map, snapping.streets, snapping.fragments);
    this.plane = snapping.plane && new Snapper(snapping, snapping.plane);
    this.sphere = snapping.sphere && new Snapper(snapping, snapping.sphere);
  }

  place(places: Places, index: number, spot: Spot): Spot {
    const node = places.nodes[index];
    if (node >= this.map.nodeCount) return spotOfInner(this.map, node, spot);
    if (!needsSnapping(places, index)) return spot.atNode(node);
    this.snapperFor(places, index).snap(spot.from(places, index));
    return spot;
  }

  separates(start: Spot, goal: Spot): boolean {
    return this.fragments?.separates(start, goal) ?? false;
  }
  move(places: Places, index: number, spot: Spot, role: Role): boolean {
    return needsSnapping(places, index) && this.snapperFor(places, index).move(spot, role);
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
