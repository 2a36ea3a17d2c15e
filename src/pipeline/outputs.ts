// The three ways in which answers reach the disk: as rows, as a sum that is written at the end, or as files made from a spool.

import type { Report } from '../formats/checkpoint/report.js';
import type { Sink } from '../formats/output.js';
import type { Field } from '../formats/reports/format.js';
import { REPORT_FORMATS } from '../formats/reports/formats.js';
import type { ReportFormatName } from '../formats/reports/names.js';
import { asStored, convertSpool, TableOutput } from '../formats/reports/table-output.js';
import type { BuildContext } from '../search/build-context.js';

/** What stands before and after a report's rows. */
interface HeaderAndFooter {
  header: string | Uint8Array;
  footer: string;
  hasLeadingCommas?: boolean;
}

/** What the answers of a job add up to. */
interface Aggregate {
  save(): Uint8Array;
  restore(saved: Uint8Array): void;
  write(table: TableOutput): Promise<void>;
}

/** In a checkpoint's state: how many of the spool's last bytes are a saved aggregate. */
export interface Saved {
  savedBytes?: number;
}

interface Writing {
  report: Report<Saved>;
  target: Sink;
  format: ReportFormatName;
  context: BuildContext;
}

/** `state` is what a checkpoint keeps beside the rows. */
interface Writer {
  write(rows: Uint8Array, done: number, state: object): Promise<void>;
  /** Gives the report all that has been answered, if `write` may have held some back. */
  save?(done: number, state: object): Promise<void>;
  commit(): Promise<void>;
}

export type Output = (writing: Writing, initial: object) => Promise<Writer>;

/** The workers' rows are the report. Every item must give at least one. `own` takes the place of the format's frame. */
export function asRows(fields: Field[], own?: HeaderAndFooter): Output {
  return (writing, initial) => {
    const format = REPORT_FORMATS[writing.format];
    const { convert } = format;
    return append(
      writing.report,
      initial,
      own ?? { ...format, header: format.header(fields) },
      convert && ((spool) => convertSpool(spool, writing.target, convert, fields, writing.context)),
    );
  };
}

/** The workers' records go to a spool, from which `write` makes any number of files. */
export function asFiles(write: (spool: string) => Promise<void>): Output {
  return ({ report }, initial) => append(report, initial, { header: '', footer: '' }, write);
}

async function append(
  report: Report<Saved>,
  initial: object,
  frame: HeaderAndFooter,
  finish?: (spool: string) => Promise<void>,
): Promise<Writer> {
  let isFirst = !report.resumed?.done;
  if (!report.resumed) await report.write(frame.header, 0, initial);
  return {
    async write(rows, done, state) {
      await report.write(asStored(rows, frame, isFirst), done, state);
      isFirst = false;
    },
    commit: () => report.commit(frame.footer, finish),
  };
}

/** The aggregate is saved after a second, and then ever more seldom, so that the spool stays small. */
export function asAggregate(fields: Field[], aggregate: Aggregate): Output {
  return async ({ report, target, format, context }) => {
    const saved = await report.readBack?.(report.resumed?.state.savedBytes ?? 0);
    if (saved) aggregate.restore(saved);
    const began = performance.now();
    let due = began + 1000;
    const save = async (done: number, state: object): Promise<void> => {
      if (!report.identity) return;
      const bytes = aggregate.save();
      await report.write(bytes, done, { ...structuredClone(state), savedBytes: bytes.length });
      due = performance.now() + Math.max(1000, (performance.now() - began) / 5);
    };
    const finish = async (): Promise<void> => {
      const table = await TableOutput.open(target, format, fields, context);
      await aggregate
        .write(table)
        .then(() => table.commit())
        .finally(table.close);
    };
    return {
      write: async (_, done, state) => (performance.now() < due ? undefined : save(done, state)),
      save,
      commit: () => report.commit('', finish),
    };
  };
}
