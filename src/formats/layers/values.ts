// The values of a layer's records, which unlike those of a text file have types.

/** What a column holds, if that is not text. */
export interface ValueType {
  kind: 'integer' | 'number' | 'boolean' | 'json' | 'decimal' | 'date' | 'timestamp' | 'time' | 'duration' | 'binary';
  isUnsigned?: boolean;
  /** Set for a decimal. */
  precision?: number;
  /** The digits after the point of a decimal, or of a time's seconds. */
  scale?: number;
  isUtc?: boolean;
}

/** A value that no primitive holds as it is stored or shown. */
export class Typed {
  constructor(
    readonly text: string,
    readonly type?: ValueType,
    readonly number?: number,
    /** The words that a spreadsheet shows beside the number. */
    readonly unit?: string,
  ) {}
}

export function storedNumber(value: unknown): number | undefined {
  const number = value instanceof Typed ? value.number : value;
  return Number.isFinite(number) ? (number as number) + 0 : undefined;
}

/** A cell that is bad input if it is read. `fault` follows the name of its column. */
export class Faulty {
  constructor(readonly fault: string) {}
}

/** The text that stands for null in a kept column. */
export const NULL_TEXT = '\0';

export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined || Number.isNaN(value) || value instanceof Faulty) return '';
  if (typeof value !== 'object') return String(value);
  if (value instanceof Typed) return value.text;
  if (value instanceof Date) return value.toJSON() ?? '';
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex');
  const exact = (_: string, part: unknown): unknown =>
    typeof part === 'bigint' ? `\0${part}` : part instanceof Typed ? part.text : part;
  return JSON.stringify(value, exact).replace(/"\\u0000(-?\d+)"/g, '$1');
}

/** Finds the type that all the values of each column have. */
export class TypeSurvey {
  /** Null for text. */
  private readonly found = new Map<string, ValueType | null>();

  add(name: string, value: unknown): void {
    if (value === null || value === undefined || value instanceof Faulty) return;
    const [known, own] = [this.found.get(name), typeOf(value)];
    if (known === BINARY || own === BINARY) this.found.set(name, BINARY);
    if (known === null || known === own || this.found.get(name) === BINARY) return;
    const areNumbers = [known, own].every((type) => type === INTEGER || type === NUMBER);
    const isSame = known === undefined || JSON.stringify(known) === JSON.stringify(own);
    this.found.set(name, isSame ? (own ?? null) : areNumbers && typeof value !== 'bigint' ? NUMBER : null);
  }

  typesOf(names: string[]): (ValueType | undefined)[] {
    return names.map((name) => this.found.get(name) ?? undefined);
  }
}

export const [INTEGER, NUMBER, BOOLEAN, JSON_TYPE, BINARY] = (
  ['integer', 'number', 'boolean', 'json', 'binary'] as const
).map((kind): ValueType => ({ kind }));
export const DATE: ValueType = { kind: 'date' };

function typeOf(value: unknown): ValueType | undefined {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? INTEGER : NUMBER;
  if (typeof value === 'bigint') return BigInt.asIntN(64, value) === value ? INTEGER : undefined;
  if (typeof value === 'boolean') return BOOLEAN;
  if (value instanceof Typed) return value.type;
  return value instanceof Uint8Array ? BINARY : typeof value === 'object' ? JSON_TYPE : undefined;
}

/** A decimal from its digits as a whole number. */
export function decimalText(unscaled: bigint, scale: number): string {
  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0 ? '-' : ''}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

/** ISO 8601, from a count of the type's fractions of a second since 1970. A time that is not in UTC has no zone. */
export function timestampText(count: bigint, { scale = 3, isUtc }: ValueType): string {
  const unit = 10n ** BigInt(scale);
  const fraction = ((count % unit) + unit) % unit;
  const whole = new Date(1000 * Number((count - fraction) / unit)).toJSON()?.slice(0, -5);
  const digits = String(fraction)
    .padStart(scale, '0')
    .replace(/(?<=\d{3})(?:000)+$/, '');
  return whole === undefined ? '' : `${whole}${isUtc || fraction > 0 ? `.${digits}` : ''}${isUtc ? 'Z' : ''}`;
}

/** The inverse of `timestampText`. */
export function timestampCount(text: string, { scale = 3 }: ValueType): bigint {
  const [whole, digits = ''] = text.replace('Z', '').split('.');
  return (
    BigInt(Date.parse(`${whole}Z`) / 1000) * 10n ** BigInt(scale) + BigInt(digits.padEnd(scale, '0').slice(0, scale))
  );
}

/** As h:mm:ss, which a cost reads as seconds. `count` is in units of the last of `scale` decimals. */
export function durationText(count: bigint, scale: number): string {
  const [whole, fraction = ''] = decimalText(count < 0 ? -count : count, scale).split('.');
  const parts = [BigInt(whole) / 3600n, (BigInt(whole) / 60n) % 60n, BigInt(whole) % 60n];
  return `${count < 0 ? '-' : ''}${parts.map((part) => String(part).padStart(2, '0')).join(':')}${`.${fraction}`.replace(/\.?0*$/, '')}`;
}

/** The inverse of `durationText`, for a time of day. */
export function durationCount(text: string, scale: number): bigint {
  return timestampCount(`1970-01-01T${text}`, { kind: 'time', scale });
}

/** Text that may be a date or a time in ISO 8601, with that type. */
export function asDate(text: string): Typed | string {
  const [date, time, zone] = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(?:\.\d{1,3})?(Z)?)?$/.exec(text) ?? [];
  if (!date || Number.isNaN(Date.parse(text))) return text;
  return new Typed(text, time ? { kind: 'timestamp', scale: 3, isUtc: zone === 'Z' } : DATE);
}
