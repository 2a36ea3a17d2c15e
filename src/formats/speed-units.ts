import { InputError, quote } from '../base/errors.js';

/** In km/h. The first that fits counts. */
const UNITS: [spelling: RegExp, size: number][] = [
  [/km ?(?:p|\/|per)? ?h|kph\b|kilomet(?:re|er)s? (?:per|an) hour/, 1],
  [/mph|\bmi(?:les?)? ?(?:\/|per|an) ?h/, 1.609344],
  [/\bm\/s|\bmps\b|\bmet(?:re|er)s? (?:per|a) second/, 3.6],
  [/\b(?:knots?|kn|kts?)\b/, 1.852],
];

/** The unit of speed that a text such as `PeakMPH` or `speed (m/s)` names, in km/h. */
export function speedUnitIn(text: string): number | undefined {
  const words = text.replace(/(?<=[a-z])(?=[A-Z]{2})|_/g, ' ').toLowerCase();
  return UNITS.find(([spelling]) => spelling.test(words))?.[1];
}

/** The same for a text that must be a unit. */
export function knownUnit(text: string): number {
  const size = speedUnitIn(text);
  if (size) return size;
  throw new InputError(`a unit of speed is km/h, mph, m/s or knots, not ${quote(text)}`);
}
