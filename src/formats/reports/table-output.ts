import { createReadStream } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BuildContext } from '../../search/build-context.js';
import { discardDraft, draftName } from '../drafts.js';
import { type Bytes, Draft, type Output, openOutput, type Sink, writeWhole } from '../output.js';
import type { Field, ReportFormat, RowEncoder } from './format.js';
import { REPORT_FORMATS } from './formats.js';
import type { ReportFormatName } from './names.js';

/** A temporary file from which an output is made. `finish` is given its path, and makes that output. */
export interface Spool extends Omit<Output, 'commit'> {
  commit(finish?: (path: string) => Promise<void>): Promise<void>;
}

export async function temporarySpool(): Promise<Spool> {
  const path = draftName(join(tmpdir(), 'pathmill-spool'));
  const draft = await Draft.open(path, path, 'wx', true);
  return {
    write: async (data) => void (await draft.append(data)),
    commit: async (finish) => finish?.(path),
    close: () => draft.close().finally(() => discardDraft(path)),
  };
}

/** Converts the spool at `path`, and writes the result to `target`. */
export function convertSpool(
  path: string,
  target: Sink,
  convert: NonNullable<ReportFormat['convert']>,
  fields: Field[],
  context: BuildContext,
): Promise<void> {
  const spool = createReadStream(path, { highWaterMark: 2 ** 22 });
  return writeWhole(target, convert(spool, fields, context)).finally(() => spool.destroy());
}

/** The rows as they are stored: the `first` of a file lose their leading comma. */
export function asStored(
  rows: Uint8Array,
  { hasLeadingCommas }: Pick<ReportFormat, 'hasLeadingCommas'>,
  first: boolean,
): Uint8Array {
  return first && hasLeadingCommas ? rows.subarray(1) : rows;
}

/** A table in any format that keeps no checkpoint. It is whole or absent. */
export class TableOutput {
  readonly row: RowEncoder;
  private isEmpty = true;

  private constructor(
    private readonly format: ReportFormat,
    private readonly fields: Field[],
    private readonly output: Output,
  ) {
    this.row = format.encoder(fields);
  }

  static async open(
    target: Sink,
    name: ReportFormatName,
    fields: Field[],
    context: BuildContext,
  ): Promise<TableOutput> {
    const format = REPORT_FORMATS[name];
    const { convert } = format;
    const spool = convert && (await temporarySpool());
    const output: Output =
      convert && spool
        ? { ...spool, commit: () => spool.commit((path) => convertSpool(path, target, convert, fields, context)) }
        : await openOutput(target);
    const table = new TableOutput(format, fields, output);
    await table.put(format.header(fields)).catch((error) => output.close().then(() => Promise.reject(error)));
    return table;
  }

  /** Encodes a row, whose values must suit the fields. */
  add(values: (string | number | undefined)[]): void {
    const { row, fields } = this;
    for (let i = 0; i < fields.length; i++) {
      const value = values[i];
      if (value === undefined) row.missing();
      else if (typeof value === 'string') row.text(value);
      else if (fields[i].type === 'text') row.digits(value);
      else row.number(value);
    }
    row.endRow();
  }

  /** Whether `row` holds enough to be worth a write. */
  get isFull(): boolean {
    return this.row.length >= 2 ** 18;
  }

  /** Writes rows that were encoded elsewhere, or else those in `row`. */
  async write(rows = this.row.take()): Promise<void> {
    if (rows.length === 0) return;
    await this.put(asStored(rows, this.format, this.isEmpty));
    this.isEmpty = false;
  }

  async commit(): Promise<void> {
    await this.write();
    await this.put(this.format.footer);
    await this.output.commit();
  }

  readonly close = (): Promise<void> => this.output.close();

  private async put(data: Bytes): Promise<void> {
    if (data.length > 0) await this.output.write(data);
  }
}
