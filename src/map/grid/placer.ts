import { partitionPoint } from '../../base/arrays.js';
import type { Places } from '../places.js';
import { AT_POINT } from '../places.js';
import type { Passages, Placer, Space } from '../space.js';
import type { Spot } from '../spot.js';
import type { Cells } from './cells.js';
import { columnAndRow } from './frame.js';
import { HEX_PITCH } from './hex.js';

/** Puts places on cells. Only a place in a wall is left to be snapped, and only under a `limit`. */
export class CellPlacer implements Placer {
  private free?: Int32Array;

  constructor(
    private readonly space: Space,
    private readonly limit?: number,
  ) {}

  place(places: Places, index: number, spot: Spot): Spot {
    spot.atNode(places.nodes[index]);
    if (this.limit === undefined) return spot;
    if (spot.node === AT_POINT) this.snap(spot.from(places, index), this.limit);
    else if (spot.node >= 0) spot.distance = 0;
    return spot;
  }

  passages(_goal: Spot, _start: Spot): Passages | undefined {
    return undefined;
  }

  separates = (): boolean => false;
  isConfined = (): boolean => false;
  move = (): boolean => false;
  hitsSwapped = (): boolean => false;

  /** Looks along each row, outward from the point's own, until the rows are further away than the best cell. */
  private snap(spot: Spot, limit: number): void {
    const cells = this.space.cells as Cells;
    const { hexagons } = cells;
    const { grid, first } = cells.floors[spot.z || 0];
    const { width, height, frame } = grid;
    this.free ??= this.space.allPlaces();
    const { free } = this;
    const wall = cells.at(spot.x, spot.y, spot.z || 0);
    const [column, row] = [(wall - first) % width, Math.floor((wall - first) / width)];
    const [x, y] = hexagons?.centreOf(column, row) ?? columnAndRow(grid, spot.x, spot.y);
    const unit = frame?.resolution ?? 1;
    /** Squares of distances, which differ by more than this unless they are equal. */
    const slack = 1e-9;
    let [best, nearest] = [(limit / unit) ** 2, -1];
    /** The least that so many rows or columns can measure. */
    const span = (count: number): number => (Math.max(0, count - 0.5) * (hexagons ? HEX_PITCH : 1)) ** 2;
    for (let away = 0; span(away) <= best + slack && (away <= row || row + away < height); away++) {
      for (const line of away === 0 ? [row] : [row - away, row + away]) {
        if (line < 0 || line >= height) continue;
        const start = first + line * width;
        const middle = partitionPoint(0, free.length, (at) => free[at] < start + column);
        for (const step of [-1, 1]) {
          for (let at = step < 0 ? middle - 1 : middle; free[at] >= start && free[at] < start + width; at += step) {
            const own = free[at] - start;
            if (span(away) + span(Math.abs(own - column)) > best + slack) break;
            const centre = hexagons?.centreOf(own, line) ?? [own, line];
            const square = (centre[0] - x) ** 2 + (centre[1] - y) ** 2;
            if (square < best - slack || (square <= best + slack && (nearest < 0 || free[at] < nearest)))
              [best, nearest] = [square, free[at]];
          }
        }
      }
    }
    spot.node = nearest < 0 ? wall : nearest;
    if (nearest >= 0) spot.distance = Math.sqrt(best) * unit;
  }
}
