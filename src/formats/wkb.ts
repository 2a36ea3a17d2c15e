// Well-known binary (ISO 19125 and SQL/MM), with PostGIS's flags. No library for it reads curves.

import { damaged } from '../base/errors.js';
import type { Position } from '../map/lines.js';
import { checkLimit } from './limits.js';

const TYPES = [
  ...['', 'Point', 'LineString', 'Polygon', 'MultiPoint', 'MultiLineString', 'MultiPolygon', 'GeometryCollection'],
  ...[
    'CircularString',
    'CompoundCurve',
    'CurvePolygon',
    'MultiCurve',
    'MultiSurface',
    '',
    '',
    'Surface',
    'Surface',
    'Polygon',
  ],
];
/** An arc becomes segments of at most this angle, which fall short of its length by under 1 in 50,000. */
const ARC_STEP = Math.PI / 180;

interface Shape {
  type: string;
  coordinates?: unknown[];
  geometries?: Shape[];
}

/** As in GeoJSON. A curve becomes a line, and of a surface of many faces only the type is given. */
export function parseWkb(bytes: Uint8Array): Shape {
  try {
    return new WkbReader(bytes).shape(0);
  } catch (error) {
    throw damaged(error, 'geometry');
  }
}

/** Whether these bytes start as WKB does. */
export function looksLikeWkb(bytes: Uint8Array): boolean {
  if (bytes.length < 9 || bytes[0] > 1) return false;
  const code = new DataView(bytes.buffer, bytes.byteOffset).getUint32(1, bytes[0] === 1) & 0x0fffffff;
  return code < 4000 && Boolean(TYPES[code % 1000]);
}

class WkbReader {
  private readonly view: DataView;
  private at = 0;

  constructor(bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  shape(depth: number): Shape {
    checkLimit('nesting', depth);
    const { view } = this;
    const isLittle = view.getUint8(this.at++) === 1;
    const count = (): number => view.getUint32(this.skip(4), isLittle);
    const code = count();
    const [type, thousands] = [TYPES[(code & 0xffff) % 1000], Math.floor((code & 0xffff) / 1000)];
    const [hasZ, hasM] = [code >>> 31 || thousands & 1, (code >>> 30) & 1 || thousands >> 1];
    if (!type) throw new Error('its type is unknown');
    if (code & 0x20000000) count();
    const position = (): Position => {
      const at = this.skip(8 * (2 + hasZ + hasM));
      const point: Position = [view.getFloat64(at, isLittle), view.getFloat64(at + 8, isLittle)];
      if (hasZ) point.push(view.getFloat64(at + 16, isLittle));
      return point;
    };
    const list = <T>(item: () => T): T[] => {
      const items: T[] = [];
      for (let left = count(); left > 0; left--) items.push(item());
      return items;
    };
    const parts = (): Shape[] => list(() => this.shape(depth + 1));
    if (type === 'Point') return { type, coordinates: position() };
    if (type === 'LineString') return { type, coordinates: list(position) };
    if (type === 'CircularString') return { type: 'LineString', coordinates: alongArcs(list(position)) };
    if (type === 'CompoundCurve')
      return {
        type: 'LineString',
        coordinates: parts().flatMap(({ coordinates = [] }, i) => coordinates.slice(Math.sign(i))),
      };
    if (type === 'MultiPoint' || type === 'MultiLineString' || type === 'MultiCurve')
      return { type: type.replace('Curve', 'LineString'), coordinates: parts().map(({ coordinates }) => coordinates) };
    if (type === 'GeometryCollection') return { type, geometries: parts() };
    if (type === 'Polygon') return { type, coordinates: list(() => list(position)) };
    const coordinates = parts().map((part) => part.coordinates);
    return type === 'Surface' ? { type } : { type: type === 'CurvePolygon' ? 'Polygon' : 'MultiPolygon', coordinates };
  }

  private skip(length: number): number {
    this.at += length;
    return this.at - length;
  }
}

/** Each three points give a circular arc, whose last is the first of the next. All of them stay vertices. */
function alongArcs(points: Position[]): Position[] {
  const line = points.slice(0, 1);
  for (let i = 2; i < points.length; i += 2) {
    const [start, middle, end] = points.slice(i - 2, i + 1);
    const [bx, by, cx, cy] = [middle[0] - start[0], middle[1] - start[1], end[0] - start[0], end[1] - start[1]];
    const [b, c, cross] = [bx * bx + by * by, cx * cx + cy * cy, bx * cy - by * cx];
    // An arc that ends where it starts is a whole circle.
    const [dx, dy] = c === 0 ? [bx / 2, by / 2] : [(cy * b - by * c) / (2 * cross), (bx * c - cx * b) / (2 * cross)];
    const [x, y, radius, sense] = [start[0] + dx, start[1] + dy, Math.hypot(dx, dy), cross < 0 ? -1 : 1];
    for (const [from, to] of [
      [start, middle],
      [middle, end],
    ]) {
      const [first, last] = [from, to].map((point) => Math.atan2(point[1] - y, point[0] - x));
      const sweep = (sense * (last - first) + 2 * Math.PI) % (2 * Math.PI);
      const steps = c > 0 && Math.abs(cross) <= 1e-9 * c ? 1 : Math.ceil(sweep / ARC_STEP);
      for (let step = 1; step < steps; step++) {
        const angle = first + (sense * sweep * step) / steps;
        const point: Position = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
        if (from[2] !== undefined) point.push(from[2] + (((to[2] as number) - from[2]) * step) / steps);
        line.push(point);
      }
      line.push(to);
    }
  }
  return line;
}
