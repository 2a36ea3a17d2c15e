import { rowsToWall } from './clearance.js';

// Nav2's inflation layer, over the distance transform of Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled
// Functions", 2012.

/** The highest value of a Nav2 costmap that a robot may cross. */
const HIGHEST = 252;

/** What a metre costs at a value of a costmap, as Nav2's Smac planner for grids has it by default. */
export function costOfValue(value: number): number {
  return 1 + (2 * value) / HIGHEST;
}

/** Returns the function that gives what a metre costs in each cell. The clearance stands for the robot's inscribed radius. */
export function inflate(
  free: Uint8Array,
  width: number,
  resolution: number,
  { inflation, inflationScaling, clearance }: { inflation: number; inflationScaling: number; clearance: number },
): (cell: number) => number {
  const reach = Math.min(Math.ceil(inflation / resolution - 1e-9), width + free.length / width);
  const squares = squaredDistances(free, width, reach + 1);
  const values = new Uint8Array(free.length);
  for (let cell = 0; cell < free.length; cell++) {
    if (squares[cell] > reach ** 2) continue;
    const beyond = Math.max(0, Math.sqrt(squares[cell]) * resolution - clearance);
    values[cell] = HIGHEST * Math.exp(-inflationScaling * beyond);
  }
  return (cell) => costOfValue(values[cell]);
}

/** From each cell's centre to the nearest wall's. Any distance of `far` or more is given as at least that. */
function squaredDistances(free: Uint8Array, width: number, far: number): Float64Array {
  const squares = rowsToWall(free, width, far, new Float64Array(free.length));
  // Each column gives its row a parabola. These are the lowest of them, and where each takes over.
  const [columns, from, heights] = [0, 1, 2].map(() => new Float64Array(width));
  for (let first = 0; first < free.length; first += width) {
    let last = -1;
    for (let x = 0; x < width; x++) {
      const height = squares[first + x] ** 2;
      let crossing = -Infinity;
      for (; last >= 0; last--) {
        crossing = (height + x * x - heights[last] - columns[last] ** 2) / (2 * (x - columns[last]));
        if (crossing > from[last]) break;
      }
      [columns[++last], from[last], heights[last]] = [x, crossing, height];
    }
    for (let x = 0, own = 0; x < width; x++) {
      while (own < last && from[own + 1] < x) own++;
      squares[first + x] = (x - columns[own]) ** 2 + heights[own];
    }
  }
  return squares;
}
