// Landmarks round the border of a grid, behind every route: Goldberg and Harrelson, "Computing the Shortest Path", 2005.

import { shared } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import type { BuildContext } from '../build-context.js';
import { checkFits } from '../build-context.js';
import { surfaceFrom } from './surface.js';

/** A cell's distances then fill one cache line. */
export const BORDER_LANDMARKS = 16;

/** Cells are stored in *slots*: column by column within bands of this many rows. A page of memory is then a square of the map. */
export const BAND = 8;

export function slotCount({ width, height }: Grid): number {
  return width * BAND * Math.ceil(height / BAND);
}

export function slotOf({ width }: Grid, column: number, row: number): number {
  return (row - (row % BAND)) * width + column * BAND + (row % BAND);
}

export function cellInSlot({ width }: Grid, slot: number): number {
  const band = Math.floor(slot / (BAND * width));
  return (band * BAND + (slot % BAND)) * width + (Math.floor(slot / BAND) % width);
}

export interface BorderLandmarks {
  /** At `[slot * BORDER_LANDMARKS + landmark]`, in units of the cheapest cell. 0 off the largest island. */
  distances: Float32Array;
  /** The greatest of them. */
  furthest: number;
}

interface SurfacesWorkload extends Pick<BorderLandmarks, 'distances'> {
  kind: 'surfaces';
  grid: Grid;
}

type Landmark = [number: number, cell: number];

export async function placeBorderLandmarks(grid: Grid, context: BuildContext): Promise<BorderLandmarks> {
  checkFits(context, 4 * BORDER_LANDMARKS * slotCount(grid));
  const workload: SurfacesWorkload = {
    kind: 'surfaces',
    grid,
    distances: shared(Float32Array, BORDER_LANDMARKS * slotCount(grid)),
  };
  const threads =
    context.threadCount > 1 && grid.freeCount > 2 ** 17 ? await context.share<Landmark, number>(workload) : undefined;
  const [cells, step] = [nearBorder(grid), threads ? context.threadCount : 1];
  let furthest = 0;
  try {
    for (let first = 0; first < cells.length; first += step) {
      await context.tick('landmarks', first, cells.length);
      const round = cells.slice(first, first + step).map((cell, i): Landmark => [first + i, cell]);
      furthest = Math.max(
        furthest,
        ...(await Promise.all(round.map((own) => threads?.run(own) ?? fill(workload, own)))),
      );
    }
  } finally {
    threads?.close();
  }
  return { distances: workload.distances, furthest };
}

/** Returns the greatest distance. */
function fill({ grid, distances }: SurfacesWorkload, [landmark, source]: Landmark): number {
  const surface = surfaceFrom(grid, [source]);
  let furthest = 0;
  for (let top = 0; top < grid.height; top += BAND) {
    for (let column = 0; column < grid.width; column++) {
      for (let row = top, slot = slotOf(grid, column, top); row < top + BAND && row < grid.height; row++, slot++) {
        const distance = surface[row * grid.width + column] / grid.minCost;
        if (distance === Infinity) continue;
        distances[slot * BORDER_LANDMARKS + landmark] = distance;
        if (distance > furthest) furthest = distance;
      }
    }
  }
  return furthest;
}

/** The cells of the largest island that are nearest to points spread evenly round the border, its corners among them. */
function nearBorder({ width, height, island, freeCount }: Grid): number[] {
  const sizes = new Int32Array(island.length + 1);
  let largest = 0;
  for (let cell = 0; cell < island.length; cell++)
    if (island[cell] > 0 && ++sizes[island[cell]] > sizes[largest]) largest = island[cell];
  const perSide = BORDER_LANDMARKS / 4;
  return Array.from({ length: freeCount > 0 ? BORDER_LANDMARKS : 0 }, (_, i) => {
    const along = (i % perSide) / perSide;
    const [u, v] = [
      [along, 0],
      [1, along],
      [1 - along, 1],
      [0, 1 - along],
    ][Math.floor(i / perSide)];
    const [x, y] = [Math.round(u * (width - 1)), Math.round(v * (height - 1))];
    let [nearest, least] = [y * width + x, island[y * width + x] === largest ? 0 : Infinity];
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width && (row - y) ** 2 < least; column++) {
        const square = (column - x) ** 2 + (row - y) ** 2;
        if (square < least && island[row * width + column] === largest)
          [nearest, least] = [row * width + column, square];
      }
    }
    return nearest;
  });
}

export const surfacesKind = {
  attach: async (workload: SurfacesWorkload) => ({ answer: (landmark: Landmark) => fill(workload, landmark) }),
};
