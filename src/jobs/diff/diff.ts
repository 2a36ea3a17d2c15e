import { statSync } from 'node:fs';
import { InputError, inRange, quote } from '../../errors.js';
import { csvLine } from '../../formats/csv-writer.js';
import { checkOutputs, openOutput, type Target } from '../../formats/output.js';
import { openReportReader, type ReportReader, type ReportRow } from '../../formats/report-reader.js';
import type { TextOptions } from '../../formats/table/table.js';
import { CHANGE_KINDS, type Change, type ChangeKind, type Comparison } from '../../report/changes.js';
import { TOLERANCE } from '../../search/search.js';
import { type JobOptions, Workbench } from '../workbench.js';
import { Repeats } from './repeats.js';

export interface Limits {
  /** The relative change in a cost that still counts as none. The default is 1e-8. */
  tolerance?: number;
  /** Fails if the rows that both reports have take this many percent more expansions in all. */
  maxExpansionGrowth?: number;
}

export interface DiffOptions extends Limits, TextOptions, JobOptions {
  old: string;
  new: string;
  /** Gets every change, as CSV. */
  output?: Target;
}

const WORST = 10;
/** Rows that have not met their partner are held in memory. */
const MAX_UNMATCHED = 10_000_000;

export function checkLimits({ tolerance = 0, maxExpansionGrowth = 0 }: Limits): void {
  inRange('--tolerance', tolerance, 0);
  inRange('--max-expansion-growth', maxExpansionGrowth, 0);
}

/** Says what changed between two reports. */
export async function diff(options: DiffOptions): Promise<Comparison> {
  checkLimits(options);
  if (statSync(options.old, { throwIfNoEntry: false })?.isDirectory())
    throw InputError.at(options.old, undefined, 'this is a folder. Whole suites are compared by suite --baseline');
  checkOutputs([options.output, ...(options.otherOutputs ?? [])], [options.old, options.new]);
  return new Workbench(options).use(async (bench) => {
    const [before, after] = [
      await Side.open(bench, options.old, options),
      await Side.open(bench, options.new, options),
    ];
    const { kind } = before.reader;
    if (kind !== after.reader.kind)
      throw new InputError(`${options.old} is the report of a ${kind}, and ${options.new} of a ${after.reader.kind}`);
    if (kind !== 'run' && options.maxExpansionGrowth !== undefined)
      options.onNote?.('a matrix has no expansions for --max-expansion-growth to limit');
    const output = options.output === undefined ? undefined : await openOutput(options.output, options.signal);
    bench.defer(() => output?.close());
    const tally = new ChangeTally(options, output !== undefined);
    const keys = kind === 'run' ? ['id'] : ['source', 'target'];
    await output?.write(
      csvLine([
        ...keys,
        'change',
        ...['ends', 'status', 'cost', 'expanded'].flatMap((name) => [`old_${name}`, `new_${name}`]),
        'relative_change',
      ]),
    );

    // Read on in the report that is behind, so that few rows ever wait if both have one order.
    for (let side = before, other = after; !(before.ended && after.ended); ) {
      if (side.isEmpty() && !side.ended) {
        await output?.write(tally.takeLines());
        options.signal?.throwIfAborted();
        options.onProgress?.({ unit: 'rows', done: after.count, total: NaN });
        await side.refill();
      }
      const row = side.take();
      const partner = row && other.waiting.get(row.key);
      if (row && partner) {
        other.waiting.delete(row.key);
        tally.compare(side === before ? row : partner, side === before ? partner : row);
      } else if (row && other.ended)
        tally.compare(side === before ? row : undefined, side === before ? undefined : row);
      else if (row) side.hold(row);
      if (!partner && !other.ended) [side, other] = [other, side];
    }
    for (const side of [before, after]) {
      await side.refuseRepeats(options);
      for (const row of side.waiting.values()) {
        tally.compare(side === before ? row : undefined, side === before ? undefined : row);
        if (tally.lines.length > 2 ** 20) await output?.write(tally.takeLines());
      }
    }
    await output?.write(tally.takeLines());
    await output?.commit();
    return tally.result();
  });
}

/** One report being read. */
class Side {
  ended = false;
  count = 0;
  /** Rows that the other report has not had yet. */
  readonly waiting = new Map<string, ReportRow>();
  private readonly repeats = new Repeats();
  private rows: ReportRow[] = [];
  private next = 0;

  private constructor(
    private readonly path: string,
    readonly reader: ReportReader,
  ) {}

  static async open(bench: Workbench, path: string, options: TextOptions): Promise<Side> {
    const side = new Side(path, await openReportReader(path, options));
    bench.defer(side.reader.close);
    bench.deferEvenIfAborted(() => side.repeats.close());
    return side;
  }

  isEmpty(): boolean {
    return this.next === this.rows.length;
  }

  async refill(): Promise<void> {
    const { value = [], done = false } = await this.reader.batches.next();
    [this.rows, this.next, this.ended] = [value, 0, done];
    for (const { key } of this.rows) this.repeats.add(key);
    this.count += this.rows.length;
  }

  take(): ReportRow | undefined {
    return this.isEmpty() ? undefined : this.rows[this.next++];
  }

  hold(row: ReportRow): void {
    if (this.waiting.set(row.key, row).size < MAX_UNMATCHED / 2) return;
    throw InputError.at(
      this.path,
      row.line,
      'the rows without a partner so far are past the limit of 10 million. Sort both reports alike',
    );
  }

  /** A repeated id could be matched with either row. The file is read again only to name it. */
  async refuseRepeats(options: TextOptions): Promise<void> {
    const isRepeated = this.repeats.find();
    if (!isRepeated) return;
    const found: ReportRow[] = [];
    const again = await openReportReader(this.path, options).catch(() => undefined);
    for await (const rows of again?.batches ?? [])
      if (found.push(...rows.filter(({ key }) => isRepeated(key)).slice(0, 2)) > 1) break;
    again?.close();
    const which =
      found.length > 1
        ? `${quote(found[0].key.replace('\0', ' to '))} is on line ${found[0].line} too`
        : 'an id is on two rows';
    throw InputError.at(this.path, found[1]?.line, `${which}. Rows with a duplicate id cannot be matched`);
  }
}

class ChangeTally {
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
    if (before.ends !== after.ends) return 'moved';
    if (before.status !== after.status)
      return before.status === 'ok' ? 'lost' : after.status === 'ok' ? 'gained' : 'status';
    if (!(Math.abs(after.cost - before.cost) > (this.limits.tolerance ?? TOLERANCE) * Math.abs(before.cost)))
      return undefined;
    return after.cost > before.cost ? 'dearer' : 'cheaper';
  }
}

function byGravity(a: Change, b: Change): number {
  return (
    CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) || Math.abs(b.relative) - Math.abs(a.relative) || 0
  );
}
