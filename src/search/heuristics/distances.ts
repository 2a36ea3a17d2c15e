/** A distance in the plane that obeys the triangle inequality, from the absolute differences of two points. */
export type Distance = (dx: number, dy: number) => number;

export const DISTANCES = {
  zero: () => 0,
  manhattan: (dx, dy) => dx + dy,
  euclidean: (dx, dy) => Math.sqrt(dx * dx + dy * dy),
  chebyshev: (dx, dy) => Math.max(dx, dy),
  // Which of the two is the larger is random, so this is branch-free.
  octile: (dx, dy) => Math.SQRT1_2 * (dx + dy) + (1 - Math.SQRT1_2) * Math.abs(dx - dy),
} satisfies Record<string, Distance>;

/** The distances that are linear within each octant, which the specialised grid A* loops need. */
export const OCTANT_LINEAR: readonly string[] = ['zero', 'manhattan', 'chebyshev', 'octile'];

export type DistanceName = keyof typeof DISTANCES;
