import { InputError, quote } from '../base/errors.js';
import type { Option } from '../base/option.js';
import { plainNumber } from './table/numbers.js';
import { truthOf } from './truth.js';

const WANTED = { text: 'text', path: 'a path', number: 'a number', flag: 'true or false' };

/** An option's value from the words of a command line or a suite file. Of several for one value, the last counts. */
export function parseOption(name: string, option: Option, written: unknown): unknown {
  const words = [written].flat();
  const word = option.hasEntries && words.length > 1 ? words.join() : words.at(-1);
  const { syntax, item, separator } = option;
  if (option.isSingle && new Set(words).size > 1)
    throw new InputError(`${name} takes one file, and was given ${words.length}. Join them into one`);
  if (item) {
    const items = words.flatMap((part) =>
      separator && typeof part === 'string' ? part.split(separator).map((piece) => piece.trim()) : [part],
    );
    return items.map((part) => parseOption(name, item, part));
  }
  if (option.mayBeBare && (word === '' || word === undefined || typeof word === 'boolean')) return word !== false;
  const text = typeof word === 'object' || (typeof word === 'boolean' && syntax !== 'flag') ? '' : String(word);
  if (syntax === 'flag' && truthOf(text) !== undefined) return truthOf(text);
  if (syntax === 'number' && Number.isFinite(plainNumber(text))) return Number(text);
  if ((syntax === 'text' || syntax === 'path' || option.mayBeWord) && text !== '') return text;
  throw new InputError(
    `${name} must be ${WANTED[syntax]}, not ${quote(typeof word === 'object' ? JSON.stringify(word) : String(word))}`,
  );
}
