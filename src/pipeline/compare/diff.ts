import { statSync } from 'node:fs';
import { InputError, quote } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import type { TextOptions } from '../../formats/options.js';
import { checkOutputs } from '../../formats/output-paths.js';
import { named } from '../../formats/own-files.js';
import { isFolder } from '../../formats/queries/scenario-files.js';
import { reportFormatOf } from '../../formats/reports/names.js';
import { openReportReader, type ReportReader, type ReportRow } from '../../formats/reports/reader.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import type { Comparison } from '../../report/changes.js';
import { JobContext, type JobOptions } from '../context.js';
import { DIFF_GROUPS, merged, type OptionsOf } from '../options.js';
import { buildContextOf } from '../prepare.js';
import { ChangeTally, changeFields, sharedColumns } from './change-tally.js';
import { Repeats } from './repeats.js';

/** The arguments and options of `pathmill diff`, in camel case. Its `--help-all` explains each. */
export type DiffOptions = OptionsOf<typeof DIFF_GROUPS> &
  JobOptions & {
    old: string;
    new: string;
    /** Set if the reports are by methods that count different things. */
    ignoresExpansions?: boolean;
  };

/** Rows that have not met their partner are held in memory: up to this many of each report. */
const MAX_UNMATCHED = 5_000_000;

/** Says what changed between two reports. */
export async function diff(options: DiffOptions): Promise<Comparison> {
  checkOptions(merged(DIFF_GROUPS), options);
  if (isFolder(options.old))
    throw InputError.of(options.old, 'this is a folder. Whole suites are compared by suite --baseline');
  const format = reportFormatOf(options.output, options.outputFormat);
  checkOutputs([options.output, ...(options.otherOutputs ?? [])], [options.old, options.new]);
  return new JobContext(options).use(async (context) => {
    const before = await Side.open(context, options.old, options);
    const after = await Side.open(context, options.new, options);
    const { kind, keys } = before.reader.kind ? before.reader : after.reader;
    if (kind !== (after.reader.kind ?? kind))
      throw new InputError(`${options.old} is the report of a ${kind}, and ${options.new} of a ${after.reader.kind}`);
    if (kind !== 'run' && options.maxExpansionGrowth !== undefined)
      options.onNote?.('only a run has expansions for --max-expansion-growth to limit');
    const compared = new Set(sharedColumns(before.reader.details, after.reader.details).map(([i]) => i));
    const dropped = before.reader.details.filter((name, i) => !compared.has(i) && !name.startsWith('geometry in '));
    if (dropped.length > 0 && after.reader.kind) {
      const names = dropped.slice(0, 20).map(quote).join(', ');
      options.onNote?.(`${options.new} lacks the column(s) ${names}, which are not compared`);
    }
    const output =
      options.output === undefined
        ? undefined
        : await TableOutput.open(named(options.output), format, changeFields(keys), buildContextOf(context, 0));
    context.defer(() => output?.close());
    const tally = new ChangeTally(options, [before.reader, after.reader], output);
    const compare = (side: Side, row: ReportRow, partner?: ReportRow): void =>
      side === before ? tally.compare(row, partner) : tally.compare(partner, row);

    // Read on in the report that is behind, so that few rows ever wait if both have one order.
    for (let side = before, other = after; !(before.ended && after.ended); ) {
      if (side.isEmpty() && !side.ended) {
        await output?.write();
        options.signal?.throwIfAborted();
        options.onProgress?.({ unit: 'rows', done: after.count, total: NaN });
        await side.refill();
      }
      const row = side.take();
      const partner = row && other.waiting.get(row.key);
      if (partner) other.waiting.delete(partner.key);
      if (row && (partner || other.ended)) compare(side, row, partner);
      else if (row) side.hold(row);
      if (!partner && !other.ended) [side, other] = [other, side];
    }
    for (const side of [before, after]) {
      await side.refuseRepeats(options);
      for (const row of side.waiting.values()) {
        compare(side, row);
        if (output?.isFull) await output.write();
      }
    }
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

  static async open(context: JobContext, path: string, options: TextOptions): Promise<Side> {
    const side = new Side(path, await openReportReader(path, options));
    context.defer(side.reader.close);
    context.deferEvenIfAborted(() => side.repeats.close());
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
    if (this.waiting.set(row.key, row).size < MAX_UNMATCHED) return;
    throw InputError.at(
      this.path,
      row.line,
      'the rows without a partner so far are past the limit of 5 million. Sort both reports alike',
    );
  }

  /** A repeated id could be matched with either row. The file is read again only to name it. */
  async refuseRepeats(options: TextOptions): Promise<void> {
    const isRepeated = this.repeats.find();
    if (!isRepeated) return;
    const found: ReportRow[] = [];
    const isFile = statSync(this.path, { throwIfNoEntry: false })?.isFile();
    const again = isFile ? await openReportReader(this.path, options).catch(() => undefined) : undefined;
    for await (const rows of again?.batches ?? [])
      if (found.push(...rows.filter(({ key }) => isRepeated(key)).slice(0, 2)) > 1) break;
    again?.close();
    const which =
      found.length > 1
        ? `${quote(found[0].key.replaceAll('\0', ' to '))} is on line ${found[0].line} too`
        : 'an id is on two rows';
    throw InputError.at(this.path, found[1]?.line, `${which}. Rows with a duplicate id cannot be matched`);
  }
}
