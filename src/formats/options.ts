import { InputError, oneOf, quote } from '../base/errors.js';
import type { Ids } from '../base/ids.js';
import {
  choice,
  entries,
  flag,
  type Given,
  integer,
  list,
  type Option,
  table,
  text,
  withDefault,
} from '../base/option.js';
import type { Notes } from '../base/progress.js';
import { GRAPH_RULES, GRID_RULES, type GraphRules } from '../map/options.js';
import type { Places } from '../map/places.js';
import { parseTerrain } from './maps/terrain.js';
import { isProfilePath, PROFILE_NAMES } from './osm/profile-names.js';
import { parseColumns } from './queries/roles.js';
import { parseDeparture } from './table/clock.js';
import { DECIMAL_MARKS } from './table/numbers.js';

export const FORMAT_NAMES = [
  'movingai',
  'dimacs',
  'ros',
  'asc',
  'geotiff',
  'image',
  'tiled',
  'geojson',
  'geopackage',
  'shapefile',
  'parquet',
  'xlsx',
  'graphml',
  'osm',
  'pbf',
  'tntp',
  'cells',
  'adjacency',
  'edges',
] as const;
export const CELL_MEANINGS = ['walls', 'costs', 'marked'] as const;

export const TEXT_OPTIONS = {
  encoding: text('How the input is encoded, such as windows-1252 or utf-16le (default utf-8)'),
  decimal: choice(DECIMAL_MARKS, 'point or comma: the decimal mark, where a table leaves it open'),
};
export type TextOptions = Given<typeof TEXT_OPTIONS> & Notes;

const TABLE_OPTIONS = {
  ...TEXT_OPTIONS,
  layer: list(text('The layer or sheet to read, in a file that has several. May be repeated')),
  crs: text("The coordinate system of a table's x and y, such as EPSG:32632 (default: the map's)"),
};
export type TableOptions = Given<typeof TABLE_OPTIONS> & Notes & LateRows;

export const INPUT_OPTIONS = {
  format: choice(
    FORMAT_NAMES,
    `The map's format, if its name and first lines do not show it: ${FORMAT_NAMES.join(', ')}`,
  ),
  ...TABLE_OPTIONS,
  mapCrs: text('The coordinate system of a map that names none, such as EPSG:32632, or local for a plane of its own'),
};

export function floorParts(floor: string): [name: string, path: string] {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(floor) ?? [];
  if (name) return [name.trim(), path];
  throw new InputError(`--floor takes NAME=FILE, as in upper=upper.map, not ${quote(floor)}`);
}

export const GRID_OPTIONS = {
  ...GRID_RULES,
  links: table('A table of from_x, from_y, to_x, to_y and cost: one-way aisles with "closed", lifts and portals'),
  floor: {
    ...list(text('A further floor, as NAME=FILE. May be repeated. The map itself is floor 0', floorParts)),
    // A checkpoint knows the files by their contents.
    identity: (floors) => (floors.length > 0 ? floors.map((floor) => floorParts(floor)[0]) : undefined),
  } satisfies Option<string[]>,
  terrain: text(
    "Costs of a map's letters, values, colours or tiles, as in S=3,G=wall or 4=2.5,*=1 or #00ff00=3",
    parseTerrain,
  ),
  band: integer('The band of a GeoTIFF that holds the costs, from 1', 1),
  walls: list(
    text(
      "A layer of a Tiled map whose every tile is a wall. May be repeated. Otherwise a cell takes the highest of its tiles' properties cost and collides",
    ),
  ),
  cells: choice(
    CELL_MEANINGS,
    'What a table of numbers means: walls (0 free, 1 wall), costs (0 wall) or marked (0 free, 1 start, 2 wall, 3 goal)',
  ),
};

export const GRAPH_OPTIONS = {
  nodes: table("A table, or a DIMACS .co file, of the nodes' coordinates"),
  turns: table('A table of turns: the nodes from, via and to, and a cost that is a number or "banned"'),
  from: text('The column with the node where an edge starts'),
  to: text('The column with the node where an edge ends'),
  cost: text('The column or property with the cost. Under a profile: seconds (default) or metres'),
  geometry: text(
    "The column with each edge's line, as WKT, or none for straight edges (default: the one that holds lines)",
  ),
  unweighted: flag('Every edge costs 1'),
  directed: flag('Every edge is one-way, as it is written or drawn'),
  ...GRAPH_RULES,
  profile: {
    ...text(
      `Who travels on OpenStreetMap or GMNS data: ${PROFILE_NAMES.join(', ')}, or a YAML file that extends one (default for an extract: car)`,
      (name) => {
        if (!isProfilePath(name)) oneOf('--profile', name, [...PROFILE_NAMES, 'FILE.yaml']);
      },
    ),
    // A checkpoint records a profile's file by its content, and not by its path.
    identity: (name) => (isProfilePath(name) ? undefined : name),
  } satisfies Option<string>,
  sum: list(text('A further column to add up along each route. May be repeated')),
};

export const MAP_OPTIONS = { ...INPUT_OPTIONS, ...GRID_OPTIONS, ...GRAPH_OPTIONS };
/** How to read a map: the command's options for input, grids and graphs, in camel case. */
export interface MapOptions extends Given<typeof MAP_OPTIONS>, Pick<GraphRules, 'edges'>, Notes {
  /** Set by a job that needs the length of each edge. */
  needsMetres?: boolean;
  /** Set by a job that shows the seconds of an extract's edges, whatever the cost is. */
  needsSeconds?: boolean;
  /** Options that are passed over, and not refused, if the map's format has no use for them. */
  lenient?: string[];
}

/** What changes a map once it is read. */
export const METRIC_OPTIONS = {
  speeds: table(
    'A table of speeds in km/h, by way, edge, or from and to. Columns such as 07:00 give them by the time of day',
  ),
  speedColumn: text('The column of --speeds that holds all day'),
  avoid: table('A file of polygons. Every edge or cell that touches one is closed'),
};
export const DEPART_OPTIONS = {
  depart: text(
    'When trips leave, as HH:MM, unless a column depart says. It matters under --speeds by the time of day',
    (time) => parseDeparture('--depart', time),
  ),
};
/** How a route meets its ends. */
export const END_OPTIONS = {
  ...DEPART_OPTIONS,
  approach: choice(
    ['any', 'kerb', 'curb'],
    'kerb: arrive and leave with the point on the side that traffic keeps to (default any)',
  ),
  driveOn: withDefault('right', choice(['right', 'left'], 'The side that traffic keeps to: right or left')),
};
export const PLACES_OPTIONS = { places: table('A table of points, whose names the starts, goals and stops then are') };
export const TRIP_OPTIONS = {
  ...END_OPTIONS,
  ...PLACES_OPTIONS,
  tour: text(
    'The queries are stops, and those with one value in this column are a tour, in the order of a column sequence',
  ),
  turnAtStops: {
    ...flag('A tour may turn round at a stop or a via (default: yes, unless the profile bans U-turns)'),
    identity: undefined,
  } satisfies Option<boolean>,
};
export type MetricOptions = Given<typeof METRIC_OPTIONS & typeof DEPART_OPTIONS> & {
  /** Set by a job that can follow speeds over the day. */
  takesDeparture?: boolean;
};

export const QUERY_OPTIONS = {
  columns: entries(
    "Names the table's columns by their roles, as in start=O,goal=D or id=stop,lon=E,lat=N",
    parseColumns,
  ),
  keep: list(text("Copy this column of the queries, or of a matrix's points, into the report. May be repeated")),
};
export const VOLUME_OPTIONS = {
  volume: text(
    'The column with the number of trips that each row stands for, or none for 1 (default: a column volume, demand, flow or trips)',
  ),
};
export type QueryOptions = Given<typeof QUERY_OPTIONS & typeof VOLUME_OPTIONS & typeof TRIP_OPTIONS> &
  TableOptions &
  Pick<MapOptions, 'lenient'> &
  Pick<MetricOptions, 'speeds'> & {
    /** Set by a job that uses the volume of each trip. */
    hasVolumes?: boolean;
    /** Set by a job that can follow a trip through a via. */
    takesVias?: boolean;
    /** Set for a table of points at which no route starts. */
    areGoals?: boolean;
    /** What `places` holds, once it has been read. */
    named?: { ids: Ids; places: Places; pointKinds: boolean[]; needsStreets: boolean };
  };

/** `lateRows` has, by a table's path, the rows to add to its sample when it is read again: see `rereading`. */
export interface LateRows {
  lateRows?: Record<string, string[][]>;
}
