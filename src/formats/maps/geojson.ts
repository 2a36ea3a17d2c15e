import { InputError, quote, within } from '../../errors.js';
import { GraphBuilder } from '../../map/graph-builder.js';
import { greatCircle } from '../../map/sphere.js';
import { isRecord, readJson } from '../json.js';
import { nameKey } from '../table/header.js';
import { extensionOf } from '../text-file.js';
import { EDGE_ID_NAMES } from './edge-columns.js';
import { FOR_ANY_GRAPH, type MapFormat } from './format.js';
import { linkOf, type Properties, waysOf } from './geojson-ways.js';

type Position = [lon: number, lat: number];

/** Names for a line's own length, where no property has them. */
const LENGTH_NAMES = ['length', 'metres', 'meters'];

/** Lines that join wherever they share a vertex. A node's id is its position, as in `(36.81 -1.28)`. */
export const geoJson: MapFormat = {
  title: 'GeoJSON line network',
  options: [...FOR_ANY_GRAPH, 'cost', 'sum'],
  recognises: ({ path, head }) =>
    extensionOf(path) === 'geojson' ||
    (/^\s*\{/.test(head) && /"type"\s*:\s*"(?:Feature(?:Collection)?|(?:Multi)?LineString)"/.test(head)),

  async read(file, options) {
    const features = featuresOf((await readJson(file)).value);
    const names = new Set<string>();
    for (const feature of features) for (const name in propertiesOf(feature)) if (names.size < 10_000) names.add(name);
    const cost = options.cost === undefined ? undefined : propertyNamed('--cost', options.cost, names);
    const sums = (options.sum ?? []).map((name) => propertyNamed('--sum', name, names));
    const idName = EDGE_ID_NAMES.flatMap((key) => [...names].filter((name) => nameKey(name) === key))[0];
    const idOf = (feature: unknown): string => {
      const id = propertiesOf(feature)[idName] ?? (isRecord(feature) ? feature.id : undefined);
      return typeof id === 'string' || typeof id === 'number' ? String(id) : '';
    };
    const builder = new GraphBuilder(options, {
      measures: sums.map((name, i) => name ?? (options.sum as string[])[i]),
      ids: features.some((feature) => idOf(feature) !== ''),
    });
    builder.geographic = true;

    const links = new Set(features.map((feature) => linkOf(propertiesOf(feature))));
    let skipped = 0;
    for (const [index, feature] of features.entries()) {
      within(`feature ${index + 1}`, () => {
        const lines = linesOf(isRecord(feature) && feature.type === 'Feature' ? feature.geometry : feature);
        builder.beginEdge(idOf(feature));
        if (lines.length === 0) skipped++;
        else
          for (const { backward, values } of waysOf(propertiesOf(feature), [cost, ...sums], links, options))
            addWay(builder, lines, values, backward);
      });
    }
    if (skipped === features.length)
      throw new InputError('there is no LineString or MultiLineString to make a network from');
    if (skipped > 0) options.onNote?.(`${file.path}: skipped ${skipped} feature(s) that are not lines`);
    return {
      map: builder.build(),
      facts: { cost: cost === undefined ? 'great-circle metres' : `the property ${quote(cost)}` },
    };
  },
};

function featuresOf(root: unknown): unknown[] {
  if (!isRecord(root)) throw new InputError('expected a GeoJSON object');
  const crs = isRecord(root.crs) && isRecord(root.crs.properties) ? root.crs.properties.name : undefined;
  // WGS 84, NAD83 and ETRS89 are all in degrees.
  if (typeof crs === 'string' && !/(?:CRS8[34]|\b(?:4326|4269|4258))$/.test(crs)) {
    throw new InputError(`the coordinate system ${quote(crs)} is not supported. Export it as WGS 84 (EPSG:4326)`);
  }
  return Array.isArray(root.features) ? root.features : [root];
}

function propertiesOf(feature: unknown): Properties {
  return isRecord(feature) && isRecord(feature.properties) ? feature.properties : {};
}

/** The property as the file spells it, or undefined for the line's own length. */
function propertyNamed(option: string, wanted: string, names: Set<string>): string | undefined {
  const found = names.has(wanted) ? wanted : [...names].find((name) => name.toLowerCase() === wanted.toLowerCase());
  if (found !== undefined || LENGTH_NAMES.includes(wanted.toLowerCase())) return found;
  const listed = [...names].slice(0, 60).map(quote).join(', ');
  throw new InputError(`${option} ${quote(wanted)} is not a property. There are ${listed || 'none'}`);
}

function linesOf(geometry: unknown, nested = false): Position[][] {
  if (!isRecord(geometry)) return [];
  const { type, coordinates, geometries } = geometry;
  if (type === 'GeometryCollection' && !nested && Array.isArray(geometries))
    return geometries.flatMap((part) => linesOf(part, true));
  if (type !== 'LineString' && type !== 'MultiLineString') return [];
  const lines = type === 'LineString' ? [coordinates] : coordinates;
  const isPosition = (point: unknown): boolean =>
    Array.isArray(point) && typeof point[0] === 'number' && typeof point[1] === 'number';
  if (Array.isArray(lines) && lines.every((line) => Array.isArray(line) && line.every(isPosition))) return lines;
  throw new InputError(`a ${type}'s coordinates must be lists of [longitude, latitude]`);
}

/** A property is the whole feature's, so each segment gets the share that its length gives it. */
function addWay(
  builder: GraphBuilder,
  lines: Position[][],
  [cost, ...sums]: (number | undefined)[],
  backward: boolean,
): void {
  const segments = lines.flatMap((line) =>
    line.slice(1).map((to, i) => ({ from: line[i], to, metres: greatCircle(line[i][0], line[i][1], to[0], to[1]) })),
  );
  const total = segments.reduce((sum, { metres }) => sum + metres, 0);
  const nodeAt = ([lon, lat]: Position): number => {
    const node = builder.node(`(${lon} ${lat})`);
    builder.place(node, lon, lat);
    return node;
  };
  for (const { from, to, metres } of segments) {
    const share = (value?: number): number =>
      value === undefined ? metres : value * (total > 0 ? metres / total : 1 / segments.length);
    builder.measured.set(sums.map(share));
    const [one, other] = [nodeAt(from), nodeAt(to)];
    if (backward) builder.addBackward(one, other, share(cost));
    else builder.addForward(one, other, share(cost));
  }
}
