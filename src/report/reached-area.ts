// The area that a source reaches: its cells, or a margin around its streets.

import { InputError } from '../base/errors.js';
import type { Geometry } from '../formats/reports/format.js';
import { GeometryWriter, onSurface, type Surface } from '../formats/reports/geometry-field.js';
import type { Cells } from '../map/grid/cells.js';
import { spaceOf } from '../map/spaces.js';
import type { MatrixEnds } from '../routing/many/ends.js';
import { Reached, rowsBeyond } from '../routing/many/reached.js';

/** Plain data, from which each thread finds areas. */
export interface AreaRules {
  /** Absent on a grid, whose areas are cells. */
  entrances?: ReturnType<typeof rowsBeyond>;
  margin: number;
  surface: Surface;
}

export function areaRules(ends: MatrixEnds, margin: number, surface: Surface): AreaRules {
  const { cells } = spaceOf(ends.map);
  if (cells?.hasFloors) throw new InputError('an area has no floors. Write the counts as a table, or draw a field');
  return { entrances: cells ? undefined : rowsBeyond(ends), margin, surface };
}

export async function areaFinder(
  ends: MatrixEnds,
  { entrances, margin, surface }: AreaRules,
): Promise<(source: number, within: number) => Geometry | undefined> {
  const { areaOfCells, areaOfLines } = await import('./areas.js');
  const [reached, geometries] = [new Reached(ends), new GeometryWriter(surface)];
  const { cells } = spaceOf(ends.map);
  if (cells || !entrances)
    return (source, within) => geometries.area(areaOfCells(cells as Cells, reached.cells(source, within)));
  return (source, within) => {
    const lines = reached.lines(source, within, entrances, surface.spherical).map((line) => onSurface(line, surface));
    return geometries.area(areaOfLines(lines, margin, surface.inDegrees));
  };
}
