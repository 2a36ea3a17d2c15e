/** A distance in the plane that obeys the triangle inequality, from the absolute differences of two points. */
export type Distance = (dx: number, dy: number) => number;

export const DISTANCES = {
  zero: () => 0,
  manhattan: (dx, dy) => dx + dy,
  euclidean: (dx, dy) => Math.sqrt(dx * dx + dy * dy),
  chebyshev: (dx, dy) => Math.max(dx, dy),
  octile: (dx, dy) => (dx > dy ? dx + (Math.SQRT2 - 1) * dy : dy + (Math.SQRT2 - 1) * dx),
} satisfies Record<string, Distance>;

/** The distances that are linear within each octant, which the specialised grid A* loops need. */
export const OCTANT_LINEAR: readonly string[] = ['zero', 'manhattan', 'chebyshev', 'octile'];

export type DistanceName = keyof typeof DISTANCES;
