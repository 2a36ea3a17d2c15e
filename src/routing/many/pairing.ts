import { FragmentSearch } from '../../map/roads/fragment-search.js';
import type { Graph } from '../../map/roads/graph.js';
import { readSpot, Spot } from '../../map/spot.js';
import type { MatrixEnds, SpotSide } from './ends.js';

/** Says which spots a source and a target use: their nearest, unless no route joins those and one of them can move. */
export class Pairing {
  private readonly search?: FragmentSearch;
  private readonly movingTargets: Int32Array;
  private readonly spot = new Spot();
  private readonly source = new Spot();
  private sourceMoves = false;

  constructor(private readonly ends: MatrixEnds) {
    const { map, streets, fragments, sources, targets } = ends;
    const hasMoves = ({ firstSpot, spots }: SpotSide): boolean => spots.node.length >= firstSpot.length;
    const { firstSpot } = targets;
    this.movingTargets = hasMoves(targets)
      ? firstSpot.map((_, i) => i).filter((i) => firstSpot[i + 1] - firstSpot[i] > 1)
      : new Int32Array(0);
    if (streets && fragments && (hasMoves(sources) || hasMoves(targets)))
      this.search = new FragmentSearch(map as Graph, streets, fragments);
  }

  begin(source: number): void {
    const { firstSpot, spots } = this.ends.sources;
    this.sourceMoves = firstSpot[source + 1] - firstSpot[source] > 1;
    if (!this.search) return;
    readSpot(spots, firstSpot[source], this.source);
    if (!this.ends.backward) this.search.from(this.source);
  }

  /** Whether the source and `target` use their last spots. */
  moves(target: number): boolean {
    if (!this.search) return false;
    const { firstSpot, spots } = this.ends.targets;
    if (!this.sourceMoves && firstSpot[target + 1] - firstSpot[target] === 1) return false;
    readSpot(spots, firstSpot[target], this.spot);
    return !(this.ends.backward ? this.search.from(this.spot).reaches(this.source) : this.search.reaches(this.spot));
  }

  /** Whether the source keeps its nearest spot, and every target uses its last. */
  get isUsual(): boolean {
    const mayStay = this.ends.backward !== undefined || this.search?.mayReachConfined;
    return !this.sourceMoves && (!mayStay || this.movingTargets.every((target) => this.moves(target)));
  }
}
