import { InputError } from '../../errors.js';
import { nodeNamed } from '../../map/graph.js';
import type { Locator } from '../../map/locator.js';
import type { PlaceList } from '../../map/places.js';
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
  /** The column with the node's id, if the place is given that way. */
  column?: number;
  read(fields: string[], list: PlaceList): void;
}

export function placeReader(table: Table, header: Header, names: PlaceNames, locator: Locator): PlaceReader {
  const form = formOf(header, names, locator, table.sample) ?? 'node';
  if (form === 'node') {
    const column = header.prefer(names.role, names.node);
    const read = (fields: string[], list: PlaceList): void => {
      if (fields[column] === '') throw new InputError(`${header.names[column]} is blank`);
      locator.addId(list, fields[column]);
    };
    return { column, read };
  }
  const degrees = form === 'sphere';
  locator.expectPoints(degrees);
  const [xColumn, yColumn] = names[form].map((keys, axis) => header.prefer(`${names.role}'s ${'xy'[axis]}`, keys));
  const [xs, ys] = [xColumn, yColumn].map((column) => table.numbers(header.names[column], column));
  return {
    read: (fields, list) => locator.addPoint(list, xs.read(fields[xColumn]), ys.read(fields[yColumn]), degrees),
  };
}
