import { InputError } from '../errors.js';
import { nodeNamed } from './graph.js';
import { cellAt } from './grid.js';
import { OFF_MAP, type RouteMap } from './map.js';
import { Snapper } from './nearest-node.js';

/** Turns the places that users give into nodes, and notices when most of them miss the map. */
export class Locator {
  /** How far the last point was from its node. */
  snapDistance = 0;
  private readonly snappers: Snapper[] = [];
  private readonly tally = { places: 0, unknownIds: 0, missed: 0, swappedHits: 0 };

  constructor(
    readonly map: RouteMap,
    private readonly snapLimit?: number,
  ) {}

  byId(id: string): number {
    if (this.map.kind === 'grid') throw new InputError('a place on a grid is an x and a y, not an id');
    let node = nodeNamed(this.map, id);
    // Our own files put an apostrophe before an id that a spreadsheet would run as a formula.
    if (node === OFF_MAP && /^'+\s*[=+@-]/.test(id)) node = nodeNamed(this.map, id.slice(1));
    this.tally.places++;
    if (node === OFF_MAP) this.tally.unknownIds++;
    return node;
  }

  /** A grid's cell, or the graph's nearest node. With `degrees`, x is a longitude and y a latitude. */
  byPoint(x: number, y: number, degrees = false): number {
    const { map, tally } = this;
    if (!(Number.isFinite(x) && Number.isFinite(y))) throw new InputError(`${x}, ${y} is not a point`);
    if (map.kind === 'grid' && !map.frame && !(Number.isInteger(x) && Number.isInteger(y))) {
      throw new InputError(`${x}, ${y} is not a cell: a column and a row are whole numbers`);
    }
    const node = this.nearest(x, y, degrees);
    tally.places++;
    if (node === OFF_MAP) {
      tally.missed++;
      if (this.nearest(y, x, degrees) !== OFF_MAP) tally.swappedHits++;
    }
    return node;
  }

  /** Fails early if points cannot be placed on this map. */
  expectPoints(degrees: boolean): void {
    if (this.map.kind === 'graph') this.nearest(0, 0, degrees);
  }

  /** A likely cause, if most places missed the map. */
  diagnosis(): string | undefined {
    const { places, unknownIds, missed, swappedHits } = this.tally;
    if (2 * swappedHits > places) {
      return `${missed} of ${places} points miss the map, and ${swappedHits} would hit it with their axes swapped. x is the longitude or column, and y the latitude or row`;
    }
    if (2 * missed > places) return `${missed} of ${places} points miss the map. Are they in its units?`;
    if (2 * unknownIds > places)
      return `${unknownIds} of ${places} node ids are not in the map. Ids are text: 7, 07 and 7.0 differ`;
    if (!this.snappers[0]?.mayBeDegrees()) return undefined;
    return 'x and y were taken as points on a plane. If they are degrees, name the columns lon and lat';
  }

  private nearest(x: number, y: number, degrees: boolean): number {
    if (this.map.kind === 'grid') return cellAt(this.map, x, y);
    this.snappers[Number(degrees)] ??= new Snapper(this.map, degrees, this.snapLimit);
    const snapper = this.snappers[Number(degrees)];
    const node = snapper.snap(x, y);
    this.snapDistance = snapper.distance;
    return node;
  }
}
