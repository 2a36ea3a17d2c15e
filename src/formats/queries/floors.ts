// The columns that say on which floor of a grid a place lies.

import { InputError, quote } from '../../base/errors.js';
import type { Cells } from '../../map/grid/cells.js';
import { unescapeFormula } from '../csv-text.js';
import type { Header } from '../table/header.js';
import type { Columns } from '../table/table.js';

export interface FloorReader {
  columns: number[];
  /** The number of the floor. */
  read(fields: string[]): number;
}

/**
 * `column` is that of the place's floor, or -1. On a grid of one floor a table may still name it, in any way, but it may not
 * name several.
 */
export function floorReader(
  table: Pick<Columns, 'sample'>,
  header: Header,
  column: number,
  cells: Cells,
): FloorReader | undefined {
  if (!cells.hasFloors)
    return column < 0 || !isFloorName(header.names[column]) ? undefined : oneFloor(table, header, column);
  const levels = new Map<string, number>();
  const read = (fields: string[]): number => {
    const name = fields[column];
    if (name === '') throw new InputError(`${header.names[column]} is blank. The map itself is floor 0`);
    if (!levels.has(name)) levels.set(name, cells.levelNamed(unescapeFormula(name)));
    return levels.get(name) as number;
  };
  return column < 0 ? undefined : { columns: [column], read };
}

export function isFloorName(name: string): boolean {
  return /floor|storey/i.test(name);
}

function oneFloor({ sample }: Pick<Columns, 'sample'>, header: Header, column: number): FloorReader {
  const first = sample.flatMap((row) =>
    row.filter((text, at) => text !== '' && isFloorName(header.names[at] ?? '')),
  )[0];
  const read = (fields: string[]): number => {
    if (fields[column] === '' || fields[column] === (first ?? fields[column])) return 0;
    throw new InputError(
      `the table names the floors ${quote(first)} and ${quote(fields[column])}, and the map has one. Add the others with --floor NAME=FILE, or rename the column`,
    );
  };
  return { columns: [], read };
}
