import { counted, figure } from '../base/wording.js';
import { formatNumber } from '../formats/number-text.js';
import type { ReportRow } from '../formats/reports/reader.js';

/**
 * Gravest first. `moved` is the same id with other ends, and `status` a change from one kind of no route to another.
 * `higher` and `lower` are for loads and counts.
 */
export const CHANGE_KINDS = [
  'lost',
  'dearer',
  'moved',
  'removed',
  'status',
  'cheaper',
  'gained',
  'added',
  'higher',
  'lower',
  'rerouted',
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** `places` are the two ids or four numbers of its ends, and `ends` has spaces between them. */
export type ChangedRow = ReportRow & { places: string[] };

export interface RowChange {
  /** The id, or the source and the target. */
  key: string[];
  kind: ChangeKind;
  old?: ChangedRow;
  new?: ChangedRow;
  /** The relative change in cost, or NaN. */
  relative: number;
}

/** How two reports differ: the count of each kind of change, and the worst ones. */
export interface Comparison {
  /** The rows that both reports have, with the same ends. */
  matched: number;
  /** The changes that fail, which leaves out `rerouted` unless routes are to be the same. */
  changed: number;
  /** How many such changes `maxChanged` lets pass. */
  allowed: number;
  counts: Record<ChangeKind, number>;
  /** Totals over the matched rows, and their growth in percent. A matrix has none. */
  expanded?: { old: number; new: number; growth: number };
  grewTooMuch: boolean;
  /** The names of the columns that identify a row. */
  keys: string[];
  worst: RowChange[];
}

export function passes({ changed, allowed, grewTooMuch }: Comparison): boolean {
  return changed <= allowed && !grewTooMuch;
}

export function describeComparison({ matched, counts, expanded, grewTooMuch }: Comparison): string {
  const words: Partial<Record<ChangeKind, string>> = { moved: 'with other end points', status: 'with another status' };
  const changes = CHANGE_KINDS.flatMap((kind) =>
    counts[kind] > 0 ? [`${figure(counts[kind])} ${words[kind] ?? kind}`] : [],
  );
  const work = expanded?.growth
    ? `; expansions ${percent(expanded.growth)}${grewTooMuch ? ', past the limit' : ''}`
    : '';
  return `${changes.length === 0 ? `no change in ${counted(matched, 'row')}` : changes.join(', ')}${work}`;
}

/** A header and rows. */
export function worstTable({ worst, keys }: Comparison): string[][] {
  const answer = ({ kind, old, new: now }: RowChange, row?: ChangedRow): string => {
    if (!row) return '-';
    if (kind === 'moved' && old?.ends !== now?.ends) return describeEnds(row);
    return row.status === 'ok' ? formatNumber(row.cost) : row.status;
  };
  const rows = worst.map((change) => [
    describeKey(change.key, keys).slice(0, 80),
    describeEnds((change.new ?? change.old) as ChangedRow),
    change.kind,
    answer(change, change.old),
    answer(change, change.new),
    Number.isFinite(change.relative) ? percent(100 * change.relative) : '',
  ]);
  const table = [['Row', 'Ends', 'Change', 'Old', 'New', 'By'], ...rows];
  return rows.some(([, ends]) => ends) ? table : table.map((row) => row.toSpliced(1, 1));
}

/** The start and the goal, from their two ids or their four numbers. */
export function endsOf(places: string[]): string[] {
  return places.length === 4 ? [places.slice(0, 2).join(), places.slice(2).join()] : places;
}

function describeEnds({ places }: ChangedRow): string {
  return endsOf(places).join(' to ').slice(0, 80);
}

function describeKey(key: string[], names: string[]): string {
  const joints: Record<string, string> = { within: ' within ', from: ' from ', y: ',', from_y: ',', to_y: ',' };
  return key.reduce((text, part, i) => text + (joints[names[i]] ?? ' to ') + part);
}

function percent(value: number): string {
  return `${value > 0 ? '+' : ''}${figure(value)}%`;
}
