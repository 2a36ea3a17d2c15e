// A file of polygons.

import Flatbush from 'flatbush';
import { FloatList, IntList } from '../base/arrays.js';
import { InputError, quote } from '../base/errors.js';
import { boundsOf } from '../map/lines.js';
import type { RouteMap } from '../map/map.js';
import type { Area } from '../map/space.js';
import { spaceOf } from '../map/spaces.js';
import { isOnEarth } from '../map/sphere.js';
import { crsOfPoints, transformInto } from './crs/into-map.js';
import { crsOfGeometry, parseGeometry, polygonsIn } from './geometry.js';
import { isRecord } from './json.js';
import { openTable, openTableFile } from './layers/formats.js';
import { LayerTable } from './layers/layer-table.js';
import type { TableOptions } from './options.js';
import type { TableLayout } from './table/dialect.js';
import { GEOMETRY_NAMES } from './table/header.js';

const COLUMN_NAMES = [...GEOMETRY_NAMES, 'polygon'];
const LAYOUT: TableLayout = {
  expected: 'polygons, or a column geometry that has them as WKT',
  isHeader: (header) => header.has(COLUMN_NAMES),
  isPlainRow: () => false,
  mayBeOneColumn: true,
};

/** In the map's coordinates. Undefined if the file has no rows. */
export async function readArea(path: string, map: RouteMap, options: TableOptions): Promise<Area | undefined> {
  const table = await openTable(await openTableFile(path, options.encoding), LAYOUT, options, 'polygons');
  try {
    const { perDegree = 1 } = spaceOf(map);
    const isLayer = table instanceof LayerTable && table.layer.hasGeometry;
    const column = isLayer ? -1 : table.locating(() => table.header?.find('the polygon', COLUMN_NAMES) as number);
    const stated = table.crs ?? crsOfGeometry(table.sample[0]?.[column]);
    const transform = table.locating(() => transformInto(map, crsOfPoints(stated, map, options)));
    const [edges, owners] = [new FloatList(), new IntList()];
    let count = 0;
    await table.forEach((fields) => {
      const geometry = isLayer ? table.geometry : fields[column] && parseGeometry(fields[column], 'polygon');
      const polygons = polygonsIn(geometry);
      if (polygons.length === 0 && isRecord(geometry) && !/^(?:Multi)?Polygon$/.test(String(geometry.type)))
        throw new InputError(`an area to avoid is a polygon, not a ${quote(String(geometry.type))}`);
      for (const rings of polygons) {
        for (const ring of rings) {
          const placed = ring.map(
            ([x, y]) => transform?.(x, y) ?? [x, y].map((own) => own * (isOnEarth(x, y) ? perDegree : 1)),
          );
          if (!placed.flat().every(Number.isFinite))
            throw new InputError("the polygon has no place in the map's system");
          for (const [i, vertex] of placed.entries()) {
            for (const value of [...vertex, ...placed[(i + 1) % placed.length]]) edges.push(value);
            owners.push(count);
          }
        }
        count++;
      }
    });
    return owners.length > 0 ? new Polygons(edges.view(), owners.view(), count) : undefined;
  } finally {
    table.close();
  }
}

/** A point is inside a polygon if a ray from it crosses that polygon's rings an odd number of times. */
class Polygons implements Area {
  private readonly byEdge: Flatbush;
  private readonly byPolygon: Flatbush;
  private readonly easts: Float64Array;

  /** `edges` has the x and y of both ends of each in turn, and `owners` its polygon, ascending. */
  constructor(
    private readonly edges: Float64Array,
    private readonly owners: Int32Array,
    count: number,
  ) {
    [this.byEdge, this.byPolygon, this.easts] = [
      new Flatbush(owners.length),
      new Flatbush(count),
      new Float64Array(count),
    ];
    for (let edge = 0, first = 0; edge < owners.length; edge++) {
      this.byEdge.add(...boxOf(this.edgeAt(edge)));
      if (owners[edge] === owners[edge + 1]) continue;
      const box = boxOf(edges.subarray(4 * first, 4 * edge + 4));
      this.easts[this.byPolygon.add(...box)] = box[2];
      first = edge + 1;
    }
    this.byEdge.finish();
    this.byPolygon.finish();
  }

  contains(x: number, y: number): boolean {
    return this.byPolygon.search(x, y, x, y).some((polygon) => {
      const isCrossed = (edge: number): boolean => {
        const [x1, y1, x2, y2] = this.edgeAt(edge);
        return this.owners[edge] === polygon && y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
      };
      return this.byEdge.search(x, y, this.easts[polygon], y, isCrossed).length % 2 === 1;
    });
  }

  isNear(line: number[]): boolean {
    return this.edgesNear(line).length > 0;
  }

  crosses(line: number[]): boolean {
    if (!this.isNear(line)) return false;
    for (let at = 0; at + 2 < line.length; at += 2) {
      const own = line.slice(at, at + 4);
      // Two segments whose boxes overlap meet if neither has both ends on one side of the other.
      const meets = (other: Float64Array): boolean =>
        sideOf(own, other[0], other[1]) * sideOf(own, other[2], other[3]) <= 0 &&
        sideOf(other, own[0], own[1]) * sideOf(other, own[2], own[3]) <= 0;
      if (this.edgesNear(own).some((edge) => meets(this.edgeAt(edge)))) return true;
    }
    return false;
  }

  hasVertexIn(ring: number[]): boolean {
    const sides = Array.from({ length: ring.length / 2 - 1 }, (_, i) => ring.slice(2 * i, 2 * i + 4));
    return this.edgesNear(ring).some((edge) => {
      const [x, y] = this.edgeAt(edge);
      return sides.every((side) => sideOf(side, x, y) === sideOf(sides[0], x, y));
    });
  }

  private edgeAt(edge: number): Float64Array {
    return this.edges.subarray(4 * edge, 4 * edge + 4);
  }

  private edgesNear(line: number[]): number[] {
    return line.some(Number.isNaN) ? [] : this.byEdge.search(...boxOf(line));
  }
}

function boxOf(line: ArrayLike<number>): [number, number, number, number] {
  return boundsOf([line]) as [number, number, number, number];
}

/** 1 if the point is to the left of the segment, -1 to the right, and 0 on its line. */
function sideOf(segment: ArrayLike<number>, x: number, y: number): number {
  return Math.sign((segment[2] - segment[0]) * (y - segment[1]) - (segment[3] - segment[1]) * (x - segment[0]));
}
