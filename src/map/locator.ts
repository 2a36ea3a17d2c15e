import { described, InputError } from '../base/errors.js';
import type { Ids } from '../base/ids.js';
import type { RouteMap } from './map.js';
import { OFF_MAP, type PlaceList } from './places.js';
import type { Space } from './space.js';
import { spaceOf } from './spaces.js';

/** Looks up the ids and cells that users give. A point on a graph is only noted, and is snapped later by a `Placer`. */
export class Locator {
  /** For the points that are to be snapped, whether they are in degrees. */
  readonly pointKinds = new Set<boolean>();

  /** Set if a route may have to pass a node in one direction. */
  needsStreets = false;
  /** Set if the starts have departures of their own. */
  hasDepartures = false;
  /** The names of `--places`, if the queries use those. */
  named?: Ids;

  readonly space: Space;

  constructor(readonly map: RouteMap) {
    this.space = spaceOf(map);
  }

  /** With `named`, the list also keeps the id for a report. */
  addId(list: PlaceList, id: string, named = true): void {
    const { space } = this;
    if (!space.hasIds) throw new InputError('a place on a grid is an x and a y, not an id');
    let name = id;
    let node = space.nodeNamed(id);
    // Our own files put an apostrophe before an id that a spreadsheet would run as a formula.
    if (node === OFF_MAP && /^'+\s*[=+@-]/.test(id)) {
      name = id.slice(1);
      node = space.nodeNamed(name);
    }
    list.addNode(node, named ? name : undefined);
  }

  /** A zone is the node with its id, unless the map's nodes have zones of their own. */
  addZone(list: PlaceList, id: string): void {
    const node = this.space.nodeOfZone(id);
    node === undefined ? this.addId(list, id) : list.addNode(node, id);
  }

  /** With `degrees`, x is a longitude and y a latitude. On a map with floors, z is the number of one. */
  addPoint(list: PlaceList, x: number, y: number, degrees = false, z = NaN): void {
    const { space } = this;
    if (!(Number.isFinite(x) && Number.isFinite(y)))
      throw new InputError(`${described(x)}, ${described(y)} is not a point`);
    this.expectPoints(degrees);
    if (space.cells?.hasFloors) list.addPoint(space.nodeAt(x, y, degrees, z || 0), x, y, z || 0);
    else list.addPoint(space.nodeAt(x, y, degrees), x, y, space.hasHeights ? z : NaN);
  }

  /** A cell, with the coordinates that a report shows for it. */
  addCell(list: PlaceList, cell: number): void {
    this.addPoint(list, this.space.xOf(cell), this.space.yOf(cell));
  }

  /** Expects all that `other` has met. */
  expectAs(other: { pointKinds: Iterable<boolean>; needsStreets: boolean }): void {
    for (const degrees of other.pointKinds) this.expectPoints(degrees);
    this.needsStreets ||= other.needsStreets;
  }

  /** Throws if the map's costs depend on a departure, and the starts have none. */
  checkDepartures(): void {
    if (Number.isNaN(this.space.timetable?.depart) && !this.hasDepartures)
      throw new InputError(
        '--speeds has columns by the time of day. Give --depart or a column depart, or choose one column with --speed-column',
      );
  }

  /** Throws unless such points can be put on this map. */
  expectPoints(degrees: boolean): void {
    if (this.space.snaps(degrees)) this.pointKinds.add(degrees);
  }
}
