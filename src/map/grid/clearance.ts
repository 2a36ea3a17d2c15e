/**
 * Closes every cell whose centre is nearer than `radius` cells to any point of a wall.
 * Linear in the cells whatever the radius: the nearest wall in each column decides how far along the row it reaches.
 */
export function keepClear(free: Uint8Array, width: number, radius: number): void {
  const height = free.length / width;
  const reach = reachByRowGap(radius, width, height);
  const gap = rowsToWall(free, width, reach.length - 1, new Int32Array(free.length));

  for (let first = 0; first < free.length; first += width) {
    for (let cell = first, left = 0; cell < first + width; cell++) {
      left = Math.max(left - 1, reach[gap[cell]]);
      if (left > 0) free[cell] = 0;
    }
    for (let cell = first + width - 1, left = 0; cell >= first; cell--) {
      left = Math.max(left - 1, reach[gap[cell]]);
      if (left > 0) free[cell] = 0;
    }
  }
}

/** For a wall so many rows away: the cells that it closes to one side, its own column included. Ends with 0. */
function reachByRowGap(radius: number, width: number, height: number): Int32Array {
  // A cell at exactly the radius stays open, even when the radius came from a division of metres.
  const limit = radius * (1 - 1e-9);
  const reach: number[] = [];
  for (let rows = 0; rows < height && rows - 0.5 < limit; rows++) {
    const along = Math.sqrt(limit ** 2 - Math.max(0, rows - 0.5) ** 2);
    reach.push(Math.min(width, Math.max(1, Math.ceil(along + 0.5))));
  }
  return Int32Array.from([...reach, 0]);
}

/** Fills `rows` with how far each cell is from the nearest wall in its column, or `far` if that is less. */
export function rowsToWall<Rows extends Int32Array | Float64Array>(
  free: Uint8Array,
  width: number,
  far: number,
  rows: Rows,
): Rows {
  for (let cell = 0; cell < free.length; cell++)
    if (free[cell] === 1) rows[cell] = cell < width ? far : Math.min(far, rows[cell - width] + 1);
  for (let cell = free.length - width - 1; cell >= 0; cell--) rows[cell] = Math.min(rows[cell], rows[cell + width] + 1);
  return rows;
}
