import type { HexLayout } from '../../map/grid/hex.js';
import type { RouteMap } from '../../map/map.js';
import type { BuildContext } from '../../search/build-context.js';
import type { MapOptions } from '../options.js';
import type { TextFile } from '../text-file.js';

/** A map, and what was understood of the files that it came from. */
export interface MapReading {
  map: RouteMap;
  /** Other files that were read, by the role that they have in a checkpoint. */
  companions?: Record<string, string>;
  /** What costs are in, if that is known. */
  costUnit?: 'seconds' | 'metres';
  /** Facts to show the user, such as which columns were used. */
  facts?: Record<string, string>;
  /** The cells that a `marked` table gives as its query. */
  marks?: { starts: number[]; goals: number[] };
  /** Whether `--terrain` or `--clearance` changed the map, so that published lengths no longer hold. */
  altered?: boolean;
  /** Set if the file says that its cells are hexagons. */
  hex?: HexLayout;
  /** Set if making the map takes so long that `--index` should keep it. */
  isImported?: boolean;
}

export interface MapFormat {
  title: string;
  /** The options that mean something here, besides those about text. Any other is refused, not ignored. */
  options: readonly (keyof MapOptions)[];
  recognises(file: TextFile, options: MapOptions): boolean;
  read(file: TextFile, options: MapOptions, context: BuildContext): Promise<MapReading>;
}

/** A format that is not text. A file of it is known by its extension. */
export interface BinaryMapFormat extends Pick<MapFormat, 'title' | 'options'> {
  extensions: string[];
  read(path: string, options: MapOptions, context: BuildContext): Promise<MapReading>;
}

export const FOR_ANY_GRID = ['moves', 'hex', 'anchor', 'turnCost', 'links', 'floor', 'corners', 'clearance'] as const;
export const FOR_ANY_GRAPH = ['undirected', 'allowNegative', 'turns', 'mapCrs'] as const;
export const FOR_RECORDS = [
  ...FOR_ANY_GRAPH,
  'nodes',
  'from',
  'to',
  'cost',
  'sum',
  'unweighted',
  'geometry',
  'directed',
  'profile',
] as const;
