// A column of whole numbers comes out of pandas as 2.0 once it has held a blank, and out of R as 1e+05.
const WHOLE = /^(?:0|-?[1-9]\d*)$/;
const AS_FLOAT = /^(0|-?[1-9]\d*)([.,]0+)$/;
const WITH_EXPONENT = /^[1-9](?:\.\d+)?e\+\d\d$/;

/** Returns the function that makes such ids plain. It changes nothing unless all of a column's `sample` is whole. */
export function plainIds(sample: (string | undefined)[]): (id: string) => string {
  const ids = sample.filter((id) => id !== undefined && id !== '') as string[];
  // Among other ids, 1.000 is more likely a thousand.
  const hasThreePlaces = ids.every((id) => /\.000$/.test(id));
  const plain = (id: string): string => {
    if (id.length < 3 || !(id.endsWith('0') || id[id.length - 3] === '+')) return id;
    const [, whole, zeros] = AS_FLOAT.exec(id) ?? [];
    if (whole) return zeros.length !== 4 || hasThreePlaces ? whole : id;
    return WITH_EXPONENT.test(id) && Number.isSafeInteger(Number(id)) ? String(Number(id)) : id;
  };
  return ids.every((id) => WHOLE.test(plain(id))) ? plain : (id) => id;
}

/** The same, but an id that `isKnown` as it is written stays so. */
export function plainUnlessKnown(
  sample: (string | undefined)[],
  isKnown: (id: string) => boolean,
): (id: string) => string {
  const plain = plainIds(sample);
  return (id) => {
    const made = plain(id);
    return made === id || isKnown(id) ? id : made;
  };
}
