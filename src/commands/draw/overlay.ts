// A report or a table of points as something to draw over its map.

import { InputError, quote } from '../../base/errors.js';
import { transformInto } from '../../formats/crs/into-map.js';
import type { Transform } from '../../formats/crs/transform.js';
import { linesIn } from '../../formats/geometry.js';
import { isRecord } from '../../formats/json.js';
import { openTableFile } from '../../formats/layers/formats.js';
import { LayerTable } from '../../formats/layers/layer-table.js';
import type { QueryOptions, TextOptions } from '../../formats/options.js';
import { checkNamedColumns, readPoints } from '../../formats/queries/points.js';
import { kindOf, openReportTable, textReader } from '../../formats/reports/reader.js';
import type { Header } from '../../formats/table/header.js';
import type { Table } from '../../formats/table/table.js';
import { WGS84 } from '../../map/crs.js';
import type { Cells } from '../../map/grid/cells.js';
import type { RouteMap } from '../../map/map.js';
import type { SnapOptions } from '../../map/options.js';
import { AT_DEGREES, MISSING } from '../../map/places.js';
import { spaceOf } from '../../map/spaces.js';
import { isOnEarth } from '../../map/sphere.js';
import { placeSides } from '../../pipeline/by-source/side.js';
import type { Overlay } from '../../report/picture/scene.js';

/** If `map` is a graph, it must have kept its edge table. */
export async function readOverlay(path: string, map: RouteMap, options: TextOptions): Promise<Overlay> {
  const table = await openReportTable(await openTableFile(path, options.encoding), options);
  try {
    const reader = new OverlayReader(table, map);
    if (spaceOf(map).cells?.hasFloors === false && table.header?.has(['pathfloors', 'fromfloor', 'nextfloor']))
      throw InputError.of(path, "this report has several floors. Give the map's --floor as you did for the report");
    const kind = kindOf(table.header as Header)?.kind;
    if (kind === 'run' || kind === 'matrix') return await reader.routes();
    if (kind === 'loads' || kind === 'field') return await reader[kind]();
    if (kind === 'reach') return await reader.areas();
    throw InputError.of(path, 'this report has nothing to draw');
  } finally {
    table.close();
  }
}

/** The x and y in a picture of each point in a table, as it was given. One that is an unknown id is left out. */
export async function readMarks(path: string, map: RouteMap, options: QueryOptions & SnapOptions): Promise<number[][]> {
  const read = await readPoints(path, map, options);
  checkNamedColumns([read], options);
  // The points are placed only for the notes on those that miss the map.
  await placeSides(map, read, read, options);
  const { nodes, points, heights } = read.places;
  const fromDegrees = nodes.includes(AT_DEGREES) ? transformInto(map, WGS84) : undefined;
  if (points)
    return [...nodes.keys()]
      .filter((i) => nodes[i] !== MISSING)
      .map((i) =>
        inPicture(map, [[points[2 * i], points[2 * i + 1]]], fromDegrees, spaceOf(map).cells && heights?.[i]),
      );
  return [...nodes].filter((node) => node >= 0).map((node) => spaceOf(map).lineThrough([node]));
}

/** Turns `[x, y]` pairs in a user's coordinates into a line in a picture's. */
export function inPicture(map: RouteMap, points: unknown[], transform?: Transform, level?: number): number[] {
  const space = spaceOf(map);
  const line: number[] = [];
  for (const point of points) {
    const given = Array.isArray(point) ? [Number(point[0]), Number(point[1])] : [NaN, NaN];
    const [x, y] = transform?.(given[0], given[1]) ?? given;

    // Points in degrees may be for a map in other units.
    const scale = space.perDegree && isOnEarth(x, y) ? space.perDegree : 1;
    line.push(x * scale, y * scale);
  }
  return space.inPicture(line, level);
}

class OverlayReader {
  private readonly header: Header;
  private readonly hasGeometry: boolean;
  private readonly transform?: Transform;
  private readonly textOf: (text: string) => string;

  constructor(
    private readonly table: Table,
    private readonly map: RouteMap,
  ) {
    this.header = table.header as Header;
    // A geometry does not tell its floors.
    this.hasGeometry =
      table instanceof LayerTable && table.layer.hasGeometry === true && !spaceOf(map).cells?.hasFloors;
    this.textOf = textReader(table);
    // A report in the coordinates of a map without a system does not name one either.
    if (this.hasGeometry && map.crs) this.transform = table.locating(() => transformInto(map, table.crs));
  }

  async routes(): Promise<Overlay> {
    const { table, map } = this;
    const lines: number[][] = [];
    const [path] = this.header.matches(['path']);
    if (!this.hasGeometry && path === undefined) throw this.lacks('its routes. Make it with --paths, or as GeoJSON');
    const space = spaceOf(map);
    const floors = space.cells?.hasFloors ? this.column('pathfloors') : -1;
    const [tour] = this.header.has(['leg']) ? this.header.matches(['tour']) : [];
    const tours: string[] = [];
    await table.forEach((fields) => {
      if (this.hasGeometry)
        lines.push(...linesIn((table as LayerTable).geometry).map((line) => inPicture(this.map, line, this.transform)));
      else if (fields[path] !== '') {
        const steps = listIn(fields[path]);
        const levels = floors < 0 ? [] : listIn(fields[floors]).map((name) => space.cells?.levelNamed(String(name)));
        const line = space.hasIds
          ? space.lineThrough(steps.map((id) => this.node(String(id))))
          : floors < 0
            ? inPicture(map, steps)
            : steps.flatMap((step, i) => inPicture(map, [step], undefined, levels[i]));
        lines.push(line.length > 2 ? line : [...line, ...line]);
      }
      while (tour !== undefined && tours.length < lines.length) tours.push(this.textOf(fields[tour]));
    });
    return { kind: 'routes', lines, tours: tour === undefined ? undefined : tours };
  }

  async areas(): Promise<Overlay> {
    if (!this.hasGeometry) throw this.lacks('its areas. Make it as GeoJSON');
    const areas: { within: number; rings: number[][] }[] = [];
    const within = this.numbers('within');
    await this.table.forEach((fields) => {
      const { geometry } = this.table as LayerTable;
      const polygons = isRecord(geometry) && Array.isArray(geometry.coordinates) ? geometry.coordinates : [];
      const rings = linesIn({
        type: 'MultiLineString',
        coordinates: isRecord(geometry) && geometry.type === 'Polygon' ? polygons : polygons.flat(),
      });
      areas.push({ within: within(fields), rings: rings.map((ring) => inPicture(this.map, ring, this.transform)) });
    });
    return { kind: 'areas', areas };
  }

  async field(): Promise<Overlay> {
    const costs = new Float64Array(this.map.nodeCount).fill(NaN);
    const [place, cost] = [this.places('node', ''), this.numbers('cost')];
    // An inner node's number is past the end of `costs`, so its cost is ignored.
    await this.table.forEach((fields) => {
      costs[place(fields)] = cost(fields);
    });
    return { kind: 'field', costs };
  }

  /** Both directions of an edge are drawn as one. */
  async loads(): Promise<Overlay> {
    const { table } = this;
    const space = spaceOf(this.map);
    const totals = new Map<string, number>();
    const load = this.numbers('load');
    const [edge, ends] = space.hasIds
      ? [this.column('edge'), []]
      : [-1, ['from', 'to'].map((end) => this.places('', end))];
    await table.forEach((fields) => {
      const cells = ends.map((end) => end(fields)).sort((a, b) => a - b);
      const name = space.hasIds ? this.textOf(fields[edge]) : cells.join();
      totals.set(name, (totals.get(name) ?? 0) + load(fields));
    });
    const linesOf = (name: string): number[][] =>
      space.hasIds ? space.linesOfStep([name]) : [space.pictureOf(name.split(',').map(Number))];
    const drawn = [...totals].flatMap(([name, total]) => linesOf(name).map((line) => ({ line, total })));
    if (drawn.length === 0 && totals.size > 0) throw InputError.of(table.path, 'none of its edges is in this map');
    return {
      kind: 'loads',
      lines: drawn.map(({ line }) => line),
      loads: drawn.map(({ total }) => total),
    };
  }

  /** Reads a graph's node from the column `node`, or a cell from the x and y whose names start with `prefix`. */
  private places(node: string, prefix: string): (fields: string[]) => number {
    const space = spaceOf(this.map);
    if (space.hasIds) {
      const column = this.column(node);
      return (fields) => this.node(this.textOf(fields[column]));
    }
    const [x, y] = ['x', 'y'].map((axis) => this.numbers(prefix + axis));
    const cells = space.cells as Cells;
    const floor = cells.hasFloors ? this.column(`${prefix}floor`) : -1;
    return (fields) => {
      const cell = cells.at(x(fields), y(fields), floor < 0 ? 0 : cells.levelNamed(this.textOf(fields[floor])));
      if (cell >= 0) return cell;
      throw new InputError(`${x(fields)},${y(fields)} is not on this map`);
    };
  }

  private node(id: string): number {
    const node = spaceOf(this.map).nodeNamed(id);
    if (node >= 0) return node;
    throw new InputError(`the node ${quote(id)} is not in this map. Give the map's options as you did for the report`);
  }

  private numbers(key: string): (fields: string[]) => number {
    const column = this.column(key);
    const numbers = this.table.numbers(key, column);
    return (fields) => (fields[column] === '' ? NaN : numbers.read(fields[column]));
  }

  private column(key: string): number {
    const [column] = this.header.matches([key]);
    if (column !== undefined) return column;
    const { cells } = spaceOf(this.map);
    throw this.lacks(`the columns for ${cells?.hasFloors ? 'several floors' : cells ? 'a grid' : 'a graph'}`);
  }

  private lacks(what: string): InputError {
    return InputError.of(this.table.path, `this report does not have ${what}`);
  }
}

function listIn(text: string): unknown[] {
  try {
    const list: unknown = JSON.parse(text);
    if (Array.isArray(list)) return list;
  } catch {}
  throw new InputError(`${quote(text)} is not a path`);
}
