import { InputError, messageOf } from '../errors.js';
import { blockingIfLarge } from '../interrupts.js';
import { plainNumber } from './table/numbers.js';
import { countLines, type TextFile } from './text-file.js';

/** Parsed JSON takes several times its size on the heap, so this is well below Node's limit on a string. */
export const LIMIT_MIB = 256;
/** It may begin each line of a sequence (RFC 7464). */
export const RECORD_SEPARATOR = '\x1e';

export async function readJson(file: TextFile): Promise<{ value: unknown; text: string }> {
  const text = await file.whole(LIMIT_MIB);
  try {
    return { value: await blockingIfLarge(text.length / 4, () => JSON.parse(text)), text };
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? undefined : countLines(text.slice(0, Number(position))) + 1;
    throw InputError.at(file.path, line, `this is not JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A larger number has already lost digits in parsing. */
export function isJsonId(value: unknown): boolean {
  return typeof value === 'string' || Number.isSafeInteger(value);
}

/** A number, which may have been written as text. NaN for anything else. */
export function numberFrom(value: unknown): number {
  return typeof value === 'number' ? value : typeof value === 'string' ? plainNumber(value.trim()) : NaN;
}

/** With `closing`, the first line opens a list, and is parsed with that after it. A line that starts with `]` ends it. */
export async function* valuesByLine(
  file: TextFile,
  closing?: string,
): AsyncGenerator<{ value: unknown; line: number; length: number }[]> {
  const isBracketed = closing !== undefined;
  let hasEnded = false;
  for await (const block of file.blocks()) {
    yield block.text.split('\n').flatMap((raw, index) => {
      const [text, line] = [raw.replace(RECORD_SEPARATOR, '').trim(), block.line + index];
      hasEnded ||= isBracketed && text[0] === ']';
      if (text === '' || hasEnded) return [];
      try {
        return [
          {
            value: JSON.parse(!isBracketed ? text : line === 1 ? text + closing : text.replace(/,$/, '')),
            line,
            length: text.length,
          },
        ];
      } catch (error) {
        throw InputError.at(file.path, line, `this is not JSON: ${messageOf(error)}`);
      }
    });
    if (hasEnded) return;
  }
  if (isBracketed) throw InputError.at(file.path, undefined, 'the file is cut short');
}

export function isJsonArray({ head }: TextFile): boolean {
  return /^\s*\[\s*\[/.test(head);
}

export async function readJsonArrays(file: TextFile): Promise<unknown[][]> {
  const { value } = await readJson(file);
  if (Array.isArray(value) && value.every(Array.isArray)) return value;
  throw new InputError('expected a JSON array of arrays');
}
