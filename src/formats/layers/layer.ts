// A layer's format only yields records. What they mean is decided by the reader of networks, queries or points.

import { InputError, quote } from '../../base/errors.js';
import type { Crs } from '../../map/crs.js';
import type { TableOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import type { ValueType } from './values.js';

export interface Feature {
  /** By name, or in the order of the columns. */
  properties: Record<string, unknown> | unknown[];
  /** As in GeoJSON. */
  geometry?: unknown;
  /** The feature's line or row in the file, if that is not its number among the features. */
  line?: number;
}

export interface Layer {
  /** Absent for rows without a header. */
  names?: string[];
  /** The first row of what stands above the header. */
  title?: string;
  /** What each column holds, if the format says so before its records. */
  types?: (ValueType | undefined)[];
  /** By column, the value of a record that lacks it. */
  defaults?: Record<string, string>;
  /** The column that identifies a record in its format. `isSerial` is set if it only numbers the records. */
  key?: { name: string; isSerial: boolean };
  /** Set if its names are cut to ten letters. */
  hasCutNames?: boolean;
  /** Set if people fill its cells, and so may write decimal commas. */
  isByHand?: boolean;
  /** What a message calls one record. */
  unit: 'feature' | 'row' | 'line';
  hasGeometry?: boolean;
  crs?: Crs;
  /** How many features there are, if that is known. */
  count?: number;
  batches: AsyncIterableIterator<Feature[]> | IterableIterator<Feature[]>;
  close?(): void;
}

export interface LayerRequest {
  /** Where a file has no layer of points, one of polygons will do for them. */
  wanted: 'lines' | 'points' | 'polygons';
  layout: TableLayout;
  options: TableOptions & { keep?: string[] };
}

const BATCH_LENGTH = 1024;

export function* inBatches<T>(items: Iterable<T>, toFeature: (item: T) => Feature): Generator<Feature[]> {
  let batch: Feature[] = [];
  for (const item of items) {
    if (batch.push(toFeature(item)) < BATCH_LENGTH) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

/** The only one of a file's layers that fits, or the one of them that `--layer` names. */
export function chooseLayer<T extends { name: string }>(
  all: T[],
  fitting: T[],
  wanted: string,
  options: TableOptions,
): T {
  const isNamed = ({ name }: T): boolean =>
    options.layer?.some((given) => given.toLowerCase() === name.toLowerCase()) ?? false;
  const chosen = fitting.some(isNamed) ? fitting.filter(isNamed) : fitting;
  const list = (layers: T[]): string =>
    layers
      .slice(0, 40)
      .map(({ name }) => quote(name))
      .join(', ');
  if (options.layer?.length && fitting.length > 0 && !fitting.some(isNamed)) {
    const cause = `--layer names no layer here that has ${wanted}. Those are ${list(fitting)}`;
    // The name may be meant for another input.
    if (all.length > 1) throw new InputError(cause);
    options.onNote?.(`${cause}, which is read`);
  }
  if (chosen.length === 1) return chosen[0];
  throw new InputError(
    chosen.length === 0
      ? `no layer has ${wanted}. The layers are ${list(all) || 'none'}`
      : `several layers have ${wanted}: ${list(chosen)}. Choose one with --layer`,
  );
}
