// What a cell of a workbook holds, by its type and its number format.

import { format, getFormatInfo } from 'numfmt';
import { asDate, durationText, Faulty, NUMBER, Typed } from './values.js';

export type Cell = string | number | bigint | boolean | Typed | Faulty;

/** Reads a stored number under one number format. */
type Style = (value: number) => Cell;

const DAY_MS = 86_400_000;
/** The ids of built-in formats, which a workbook does not spell out. */
const BUILT_IN_TIMES = /^(?:1[89]|2[01]|3[23]|4[5-7])$/;
const BUILT_IN_DATES = /^(?:1[4-7]|2[27-9]|3[014-6]|5[0-8])$/;

export class CellReader {
  readonly texts: string[] = [];
  /** Day 0 of a date's serial number. */
  epoch = Date.UTC(1899, 11, 30);
  /** Set if the program that wrote the workbook calculated nothing, and stored 0 for each formula. */
  isUncalculated = false;
  private readonly styles: (Style | undefined)[] = [];
  private text = '';

  /** Text comes in runs, and a phonetic guide is not part of it. */
  addText(name: string, text: string, parent: string): void {
    if (name === 'v' || (name === 't' && parent !== 'rPh')) this.text += text;
  }

  takeText(): string {
    const { text } = this;
    this.text = '';
    return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))).trim();
  }

  addStyle(formatId: string, pattern = formatId === '2' ? '0.00' : 'General'): void {
    const { type } = getFormatInfo(pattern);
    const unit = wordsIn(pattern);
    if (type === 'time' || BUILT_IN_TIMES.test(formatId)) this.styles.push(durationOf);
    else if (type.startsWith('date') || BUILT_IN_DATES.test(formatId)) this.styles.push((days) => this.dateOf(days));
    else if (/^0\.0+$/.test(pattern)) this.styles.push((value) => decimalOf(value, pattern.length - 2));
    else if (showsId(pattern)) this.styles.push((value) => idOf(value, pattern, unit));
    else this.styles.push(unit ? (value) => new Typed(String(value), NUMBER, value, unit) : undefined);
  }

  takeCell({ t: type = 'n', s: style }: Record<string, string>, hasFormula: boolean): Cell {
    const text = this.takeText();
    if (hasFormula && type !== 'str' && (text === '' || (text === '0' && this.isUncalculated)))
      return new Faulty('is a formula with no stored value. Open the workbook in a spreadsheet program and save it');
    if (text === '') return '';
    if (type === 's') return this.texts[Number(text)] ?? '';
    if (type === 'b') return text === '1' || text === 'true';
    if (type === 'e') return new Faulty(`holds the error ${text}`);
    if (type === 'd') return asDate(text);
    if (type !== 'n') return text;
    const value = Number(text);
    if (!Number.isSafeInteger(value) && /^-?\d+$/.test(text)) return BigInt(text);
    return this.styles[Number(style)]?.(value) ?? value;
  }

  private dateOf(days: number): Cell {
    const date = new Date(this.epoch + Math.round(days * DAY_MS)).toJSON();
    return date ? asDate(date.replace(/(?:T00:00:00)?\.000Z$|Z$/, '')) : days;
  }
}

/** The text that a format shows beside a positive number, if it has a letter. */
function wordsIn(pattern: string): string | undefined {
  const literals = pattern.split(';')[0].match(/"[^"]*"|\\.|\//g) ?? [];
  const words = literals.join('').replace(/["\\]/g, '').trim();
  return /\p{L}/u.test(words) ? words : undefined;
}

/** A format that pads with zeros or adds letters, as `00000` and `"S"000` do. Decimals, thousands and units make an amount. */
function showsId(pattern: string): boolean {
  const [positive] = pattern.replace(/\[[^\]]*\]/g, '').split(';');
  const codes = positive.replace(/"[^"]*"|[\\_*]./g, '');
  return !/[.,%Ee/?$€£]/.test(codes) && (/0.*0/.test(codes) || /^(?:"\p{L}|\\\p{L})/u.test(positive));
}

function idOf(value: number, pattern: string, unit?: string): Cell {
  const text = Number.isInteger(value) ? format(pattern, value, { throws: false }).trim() : String(value);
  return new Typed(text, undefined, value, unit);
}

/** Keeps the decimals that the format shows, since 1.1 and 1.10 are different ids. It never rounds the number. */
function decimalOf(value: number, decimals: number): Cell {
  const text = value.toFixed(Math.min(decimals, 30));
  return Number(text) === value ? new Typed(text, NUMBER, value) : value;
}

/** A time of day is the duration since midnight. */
function durationOf(days: number): Cell {
  const ms = Math.round(days * DAY_MS);
  if (!(ms >= 0 && ms < 2 ** 50)) return new Faulty('holds no possible time');
  return durationText(BigInt(ms), 3);
}
