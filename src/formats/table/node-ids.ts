import type { Table } from './table.js';

// A column of whole numbers comes out of pandas as 2.0 once it has held a blank, and out of R as 1e+05.
const WHOLE = /^(?:0|-?[1-9]\d*)$/;
const AS_FLOAT = /^(0|-?[1-9]\d*)([.,]0+)$/;
const WITH_EXPONENT = /^[1-9](?:\.\d+)?e\+\d\d$/;

/** Turns 2.0 or 1e+05 into a plain whole number. `takesThreePlaces` says whether 1.000 is 1, and not a thousand. */
function plainId(id: string, takesThreePlaces: () => boolean): string {
  if (id.length < 3 || !(id[id.length - 3] === '+' || (id[id.length - 1] === '0' && hasZeroDecimals(id)))) return id;
  const [, whole, zeros] = AS_FLOAT.exec(id) ?? [];
  if (whole) return zeros.length !== 4 || takesThreePlaces() ? whole : id;
  return WITH_EXPONENT.test(id) && Number.isSafeInteger(Number(id)) ? String(Number(id)) : id;
}

function hasZeroDecimals(id: string): boolean {
  let at = id.length - 1;
  while (at > 0 && id[at] === '0') at--;
  return id[at] === '.' || id[at] === ',';
}

/** Returns the function that makes the ids in these columns plain. It changes nothing unless all of them are whole. */
export function plainIds(table: Table, columns: number[]): (id: string) => string {
  const hasId = (test: (id: string) => boolean): (() => boolean) =>
    table.watch((row) => columns.some((column) => Boolean(row[column]) && test(row[column])));
  const hasOtherPlaces = hasId((id) => !id.endsWith('.000'));
  const hasOthers = hasId((id) => !WHOLE.test(id) && !AS_FLOAT.test(id) && plainId(id, () => true) === id);
  return (id) => {
    const made = plainId(id, () => !hasOtherPlaces());
    return made === id || hasOthers() ? id : made;
  };
}

/** Returns the function that makes an id plain, if only the plain one `isKnown`. */
export function plainUnlessKnown(isKnown: (id: string) => boolean): (id: string) => string {
  return (id) => {
    const made = plainId(id, () => true);
    return made === id || isKnown(id) || !isKnown(made) ? id : made;
  };
}
