// NumPy's file of one array: numpy.org/doc/stable/reference/generated/numpy.lib.format.html

import { InputError, quote } from './errors.js';

export type NpyArray =
  Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;

const MAGIC = '\x93NUMPY';
type Read = (view: DataView, at: number, isLittle: boolean) => number;

/** By the letter and the bytes of a type. JavaScript has no array of halves, and its 64-bit integers are no numbers. */
const TYPES: Record<string, [new (length: number) => NpyArray, Read]> = {
  f8: [Float64Array, (view, at, isLittle) => view.getFloat64(at, isLittle)],
  f4: [Float32Array, (view, at, isLittle) => view.getFloat32(at, isLittle)],
  f2: [Float32Array, (view, at, isLittle) => halfOf(view.getUint16(at, isLittle))],
  i8: [Float64Array, (view, at, isLittle) => Number(view.getBigInt64(at, isLittle))],
  u8: [Float64Array, (view, at, isLittle) => Number(view.getBigUint64(at, isLittle))],
  i4: [Int32Array, (view, at, isLittle) => view.getInt32(at, isLittle)],
  u4: [Uint32Array, (view, at, isLittle) => view.getUint32(at, isLittle)],
  i2: [Int16Array, (view, at, isLittle) => view.getInt16(at, isLittle)],
  u2: [Uint16Array, (view, at, isLittle) => view.getUint16(at, isLittle)],
  i1: [Int8Array, (view, at) => view.getInt8(at)],
  u1: [Uint8Array, (view, at) => view.getUint8(at)],
  b1: [Uint8Array, (view, at) => view.getUint8(at)],
};

function halfOf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size =
    exponent === 31 ? (fraction ? NaN : Infinity) : (Math.sign(exponent) + fraction) * 2 ** ((exponent || 1) - 15);
  return bits >> 15 ? -size : size;
}

/** What comes before the little-endian doubles of an array, by rows. */
export function npyHeader(shape: [rows: number, columns: number]): Uint8Array {
  const facts = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`.padEnd(117);
  return Uint8Array.from(`${MAGIC}\x01\x00\x76\x00${facts}\n`, (letter) => letter.charCodeAt(0));
}

/** All the values in one flat array, by rows, in whichever order the file has them. */
export function parseNpy(bytes: Uint8Array, path: string): { values: NpyArray; shape: number[] } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const textAt = (from: number, to: number): string => new TextDecoder().decode(bytes.subarray(from, to));
  if (bytes.length < 12 || bytes[0] !== 0x93 || textAt(1, 6) !== 'NUMPY')
    throw InputError.of(path, 'this is not a .npy file. Save one array with numpy.save');
  const first = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const facts = textAt(10, first);
  const [, order, type = ''] = /'descr':\s*'([<>|=])(\w+)/.exec(facts) ?? [];
  if (!Object.hasOwn(TYPES, type))
    throw InputError.of(path, `an array must hold plain numbers, not ${quote(type || 'records')}`);
  const shape = (/'shape':\s*\(([^)]*)/.exec(facts)?.[1].match(/\d+/g) ?? []).map(Number);
  const [length, size] = [shape.reduce((product, side) => product * side, 1), Number(type.slice(1))];
  if (first + length * size > bytes.length) throw InputError.of(path, 'the file ends before its array does');

  const [Type, read] = TYPES[type];
  const values = new Type(length);
  const isByColumns = /'fortran_order':\s*True/.test(facts);
  for (let i = 0; i < length; i++)
    values[i] = read(view, first + size * (isByColumns ? byColumns(i, shape) : i), order !== '>');
  return { values, shape };
}

/** Where an item lies if the first axis runs fastest, from where it would lie if the last did. */
function byColumns(byRows: number, shape: number[]): number {
  let place = 0;
  for (let axis = shape.length - 1, rest = byRows; axis >= 0; rest = Math.floor(rest / shape[axis--]))
    place = place * shape[axis] + (rest % shape[axis]);
  return place;
}
