// The rows of a report of loads, in the order of the map's edges or cells.

import type { Field } from '../../formats/reports/format.js';
import { GeometryWriter, type Surface } from '../../formats/reports/geometry-field.js';
import { fieldsOf, placeFields, writePlace } from '../../formats/reports/route-fields.js';
import type { TableOutput } from '../../formats/reports/table-output.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';

export function loadFields(map: RouteMap): Field[] {
  return [
    ...fieldsOf('text', ...(spaceOf(map).hasIds ? ['edge'] : [])),
    ...placeFields(map, 'from'),
    ...placeFields(map, 'to'),
    ...fieldsOf('number', 'load'),
  ];
}

/** With `surface`, each row has its line. Returns how many rows there are, and the greatest load. */
export async function writeLoads(
  table: TableOutput,
  map: RouteMap,
  loads: Float64Array,
  surface?: Surface,
): Promise<{ rows: number; max: number }> {
  const { row } = table;
  const counts = { rows: 0, max: 0 };
  const geometries = surface && new GeometryWriter(surface);
  const space = spaceOf(map);
  for (const { edge, from, to, load, lines } of space.loaded(loads)) {
    if (edge !== undefined) row.text(edge);
    writePlace(row, space, from);
    writePlace(row, space, to);
    row.number(load);
    if (geometries) row.geometry(geometries.lines(lines()));
    row.endRow();
    counts.rows++;
    counts.max = Math.max(counts.max, load);
    if (table.isFull) await table.write();
  }
  return counts;
}
