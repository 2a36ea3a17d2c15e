// A field on a grid as one raster or picture of its costs.

import { existsSync } from 'node:fs';
import { InputError } from '../../base/errors.js';
import { npyHeader } from '../../base/npy.js';
import { readPrj } from '../../formats/crs/read-crs.js';
import { wktOf } from '../../formats/crs/write-crs.js';
import { rounded } from '../../formats/number-text.js';
import { checkCanWrite, type Target, writeWhole } from '../../formats/output.js';
import { claim, named, type OutputPath } from '../../formats/own-files.js';
import { piecesOf } from '../../formats/packing.js';
import { checkNamedColumns, type Points, readPoints, unnamedPoints } from '../../formats/queries/points.js';
import { asciiGrid, geoTiff } from '../../formats/reports/rasters.js';
import { extensionOf } from '../../formats/text-file.js';
import type { Grid } from '../../map/grid/grid.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { placeSides } from '../../pipeline/by-source/side.js';
import { MOST_COMPARED } from '../../pipeline/by-source/survey.js';
import { merged } from '../../pipeline/options.js';
import { asFiles } from '../../pipeline/outputs.js';
import type { ReportJob } from '../../pipeline/pipeline.js';
import { addCost, emptyTotals, type Totals } from '../../pipeline/totals.js';
import type { MatrixEnds } from '../../routing/many/ends.js';
import { labelNearest } from '../../routing/many/nearest-labels.js';
import type { BuildContext } from '../../search/build-context.js';
import { suitsBuckets, surfaceFrom } from '../../search/grid/surface.js';
import { blockingIfLarge } from '../../system/interrupts.js';
import { FIELD_GROUPS, type FieldOptions, type FieldSummary } from './options.js';

export function isSurfaceName(output: Target): boolean {
  return typeof output === 'string' && ['asc', 'tif', 'tiff', 'png', 'npy'].includes(extensionOf(output));
}

export const SURFACE: ReportJob<FieldOptions, FieldSummary> = {
  command: 'field as a raster',
  schema: merged(FIELD_GROUPS),
  unit: ['raster', 'rasters'],
  spools: true,
  format: 'csv',
  files: ({ targets }) => ({ 'target file': targets }),
  async open({ context, loaded: { map }, options }) {
    const output = named(options.output as string);
    const extension = extensionOf(output);
    const { cells } = spaceOf(map);
    if (!cells)
      throw new InputError(
        `cannot write ${output}: only a grid's field is a raster. Write a table, and give that to draw --report`,
      );
    const [{ grid }] = cells.floors;
    if (cells.hasFloors && extension !== 'png')
      throw new InputError(`cannot write ${output}: a raster has one floor. Write a table or a picture`);
    if (grid.frame?.yaw && extension !== 'png' && extension !== 'npy')
      throw new InputError(`cannot write ${output}: this map is turned by a yaw. Write a table`);
    if (options.verify) throw new InputError('--verify checks the rows of a table, and a raster has none');
    await checkCanWrite(output);
    const prj = prjFor(output, grid);
    const to = await readPoints(options.targets, map, options);
    checkNamedColumns([to], options);
    return {
      async prepare(index) {
        const { ends, survey } = await placeSides(map, someCells(map), to, options);
        const costs = await costsFrom(ends, index.context);
        for (let cell = 0; options.round !== undefined && cell < costs.length; cell++)
          costs[cell] = rounded(costs[cell], options.round);
        context.preferInline(0, {});
        return {
          totals: totalsOf(spaceOf(map).openCount, costs),
          output: asFiles(async () => {
            await writeWhole(output, await encode(map, grid, costs, extension), options.signal);
            if (prj) await writeWhole(prj.path, prj.wkt);
          }),
          method: { algorithm: 'labels', optimal: true },
          summarise: (common) => ({ ...common, ...survey, targets: to.places.nodes.length }),
        };
      },
    };
  },
};

/** The free cells, evenly spread, against which a target is judged to be cut off. The search needs no list of them all. */
function someCells(map: RouteMap): Points {
  const { openCount, isWall } = spaceOf(map);
  const nodes = new Int32Array(Math.min(openCount, MOST_COMPARED));
  for (let cell = 0, free = 0, taken = 0, next = 0; taken < nodes.length; cell++) {
    if (isWall(cell) || free++ < next) continue;
    nodes[taken++] = cell;
    next = Math.floor((taken * openCount) / nodes.length);
  }
  return unnamedPoints(map, nodes);
}

/** Also turns each Infinity into NaN, which a raster writes as no data. */
function totalsOf(freeCount: number, costs: Float64Array): Totals {
  const totals = emptyTotals();
  const { cost: range, statuses } = totals;
  for (let cell = 0; cell < costs.length; cell++) {
    if (costs[cell] === Infinity) costs[cell] = NaN;
    else {
      statuses.ok++;
      addCost(range, costs[cell]);
    }
  }
  statuses.unreachable = freeCount - statuses.ok;
  return totals;
}

async function encode(
  map: RouteMap,
  grid: Grid,
  costs: Float64Array,
  extension: string,
): Promise<Parameters<typeof writeWhole>[1]> {
  if (extension === 'npy') {
    for (let cell = 0; cell < costs.length; cell++) if (Number.isNaN(costs[cell])) costs[cell] = Infinity;
    return [npyHeader([grid.height, grid.width]), ...piecesOf([costs])];
  }
  if (extension !== 'png') return extension === 'asc' ? asciiGrid(grid, costs) : geoTiff(grid, costs);
  const { drawPng, sideFor } = await import('../../report/picture/picture.js');
  return [drawPng({ map, overlay: { kind: 'field', costs } }, sideFor(map), true).png];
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
async function costsFrom(ends: MatrixEnds, context: BuildContext): Promise<Float64Array> {
  const { map } = ends;
  const { isWall, originalOf, partCount } = spaceOf(map);
  const open = ends.targets.spots.node.filter((cell) => cell >= 0 && !isWall(cell));
  if (suitsBuckets(map)) return blockingIfLarge(map.nodeCount, () => surfaceFrom(map, open));
  const { target, cost } = await labelNearest(ends, 1, Infinity, true, context);
  const costs = new Float64Array(partCount).fill(Infinity);
  for (let node = 0; node < cost.length; node++)
    if (target[node] !== 0 && cost[node] < costs[originalOf(node)]) costs[originalOf(node)] = cost[node];
  return costs;
}
