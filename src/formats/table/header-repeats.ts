// Files that were joined have a header for each part.

import { InputError } from '../../base/errors.js';
import type { TableLayout } from './dialect.js';
import { GOAL_NODE_NAMES, Header, nameKey, START_NODE_NAMES } from './header.js';

const END_NAMES = new Set([...START_NODE_NAMES, ...GOAL_NODE_NAMES]);

function startsWithDigit(text: string): boolean {
  return text !== '' && text.charCodeAt(0) <= 57 && text.charCodeAt(0) >= 48;
}

export class HeaderRepeats {
  private readonly keys: string[];
  private readonly known: Set<string>;
  /** The names that start with a digit. */
  private readonly numeric: string[];
  private readonly firstName: RegExp;
  /** A first test of a field, which is far quicker than `nameKey` and false for most values. */
  private readonly mayBeName: RegExp;

  constructor(
    private readonly header: Header,
    private readonly layout: TableLayout,
  ) {
    this.keys = header.names.map(nameKey);
    this.numeric = header.names.filter(startsWithDigit);
    this.known = new Set(this.keys.filter((key) => key !== ''));
    // Classes such as \p{L} would take longer to compile than a small file takes to read.
    const spelt = (key: string, length: number): string => [...key].slice(0, length).join('[^a-z\\d\\n]*');
    this.firstName = new RegExp(`^"?${spelt(this.keys[0] ?? '', 100)}(?![a-z\\d])`, 'im');
    const starts = [...this.known, ...END_NAMES].map((key) =>
      key.length > 3 ? spelt(key, 4) : `${spelt(key, 3)}(?![a-z\\d])`,
    );
    this.mayBeName = new RegExp(`^[^a-z\\d]*(?:${[...new Set(starts)].join('|')})`, 'i');
  }

  /** False only if no line of the text is the header again. */
  mayBeIn(text: string): boolean {
    return this.firstName.test(text);
  }

  isSame(fields: string[]): boolean {
    return (
      this.keys.every((key, column) => key === nameKey(fields[column] ?? '')) && !this.layout.isData?.(fields, true)
    );
  }

  private isName(field = ''): boolean {
    return this.mayBeName.test(field) && (this.known.has(nameKey(field)) || END_NAMES.has(nameKey(field)));
  }

  /** Whether a row is the header again. Throws if it is another header. */
  isRepeat(fields: string[]): boolean {
    // Nearly every row has a number that is no column's name.
    for (let i = 0; i < fields.length; i++)
      if (startsWithDigit(fields[i]) && (this.numeric.length === 0 || !this.numeric.includes(fields[i]))) return false;
    if (!(this.isName(fields[0]) || this.isName(fields[1]) || this.isName(fields[2]))) return false;
    if (this.isSame(fields)) return true;
    const other = new Header(fields.filter((field) => field !== ''));
    const isReordered =
      other.names.length === this.known.size && other.names.every((name) => this.known.has(nameKey(name)));
    if (!isReordered && (this.layout.isData?.(fields, false) || !this.layout.isHeader(other))) return false;
    if (this.layout.isData?.(fields, true)) return false;
    throw new InputError(
      `this is a second header, ${other.list()}, unlike the first, ${this.header.list()}. Give all parts the same columns`,
    );
  }
}
