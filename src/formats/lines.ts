import { InputError, located, quote } from '../base/errors.js';
import { plainNumber } from './table/numbers.js';
import type { TextFile } from './text-file.js';

const NEWLINE = 10;
const SPACE = 32;
const ZERO = 48;

/** A cursor over the lines of a file, and the words on each. It makes no string for a whole number. */
export class Lines {
  /** The number of the current line. */
  line = 0;
  private text = '';
  private at = 0;

  constructor(private readonly file: TextFile) {}

  /** Calls `onLine` at the first word of each line that has one, and pauses after each block. Errors get their line. */
  async *scan(onLine: () => void): AsyncGenerator<void> {
    try {
      for await (const { text, line } of this.file.blocks()) {
        this.text = text;
        for (this.at = 0, this.line = line; this.at < text.length; this.line++) {
          if (!this.atEnd()) onLine();
          this.at = text.charCodeAt(this.at) === NEWLINE ? this.at + 1 : text.indexOf('\n', this.at) + 1;
        }
        yield;
      }
    } catch (error) {
      throw located(error, this.file.path, this.line);
    }
  }

  async forEach(onLine: () => void): Promise<void> {
    for await (const _ of this.scan(onLine));
  }

  /** The next word, or '' at the end of the line. */
  word(): string {
    this.atEnd();
    const from = this.at;
    while (this.text.charCodeAt(this.at) > SPACE) this.at++;
    return this.text.slice(from, this.at);
  }

  /** What is left of the line, trimmed. */
  rest(): string {
    return this.text.slice(this.at, this.text.indexOf('\n', this.at)).trim();
  }

  /** How many words are left on the line. */
  wordCount(): number {
    const { text } = this;
    let count = 0;
    for (let at = this.at, before = SPACE, code = text.charCodeAt(at); code !== NEWLINE; code = text.charCodeAt(++at)) {
      count += +(code > SPACE) & +(before <= SPACE);
      before = code;
    }
    return count;
  }

  /** `parse` reads a word that is not all digits. */
  number(what: string, parse = plainNumber): number {
    this.atEnd();
    const { text, at: from } = this;
    let at = from;
    let value = 0;
    let code = text.charCodeAt(at);
    for (; code >= ZERO && code <= ZERO + 9; code = text.charCodeAt(++at)) value = value * 10 + (code - ZERO);
    if (code <= SPACE && at > from && at - from <= 15) {
      this.at = at;
      return value;
    }
    const word = this.word();
    value = parse(word);
    if (Number.isFinite(value)) return value;
    throw new InputError(word === '' ? `${what} is missing` : `${what} must be a number, not ${quote(word)}`);
  }

  /** A whole number from 0 to 10^15 - 1. */
  count(what: string): number {
    const value = this.number(what);
    if (Number.isInteger(value) && value >= 0 && value < 1e15) return value;
    throw new InputError(`${what} must be a whole number from 0 up, of at most 15 digits, not ${value}`);
  }

  /** The whole number that ends the line, or 0. */
  lastCount(): number {
    return Number(/\d+$/.exec(this.rest().slice(-15)) ?? 0);
  }

  expectEnd(): void {
    if (!this.atEnd()) throw new InputError(`${quote(this.rest())} is left over at the end of the line`);
  }

  /** Skips blanks. */
  private atEnd(): boolean {
    let code = this.text.charCodeAt(this.at);
    while (code <= SPACE && code !== NEWLINE) code = this.text.charCodeAt(++this.at);
    return code === NEWLINE;
  }
}
