import { seededRandom } from '../map/random.js';

/** NaN for no values, as are the rest. */
export function mean(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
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
  wins: number;
  ties: number;
  losses: number;
}

const RESAMPLES = 1000;
const LARGEST_RESAMPLE = 4000;

/** Values below `floor` count as `floor`, so that a query with no work has a ratio. */
export function comparePaired(values: Float64Array, baseline: Float64Array, floor: number, seed: number): Paired {
  const logs = values.map((value, i) => Math.log(Math.max(floor, value) / Math.max(floor, baseline[i])));
  const centre = mean(logs);
  // The spread of a mean falls as the root of the sample's size, so smaller resamples can stand in for huge ones.
  const size = Math.min(logs.length, LARGEST_RESAMPLE);
  const random = seededRandom(seed);
  const means = new Float64Array(RESAMPLES).map(() => {
    let sum = 0;
    for (let i = 0; i < size; i++) sum += logs[random(logs.length)];
    return centre + (sum / size - centre) * Math.sqrt(size / logs.length);
  });
  const [low, high] = [0.025, 0.975].map((share) => Math.exp(quantile(means.sort(), share)));
  const count = (sign: number): number => logs.reduce((sum, log) => sum + Number(Math.sign(log) === sign), 0);
  return { ratio: Math.exp(centre), low, high, wins: count(-1), ties: count(0), losses: count(1) };
}

/** At most `count` of `items`, evenly spaced. */
export function thinned(items: Int32Array, count: number): number[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, i) => items[Math.floor(((i + 0.5) * items.length) / length)]);
}
