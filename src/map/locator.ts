import { InputError } from '../base/errors.js';
import { cellAt } from './grid/frame.js';
import { OFF_MAP, type RouteMap } from './map.js';
import { AT_DEGREES, AT_POINT, type PlaceList } from './places.js';
import { nodeNamed } from './roads/graph.js';
import { checkCanSnap } from './roads/snap/snapping.js';
import { nodeOfZone } from './roads/zones.js';

/** Looks up the ids and cells that users give. A point on a graph is only noted, and is snapped later by a `Placer`. */
export class Locator {
  /** For the points that are to be snapped, whether they are in degrees. */
  readonly pointKinds = new Set<boolean>();

  constructor(readonly map: RouteMap) {}

  /** With `named`, the list also keeps the id for a report. */
  addId(list: PlaceList, id: string, named = true): void {
    const { map } = this;
    if (map.kind === 'grid') throw new InputError('a place on a grid is an x and a y, not an id');
    let name = id;
    let node = nodeNamed(map, id);
    // Our own files put an apostrophe before an id that a spreadsheet would run as a formula.
    if (node === OFF_MAP && /^'+\s*[=+@-]/.test(id)) {
      name = id.slice(1);
      node = nodeNamed(map, name);
    }
    list.addNode(node, named ? name : undefined);
  }

  /** A zone is the node with its id, unless the map's nodes have zones of their own. */
  addZone(list: PlaceList, id: string): void {
    const { map } = this;
    if (map.kind === 'grid' || !map.zones) {
      this.addId(list, id);
      return;
    }
    list.addNode(nodeOfZone(map.zones, id), id);
  }

  /** With `degrees`, x is a longitude and y a latitude. */
  addPoint(list: PlaceList, x: number, y: number, degrees = false, z = NaN): void {
    const { map } = this;
    if (!(Number.isFinite(x) && Number.isFinite(y))) throw new InputError(`${x}, ${y} is not a point`);
    if (map.kind === 'graph') {
      this.expectPoints(degrees);
      list.addPoint(degrees ? AT_DEGREES : AT_POINT, x, y, map.heights ? z : NaN);
      return;
    }
    if (!map.frame && !(Number.isInteger(x) && Number.isInteger(y)))
      throw new InputError(`${x}, ${y} is not a cell: a column and a row are whole numbers`);
    list.addPoint(cellAt(map, x, y), x, y);
  }

  /** Throws unless such points can be put on this map. */
  expectPoints(degrees: boolean): void {
    if (this.map.kind === 'grid' || this.pointKinds.has(degrees)) return;
    checkCanSnap(this.map, degrees);
    this.pointKinds.add(degrees);
  }
}
