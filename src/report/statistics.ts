import { seededRandom } from '../base/random.js';

/** The result is NaN if there are no values, here and in `quantile`. */
export function mean(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/** Interpolates between the two nearest of the `sorted` values. */
export function quantile(sorted: Float64Array, share: number): number {
  const at = share * (sorted.length - 1);
  const below = sorted[Math.floor(at)] ?? NaN;
  return below + (at % 1) * ((sorted[Math.ceil(at)] ?? NaN) - below);
}

/** How one series compares with another on the same queries. Less is better. */
export interface Paired {
  /** The geometric mean of their ratios, and its 95% interval. */
  ratio: number;
  low: number;
  high: number;
  /** The ratio of their sums, in which long queries count for more. */
  total: number;
  wins: number;
  ties: number;
  losses: number;
}

const RESAMPLES = 1000;
export const LARGEST_RESAMPLE = 4000;

/**
 * Values below `floor` count as `floor`, so that a query with no work has a ratio. `sizes` cuts the values into those of
 * each map. A map's queries are alike, so the bootstrap draws maps first, and then queries within each.
 */
export function comparePaired(
  values: Float64Array,
  baseline: Float64Array,
  floor: number,
  seed: number,
  sizes = [values.length],
  largestResample = LARGEST_RESAMPLE,
): Paired {
  const logs = new Float64Array(values.length);
  let [wins, losses] = [0, 0];
  for (let i = 0; i < logs.length; i++) {
    logs[i] = Math.log(Math.max(floor, values[i]) / Math.max(floor, baseline[i]));
    wins += +(logs[i] < 0);
    losses += +(logs[i] > 0);
  }
  const centre = mean(logs);
  let end = 0;
  const groups = sizes.filter(Boolean).map((size) => {
    end += size;
    return { own: logs.subarray(end - size, end), middle: mean(logs.subarray(end - size, end)) };
  });
  const random = seededRandom(seed);
  const means = new Float64Array(logs.every((log) => log === logs[0]) ? 1 : RESAMPLES).map(() => {
    let [total, count] = [0, 0];
    for (let drawn = 0; drawn < groups.length; drawn++) {
      const { own, middle } = groups[groups.length > 1 ? random(groups.length) : 0];
      // The spread of a mean falls as the root of the sample's size, so smaller resamples can stand in for huge ones.
      const size = Math.min(own.length, Math.ceil(largestResample / groups.length));
      let sum = 0;
      for (let i = 0; i < size; i++) sum += own[random(own.length)];
      total += own.length * (middle + (sum / size - middle) * Math.sqrt(size / own.length));
      count += own.length;
    }
    return total / count;
  });
  const [low, high] = [0.025, 0.975].map((share) => Math.exp(quantile(means.sort(), share)));
  return {
    ratio: Math.exp(centre),
    low,
    high,
    total: mean(values) / mean(baseline),
    wins,
    ties: logs.length - wins - losses,
    losses,
  };
}

/** At most `count` of `items`, evenly spaced. */
export function thinned(items: Int32Array, count: number): number[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, i) => items[Math.floor(((i + 0.5) * items.length) / length)]);
}
