// A matrix as vehicle-routing solvers take it: `{"sources": [ids], "targets": [ids], "cost": [[...]]}`, and one more
// table for each sum. The first line ends where the costs begin, and each row of a table has a line of its own.

import { InputError } from '../../errors.js';
import { isNumber, isRecord, readJson, valuesByLine } from '../json.js';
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

  addRow(values: Float64Array, isFirst: boolean): void {
    this.raw(isFirst ? '\n[' : ',\n[');
    for (let i = 0; i < values.length; i++) {
      this.jsonNumber(values[i]);
      this.byte(44);
    }
    this.closeList();
  }
}

export function isWideJson({ head }: TextFile): boolean {
  return /^\s*\{\s*"sources"\s*:\s*\[/.test(head);
}

interface WideRow {
  source: string;
  targets: string[];
  costs: (number | null)[];
  line: number;
}

/** The rows of costs. A file that is laid out in another way is parsed whole. */
export async function* readWideJson(file: TextFile): AsyncGenerator<WideRow> {
  const fault = (line?: number): InputError =>
    InputError.at(file.path, line, 'expected sources, targets, and a row of costs for each source');
  let matrix: { sources: unknown[]; targets: string[] } = { sources: [], targets: [] };
  let count = 0;
  const begin = (value: unknown): unknown[] => {
    if (
      !isRecord(value) ||
      !Array.isArray(value.sources) ||
      !Array.isArray(value.targets) ||
      !Array.isArray(value.cost)
    )
      throw fault();
    matrix = { sources: value.sources, targets: value.targets.map(String) };
    return value.cost;
  };
  const rowOf = (costs: unknown, line: number): WideRow => {
    const { sources, targets } = matrix;
    const isSound =
      Array.isArray(costs) && costs.length === targets.length && costs.every((cost) => cost === null || isNumber(cost));
    if (!isSound || count >= sources.length) throw fault(line);
    return { source: String(sources[count++]), targets, costs, line };
  };
  const [first] = file.head.split('\n', 1);
  if (
    first.endsWith('"cost":[') ||
    (first.startsWith('{"sources":["') && first.length === file.head.length && file.progress < 1)
  ) {
    for await (const values of valuesByLine(file, ']}')) {
      for (const { value, line } of values) {
        if (line === 1) begin(value);
        else yield rowOf(value, line);
      }
    }
  } else for (const costs of begin((await readJson(file)).value)) yield rowOf(costs, 1);
  if (count < matrix.sources.length) throw fault();
}
