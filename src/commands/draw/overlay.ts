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
import { cellAt, columnAndRow } from '../../map/grid/frame.js';
import { cellLine, lineOf } from '../../map/lines.js';
import { coordinatesOf, MISSING, type RouteMap } from '../../map/map.js';
import type { SnapOptions } from '../../map/options.js';
import { AT_DEGREES } from '../../map/places.js';
import { edgeId } from '../../map/roads/edge-table.js';
import { drawableEdges, type Graph, nodeNamed } from '../../map/roads/graph.js';
import { isOnEarth } from '../../map/sphere.js';
import { placeSides } from '../../pipeline/by-source/side.js';
import { lineFinder } from '../../report/picture/route-line.js';
import type { Overlay } from '../../report/picture/scene.js';

/** A graph must have kept its edges. */
export async function readOverlay(path: string, map: RouteMap, options: TextOptions): Promise<Overlay> {
  const table = await openReportTable(await openTableFile(path, options.encoding), options);
  try {
    const reader = new OverlayReader(table, map);
    const kind = kindOf(table.header as Header)?.kind;
    if (kind === 'run' || kind === 'matrix') return await reader.routes();
    if (kind === 'loads' || kind === 'field') return await reader[kind]();
    if (kind === 'reach') return await reader.areas();
    throw InputError.at(path, undefined, 'this report has nothing to draw');
  } finally {
    table.close();
  }
}

/** The x and y in a picture of each point in a table, as it was given. One that is an unknown id is left out. */
export async function readMarks(path: string, map: RouteMap, options: QueryOptions & SnapOptions): Promise<number[][]> {
  const read = await readPoints(path, map, options);
  checkNamedColumns([read], options);
  // This gives the notes on points that miss the map.
  await placeSides(map, read, read, options);
  const { nodes, points } = read.places;
  const fromDegrees = nodes.includes(AT_DEGREES) ? transformInto(map, WGS84) : undefined;
  if (points)
    return [...nodes.keys()]
      .filter((i) => nodes[i] !== MISSING)
      .map((i) => inPicture(map, [[points[2 * i], points[2 * i + 1]]], fromDegrees));
  return [...nodes].filter((node) => node >= 0).map((node) => coordinatesOf(map, node));
}

/** From `[x, y]` pairs as users see them. */
function inPicture(map: RouteMap, points: unknown[], transform?: Transform): number[] {
  return points.flatMap((point) => {
    const given = Array.isArray(point) ? point.map(Number) : [NaN, NaN];
    const [x, y] = transform?.(given[0], given[1]) ?? given;
    if (map.kind === 'grid') return columnAndRow(map, x, y);
    // Points in degrees may be for a map in other units.
    const scale = map.perDegree && isOnEarth(x, y) ? map.perDegree : 1;
    return [x * scale, y * scale];
  });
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
    this.hasGeometry = table instanceof LayerTable && table.layer.hasGeometry === true;
    this.textOf = textReader(table);
    // A report in the coordinates of a map without a system does not name one either.
    if (this.hasGeometry && map.crs) this.transform = table.locating(() => transformInto(map, table.crs));
  }

  async routes(): Promise<Overlay> {
    const { table, map } = this;
    const lines: number[][] = [];
    const [path] = this.header.matches(['path']);
    if (!this.hasGeometry && path === undefined) throw this.lacks('its routes. Make it with --paths, or as GeoJSON');
    const lineThrough = map.kind === 'graph' ? lineFinder(map) : undefined;
    await table.forEach((fields) => {
      if (this.hasGeometry)
        lines.push(...linesIn((table as LayerTable).geometry).map((line) => inPicture(this.map, line, this.transform)));
      else if (fields[path] !== '') {
        const steps = listIn(fields[path]);
        lines.push(lineThrough ? lineThrough(steps.map((id) => this.node(String(id)))) : inPicture(this.map, steps));
      }
    });
    return { kind: 'routes', lines };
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
    // An inner node falls outside the array.
    await this.table.forEach((fields) => {
      costs[place(fields)] = cost(fields);
    });
    return { kind: 'field', costs };
  }

  /** Both directions of an edge are drawn as one. */
  async loads(): Promise<Overlay> {
    const { map, table } = this;
    const totals = new Map<string, number>();
    const load = this.numbers('load');
    const [edge, ends] =
      map.kind === 'graph' ? [this.column('edge'), []] : [-1, ['from', 'to'].map((end) => this.places('', end))];
    await table.forEach((fields) => {
      const key =
        map.kind === 'graph'
          ? this.textOf(fields[edge])
          : ends
              .map((end) => end(fields))
              .sort((a, b) => a - b)
              .join();
      totals.set(key, (totals.get(key) ?? 0) + load(fields));
    });
    if (map.kind === 'grid') {
      const lineOfStep = (key: string): number[] => cellLine(map, key.split(',').map(Number));
      return { kind: 'loads', lines: [...totals.keys()].map(lineOfStep), loads: [...totals.values()] };
    }
    const edges = drawableEdges(map);
    const idOf = (row: number): string => edgeId(edges, (edges.edge?.[row] ?? 0) >> 1);
    const rows = [...edges.tail.keys()].filter((row) => totals.has(idOf(row)));
    if (rows.length === 0 && totals.size > 0)
      throw InputError.at(table.path, undefined, 'none of its edges is in this map');
    return {
      kind: 'loads',
      lines: rows.map((row) => lineOf(map, edges, row)),
      loads: rows.map((row) => totals.get(idOf(row)) ?? 0),
    };
  }

  /** Reads a graph's node from the column `node`, or a cell from the x and y whose names start with `prefix`. */
  private places(node: string, prefix: string): (fields: string[]) => number {
    const { map } = this;
    if (map.kind === 'graph') {
      const column = this.column(node);
      return (fields) => this.node(this.textOf(fields[column]));
    }
    const [x, y] = ['x', 'y'].map((axis) => this.numbers(prefix + axis));
    return (fields) => {
      const cell = cellAt(map, x(fields), y(fields));
      if (cell >= 0) return cell;
      throw new InputError(`${x(fields)},${y(fields)} is not on this map`);
    };
  }

  private node(id: string): number {
    const node = nodeNamed(this.map as Graph, id);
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
    if (column === undefined) throw this.lacks(`the columns for a ${this.map.kind}`);
    return column;
  }

  private lacks(what: string): InputError {
    return InputError.at(this.table.path, undefined, `this report does not have ${what}`);
  }
}

function listIn(text: string): unknown[] {
  try {
    const list: unknown = JSON.parse(text);
    if (Array.isArray(list)) return list;
  } catch {}
  throw new InputError(`${quote(text)} is not a path`);
}
