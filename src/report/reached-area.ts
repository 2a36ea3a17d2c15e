// The area that a source reaches: its cells, or a margin around its streets.

import type { Geometry } from '../formats/reports/format.js';
import { GeometryWriter, onSurface, type Surface } from '../formats/reports/geometry-field.js';
import type { Grid } from '../map/grid/grid.js';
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
  return { entrances: ends.map.kind === 'graph' ? rowsBeyond(ends) : undefined, margin, surface };
}

export async function areaFinder(
  ends: MatrixEnds,
  { entrances, margin, surface }: AreaRules,
): Promise<(source: number, within: number) => Geometry | undefined> {
  const { areaOfCells, areaOfLines } = await import('./areas.js');
  const [reached, geometries] = [new Reached(ends), new GeometryWriter(surface)];
  if (!entrances)
    return (source, within) => geometries.area(areaOfCells(ends.map as Grid, reached.cells(source, within)));
  return (source, within) => {
    const lines = reached.lines(source, within, entrances, surface.spherical).map((line) => onSurface(line, surface));
    return geometries.area(areaOfLines(lines, margin, surface.inDegrees));
  };
}
