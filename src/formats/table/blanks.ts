import { InputError } from '../../base/errors.js';

/** What programs write in a cell that has no value. */
export function isNull(text: string): boolean {
  return (
    text.length <= 4 && !(text.charCodeAt(0) <= 57 && text !== '') && /^(?:|nan?|n\/a|null|none|<na>|\\n)$/i.test(text)
  );
}

/** Refuses what a spreadsheet shows for a formula that failed. */
export function checkNoError(column: string, text: string): void {
  if (text[0] === '#' && /^#(?:N\/A|(?:REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC)!|NAME\?)$/.test(text))
    throw new InputError(`${column} is ${text}, the error of a spreadsheet's formula`);
}
