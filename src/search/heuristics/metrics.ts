/** A distance in the plane, from the absolute differences of two points. */
export type Metric = (dx: number, dy: number) => number;

export const METRICS = {
  zero: () => 0,
  manhattan: (dx, dy) => dx + dy,
  euclidean: (dx, dy) => Math.sqrt(dx * dx + dy * dy),
  chebyshev: (dx, dy) => Math.max(dx, dy),
  octile: (dx, dy) => (dx > dy ? dx + (Math.SQRT2 - 1) * dy : dy + (Math.SQRT2 - 1) * dx),
} satisfies Record<string, Metric>;

export type MetricName = keyof typeof METRICS;
