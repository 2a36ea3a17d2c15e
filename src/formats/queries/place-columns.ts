import { InputError } from '../../errors.js';
import { nodeNamed } from '../../map/graph.js';
import type { Locator } from '../../map/locator.js';
import type { PlaceList } from '../../map/places.js';
import { compounds, type Header, LAT_NAMES, LON_NAMES, X_NAMES, Y_NAMES } from '../table/header.js';
import type { Table } from '../table/table.js';

type Form = 'node' | 'plane' | 'sphere';

/** A column of a place: its role in `--columns`, and the names under which it is found without that. */
interface Part {
  role: string;
  keys: string[];
}

/** The columns in which a table may give one place, in each of the three ways to give it. */
interface PlaceNames extends Record<Form, Part[]> {
  title: string;
}

/** The columns that `--columns` gives to roles. */
type Assigned = Record<string, number | undefined>;

/** `end` is `start`, `goal`, or empty for a table of points. `words` go before or after an axis, as in `x_start`. */
export function placeNames(end: string, node: string[], words: string[]): PlaceNames {
  const along = (axis: string, names: string[]): Part => ({
    role: end ? `${end}_${axis}` : axis,
    keys: [...compounds(words, names), ...compounds(names, words)],
  });
  return {
    title: `the ${end || 'place'}`,
    node: [{ role: end || 'node', keys: node }],
    plane: [along('x', [...X_NAMES, 'col', 'column']), along('y', [...Y_NAMES, 'row'])],
    sphere: [along('lon', LON_NAMES), along('lat', LAT_NAMES)],
  };
}

/** The surest way in which `header` gives the place on this map. One with a column that the user named comes first. */
export function formOf(
  header: Header,
  names: PlaceNames,
  { map }: Locator,
  assigned: Assigned,
  sample: string[][] = [],
): Form | undefined {
  const has = (form: Form): boolean =>
    names[form].every(({ role, keys }) => assigned[role] !== undefined || header.has(keys));
  if (map.kind === 'grid') return has('plane') ? 'plane' : undefined;
  const chosen = (['node', 'plane', 'sphere'] as const).find((form) =>
    names[form].some(({ role }) => assigned[role] !== undefined),
  );
  if (chosen) return has(chosen) ? chosen : undefined;
  const point = (map.geographic ? (['sphere', 'plane'] as const) : (['plane', 'sphere'] as const)).find(has);
  const columns = header.matches(names.node[0].keys);
  // Beside coordinates, a column such as "origin" may be a mere label.
  const namesNodes = sample.some((row) => columns.some((column) => nodeNamed(map, row[column] ?? '') >= 0));
  return columns.length > 0 && (namesNodes || !point || !map.points) ? 'node' : point;
}

/** Reads one place from each row of a table. */
interface PlaceReader {
  form: Form;
  columns: number[];
  read(fields: string[], list: PlaceList): void;
}

export function placeReader(
  table: Table,
  header: Header,
  names: PlaceNames,
  locator: Locator,
  assigned: Assigned,
): PlaceReader {
  const form = formOf(header, names, locator, assigned, table.sample) ?? 'node';
  const columns = names[form].map(
    ({ role, keys }, axis) =>
      assigned[role] ??
      header.prefer(form === 'node' ? names.title : `${names.title}'s ${'xy'[axis]}`, keys, '--columns'),
  );
  if (form === 'node') {
    const [column] = columns;
    const read = (fields: string[], list: PlaceList): void => {
      if (fields[column] === '') throw new InputError(`${header.names[column]} is blank`);
      locator.addId(list, fields[column]);
    };
    return { form, columns, read };
  }
  const degrees = form === 'sphere';
  locator.expectPoints(degrees);
  const [xColumn, yColumn] = columns;
  const [xs, ys] = [xColumn, yColumn].map((column) => table.numbers(header.names[column], column));
  return {
    form,
    columns,
    read: (fields, list) => locator.addPoint(list, xs.read(fields[xColumn]), ys.read(fields[yColumn]), degrees),
  };
}
