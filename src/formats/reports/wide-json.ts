// A matrix as vehicle-routing solvers take it: `{"sources": [ids], "targets": [ids], "cost": [[...]]}`, and one more
// table for each sum. The first line ends where the costs begin, and each row of a table has a line of its own.

import { InputError } from '../../base/errors.js';
import { isNumber, isRecord, readJson } from '../json.js';
import type { TextFile } from '../text-file.js';
import { JsonWriter } from './json-writer.js';

export function wideJsonFrame(sources: string[], targets: string[]): { header: string; footer: string } {
  return {
    header: `{"sources":${JSON.stringify(sources)},"targets":${JSON.stringify(targets)},"cost":[`,
    footer: '\n]}\n',
  };
}

export class WideJsonEncoder extends JsonWriter {
  /** Ends a table, and begins the next. */
  nextTable(name: string): void {
    this.raw(`\n],${JSON.stringify(name)}:[`);
  }

  addRow(values: Float64Array, isFirst: boolean, decimals?: number): void {
    this.raw(isFirst ? '\n[' : ',\n[');
    this.numerals(values, decimals, 44, 'null');
    this.closeList();
  }
}

export function isWideJson({ head }: TextFile): boolean {
  return /^\s*\{\s*"sources"\s*:\s*\[/.test(head);
}

interface WideRow {
  source: string;
  /** The source's costs, and then its row of each sum. */
  tables: (number | null)[][];
  line: number;
}

export interface WideJson {
  targets: string[];
  sums: string[];
  rows: AsyncGenerator<WideRow>;
}

type Rows = AsyncIterator<[row: unknown, line: number]> | Iterator<[row: unknown, line: number]>;

/** With `reopen`, each table of a file in our own layout is streamed from a copy of its own. Any other is parsed whole. */
export async function openWideJson(file: TextFile, reopen?: () => Promise<TextFile>): Promise<WideJson> {
  const fault = (line?: number): InputError =>
    InputError.at(file.path, line, 'expected sources, targets, and a row of costs for each source');
  const frame = reopen && (await frameOf(await reopen()));
  const root = frame ?? (await readJson(file)).value;
  if (!isRecord(root) || ![root.sources, root.targets, root.cost].every(Array.isArray)) throw fault();
  const { sources, targets, cost, ...others } = root as Record<string, unknown[]>;
  const sums = Object.keys(others).filter((name) => Array.isArray(others[name]));

  async function* rows(): AsyncGenerator<WideRow> {
    const tables: Rows[] = ['cost', ...sums].map((name) =>
      frame && reopen
        ? rowsOfTable(reopen, name)
        : (others[name] ?? cost).map((row): [unknown, number] => [row, 1]).values(),
    );
    try {
      for (const source of sources) {
        const own = await Promise.all(tables.map(async (table) => (await table.next()).value ?? []));
        for (const [row, line] of own) {
          const isSound = Array.isArray(row) && row.length === targets.length;
          if (!isSound || !row.every((value) => value === null || isNumber(value))) throw fault(line);
        }
        yield { source: String(source), tables: own.map(([row]) => row), line: own[0][1] };
      }
      for (const table of tables) if (!(await table.next()).done) throw fault();
    } finally {
      for (const table of tables) await table.return?.();
    }
  }
  return { targets: targets.map(String), sums, rows: rows() };
}

async function* linesOf(file: TextFile): AsyncGenerator<[text: string, line: number]> {
  try {
    for await (const { text, line } of file.blocks())
      for (const [i, own] of text.split('\n').entries()) if (own.trim()) yield [own.trim(), line + i];
  } finally {
    file.close();
  }
}

/** The file with its tables left empty, if it is in our own layout. */
async function frameOf(file: TextFile): Promise<unknown> {
  let frame = '';
  for await (const [text, line] of linesOf(file)) {
    if (line === 1 && !text.endsWith('"cost":[')) return undefined;
    if (text[0] !== '[') frame += text;
  }
  return jsonOrNothing(frame);
}

async function* rowsOfTable(reopen: () => Promise<TextFile>, name: string): AsyncGenerator<[unknown, number]> {
  let isInside = false;
  for await (const [text, line] of linesOf(await reopen())) {
    if (isInside && text[0] !== '[') return;
    if (isInside) yield [jsonOrNothing(text.replace(/,$/, '')), line];
    else isInside = text.endsWith(`,${JSON.stringify(name)}:[`);
  }
}

function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
