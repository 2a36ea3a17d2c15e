// Between Parquet's types and a layer's. hyparquet would make a double of a decimal, and an instant of a local time.

import type { SchemaElement } from 'hyparquet';
import { checkLimit } from '../limits.js';
import {
  BINARY,
  BOOLEAN,
  DATE,
  decimalText,
  durationCount,
  durationText,
  Faulty,
  INTEGER,
  JSON_TYPE,
  NUMBER,
  Typed,
  textOf,
  timestampCount,
  timestampText,
  type ValueType,
} from './values.js';

const SCALES = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const ARROW_DURATION = 18;
const DAY_MS = 86_400_000;

/** Undefined for text. */
export function valueTypeOf(element: SchemaElement): ValueType | undefined {
  const { type, converted_type: older, logical_type: logical, precision, scale = 0 } = element;
  if (logical?.type === 'DECIMAL') return { kind: 'decimal', precision: logical.precision, scale: logical.scale };
  if (older === 'DECIMAL') return { kind: 'decimal', precision, scale };
  if (logical?.type === 'TIMESTAMP')
    return { kind: 'timestamp', scale: SCALES[logical.unit], isUtc: logical.isAdjustedToUTC };
  if (older?.startsWith('TIMESTAMP'))
    return { kind: 'timestamp', scale: older.endsWith('MILLIS') ? 3 : 6, isUtc: true };
  if (logical?.type === 'TIME') return { kind: 'time', scale: SCALES[logical.unit] };
  if (older?.startsWith('TIME_')) return { kind: 'time', scale: older.endsWith('MILLIS') ? 3 : 6 };
  if (older === 'INTERVAL') return { kind: 'duration', scale: 3 };
  if (type === 'INT96') return { kind: 'timestamp', scale: 9, isUtc: true };
  if (older === 'DATE' || logical?.type === 'DATE') return DATE;
  if (type === 'INT32' || type === 'INT64')
    return older === 'UINT_64' ? { kind: 'integer', isUnsigned: true } : INTEGER;
  if (type === 'FLOAT' || type === 'DOUBLE' || logical?.type === 'FLOAT16') return NUMBER;
  if (type?.endsWith('BYTE_ARRAY') && !older && !logical) return BINARY;
  return type === 'BOOLEAN' ? BOOLEAN : type === undefined || older === 'JSON' ? JSON_TYPE : undefined;
}

/** Whether hyparquet must be kept from converting such values, by hiding their annotations from it. */
export function isConvertedHere(type: ValueType | undefined): boolean {
  return ['decimal', 'timestamp', 'date', 'time', 'duration'].includes(type?.kind ?? '');
}

/** A layer's value from a physical one. */
export function logicalOf(value: unknown, type: ValueType | undefined): unknown {
  if (value === null || value === undefined) return null;
  if (type?.kind === 'timestamp') return new Typed(timestampText(value as bigint, type), type);
  if (type?.kind === 'date') return new Typed(new Date((value as number) * DAY_MS).toJSON()?.slice(0, -14) ?? '', type);
  if (type?.kind === 'time' || type?.kind === 'duration') {
    const count = value instanceof Uint8Array ? intervalMillis(Buffer.from(value)) : BigInt(value as bigint);
    return count === undefined
      ? new Faulty('is a number of months, which is no fixed time')
      : durationText(count, type.scale ?? 0);
  }
  if (type?.kind === 'decimal') {
    const unscaled =
      value instanceof Uint8Array
        ? BigInt.asIntN(8 * value.length, BigInt(`0x0${textOf(value)}`))
        : BigInt(value as number);
    const text = decimalText(unscaled, type.scale ?? 0);
    return new Typed(text, type, Number(text));
  }
  // A BigInt takes several times as long to read as the same number.
  if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) return Number(value);
  if (!(value instanceof Uint8Array)) return value;
  // Older programs store text without saying so. Other bytes are shown in hexadecimal.
  const text = Buffer.from(value).toString();
  return /[\p{C}\ufffd]|^\s|\s$/u.test(text) ? value : text;
}

/** An interval is months, days and milliseconds. */
function intervalMillis(bytes: Buffer): bigint | undefined {
  return bytes.readUInt32LE(0) > 0 ? undefined : BigInt(bytes.readUInt32LE(4) * DAY_MS + bytes.readUInt32LE(8));
}

/**
 * Parquet has no durations, so Arrow stores them as integers, and says which they are in its own schema: a FlatBuffer of a
 * Message, after eight bytes. Returns the decimals of a second in each top field that is one.
 */
export function arrowDurations(base64: string): (number | undefined)[] {
  const bytes = Buffer.from(base64, 'base64').subarray(8);
  const follow = (at: number): number => at + bytes.readUInt32LE(at);
  /** Where a table's field lies, or 0 if it has its default. */
  const field = (table: number, number: number): number => {
    const offsets = table - bytes.readInt32LE(table);
    const offset = 4 + 2 * number < bytes.readUInt16LE(offsets) ? bytes.readUInt16LE(offsets + 4 + 2 * number) : 0;
    return offset && table + offset;
  };
  const fields = follow(field(follow(field(follow(0), 2)), 1));
  checkLimit('columns', bytes.readUInt32LE(fields));
  return Array.from({ length: bytes.readUInt32LE(fields) }, (_, i) => {
    const own = follow(fields + 4 + 4 * i);
    if (bytes[field(own, 2)] !== ARROW_DURATION) return undefined;
    const unit = field(follow(field(own, 3)), 0);
    return 3 * (unit ? bytes.readUInt16LE(unit) : 1);
  });
}

export function elementOf(type: ValueType): Omit<SchemaElement, 'name'> {
  const { kind, precision, scale = 0, isUtc = false, isUnsigned } = type;
  const unit = scale === 3 ? 'MILLIS' : scale === 6 ? 'MICROS' : 'NANOS';
  const elements: Record<ValueType['kind'], Omit<SchemaElement, 'name'>> = {
    integer: { type: 'INT64', converted_type: isUnsigned ? 'UINT_64' : undefined },
    number: { type: 'DOUBLE' },
    boolean: { type: 'BOOLEAN' },
    json: { type: 'BYTE_ARRAY', converted_type: 'JSON' },
    binary: { type: 'BYTE_ARRAY' },
    decimal: { type: 'BYTE_ARRAY', converted_type: 'DECIMAL', precision, scale },
    time: { type: scale === 3 ? 'INT32' : 'INT64', logical_type: { type: 'TIME', isAdjustedToUTC: false, unit } },
    duration: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
    date: { type: 'INT32', converted_type: 'DATE' },
    timestamp: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: isUtc, unit } },
  };
  return elements[kind];
}

/** The physical value of `elementOf` that type, from a value's text. */
export function physicalOf(text: string, type: ValueType): unknown {
  const { kind } = type;
  if (kind === 'integer') return BigInt.asIntN(64, BigInt(text));
  if (kind === 'number') return Number(text);
  if (kind === 'boolean') return text === 'true';
  if (kind === 'date') return Date.parse(text) / DAY_MS;
  if (kind === 'timestamp') return timestampCount(text, type);
  if (kind === 'time') return type.scale === 3 ? Number(durationCount(text, 3)) : durationCount(text, type.scale ?? 0);
  if (kind !== 'decimal') return Buffer.from(text, kind === 'binary' ? 'hex' : 'utf8');
  // Two's complement, in as many bytes as its precision may need.
  const length = Math.ceil(((type.precision ?? text.length) * Math.log2(10) + 1) / 8);
  const unsigned = BigInt.asUintN(8 * length, BigInt(text.replace('.', '')));
  return Buffer.from(unsigned.toString(16).padStart(2 * length, '0'), 'hex');
}
