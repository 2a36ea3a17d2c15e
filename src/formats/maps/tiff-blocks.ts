// The strips or tiles of a TIFF. geotiff would unpack each without a limit, undo a predictor in the wrong byte order, and
// refuse 64-bit integers.

import { inflateSync } from 'node:zlib';
import type { GeoTIFFImage, Pool } from 'geotiff';
import { codeOf, InputError } from '../../base/errors.js';

const [LZW, ZSTD] = [5, 50_000];
const DEFLATE = [8, 32_946];
const [HORIZONTAL, FLOATING] = [2, 3];
const [SIGNED, FLOAT] = [2, 3];
/** A tile may reach past a small image by this many bytes. */
const MOST_PADDING = 2 ** 26;

/** The values of one band, row by row. */
export async function readBand(image: GeoTIFFImage, band: number, fileSize: number): Promise<ArrayLike<number>> {
  const { getDecoder } = await import('geotiff');
  const { fileDirectory, littleEndian } = image;
  const bits = image.getBitsPerSample();
  const stride = image.planarConfiguration === 2 ? 1 : image.getSamplesPerPixel();
  const bytesOf = (width: number, height: number): number => Math.ceil((width * stride * bits) / 8) * height;
  const size = bytesOf(image.getTileWidth(), image.getTileHeight());
  if (!(size > 0 && size <= Math.min(2 ** 31, 2 * bytesOf(image.getWidth(), image.getHeight()) + MOST_PADDING)))
    throw new InputError(`this TIFF is damaged: its tiles are ${image.getTileWidth()} x ${image.getTileHeight()}`);
  await checkBlocks(image, fileSize, size);
  const formats = fileDirectory.getValue('SampleFormat') as Uint16Array | undefined;
  const integers =
    bits === 64 && formats?.[0] !== FLOAT ? (formats?.[0] === SIGNED ? BigInt64Array : BigUint64Array) : undefined;
  // geotiff cannot read 64-bit integers, so it is told that they are doubles, and `decode` converts them.
  if (integers) formats?.fill(FLOAT);

  const bindParameters: Pool['bindParameters'] = (compression, parameters) =>
    ({
      async decode(stored: ArrayBufferLike): Promise<ArrayBufferLike> {
        const other = async (kind: number, bytes: ArrayBufferLike, predictor = 1): Promise<ArrayBufferLike> =>
          (await getDecoder(kind, { ...parameters, predictor })).decode(bytes);
        const own = await unpacked(compression, new Uint8Array(stored), size);
        let block = own ? new Uint8Array(own).buffer : await other(compression, stored);
        const { predictor } = parameters;
        if (predictor === FLOATING) block = await other(1, block, FLOATING);
        else if (predictor !== HORIZONTAL && !integers) return block;
        else if (!littleEndian) swapBytes(block, bits);
        if (predictor === HORIZONTAL) addUpRows(block, bits, image.getTileWidth() * stride, stride);
        if (integers) block = Float64Array.from(new integers(block as ArrayBuffer) as BigInt64Array, Number).buffer;
        return littleEndian ? block : swapBytes(block, bits);
      },
    }) as ReturnType<Pool['bindParameters']>;
  return (await image.readRasters({ samples: [band], pool: { bindParameters } as Pool }))[0] as ArrayLike<number>;
}

async function checkBlocks({ fileDirectory, isTiled }: GeoTIFFImage, fileSize: number, size: number): Promise<void> {
  const offsets = (await fileDirectory.loadValue(isTiled ? 'TileOffsets' : 'StripOffsets')) ?? [];
  const counts = (await fileDirectory.loadValue(isTiled ? 'TileByteCounts' : 'StripByteCounts')) ?? [];
  for (let i = 0; i < offsets.length; i++) {
    if (Number(offsets[i]) + Number(counts[i]) > fileSize) throw new InputError('this TIFF is cut short');
    if (Number(counts[i]) > 2 * size + 2 ** 12) throw tooLong();
  }
}

/** Undefined for a compression that is left to geotiff, because its output is bounded or its size is stated. */
async function unpacked(compression: number, stored: Uint8Array, size: number): Promise<Uint8Array | undefined> {
  if (compression === LZW) return unpackLzw(stored, size);
  if (compression === ZSTD) return (await import('hyparquet-compressors')).decompressZstd(stored, new Uint8Array(size));
  if (!DEFLATE.includes(compression)) return undefined;
  try {
    return inflateSync(stored, { maxOutputLength: size });
  } catch (error) {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLong() : error;
  }
}

/** TIFF 6.0, section 13. Each entry of the table is a stretch of the output so far. */
function unpackLzw(stored: Uint8Array, size: number): Uint8Array {
  const [CLEAR, END] = [256, 257];
  const bytes = new Uint8Array(size);
  const [starts, lengths] = [new Int32Array(4096), new Int32Array(4096)];
  let at = 0;
  for (let bit = 0, next = END + 1; at < size; ) {
    const width = Math.min(12, 32 - Math.clz32(next));
    if (bit + width > 8 * stored.length) break;
    const first = Math.floor(bit / 8);
    const code =
      (((stored[first] << 16) | (stored[first + 1] << 8) | stored[first + 2]) >> (24 - width - (bit % 8))) &
      (2 ** width - 1);
    bit += width;
    if (code === END) break;
    if (code >= next) throw new Error('a code is not in the table');
    if (code === CLEAR) {
      next = END + 1;
      continue;
    }
    const length = code < CLEAR ? 1 : lengths[code];
    for (let i = 0; i < length; i++) bytes[at + i] = code < CLEAR ? code : bytes[starts[code] + i];
    // The new entry ends with the first byte of the next code.
    starts[next] = at;
    lengths[next++] = length + 1;
    at += length;
  }
  return bytes.subarray(0, at);
}

/** Undoes the horizontal predictor, on samples in this machine's byte order. */
function addUpRows(block: ArrayBufferLike, bits: number, rowLength: number, stride: number): void {
  const Type = { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array, 64: BigUint64Array }[bits] as Uint32ArrayConstructor;
  const samples = new Type(block as ArrayBuffer);
  for (let first = 0; first < samples.length; first += rowLength)
    for (let i = first + stride; i < first + rowLength; i++) samples[i] += samples[i - stride];
}

function swapBytes(block: ArrayBufferLike, bits: number): ArrayBufferLike {
  if (bits > 8) Buffer.from(block)[`swap${bits as 16 | 32 | 64}`]();
  return block;
}

function tooLong(): InputError {
  return new InputError('this TIFF is damaged: a strip or a tile holds more than its size allows');
}
