import { InputError, located, messageOf } from '../base/errors.js';
import { blockingIfLarge } from '../system/interrupts.js';
import { checkLimit, INPUT_LIMITS } from './limits.js';
import { plainNumber } from './table/numbers.js';
import { countLines, type TextFile } from './text-file.js';

/** This character may begin each line of a sequence (RFC 7464). */
export const RECORD_SEPARATOR = '\x1e';

/** `check` sees the text before it is parsed. */
export async function readJson(
  file: TextFile,
  check?: (text: string) => void,
): Promise<{ value: unknown; text: string }> {
  const text = await file.whole(INPUT_LIMITS.wholeBytes / 2 ** 20);
  try {
    check?.(text);
    return { value: await blockingIfLarge(text.length / 4, () => parseJson(text)), text };
  } catch (error) {
    if (error instanceof InputError) throw located(error, file.path);
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? undefined : countLines(text.slice(0, Number(position))) + 1;
    throw InputError.at(file.path, line, `this is not JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
}

/** Keeps to the limit on nesting, and gives a bigint for a whole number that a double cannot hold. */
function parseJson(text: string): unknown {
  const pieces: string[] = [];
  let copied = 0;
  for (let at = 0, depth = 0, containers = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 34)
      for (at++; at < text.length && text.charCodeAt(at) !== 34; ) at += text.charCodeAt(at) === 92 ? 2 : 1;
    else if ((code | 32) === 123) {
      checkLimit('nesting', ++depth);
      checkLimit('containers', ++containers);
    } else if ((code | 32) === 125) depth--;
    else if (code >= 45 && code <= 57) {
      const start = at;
      let isWhole = true;
      for (
        let next = text.charCodeAt(at + 1);
        (next >= 43 && next <= 57 && next !== 44) || (next | 32) === 101;
        next = text.charCodeAt(++at + 1)
      )
        isWhole &&= next >= 48 && next <= 57;
      if (!isWhole || at - start < 15 || at - start > 40 || Number.isSafeInteger(Number(text.slice(start, at + 1))))
        continue;
      pieces.push(text.slice(copied, start), `"\\u0000${text.slice(start, at + 1)}"`);
      copied = at + 1;
    }
  }
  if (pieces.length === 0) return JSON.parse(text);
  return JSON.parse(pieces.join('') + text.slice(copied), (_, value) =>
    typeof value === 'string' && value[0] === '\0' && /^-?\d+$/.test(value.slice(1)) ? BigInt(value.slice(1)) : value,
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isJsonId(value: unknown): boolean {
  return typeof value === 'string' || typeof value === 'bigint' || Number.isSafeInteger(value);
}

export function isNumber(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** A number, which may have been written as text. NaN for anything else. */
export function numberFrom(value: unknown): number {
  return isNumber(value) ? Number(value) : typeof value === 'string' ? plainNumber(value.trim()) : NaN;
}

/**
 * Yields the JSON value on each line, a block at a time. With `closing`, the values are the items of one array: the
 * first line opens it and is parsed with `closing` appended, and a line that starts with `]` ends it.
 */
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
      const json = !isBracketed ? text : line === 1 ? text + closing : text.replace(/,$/, '');
      try {
        return [{ value: parseJson(json), line, length: text.length }];
      } catch (error) {
        const lead = error instanceof InputError ? '' : 'this is not JSON: ';
        throw InputError.at(file.path, line, lead + messageOf(error));
      }
    });
    if (hasEnded) return;
  }
  if (isBracketed) throw InputError.of(file.path, 'the file is cut short');
}

export function isJsonArray({ head }: TextFile): boolean {
  return /^\s*\[\s*\[/.test(head);
}

export async function readJsonArrays(file: TextFile): Promise<unknown[][]> {
  const { value } = await readJson(file);
  if (Array.isArray(value) && value.every(Array.isArray)) return value;
  throw new InputError('expected a JSON array of arrays');
}
