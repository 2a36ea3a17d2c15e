// Files that were joined have a header for each part.

import { InputError } from '../../errors.js';
import type { TableLayout } from './dialect.js';
import { GOAL_NODE_NAMES, Header, nameKey, START_NODE_NAMES } from './header.js';

const END_NAMES = new Set([...START_NODE_NAMES, ...GOAL_NODE_NAMES]);

export class HeaderRepeats {
  private readonly keys: string[];
  private readonly known: Set<string>;
  private readonly firstName: RegExp;

  constructor(
    private readonly header: Header,
    private readonly layout: TableLayout,
  ) {
    this.keys = header.names.map(nameKey);
    this.known = new Set(this.keys.filter((key) => key !== ''));
    const letters = [...(this.keys[0] ?? '')].slice(0, 100).join('[^\\p{L}\\p{N}\\n]*');
    this.firstName = new RegExp(`^"?${letters}(?![a-z\\d])`, 'imu');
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

  /** Whether a row is the header again. Throws if it is another header. */
  isRepeat(fields: string[]): boolean {
    for (let i = 0; i < fields.length; i++) {
      const code = fields[i].charCodeAt(0);
      // Nearly every row has a number that is no column's name.
      if (code >= 48 && code <= 57 && !this.header.names.includes(fields[i])) return false;
    }
    const isName = (field: string): boolean => this.known.has(nameKey(field)) || END_NAMES.has(nameKey(field));
    if (!fields.slice(0, 3).some(isName)) return false;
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
