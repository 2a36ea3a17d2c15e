import { InputError, quote } from '../base/errors.js';
import type { Lines } from './lines.js';

/** Reads a line of any DIMACS file: a comment, the `p` line, or a record that starts with `letter`. */
export function dimacsLine(lines: Lines, letter: string, on: { problem(): void; record(): void }): () => void {
  const capital = letter.toUpperCase();
  return () => {
    const kind = lines.word();
    if (kind === letter || kind === capital) {
      on.record();
      lines.expectEnd();
    } else if (kind === 'p' || kind === 'P') on.problem();
    else if (!/^[c#]/i.test(kind))
      throw new InputError(`expected a line that starts with ${letter}, p or c, not ${quote(kind)}`);
  };
}
