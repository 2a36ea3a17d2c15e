import { TOLERANCE } from '../../search/search.js';
import { comparePaired, mean, type Paired, quantile } from '../statistics.js';

/** One way to search, as a study names it. */
export interface Configuration {
  algorithm: string;
  heuristic: string;
  weight: number;
  /** A name for people, with only the settings in which the configurations differ. */
  label: string;
  /** Configurations that differ only in their weight have the same family. */
  family: string;
  /** Whether its expansions can be compared with those of A*. */
  countsNodes: boolean;
}

export const MEASURES = ['cost', 'expanded', 'reopened', 'necessary', 'hStart', 'micros'] as const;

/**
 * What one configuration did on each query. `cost` is Infinity where it found no route, and a value that it lacks NaN.
 */
export type Series = Record<(typeof MEASURES)[number], Float64Array> & { prepareSeconds: number; prepareBytes: number };

export function byMeasure(
  valuesOf: (measure: (typeof MEASURES)[number]) => Float64Array,
): Omit<Series, `prepare${string}`> {
  return Object.fromEntries(MEASURES.map((measure) => [measure, valuesOf(measure)])) as unknown as Series;
}

/** A set of queries: those of one map, or of all. */
export interface Results {
  map: string;
  optimal: Float64Array;
  /** One for each configuration. */
  series: Series[];
  /** Over several maps, how many queries each has. */
  sizes?: number[];
}

export interface Statistics extends Configuration {
  map: string;
  queries: number;
  solved: number;
  /** The statistics from here on are over the queries that this configuration solved. */
  expandedMean: number;
  expandedMedian: number;
  expandedP95: number;
  necessaryMean: number;
  reopenedMean: number;
  /** The mean of h(start) / C*. */
  accuracy: number;
  shareOptimal: number;
  /** The mean of cost / C*. */
  suboptimalityMean: number;
  suboptimalityWorst: number;
  microsMean: number;
  prepareSeconds: number;
  prepareBytes: number;
  /** The queries that every configuration solved, on which it is compared with the first. */
  paired: number;
  expansions?: Paired;
  time: Paired;
}

/** The numbers of the queries that pass `test`. */
export function queriesWhere({ optimal }: Results, test: (query: number) => boolean): Int32Array {
  return new Int32Array(optimal.length).map((_, query) => query).filter(test);
}

export function solvedByAll(results: Results): Int32Array {
  return queriesWhere(results, (query) => results.series.every(({ cost }) => cost[query] < Infinity));
}

export function valuesAt(queries: Int32Array, valueAt: (query: number) => number): Float64Array {
  return new Float64Array(queries.length).map((_, i) => valueAt(queries[i]));
}

/** cost / C*, which is exactly 1 if they differ only by rounding, and NaN where C* gives no scale. */
export function suboptimality(cost: number, optimal: number): number {
  if (Math.abs(cost - optimal) <= TOLERANCE * Math.abs(optimal)) return 1;
  return optimal > 0 ? cost / optimal : NaN;
}

export function summarise(results: Results, configurations: Configuration[], seed: number): Statistics[] {
  const { map, optimal, series } = results;
  const common = solvedByAll(results);
  let end = 0;
  const sizes = results.sizes?.map((size) => {
    end += size;
    return common.filter((query) => query >= end - size && query < end).length;
  });
  return configurations.map((configuration, i) => {
    const own = series[i];
    const solved = queriesWhere(results, (query) => own.cost[query] < Infinity);
    const costly = solved.filter((query) => optimal[query] > 0);
    const of = (values: Float64Array, queries = solved): Float64Array => valuesAt(queries, (query) => values[query]);
    const work = (values: Float64Array): Float64Array => (configuration.countsNodes ? of(values) : new Float64Array(0));
    const expanded = work(own.expanded).sort();
    const ratios = valuesAt(solved, (query) => suboptimality(own.cost[query], optimal[query]));
    const known = ratios.filter((ratio) => !Number.isNaN(ratio)).sort();
    const versus = (measure: 'expanded' | 'micros', floor: number): Paired =>
      comparePaired(of(own[measure], common), of(series[0][measure], common), floor, seed, sizes);
    return {
      map,
      ...configuration,
      queries: optimal.length,
      solved: solved.length,
      expandedMean: mean(expanded),
      expandedMedian: quantile(expanded, 0.5),
      expandedP95: quantile(expanded, 0.95),
      necessaryMean: mean(work(own.necessary)),
      reopenedMean: mean(work(own.reopened)),
      accuracy: mean(valuesAt(costly, (query) => own.hStart[query] / optimal[query])),
      shareOptimal: mean(ratios.map((ratio) => Number(ratio === 1))),
      suboptimalityMean: mean(known),
      suboptimalityWorst: quantile(known, 1),
      microsMean: mean(of(own.micros)),
      prepareSeconds: own.prepareSeconds,
      prepareBytes: own.prepareBytes,
      paired: common.length,
      expansions: configuration.countsNodes && configurations[0].countsNodes ? versus('expanded', 1) : undefined,
      time: versus('micros', 0.1),
    };
  });
}

/** The queries of several maps as one set. */
export function pooled(parts: Results[]): Results {
  const joined = (valuesOf: (part: Results) => Float64Array): Float64Array => {
    const all = new Float64Array(parts.reduce((sum, { optimal }) => sum + optimal.length, 0));
    let at = 0;
    for (const part of parts) {
      all.set(valuesOf(part), at);
      at += part.optimal.length;
    }
    return all;
  };
  const series = parts[0].series.map((_, i) => ({
    ...byMeasure((measure) => joined((part) => part.series[i][measure])),
    prepareSeconds: parts.reduce((sum, part) => sum + part.series[i].prepareSeconds, 0),
    prepareBytes: parts.reduce((sum, part) => sum + part.series[i].prepareBytes, 0),
  }));
  return {
    map: '(all)',
    optimal: joined(({ optimal }) => optimal),
    series,
    sizes: parts.map(({ optimal }) => optimal.length),
  };
}
