// The two ways in which answers become a report: each gives rows, or all add up to rows that are written at the end.

import type { Report } from '../formats/checkpoint/report.js';
import type { Sink } from '../formats/output.js';
import type { Field } from '../formats/reports/format.js';
import { REPORT_FORMATS } from '../formats/reports/formats.js';
import type { ReportFormatName } from '../formats/reports/names.js';
import { asStored, convertSpool, TableOutput } from '../formats/reports/table-output.js';
import type { BuildContext } from '../search/build-context.js';

/** What stands before and after a report's rows. */
export interface HeaderAndFooter {
  header: string;
  footer: string;
  hasLeadingCommas?: boolean;
}

/** What the answers of a job add up to. */
export interface Aggregate {
  save(): Uint8Array;
  restore(saved: Uint8Array): void;
  write(table: TableOutput): Promise<void>;
}

/** In a checkpoint's state: how many of the spool's last bytes are a saved aggregate. */
export interface Saved {
  savedBytes?: number;
}

interface Writing<State> {
  report: Report<State & Saved>;
  target: Sink;
  format: ReportFormatName;
  fields: Field[];
  context: BuildContext;
}

interface Writer<State> {
  write(rows: Uint8Array, done: number, state: State): Promise<void>;
  /** Gives the report all that has been answered, if `write` may have held some back. */
  save?(done: number, state: State): Promise<void>;
  commit(): Promise<void>;
}

/** Every item must give at least one row. */
export async function rowWriter<State extends object>(
  writing: Writing<State>,
  initial: State,
  own?: HeaderAndFooter,
  convert?: (spool: string) => Promise<void>,
): Promise<Writer<State>> {
  const { report, target, fields, context } = writing;
  const format = REPORT_FORMATS[writing.format];
  const frame = own ?? { ...format, header: format.header(fields) };
  const usual = format.convert;
  let isFirst = !report.resumed?.done;
  if (!report.resumed) await report.write(frame.header, 0, initial);
  return {
    async write(rows, done, state) {
      await report.write(asStored(rows, frame, isFirst), done, state);
      isFirst = false;
    },
    commit: () =>
      report.commit(frame.footer, convert ?? (usual && ((path) => convertSpool(path, target, usual, fields, context)))),
  };
}

/** The aggregate is saved after a second, and then ever more seldom, so that the spool stays small. */
export async function aggregateWriter<State extends object>(
  writing: Writing<State>,
  aggregate: Aggregate,
): Promise<Writer<State>> {
  const { report, target, format, fields, context } = writing;
  const saved = await report.readBack?.(report.resumed?.state.savedBytes ?? 0);
  if (saved) aggregate.restore(saved);
  const began = performance.now();
  let due = began + 1000;
  const save = async (done: number, state: State): Promise<void> => {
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
}
