// The columns that describe a route, in any report that has routes.

import { IntList } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import type { TextColumn } from '../../base/text-column.js';
import type { Cells } from '../../map/grid/cells.js';
import type { RouteMap } from '../../map/map.js';
import type { Places } from '../../map/places.js';
import { edgeId } from '../../map/roads/edge-table.js';
import type { PackedCells, Space } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import type { Spot } from '../../map/spot.js';
import type { Router } from '../../routing/router.js';
import { NULL_TEXT, type ValueType } from '../layers/values.js';
import { rounded } from '../number-text.js';
import type { KeptColumn } from '../queries/query-list.js';
import { nameKey } from '../table/header.js';
import type { Field, RowEncoder } from './format.js';
import { GeometryWriter, type Surface } from './geometry-field.js';
import { ItemTexts } from './item-texts.js';

export interface RouteDetails {
  paths?: boolean;
  edges?: boolean;
  timing?: boolean;
  /** How many decimals costs and sums may have. */
  round?: number;
  /** Set if rows have a geometry. */
  surface?: Surface;
}

export function fieldsOf(type: Field['type'], ...names: string[]): Field[] {
  return names.map((name) => ({ name, type }));
}

/** With `hasNames`, the ends are names from `--places`. */
export function endFields(map: RouteMap, hasNames = false): Field[] {
  return hasNames ? fieldsOf('text', 'start', 'goal') : [...placeFields(map, 'start'), ...placeFields(map, 'goal')];
}

/** A graph's node under `name`, or a cell as `name_x`, `name_y` and any `name_floor`. Without a name they are `node`, or `x` and `y`. */
export function placeFields(map: RouteMap, name?: string): Field[] {
  const { hasIds, cells } = spaceOf(map);
  if (hasIds) return fieldsOf('text', name ?? 'node');
  const [x, y, floor] = ['x', 'y', 'floor'].map((axis) => (name ? `${name}_${axis}` : axis));
  const isWhole = map.kind !== 'any-angle' && cells?.floors.every(({ grid }) => !grid.frame);
  return [...fieldsOf(isWhole ? 'integer' : 'number', x, y), ...(cells?.hasFloors ? fieldsOf('text', floor) : [])];
}

/** Fills the fields of `placeFields`. `OFF_MAP` leaves them empty. */
export function writePlace(row: RowEncoder, space: Space, place: number): void {
  if (!space.hasIds) {
    row.number(place < 0 ? NaN : space.xOf(place));
    row.number(place < 0 ? NaN : space.yOf(place));
    if (space.cells?.hasFloors) place < 0 ? row.missing() : row.text(space.cells.floorOf(place).name);
  } else if (place < 0) row.missing();
  else {
    const number = space.numberOf(place);
    number < 0 ? row.text(space.placeOf(place) as string) : row.digits(number);
  }
}

/** A cell or an id as it was given, and for a point on a graph the node of its `spot`. */
export function writeEnd(
  row: RowEncoder,
  space: Space,
  { points, heights, names }: Places,
  index: number,
  spot: Spot,
): void {
  if (names) row.textAt(names, index);
  else if (!space.hasIds) {
    row.number((points as Float64Array)[2 * index]);
    row.number((points as Float64Array)[2 * index + 1]);
    if (space.cells?.hasFloors) {
      const floor = space.cells.floors[heights?.[index] ?? -1];
      floor ? row.text(floor.name) : row.missing();
    }
  } else if (spot.idNumber >= 0) row.digits(spot.idNumber);
  else writePlace(row, space, space.placeOfSpot(spot));
}

/** The columns that `DetailWriter` fills. A sum whose name is among `others` gets `sum_` before it. */
export function detailFields(map: RouteMap, { paths, edges, timing }: RouteDetails, others: Field[]): Field[] {
  const fields = [
    ...(paths ? fieldsOf(spaceOf(map).hasIds ? 'texts' : 'points', 'path') : []),
    ...(paths && spaceOf(map).cells?.hasFloors ? fieldsOf('texts', 'path_floors') : []),
    ...(edges ? fieldsOf('texts', 'edges') : []),
    ...(timing ? fieldsOf('number', 'micros') : []),
  ];
  const isTaken = (name: string): boolean => [...others, ...fields].some((field) => field.name === name);
  for (const { name } of spaceOf(map).measures) {
    if (isTaken(name) && isTaken(`sum_${name}`)) throw new InputError(`--sum ${quote(name)} is given twice`);
    fields.push({ name: isTaken(name) ? `sum_${name}` : name, type: 'number' });
  }
  return fields;
}

/** A field for each column, with `prefix` before a name that is among `others` in any case or spacing. */
export function copiedFields(columns: KeptColumn[], prefix: string, others: Field[]): Field[] {
  const taken = new Set(others.map(({ name }) => nameKey(name)));
  return columns.map(({ name: wanted, type }) => {
    let name = wanted;
    while (taken.has(nameKey(name))) name = prefix + name;
    taken.add(nameKey(name));
    return { name, type: 'text', stored: type };
  });
}

const LITERALS = ['integer', 'number', 'decimal', 'boolean', 'json'];

/** Fills the field of a kept column. */
export function writeKept(row: RowEncoder, values: TextColumn, index: number, type?: ValueType): void {
  const { bytes, offsets } = values;
  if (offsets[index + 1] - offsets[index] === 1 && bytes[offsets[index]] === NULL_TEXT.charCodeAt(0)) row.missing();
  else if (type && LITERALS.includes(type.kind)) row.literalAt(values, index);
  else row.textAt(values, index);
}

/** Writes the path, the edges, the time and the sums of a router's last answer. */
export class DetailWriter {
  private readonly edges = new IntList();
  private readonly geometries?: GeometryWriter;
  private readonly cells = new IntList();
  private readonly texts: Record<'places' | 'edges' | 'shortcuts', ItemTexts>;

  constructor(
    private readonly router: Router,
    private readonly details: RouteDetails,
    private readonly row: RowEncoder,
  ) {
    const { space } = router;
    this.texts = {
      places: new ItemTexts(row, (place) =>
        space.hasIds ? row.textItem(space.placeOf(place) as string) : row.pointItem(space.xOf(place), space.yOf(place)),
      ),
      edges: new ItemTexts(row, (edge) => row.textItem(edgeId(space.edges, edge))),
      shortcuts: new ItemTexts(row, (shortcut) => this.writeShortcut(shortcut)),
    };
    this.geometries = details.surface && new GeometryWriter(details.surface);
  }

  write(found: boolean, micros: number): void {
    const { router, details, row } = this;
    const { measures } = router.space;
    if (details.paths) found ? this.writePath() : row.missing();
    if (details.paths && router.space.cells?.hasFloors) found ? this.writeFloors(router.space.cells) : row.missing();
    if (details.edges) found ? this.writeEdges() : row.missing();
    if (details.timing) row.tenths(micros);
    for (let i = 0; i < measures.length; i++)
      row.number(found ? rounded(router.last.sum(measures[i]), details.round) : NaN);
  }

  /** The last field of a row, if the report has it. */
  writeGeometry(found: boolean): void {
    const { geometries, row } = this;
    if (geometries)
      row.geometry(found ? geometries.lines([this.router.last.line(geometries.surface.spherical)]) : undefined);
  }

  private writePath(): void {
    const { row, texts } = this;
    const { space, last, outcome } = this.router;
    const { plainWidth: width } = space;
    row.beginList();
    if (!width) texts.places.write(last.places());
    else if (!outcome.packed) {
      const { items, length } = last.places();
      row.cellItems(items, 0, length, width);
    } else {
      const { shortcuts, before } = outcome.packed as PackedCells;
      row.cellItems(outcome.path.items, 0, before, width);
      texts.shortcuts.write(shortcuts);
      row.cellItems(outcome.path.items, before + 1, outcome.path.length, width);
    }
    row.endList();
  }

  /** Without its first cell, which ends whatever comes before it. */
  private writeShortcut(shortcut: number): void {
    const { cells, router } = this;
    cells.length = 0;
    (router.outcome.packed as PackedCells).unpack(shortcut, cells);
    this.row.cellItems(cells.items, 1, cells.length, router.space.plainWidth as number);
  }

  private writeFloors(cells: Cells): void {
    const { row } = this;
    row.beginList();
    for (const cell of this.router.last.places().view()) row.textItem(cells.floorOf(cell).name);
    row.endList();
  }

  private writeEdges(): void {
    const { edges, row } = this;
    edges.length = 0;
    this.router.last.listEdges(edges);
    row.beginList();
    this.texts.edges.write(edges);
    row.endList();
  }
}
