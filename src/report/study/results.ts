import { IntList, joinArrays } from '../../base/arrays.js';
import { TOLERANCE } from '../../search/search.js';
import { comparePaired, LARGEST_RESAMPLE, mean, type Paired, quantile } from '../statistics.js';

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
  /** The numbers of the queries that every configuration solved. */
  common: Int32Array;
  /** Each call reads it anew, so that the runs of a large study are never all in memory. */
  seriesOf(configuration: number): Series;
  /** Over several maps, how many of those each has. */
  sizes?: number[];
}

export interface Statistics extends Configuration {
  map: string;
  queries: number;
  solved: number;
  /** The statistics from here on are over the queries that every configuration solved. */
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
  /** These two are totals over so many `maps`. */
  prepareSeconds: number;
  prepareBytes: number;
  maps: number;
  /** How many those queries are. */
  paired: number;
  expansions?: Paired;
  time: Paired;
}

/** The numbers of the queries that pass `test`. */
export function queriesWhere(count: number, test: (query: number) => boolean): Int32Array {
  const queries = new IntList();
  for (let query = 0; query < count; query++) if (test(query)) queries.push(query);
  return queries.view();
}

/** Their measures end to end, and the sums of their preprocessing. */
export function joinSeries(parts: Series[]): Series {
  return {
    ...byMeasure((measure) => joinArrays(parts.map((part) => part[measure]))),
    prepareSeconds: parts.reduce((sum, part) => sum + part.prepareSeconds, 0),
    prepareBytes: parts.reduce((sum, part) => sum + part.prepareBytes, 0),
  };
}

export function valuesAt(queries: Int32Array, valueAt: (query: number) => number): Float64Array {
  const values = new Float64Array(queries.length);
  for (let i = 0; i < queries.length; i++) values[i] = valueAt(queries[i]);
  return values;
}

/** cost / C*, which is exactly 1 if they differ only by rounding, and NaN where C* gives no scale. */
export function suboptimality(cost: number, optimal: number): number {
  if (Math.abs(cost - optimal) <= TOLERANCE * Math.abs(optimal)) return 1;
  return optimal > 0 ? cost / optimal : NaN;
}

/** One of `mapCount` maps gets its share of the bootstrap's work. */
export function summarise(results: Results, configurations: Configuration[], seed: number, mapCount = 1): Statistics[] {
  const { map, optimal, common, sizes } = results;
  const costly = common.filter((query) => optimal[query] > 0);
  const of = (values: Float64Array): Float64Array =>
    common.length === values.length ? values : valuesAt(common, (query) => values[query]);
  const first = results.seriesOf(0);
  const baseline = { expanded: of(first.expanded), micros: of(first.micros) };
  const resample = Math.max(32, LARGEST_RESAMPLE / mapCount);
  return configurations.map((configuration, i) => {
    const own = i === 0 ? first : results.seriesOf(i);
    const work = (values: Float64Array): Float64Array => (configuration.countsNodes ? of(values) : new Float64Array(0));
    const expanded = work(own.expanded).toSorted();
    const ratios = valuesAt(common, (query) => suboptimality(own.cost[query], optimal[query]));
    const known = ratios.includes(NaN) ? ratios.filter((ratio) => !Number.isNaN(ratio)) : ratios;
    const versus = (measure: 'expanded' | 'micros', floor: number): Paired =>
      comparePaired(of(own[measure]), baseline[measure], floor, seed, sizes, resample);
    return {
      map,
      ...configuration,
      queries: optimal.length,
      solved: own.cost.reduce((count, cost) => count + Number(cost < Infinity), 0),
      expandedMean: mean(expanded),
      expandedMedian: quantile(expanded, 0.5),
      expandedP95: quantile(expanded, 0.95),
      necessaryMean: mean(work(own.necessary)),
      reopenedMean: mean(work(own.reopened)),
      accuracy: mean(valuesAt(costly, (query) => own.hStart[query] / optimal[query])),
      shareOptimal: mean(ratios.map((ratio) => Number(ratio === 1))),
      suboptimalityMean: mean(known),
      suboptimalityWorst: known.length > 0 ? known.reduce((worst, ratio) => Math.max(worst, ratio)) : NaN,
      microsMean: mean(of(own.micros)),
      prepareSeconds: own.prepareSeconds,
      prepareBytes: own.prepareBytes,
      maps: sizes?.length ?? 1,
      paired: common.length,
      expansions: configuration.countsNodes && configurations[0].countsNodes ? versus('expanded', 1) : undefined,
      time: versus('micros', 0.1),
    };
  });
}

/** The queries of several maps as one set. */
export function pooled(parts: Results[]): Results {
  let end = 0;
  const common = parts.map((part) => {
    end += part.optimal.length;
    return part.common.map((query) => query + end - part.optimal.length);
  });
  return {
    map: '(all)',
    optimal: joinArrays(parts.map(({ optimal }) => optimal)),
    common: joinArrays(common),
    seriesOf: (configuration) => joinSeries(parts.map((part) => part.seriesOf(configuration))),
    sizes: common.map(({ length }) => length),
  };
}
