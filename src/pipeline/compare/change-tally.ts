import type { Field } from '../../formats/reports/format.js';
import type { ReportReader, ReportRow } from '../../formats/reports/reader.js';
import { fieldsOf } from '../../formats/reports/route-fields.js';
import type { TableOutput } from '../../formats/reports/table-output.js';
import { nameKey } from '../../formats/table/header.js';
import {
  CHANGE_KINDS,
  type ChangedRow,
  type ChangeKind,
  type Comparison,
  type RowChange,
} from '../../report/changes.js';
import { LIMIT_OPTIONS, type Limits } from '../options.js';

const WORST = 10;
/** The slack is widened by this factor for rounding: 10.3 less 10.2 is a little over 0.1. */
const ROUNDING = 1 + 1e-9;
/** Snap distances are written to a thousandth. */
const SAME_SNAP = 0.0015;

export function changeFields(keys: string[]): Field[] {
  const pair = (type: Field['type'], name: string): Field[] => fieldsOf(type, `old_${name}`, `new_${name}`);
  return [
    ...fieldsOf('text', ...keys, 'change'),
    ...pair('text', 'ends'),
    ...pair('text', 'status'),
    ...pair('number', 'cost'),
    ...pair('integer', 'expanded'),
    ...fieldsOf('number', 'relative_change'),
  ];
}

/** Judges pairs of rows, and keeps the counts and the worst changes. */
export class ChangeTally {
  private rows = 0;
  private matched = 0;
  private readonly counts = Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, 0])) as Record<ChangeKind, number>;
  private readonly expanded = { old: 0, new: 0 };
  private worst: RowChange[] = [];
  /** The details that both reports have, by their places in each. */
  private readonly shared: [before: number, after: number][];
  /** Whether the rows hold amounts, such as loads, and not routes. */
  private readonly hasAmounts: boolean;
  private readonly keys: string[];

  constructor(
    private readonly limits: Limits & { ignoresExpansions?: boolean },
    [before, after]: ReportReader[],
    private readonly output?: TableOutput,
  ) {
    this.shared = sharedColumns(before.details, after.details);
    this.keys = (before.kind ? before : after).keys;
    this.hasAmounts = before.kind === 'reach' || before.kind === 'loads';
  }

  compare(old?: ReportRow, now?: ReportRow): void {
    const [before, after] = old && now && this.hasAmounts ? this.byFirstChangedAmount(old, now) : [old, now];
    if (before && after && !this.hasOtherEnds(before, after)) {
      this.matched++;
      this.expanded.old += before.expanded;
      this.expanded.new += after.expanded;
    }
    this.rows++;
    const kind = this.kindOf(before, after);
    if (!kind) return;
    this.counts[kind]++;
    const key = ((before ?? after) as ReportRow).key.split('\0');
    const relative = before && after && kind !== 'moved' ? (after.cost - before.cost) / Math.abs(before.cost) : NaN;
    const [oldRow, newRow] = [before, after].map((row) => row && asChanged(row));
    const change: RowChange = { key, kind, old: oldRow, new: newRow, relative };
    const byGravity = this.hasAmounts ? byAmount : byKind;
    if (this.worst.length < WORST || byGravity(change, this.worst[WORST - 1]) < 0)
      this.worst = [...this.worst, change].sort(byGravity).slice(0, WORST);
    this.output?.add([
      ...key,
      kind,
      ...(['ends', 'status', 'cost', 'expanded'] as const).flatMap((part) => [oldRow?.[part], newRow?.[part]]),
      relative,
    ]);
  }

  result(): Comparison {
    const { matched, counts, expanded, worst, limits } = this;
    const percent = expanded.new === expanded.old ? 0 : (100 * (expanded.new - expanded.old)) / expanded.old;
    const growth = limits.ignoresExpansions ? NaN : percent;
    const all = Object.values(counts).reduce((sum, count) => sum + count);
    return {
      matched,
      changed: all - (limits.sameRoutes ? 0 : counts.rerouted),
      allowed: Math.floor(((limits.maxChanged ?? 0) * this.rows) / 100 + 1e-9),
      counts,
      expanded: Number.isNaN(growth) ? undefined : { ...expanded, growth },
      grewTooMuch: growth > (limits.maxExpansionGrowth ?? Infinity),
      keys: this.keys,
      worst,
    };
  }

  private kindOf(before?: ReportRow, after?: ReportRow): ChangeKind | undefined {
    if (!before || !after) return before ? 'removed' : 'added';
    // A closure can change where a point snaps, which must not hide that its route is gone.
    if (this.hasOtherEnds(before, after) && !(after.snaps && before.status !== after.status)) return 'moved';
    if (before.status !== after.status)
      return before.status === 'ok' ? 'lost' : after.status === 'ok' ? 'gained' : 'status';
    if (!this.differ(before.cost, after.cost, this.limits.slack))
      return snapsDiffer(before, after) || this.hasOtherDetails(before, after) ? 'rerouted' : undefined;
    if (this.hasAmounts) return after.cost > before.cost ? 'higher' : 'lower';
    if (snapsDiffer(before, after)) return 'moved';
    return after.cost > before.cost ? 'dearer' : 'cheaper';
  }

  /** A point that is as far from its street as before has not moved, although the street's nodes may have changed. */
  private hasOtherEnds(before: ReportRow, after: ReportRow): boolean {
    if (before.ends === after.ends) return false;
    return !(before.snaps && after.snaps?.every((distance) => distance > 0) && !snapsDiffer(before, after));
  }

  private differ(before: string | number, after: string | number, slack = 0, isDetail = false): boolean {
    if (typeof before === 'string' || typeof after === 'string') return before !== after;
    // A kept whole number has no rounding to allow for.
    const isWhole = isDetail && Number.isSafeInteger(before) && Number.isSafeInteger(after);
    const tolerance = this.limits.tolerance ?? (isWhole ? 0 : LIMIT_OPTIONS.tolerance.default);
    return Math.abs(after - before) > Math.max(tolerance * Math.abs(before), slack * ROUNDING);
  }

  private hasOtherDetails({ details: old = [] }: ReportRow, { details: now = [] }: ReportRow): boolean {
    return this.shared.some(([i, j]) => this.differ(old[i], now[j], this.hasAmounts ? this.limits.slack : 0, true));
  }

  /** The rows with `cost` set to the first amount that has changed: their own, or else a detail such as a count. */
  private byFirstChangedAmount(before: ReportRow, after: ReportRow): ReportRow[] {
    const pairs = this.shared.map(([i, j]) => [before.details?.[i], after.details?.[j]].map(Number));
    const amounts = [[before.cost, after.cost], ...pairs].find(([old, now]) =>
      this.differ(old, now, this.limits.slack),
    );
    return [before, after].map((row, i) => (amounts ? { ...row, cost: amounts[i] } : row));
  }
}

/** The places in each list of the names that both have, in any case or spacing. A repeated name pairs off in order. */
export function sharedColumns(before: string[], after: string[]): [before: number, after: number][] {
  const free: (string | undefined)[] = after.map(nameKey);
  return before.flatMap((name, i): [number, number][] => {
    const j = free.indexOf(nameKey(name));
    free[j] = undefined;
    return j < 0 ? [] : [[i, j]];
  });
}

function asChanged(row: ReportRow): ChangedRow {
  const places = row.ends ? row.ends.split('\0') : [];
  return { ...row, ends: places.join(' '), places, details: undefined };
}

function snapsDiffer({ snaps: before }: ReportRow, { snaps: after }: ReportRow): boolean {
  return before?.some((distance, i) => Math.abs(distance - (after?.[i] ?? NaN)) > SAME_SNAP) ?? false;
}

/** The street that has lost or gained the most traffic says the most, whatever kind of change that is. */
function byAmount(a: RowChange, b: RowChange): number {
  const [one, other] = [a, b].map((change) => Math.abs((change.new?.cost || 0) - (change.old?.cost || 0)));
  return other - one || byKind(a, b);
}

function byKind(a: RowChange, b: RowChange): number {
  return (
    CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) || Math.abs(b.relative) - Math.abs(a.relative) || 0
  );
}
