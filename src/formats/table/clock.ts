// Times of day, as people type them and as spreadsheets save them.

import { InputError, quote } from '../../base/errors.js';

const DAY = 86_400;
const DATE = String.raw`\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}[- ]\p{L}{3,9}\.?[- ]\d{2,4}|\p{L}{3,9}\.? \d{1,2},? \d{4}`;
const CLOCK = String.raw`(\d{1,2})(?:[:h](\d\d)(?::(\d\d(?:[.,]\d+)?))?|(?=\s*[ap]))\s*(?:([ap])\.?\s?m\.?)?`;
/** Without a date or seconds, `07:00-09:00` is a range and not a time in a zone. */
const RANGE = /^\d{1,2}(?:[:h]\d\d)?\s*(?:[ap]\.?\s?m\.?\s*)?-\d\d(?::?\d\d)?$/i;
const TIME = new RegExp(
  String.raw`^(?:(?:${DATE}|0 days)(?:T|,?\s+))?${CLOCK}\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?$`,
  'iu',
);

/** The seconds since midnight, or NaN. A date and a zone are passed over, so the time is taken as it is written. */
export function timeOfDay(text: string): number {
  if (RANGE.test(text.trim())) return NaN;
  const [, hour, minute = '0', second = '0', half] = TIME.exec(text.trim()) ?? [];
  const [hours, minutes, seconds] = [hour, minute, second.replace(',', '.')].map(Number);
  const time = 3600 * (half ? (hours % 12) + (/p/i.test(half) ? 12 : 0) : hours) + 60 * minutes + seconds;
  return minutes < 60 && seconds < 60 && time <= DAY && !(half && hours > 12) ? time % DAY : NaN;
}

/** The same, and also what is left of a time that has lost its format: a date alone, or a spreadsheet's count of days. */
export function savedTime(text: string): number {
  const time = timeOfDay(text);
  if (!Number.isNaN(time)) return time;
  if (/^\d{4}-\d\d-\d\d$/.test(text) || text === '0') return 0;
  // 25200.0 may be seconds, and 0.30 half past midnight.
  const [, fraction] = /^(?:0|[2-7]\d{4})[.,](\d+)$/.exec(text.replace(/^\d{5}[.,]0+$|^0[.,][1-5]0$/, '')) ?? [];
  return fraction ? Math.round(Number(`0.${fraction}`) * DAY) % DAY : NaN;
}

export function parseDeparture(name: string, text: string): number {
  const time = savedTime(text);
  if (!Number.isNaN(time)) return time;
  throw new InputError(`${name} must be a time of day such as 07:30, not ${quote(text)}`);
}
