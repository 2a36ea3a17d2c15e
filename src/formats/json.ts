import { InputError, messageOf } from '../errors.js';
import { blockingIfLarge } from '../interrupts.js';
import { plainNumber } from './table/numbers.js';
import { countLines, type TextFile } from './text-file.js';

/** Parsed JSON takes several times its size on the heap, so this is well below Node's limit on a string. */
export const LIMIT_MIB = 256;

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
