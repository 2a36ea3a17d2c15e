// A field on a grid as one raster or picture of its costs.

import { existsSync } from 'node:fs';
import { InputError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { readPrj } from '../../formats/crs/read-crs.js';
import { wktOf } from '../../formats/crs/write-crs.js';
import { checkCanWrite, type Target, writeWhole } from '../../formats/output.js';
import type { OutputPath } from '../../formats/own-files.js';
import { claim, named } from '../../formats/own-files.js';
import { checkNamedColumns, type Points, readPoints } from '../../formats/queries/points.js';
import { asciiGrid, geoTiff } from '../../formats/reports/rasters.js';
import { extensionOf } from '../../formats/text-file.js';
import type { Grid } from '../../map/grid/grid.js';
import { spaceOf } from '../../map/spaces.js';
import { placeSides } from '../../pipeline/by-source/side.js';
import type { JobContext } from '../../pipeline/context.js';
import { loadInputs } from '../../pipeline/inputs.js';
import { merged } from '../../pipeline/options.js';
import { buildContextOf } from '../../pipeline/prepare.js';
import { Stopwatch } from '../../pipeline/summary.js';
import { addCost, costRange, emptyTotals } from '../../pipeline/totals.js';
import type { MatrixEnds } from '../../routing/many/ends.js';
import { labelNearest } from '../../routing/many/nearest-labels.js';
import { suitsSurfaceSearch, surfaceFrom } from '../../search/grid/surface.js';
import { blockingIfLarge } from '../../system/interrupts.js';
import type { FieldOptions, FieldSummary } from './options.js';
import { FIELD_GROUPS } from './options.js';

export function isSurfaceName(output: Target): boolean {
  return typeof output === 'string' && ['asc', 'tif', 'tiff', 'png'].includes(extensionOf(output));
}

export async function costSurface(context: JobContext, options: FieldOptions): Promise<FieldSummary> {
  const clock = new Stopwatch();
  checkOptions(merged(FIELD_GROUPS), options);
  const output = named(options.output as string);
  const { map, files } = await loadInputs(options, [output], [options.targets]);
  if (map.kind !== 'grid')
    throw new InputError(
      `cannot write ${output}: only a grid's field is a raster. Write a table, and give that to draw --report`,
    );
  if (map.frame?.yaw && extensionOf(output) !== 'png')
    throw new InputError(`cannot write ${output}: this map is turned by a yaw. Write a table`);
  if (options.verify) throw new InputError('--verify checks the rows of a table, and a raster has none');
  await checkCanWrite(output);
  const prj = prjFor(output, map);
  const to = await readPoints(options.targets, map, options);
  checkNamedColumns([to], options);
  // The search needs no list of every cell.
  const from: Points = { ...to, table: undefined };
  const { ends, survey } = await placeSides(map, from, to, options);
  const load = clock.lap();

  const costs = await costsFrom(ends, context);
  const prepare = clock.lap();
  const totals = emptyTotals();
  const { cost: range, statuses } = totals;
  for (let cell = 0; cell < costs.length; cell++) {
    if (costs[cell] === Infinity) costs[cell] = NaN;
    else {
      statuses.ok++;
      addCost(range, costs[cell]);
    }
  }
  statuses.unreachable = map.freeCount - statuses.ok;
  const pictured = async (): Promise<Uint8Array[]> => {
    const { drawPng, sideFor } = await import('../../report/picture/picture.js');
    return [drawPng({ map, overlay: { kind: 'field', costs } }, sideFor(map), true).png];
  };
  const extension = extensionOf(output);
  await writeWhole(
    output,
    extension === 'asc' ? asciiGrid(map, costs) : extension === 'png' ? await pictured() : geoTiff(map, costs),
    options.signal,
  );
  if (prj) await writeWhole(prj.path, prj.wkt);
  return {
    map: files[0],
    algorithm: 'labels',
    optimal: true,
    workers: 1,
    statuses,
    cost: costRange(totals),
    snaps: survey.snaps,
    inputs: { map: files[0], 'target file': options.targets },
    targets: to.places.nodes.length,
    seconds: { load, prepare, queries: clock.lap(), threads: 0, total: clock.total() },
  };
}

/** The .prj file to write beside an .asc file. Nothing shows who wrote one, so one that says the same is left as it is. */
function prjFor(output: string, { crs }: Grid): { path: OutputPath; wkt: string } | undefined {
  if (extensionOf(output) !== 'asc') return undefined;
  const [path, wkt] = [output.replace(/\.asc(?:\.gz)?$/i, '.prj'), crs && wktOf(crs)];
  const there = existsSync(path) ? readPrj(path) : undefined;
  if (there && (there.definition === wkt || (there.epsg !== undefined && there.epsg === crs?.epsg))) return undefined;
  // Another system's file is in the way even of a raster that has none.
  const own = claim(path);
  return wkt ? { path: own, wkt } : undefined;
}

/** To the nearest target, or Infinity. */
async function costsFrom(ends: MatrixEnds, context: JobContext): Promise<Float64Array> {
  const grid = ends.map as Grid;
  const open = ends.targets.spots.node.filter((cell) => cell >= 0 && !spaceOf(grid).isWall(cell));
  if (suitsSurfaceSearch(grid)) return blockingIfLarge(grid.nodeCount, () => surfaceFrom(grid, open));
  const { target, cost } = await labelNearest(ends, 1, Infinity, true, buildContextOf(context, 0));
  return cost.map((value, cell) => (target[cell] === 0 ? Infinity : value));
}
