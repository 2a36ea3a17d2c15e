import { formatNumber } from './number-text.js';
import { plainNumber } from './table/numbers.js';

/**
 * Puts an apostrophe before text that a spreadsheet would run as a formula. Text that already starts that way gets one
 * more, so that no two texts come out the same.
 */
export function escapeFormula(text: string): string {
  return /^'*\s*[=+@-]/.test(text) && Number.isNaN(plainNumber(text)) ? `'${text}` : text;
}

/** The text that `escapeFormula` was given. */
export function unescapeFormula(text: string): string {
  return text[0] === "'" && escapeFormula(text.slice(1)) === text ? text.slice(1) : text;
}

/** The user's text as an RFC 4180 field. */
export function csvField(text: string, separator = ','): string {
  if (/^\w[\w.]*$/.test(text)) return text;
  const safe = escapeFormula(text);
  return /["\r\n]|^\s|\s$/.test(safe) || safe.includes(separator) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function csvLine(fields: readonly (string | number | undefined)[]): string {
  return `${fields.map((field) => (typeof field === 'number' ? formatNumber(field) : csvField(field ?? ''))).join(',')}\n`;
}
