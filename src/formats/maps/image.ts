import { buffer } from 'node:stream/consumers';
import { constants, gunzipSync, inflateSync } from 'node:zlib';
import { codeOf, damaged, InputError, located } from '../../base/errors.js';
import { checkGridSize } from '../../map/grid/grid.js';
import { openInput } from '../streams.js';
import { isGzipped } from '../text-file.js';

export interface Image {
  width: number;
  height: number;
  /** From 0 for black to 1 for white, or NaN where the pixel is not opaque. */
  shadeAt(pixel: number): number;
  /** The value of white, by which a shade becomes a grey value. */
  white: number;
  /** As 0xRRGGBB, or NaN where the pixel is not opaque. */
  colourAt(pixel: number): number;
}

/** Reads a PGM or a PNG. */
export async function readImage(path: string): Promise<Image> {
  try {
    const stored = await buffer(openInput(path, 2 ** 20).stream);
    const bytes = isGzipped(path) ? gunzipped(stored) : stored;
    if (bytes.toString('latin1', 1, 4) === 'PNG') return await fromPng(bytes);
    if (/^P[25]\s/.test(bytes.toString('latin1', 0, 3))) return fromPgm(bytes);
    throw new InputError('only PGM and PNG images are supported');
  } catch (error) {
    throw located(damaged(error, 'image'), path);
  }
}

/** Unpacks no more than an image of the size in its header could take. */
function gunzipped(stored: Buffer): Buffer {
  const start = gunzipSync(stored.subarray(0, 2 ** 12), { finishFlush: constants.Z_SYNC_FLUSH });
  const [width, height] = start[0] === 80 ? pgmReader(start).header : [16, 20].map((at) => start.readUInt32BE(at));
  checkGridSize(width, height);
  return withinSize(() => gunzipSync(stored, { maxOutputLength: Math.min(2 ** 31, 16 * width * height + 2 ** 24) }));
}

function withinSize(unpack: () => Buffer): Buffer {
  try {
    return unpack();
  } catch (error) {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE'
      ? new InputError('this image holds more than its size allows')
      : error;
  }
}

/** A PGM's width, height and greatest value, the place of the byte after them, and a way to the numbers that follow. */
function pgmReader(bytes: Buffer): { header: number[]; first: number; nextNumber(): number } {
  let at = 2;
  const nextNumber = (): number => {
    while (bytes[at] <= 32 || bytes[at] === 35) {
      if (bytes[at++] === 35) while (at < bytes.length && bytes[at] !== 10 && bytes[at] !== 13) at++;
    }
    const from = at;
    let value = 0;
    for (; bytes[at] >= 48 && bytes[at] <= 57; at++) value = value * 10 + bytes[at] - 48;
    if (at === from)
      throw new InputError(at < bytes.length ? `expected a number at byte ${at}` : 'the image is cut short');
    return value;
  };
  return { header: [nextNumber(), nextNumber(), nextNumber()], first: at + 1, nextNumber };
}

function fromPgm(bytes: Buffer): Image {
  const { header, first, nextNumber } = pgmReader(bytes);
  const [width, height, white] = header;
  checkGridSize(width, height);
  if (white < 1 || white > 65_535) throw new InputError(`a PGM's greatest value cannot be ${white}`);
  const [plain, size] = [bytes[1] === 50, white < 256 ? 1 : 2];
  if (bytes.length - first < width * height * (plain ? 1 : size)) throw new InputError('the image is cut short');
  const values = plain ? new Uint16Array(width * height).map(nextNumber) : undefined;
  const shadeAt = (pixel: number): number =>
    (values ? values[pixel] : size === 1 ? bytes[first + pixel] : bytes.readUInt16BE(first + 2 * pixel)) / white;
  return { width, height, white, shadeAt, colourAt: (pixel) => 0x010101 * Math.round(255 * shadeAt(pixel)) };
}

async function fromPng(bytes: Buffer): Promise<Image> {
  checkGridSize(bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  if (bytes[24] < 8 && bytes[28] !== 0)
    throw new InputError('an interlaced PNG of fewer than 8 bits a pixel is not supported');
  const { decode } = await import('fast-png');
  const { width, height, data, depth, channels, palette, transparency } = decode(pixelChunks(bytes), {
    checkCrc: true,
  });
  const rowBytes = Math.ceil((width * depth) / 8);
  const sample = (pixel: number, channel: number): number => {
    if (depth >= 8) return data[pixel * channels + channel];
    const bit = (pixel % width) * depth;
    return (data[Math.floor(pixel / width) * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
  };
  // A true-colour image may carry a palette too, as a mere suggestion.
  if (palette && channels === 1) {
    const shades = palette.map(([r, g, b, alpha = 255]) => (alpha < 255 ? NaN : luma(r, g, b) / 255));
    const colours = palette.map(([r, g, b, alpha = 255]) => (alpha < 255 ? NaN : (r << 16) | (g << 8) | b));
    const [shadeAt, colourAt] = [shades, colours].map((table) => (pixel: number) => table[sample(pixel, 0)] ?? NaN);
    return { width, height, white: 255, shadeAt, colourAt };
  }
  const white = 2 ** depth - 1;
  const shadeAt = (pixel: number): number => {
    if (channels % 2 === 0 && sample(pixel, channels - 1) < white) return NaN;
    if (transparency?.every((value, channel) => value === sample(pixel, channel))) return NaN;
    return (channels < 3 ? sample(pixel, 0) : luma(sample(pixel, 0), sample(pixel, 1), sample(pixel, 2))) / white;
  };
  const byte = (pixel: number, channel: number): number =>
    Math.round((255 * sample(pixel, channels < 3 ? 0 : channel)) / white);
  const colourAt = (pixel: number): number =>
    Number.isNaN(shadeAt(pixel)) ? NaN : (byte(pixel, 0) << 16) | (byte(pixel, 1) << 8) | byte(pixel, 2);
  return { width, height, white, shadeAt, colourAt };
}

/** A PNG with only the chunks that give its pixels. Throws if they unpack past its size. fast-png has no limit. */
function pixelChunks(png: Buffer): Buffer {
  const [kept, data] = [[png.subarray(0, 8)], [] as Buffer[]];
  for (let at = 8, type = ''; type !== 'IEND'; ) {
    const end = at + 12 + (at + 12 <= png.length ? png.readUInt32BE(at) : 0);
    if (end > png.length) throw new InputError('the image is cut short');
    type = png.toString('latin1', at + 4, at + 8);
    if (['IHDR', 'PLTE', 'tRNS', 'IDAT', 'IEND'].includes(type)) kept.push(png.subarray(at, end));
    if (type === 'IDAT') data.push(png.subarray(at + 8, end - 4));
    at = end;
  }
  const channels = [1, 0, 3, 1, 2, 0, 4][png[25]];
  // Each row has a byte for its filter. An interlaced image has under twice as many rows, and pads each to a byte.
  const size = (Math.ceil((png.readUInt32BE(16) * channels * png[24]) / 8) + 4) * png.readUInt32BE(20) + 64;
  withinSize(() => inflateSync(Buffer.concat(data), { maxOutputLength: size }));
  return Buffer.concat(kept);
}

function luma(red: number, green: number, blue: number): number {
  return Math.round(0.299 * red + 0.587 * green + 0.114 * blue);
}
