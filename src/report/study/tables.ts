import { duration, figure, size } from '../../base/wording.js';
import { csvLine } from '../../formats/csv-text.js';
import { withHeader } from '../markup.js';
import type { Paired } from '../statistics.js';
import type { Statistics } from './results.js';

type Columns = Record<string, string | number | undefined>;

function columnsOf(row: Statistics): Columns {
  const paired = (prefix: string, values?: Paired): Columns => ({
    [`${prefix}_ratio`]: values?.ratio,
    [`${prefix}_ratio_low`]: values?.low,
    [`${prefix}_ratio_high`]: values?.high,
    [`${prefix}_wins`]: values?.wins,
    [`${prefix}_ties`]: values?.ties,
    [`${prefix}_losses`]: values?.losses,
  });
  return {
    map: row.map,
    algorithm: row.algorithm,
    heuristic: row.heuristic,
    weight: row.weight,
    queries: row.queries,
    solved: row.solved,
    expanded_mean: row.expandedMean,
    expanded_median: row.expandedMedian,
    expanded_p95: row.expandedP95,
    necessary_mean: row.necessaryMean,
    reopened_mean: row.reopenedMean,
    h_ratio_mean: row.accuracy,
    share_optimal: row.shareOptimal,
    suboptimality_mean: row.suboptimalityMean,
    suboptimality_worst: row.suboptimalityWorst,
    micros_mean: row.microsMean,
    prepare_seconds: row.prepareSeconds,
    prepare_bytes: row.prepareBytes,
    paired: row.paired,
    ...paired('expanded', row.expansions),
    ...paired('time', row.time),
    configuration: row.label,
    expanded_total_ratio: row.expansions?.total,
    time_total_ratio: row.time.total,
  };
}

export function summaryCsv(rows: Statistics[]): string[] {
  return withHeader(rows.map(columnsOf)).map(csvLine);
}

/** The configurations that solved most come first, by fewest expansions. The methods that are compared only by time follow. */
export function ranked(rows: Statistics[]): Statistics[] {
  const order = (a: Statistics, b: Statistics): number =>
    Number(b.countsNodes) - Number(a.countsNodes) ||
    b.solved - a.solved ||
    (a.countsNodes ? a.expandedMean - b.expandedMean : a.microsMean - b.microsMean);
  return rows.toSorted(order);
}

/** A header and rows, for the terminal and the page alike. `rows[0]` is what the others are compared with. */
export function rankingTable(rows: Statistics[]): string[][] {
  const prepared = (row: Statistics): Record<string, string> =>
    hasTables(rows)
      ? { Memory: size(Math.round(row.prepareBytes / row.maps)), Build: buildTime(row.prepareSeconds / row.maps) }
      : {};
  return withHeader(ranked(rows).map((row) => ({ ...rankingCells(row, row === rows[0]), ...prepared(row) })));
}

function buildTime(seconds: number): string {
  return seconds < 1 ? `${Math.round(1000 * seconds)} ms` : duration(seconds);
}

function hasTables(rows: Statistics[]): boolean {
  return rows.some(({ prepareBytes }) => prepareBytes > 0);
}

function rankingCells(row: Statistics, isBaseline: boolean): Record<string, string> {
  const shown = (value: number, form = figure): string => (Number.isFinite(value) ? form(value) : '-');
  const fixed = (value: number): string => (value < 0.01 ? value.toPrecision(2) : value.toFixed(value < 10 ? 3 : 1));
  const interval = ({ ratio, low, high }: Paired): string => `${fixed(ratio)} (${fixed(low)} to ${fixed(high)})`;
  const { expansions } = row;
  return {
    Configuration: row.label,
    Solved: figure(row.solved),
    Expanded: shown(row.expandedMean),
    'Total ratio': shown(expansions?.total ?? NaN, fixed),
    'Geometric mean (95%)': isBaseline ? 'baseline' : expansions && row.paired > 0 ? interval(expansions) : '-',
    'Won/tied/lost': expansions && !isBaseline ? `${expansions.wins}/${expansions.ties}/${expansions.losses}` : '-',
    Reopened: shown(row.reopenedMean),
    'h/C*': shown(row.accuracy, (value) => value.toFixed(3)),
    Optimal: shown(row.shareOptimal, (share) => `${Math.floor(1000 * share) / 10}%`),
    Worst: shown(row.suboptimalityWorst, fixed),
    µs: shown(row.microsMean),
    'Time ratio': shown(row.time.total, fixed),
  };
}

/** What the ranking's means are over, where that is not plain. */
export function rankingNotes(rows: Statistics[]): string[] {
  const [{ paired, maps }] = rows;
  return [
    ...(rows.some(({ solved }) => solved > paired)
      ? [`Means and ratios are over the ${figure(paired)} queries that every configuration solved.`]
      : []),
    ...(maps > 1 && hasTables(rows) ? [`Memory and Build are means over the ${figure(maps)} maps.`] : []),
  ];
}
