import type { GraphRules } from '../../map/graph-builder.js';
import type { GridRules } from '../../map/grid.js';
import type { RouteMap } from '../../map/map.js';
import type { TextOptions } from '../table/table.js';
import type { TextFile } from '../text-file.js';

export const CELL_MEANINGS = ['walls', 'costs', 'marked'] as const;

export interface MapOptions extends TextOptions, GridRules, GraphRules {
  /** Overrides what the file's name and first lines suggest. */
  format?: string;
  /** MovingAI letters and their costs, as in `S=3,W=5,G=wall`. */
  terrain?: string;
  /** What the numbers in a table mean. */
  cells?: (typeof CELL_MEANINGS)[number];
  /** The path of a table, or of a DIMACS `.co` file, with the nodes' coordinates. */
  nodes?: string;
  /** Columns of an edge table. `cost` and `sum` can also be GeoJSON properties. */
  from?: string;
  to?: string;
  cost?: string;
  sum?: string[];
  /** Gives every edge the cost 1. */
  unweighted?: boolean;
  /** Options that are passed over, and not refused, if the map's format has no use for them. */
  lenient?: string[];
}

/** A map, and what was understood of the files that it came from. */
export interface MapReading {
  map: RouteMap;
  /** Other files that were read. */
  companions?: string[];
  /** For people: which columns were used, and the like. */
  facts?: Record<string, string>;
  /** The cells that a `marked` table gives as its query. */
  marks?: { starts: number[]; goals: number[] };
  /** Whether `--terrain` or `--clearance` changed the map, so that published lengths no longer hold. */
  altered?: boolean;
}

export interface MapFormat {
  title: string;
  /** The options that mean something here, besides those about text. Any other is refused, not ignored. */
  options: readonly (keyof MapOptions)[];
  recognises(file: TextFile, options: MapOptions): boolean;
  read(file: TextFile, options: MapOptions): Promise<MapReading>;
}

export const GRID_OPTIONS = ['moves', 'corners', 'clearance'] as const;
export const GRAPH_OPTIONS = ['undirected', 'allowNegative'] as const;
