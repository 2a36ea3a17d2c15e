import { csvLine } from '../../formats/csv-writer.js';
import type { ReportRow } from '../../formats/reports/reader.js';
import { CHANGE_KINDS, type Change, type ChangeKind, type Comparison } from '../../report/changes.js';
import { LIMIT_OPTIONS, type Limits } from '../options.js';

const WORST = 10;

/** Judges pairs of rows, and keeps the counts and the worst changes. */
export class ChangeTally {
  lines = '';
  private matched = 0;
  private readonly counts = Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, 0])) as Record<ChangeKind, number>;
  private readonly expanded = { old: 0, new: 0 };
  private worst: Change[] = [];

  constructor(
    private readonly limits: Limits,
    private readonly keepsLines: boolean,
  ) {}

  compare(before?: ReportRow, after?: ReportRow): void {
    if (before && after && before.ends === after.ends) {
      this.matched++;
      this.expanded.old += before.expanded;
      this.expanded.new += after.expanded;
    }
    const kind = this.kindOf(before, after);
    if (!kind) return;
    this.counts[kind]++;
    const key = ((before ?? after) as ReportRow).key.split('\0');
    const relative = before && after && kind !== 'moved' ? (after.cost - before.cost) / Math.abs(before.cost) : NaN;
    const change: Change = { key, kind, old: before, new: after, relative };
    if (this.worst.length < WORST || byGravity(change, this.worst[WORST - 1]) < 0)
      this.worst = [...this.worst, change].sort(byGravity).slice(0, WORST);
    if (this.keepsLines)
      this.lines += csvLine([
        ...key,
        kind,
        ...(['ends', 'status', 'cost', 'expanded'] as const).flatMap((part) => [before?.[part], after?.[part]]),
        relative,
      ]);
  }

  takeLines(): string {
    const { lines } = this;
    this.lines = '';
    return lines;
  }

  result(): Comparison {
    const { matched, counts, expanded, worst } = this;
    const growth = expanded.new === expanded.old ? 0 : (100 * (expanded.new - expanded.old)) / expanded.old;
    const changed = Object.values(counts).reduce((sum, count) => sum + count);
    const grewTooMuch = growth > (this.limits.maxExpansionGrowth ?? Infinity);
    return {
      matched,
      changed,
      counts,
      expanded: Number.isNaN(growth) ? undefined : { ...expanded, growth },
      grewTooMuch,
      worst,
    };
  }

  private kindOf(before?: ReportRow, after?: ReportRow): ChangeKind | undefined {
    if (!before || !after) return before ? 'removed' : 'added';
    // A closure can change where a point snaps, which must not hide that its route is gone.
    if (before.ends !== after.ends && !(after.snapped && before.status !== after.status)) return 'moved';
    if (before.status !== after.status)
      return before.status === 'ok' ? 'lost' : after.status === 'ok' ? 'gained' : 'status';
    if (
      !(
        Math.abs(after.cost - before.cost) >
        (this.limits.tolerance ?? LIMIT_OPTIONS.tolerance.default) * Math.abs(before.cost)
      )
    )
      return undefined;
    return after.cost > before.cost ? 'dearer' : 'cheaper';
  }
}

function byGravity(a: Change, b: Change): number {
  return (
    CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) || Math.abs(b.relative) - Math.abs(a.relative) || 0
  );
}
