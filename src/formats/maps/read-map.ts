import { InputError, located } from '../../base/errors.js';
import { checkOptions, kebabCase } from '../../base/option.js';
import { Cells } from '../../map/grid/cells.js';
import type { Grid } from '../../map/grid/grid.js';
import { LinkList } from '../../map/lattice/links.js';
import { checkMovement, hexOf, stacked, withMovement } from '../../map/movement.js';
import type { GridRules } from '../../map/options.js';
import type { BuildContext } from '../../search/build-context.js';
import { blockingIfLarge } from '../../system/interrupts.js';
import { crsOption } from '../crs/read-crs.js';
import { BINARY_FORMATS, openText } from '../layers/formats.js';
import { type FORMAT_NAMES, floorParts, MAP_OPTIONS, type MapOptions } from '../options.js';
import { rereading } from '../table/table.js';
import { extensionOf } from '../text-file.js';
import { adjacency } from './adjacency.js';
import { dimacs } from './dimacs.js';
import { edgeTable } from './edges.js';
import { esriAscii } from './esri-ascii.js';
import { companionsOf } from './finish-graph.js';
import type { MapFormat, MapReading } from './format.js';
import { geoTiff } from './geotiff.js';
import { graphml } from './graphml.js';
import { imageMap } from './image-map.js';
import { geoJson, layerMap } from './layer.js';
import { readLinks } from './links.js';
import { movingAi } from './movingai.js';
import { numberGrid } from './number-grid.js';
import { osmPbf, osmXml } from './osm.js';
import { ros } from './ros.js';
import { tiled } from './tiled/tiled.js';
import { tntp } from './tntp.js';

const BINARY_MAPS = {
  pbf: osmPbf,
  geotiff: geoTiff,
  image: imageMap,
  ...Object.fromEntries(Object.entries(BINARY_FORMATS).map(([name, format]) => [name, layerMap(format)])),
};

type TextFormatName = Exclude<(typeof FORMAT_NAMES)[number], keyof typeof BINARY_MAPS | keyof typeof BINARY_FORMATS>;

/** The first format that recognises a text file reads it. */
const FORMATS: Record<TextFormatName, MapFormat> = {
  movingai: movingAi,
  asc: esriAscii,
  tiled,
  dimacs,
  ros,
  geojson: geoJson,
  graphml,
  osm: osmXml,
  tntp,
  cells: numberGrid,
  adjacency,
  edges: edgeTable,
};

const FORMAT_OPTIONS = [...new Set(Object.values({ ...FORMATS, ...BINARY_MAPS }).flatMap(({ options }) => options))];

export interface LoadedMap extends MapReading {
  title: string;
  /** Every file that was read, the map's own first. */
  files: string[];
}

/** Finds the faults that need no file to be seen. */
export function checkMapOptions(options: MapOptions): void {
  checkOptions(MAP_OPTIONS, options);
  for (const name of ['crs', 'mapCrs'] as const) if (options[name]) crsOption(`--${kebabCase(name)}`, options[name]);
  if (options.cost !== undefined && options.unweighted) throw new InputError('give --cost or --unweighted, not both');
  if (options.directed && options.undirected) throw new InputError('give --directed or --undirected, not both');
}

/** `context` lends threads to a long import, and is told of its progress. */
export async function readMap(path: string, options: MapOptions, context: BuildContext): Promise<LoadedMap> {
  checkMapOptions(options);
  try {
    const read = (own: string): Promise<Titled> =>
      rereading(options, (given) => readFormat(own, given, context)).catch((error) => {
        throw located(error, own);
      });
    const { title, ...reading } = await withFloors(await read(path), options, read);
    const altered = reading.altered || (options.clearance ?? 0) > 0;
    return { ...reading, altered, title, files: [path, ...Object.values(reading.companions ?? {})] };
  } catch (error) {
    throw located(error, path);
  }
}

type Titled = MapReading & { title: string };

/** A grid with its other floors and its links, under its rules of movement. */
async function withFloors(
  ground: Titled,
  options: MapOptions,
  read: (path: string) => Promise<Titled>,
): Promise<Titled> {
  if (ground.map.kind !== 'grid') return ground;
  const { links: linkPath, floor = [] } = options;
  const rules: GridRules = ground.hex ? { ...options, moves: 6, hex: ground.hex } : options;
  checkMovement(rules, linkPath !== undefined || floor.length > 0);
  const others: [string, Grid][] = [];
  const companions = { ...ground.companions, ...companionsOf({ links: linkPath, floor }) };
  for (const [name, path] of floor.map(floorParts)) {
    const { map, hex, companions: own = {} } = await read(path);
    if (map.kind !== 'grid') throw InputError.of(path, 'a floor must be a grid');
    if (hex && hex !== hexOf(rules)) throw InputError.of(path, `its hexagons are ${hex}, and those of floor 0 are not`);
    if (map.crs?.definition !== ground.map.crs?.definition)
      throw InputError.of(path, 'a floor must be in the coordinate system of floor 0');
    others.push([name, map]);
    for (const [role, file] of Object.entries(own)) companions[`${role} of floor ${name}`] = file;
  }
  const floors = stacked({ ground: ground.map, others });
  const cells = new Cells(floors, hexOf(rules));
  const links =
    linkPath === undefined
      ? new LinkList(cells).sorted()
      : await rereading(options, (given) => readLinks(linkPath, cells, given));
  const map = await blockingIfLarge(4 * cells.count, () => withMovement(floors, rules, links));
  return { ...ground, map, companions };
}

async function readFormat(path: string, options: MapOptions, context: BuildContext): Promise<Titled> {
  const { format: name } = options;
  const [, binary] =
    Object.entries(BINARY_MAPS).find(([own, { extensions }]) =>
      name ? name === own : extensions.includes(extensionOf(path)),
    ) ?? [];
  if (binary) {
    refuseStray(binary, options);
    return { ...(await binary.read(path, options, context)), title: binary.title };
  }
  const file = await openText(path, options.encoding, name === undefined);
  try {
    const format = name
      ? FORMATS[name as TextFormatName]
      : (Object.values(FORMATS).find(({ recognises }) => recognises(file, options)) as MapFormat);
    refuseStray(format, options);
    return { ...(await format.read(file, options, context)), title: format.title };
  } finally {
    file.close();
  }
}

function refuseStray(format: Pick<MapFormat, 'title' | 'options'>, options: MapOptions): void {
  const stray = FORMAT_OPTIONS.find(
    (key) => isGiven(options[key]) && !format.options.includes(key) && !options.lenient?.includes(key),
  );
  if (stray) throw new InputError(`--${kebabCase(stray)} does not apply to this ${format.title}`);
}

function isGiven(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
}
