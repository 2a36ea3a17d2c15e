import { figure } from '../../base/wording.js';
import { csvLine } from '../../formats/csv-text.js';
import type { Paired } from '../statistics.js';
import type { Statistics } from './results.js';

const PAIRED_PARTS = {
  ratio: 'ratio',
  ratio_low: 'low',
  ratio_high: 'high',
  wins: 'wins',
  ties: 'ties',
  losses: 'losses',
} as const;

function columnsOf(row: Statistics): Record<string, string | number | undefined> {
  const paired = (prefix: string, values?: Paired): object =>
    Object.fromEntries(Object.entries(PAIRED_PARTS).map(([name, part]) => [`${prefix}_${name}`, values?.[part]]));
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
  return [Object.keys(columnsOf(rows[0])), ...rows.map((row) => Object.values(columnsOf(row)))].map(csvLine);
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
  const shown = (value: number, form = figure): string => (Number.isFinite(value) ? form(value) : '-');
  const fixed = (value: number): string => (value < 0.01 ? value.toPrecision(2) : value.toFixed(value < 10 ? 3 : 1));
  const versus = (row: Statistics, paired?: Paired): string => {
    if (row === rows[0]) return 'baseline';
    return paired && row.paired > 0 ? `${fixed(paired.ratio)} (${fixed(paired.low)} to ${fixed(paired.high)})` : '-';
  };
  return [
    [
      'Configuration',
      'Solved',
      'Expanded',
      'Total ratio',
      'Geometric mean (95%)',
      'Won/tied/lost',
      'Reopened',
      'h/C*',
      'Optimal',
      'Worst',
      'µs',
      'Time ratio',
    ],
    ...ranked(rows).map((row) => [
      row.label,
      figure(row.solved),
      shown(row.expandedMean),
      shown(row.expansions?.total ?? NaN, fixed),
      versus(row, row.expansions),
      row.expansions && row !== rows[0]
        ? [row.expansions.wins, row.expansions.ties, row.expansions.losses].join('/')
        : '-',
      shown(row.reopenedMean),
      shown(row.accuracy, (value) => value.toFixed(3)),
      shown(row.shareOptimal, (share) => `${Math.floor(1000 * share) / 10}%`),
      shown(row.suboptimalityWorst, fixed),
      shown(row.microsMean),
      shown(row.time.total, fixed),
    ]),
  ];
}

/** Undefined if the ratios are over the same queries as the means. */
export function pairingNote(rows: Statistics[]): string | undefined {
  const [{ paired }] = rows;
  return rows.some(({ solved }) => solved > paired)
    ? `Ratios are over the ${figure(paired)} queries that every configuration solved.`
    : undefined;
}
