import { InputError } from '../../errors.js';
import { nodeId, nodeNamed } from '../../map/graph.js';
import type { Locator } from '../../map/locator.js';
import { OFF_MAP } from '../../map/map.js';
import { type CsvWriter, csvField } from '../csv-writer.js';
import { compounds, type Header, LAT_NAMES, LON_NAMES, X_NAMES, Y_NAMES } from '../table/header.js';
import type { Table } from '../table/table.js';

/** The names under which a table may give one place, in each of the three ways to give it. */
interface PlaceNames {
  role: string;
  node: string[];
  plane: [x: string[], y: string[]];
  sphere: [lon: string[], lat: string[]];
}

/** `words` go before or after an axis, as in `start_x` or `x_start`. */
export function placeNames(role: string, node: string[], words: string[]): PlaceNames {
  const along = (axis: string[]): string[] => [...compounds(words, axis), ...compounds(axis, words)];
  return {
    role,
    node,
    plane: [along([...X_NAMES, 'col', 'column']), along([...Y_NAMES, 'row'])],
    sphere: [along(LON_NAMES), along(LAT_NAMES)],
  };
}

/** The surest way in which `header` gives the place on this map. */
export function formOf(
  header: Header,
  names: PlaceNames,
  { map }: Locator,
  sample: string[][] = [],
): 'node' | 'plane' | 'sphere' | undefined {
  const has = (form: 'plane' | 'sphere'): boolean => names[form].every((keys) => header.has(keys));
  if (map.kind === 'grid') return has('plane') ? 'plane' : undefined;
  const point = (map.geographic ? (['sphere', 'plane'] as const) : (['plane', 'sphere'] as const)).find(has);
  const columns = header.matches(names.node);
  // Beside coordinates, a column such as "origin" may be a mere label.
  const namesNodes = sample.some((row) => columns.some((column) => nodeNamed(map, row[column] ?? '') >= 0));
  return columns.length > 0 && (namesNodes || !point || !map.points) ? 'node' : point;
}

/** Reads one place from each row of a table. */
interface PlaceReader {
  snaps: boolean;
  /** The column with the node's id, if the place is given that way. */
  column?: number;
  /** Returns the node, and writes the place to `row` as a report shows it. */
  read(fields: string[], row: CsvWriter): number;
}

export function placeReader(table: Table, header: Header, names: PlaceNames, locator: Locator): PlaceReader {
  const form = formOf(header, names, locator, table.sample) ?? 'node';
  if (form === 'node') {
    const column = header.prefer(names.role, names.node);
    const read = (fields: string[], row: CsvWriter): number => {
      if (fields[column] === '') throw new InputError(`${header.names[column]} is blank`);
      row.raw(csvField(fields[column]));
      return locator.byId(fields[column]);
    };
    return { snaps: false, column, read };
  }

  const { map } = locator;
  locator.expectPoints(form === 'sphere');
  const [xColumn, yColumn] = names[form].map((keys, axis) => header.prefer(`${names.role}'s ${'xy'[axis]}`, keys));
  const [xs, ys] = [xColumn, yColumn].map((column) => table.numbers(header.names[column], column));
  const read = (fields: string[], row: CsvWriter): number => {
    const x = xs.read(fields[xColumn]);
    const y = ys.read(fields[yColumn]);
    const node = locator.byPoint(x, y, form === 'sphere');
    if (map.kind === 'grid') writeCell(row, x, y);
    else if (node !== OFF_MAP) row.raw(csvField(nodeId(map, node)));
    return node;
  };
  return { snaps: map.kind === 'graph', read };
}

export function writeCell(row: CsvWriter, x: number, y: number): void {
  row.number(x);
  row.comma();
  row.number(y);
}

/** To the millimetre for metres, and finer below 1 for maps whose unit is large. NaN off the map. */
export function snapDistance(locator: Locator, node: number): number {
  if (node === OFF_MAP) return NaN;
  const scale = locator.snapDistance < 1 ? 1e6 : 1e3;
  return Math.round(locator.snapDistance * scale) / scale;
}
