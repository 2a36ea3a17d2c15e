import { InputError, quote } from '../errors.js';
import { nodeId } from '../map/graph.js';
import { cellX, cellY } from '../map/grid.js';
import type { RouteMap } from '../map/map.js';
import { STATUSES } from '../search/status.js';
import type { CsvWriter } from './csv-writer.js';

export interface RowOptions {
  /** Adds every cell or node of each route. */
  paths?: boolean;
  /** Adds the microseconds that each search took. */
  timing?: boolean;
}

export function endColumns(map: RouteMap): string[] {
  return map.kind === 'grid' ? ['start_x', 'start_y', 'goal_x', 'goal_y'] : ['start', 'goal'];
}

/** Each status by its number, between its commas. */
export const STATUS_FIELDS = STATUSES.map((status) => `,${status},`);

export function routeColumns(map: RouteMap, extraColumns: string[], options: RowOptions): string[] {
  return withAddedColumns(
    ['id', ...endColumns(map), 'status', 'cost', 'expanded', 'generated', 'reopened', ...extraColumns],
    map,
    options,
  );
}

export function withAddedColumns(first: string[], map: RouteMap, { paths, timing }: RowOptions): string[] {
  const columns = [...first];
  if (paths) columns.push('path');
  if (timing) columns.push('micros');
  for (const { name } of map.kind === 'graph' ? map.measures : []) {
    const column = columns.includes(name) ? `sum_${name}` : name;
    if (columns.includes(column)) throw new InputError(`--sum ${quote(name)} is given twice`);
    columns.push(column);
  }
  return columns;
}

/** A JSON array of cells or ids, as a CSV field. */
export function writePath(row: CsvWriter, map: RouteMap, path: Int32Array): void {
  row.raw('"[');
  for (let i = 0; i < path.length; i++) {
    if (i > 0) row.comma();
    if (map.kind === 'graph') {
      row.raw(JSON.stringify(nodeId(map, path[i])).replaceAll('"', '""'));
      continue;
    }
    row.raw('[');
    row.number(cellX(map, path[i]));
    row.comma();
    row.number(cellY(map, path[i]));
    row.raw(']');
  }
  row.raw(']"');
}
