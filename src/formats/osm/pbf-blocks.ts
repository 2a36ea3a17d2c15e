// The outer layer of the wiki's "PBF Format": a length, a header and a blob for each block.
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { PbfReader } from 'pbf';
import { InputError, messageOf, quote } from '../../base/errors.js';

/** The format's own limits. */
const MAX_HEADER = 2 ** 16;
const MAX_BLOB = 2 ** 25;
const KNOWN_FEATURES = ['OsmSchema-V0.6', 'DenseNodes'];
const OTHER_COMPRESSIONS: Record<number, string> = { 4: 'LZMA', 5: 'bzip2', 6: 'LZ4', 7: 'Zstandard' };

/** Where a blob lies in the file. */
export interface Block {
  offset: number;
  size: number;
}

/** The blocks of data, once the file's header has been checked. `hasLocations` says that ways carry coordinates. */
export function listBlocks(path: string): { blocks: Block[]; hasLocations: boolean } {
  const blocks: Block[] = [];
  let features: string[] | undefined;
  withFile(path, (file) => {
    const fileSize = fstatSync(file).size;
    for (let at = 0; at < fileSize || !features; ) {
      const length = readAt(file, at, 4).readUInt32BE();
      const { type, size } =
        length < MAX_HEADER ? decoding(at, () => headerOf(readAt(file, at + 4, length))) : { type: '', size: length };
      if (!features && type !== 'OSMHeader') throw new InputError('this is not an OpenStreetMap PBF file');
      if (type === '' || !(size >= 0 && size < MAX_BLOB)) throw tooLarge(at, size);
      const block = { offset: at + 4 + length, size };
      at = block.offset + size;
      if (at > fileSize) throw cutShort();
      if (type === 'OSMData') blocks.push(block);
      if (type === 'OSMHeader')
        features = [...(features ?? []), ...decoding(block.offset, () => featuresOf(unpack(file, block)))];
    }
  });
  return { blocks, hasLocations: features?.includes('LocationsOnWays') ?? false };
}

/** Gives `decode` the block's content. */
export function readBlock<T>(path: string, block: Block, decode: (content: PbfReader) => T): T {
  return decoding(block.offset, () => decode(withFile(path, (file) => unpack(file, block))));
}

/** Where the length-delimited field at the reader's position ends. The library would read on past `limit`. */
export function fieldEnd(pbf: PbfReader, limit: number): number {
  const end = pbf.readPackedEnd();
  if (pbf.type !== 2 || !(end <= limit)) throw new Error('a field is longer than its message');
  return end;
}

function withFile<T>(path: string, action: (file: number) => T): T {
  let file: number;
  try {
    if (!statSync(path).isFile()) throw new Error('a PBF extract is read twice, so it must be a plain file');
    file = openSync(path, 'r');
  } catch (error) {
    throw new InputError(messageOf(error));
  }
  try {
    return action(file);
  } finally {
    closeSync(file);
  }
}

function readAt(file: number, offset: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  if (readSync(file, bytes, 0, size, offset) < size) throw cutShort();
  return bytes;
}

function headerOf(bytes: Uint8Array): { type: string; size: number } {
  const header = { type: '', size: 0 };
  for (let pbf = new PbfReader(bytes), field = pbf.nextField(); field; field = pbf.nextField()) {
    if (field === 1) header.type = bytesOf(pbf).toString();
    if (field === 3) header.size = pbf.readVarint();
  }
  return header;
}

function unpack(file: number, { offset, size }: Block): PbfReader {
  const pbf = new PbfReader(readAt(file, offset, size));
  for (let field = pbf.nextField(); field; field = pbf.nextField()) {
    if (field in OTHER_COMPRESSIONS) {
      throw new InputError(
        `its blocks are packed with ${OTHER_COMPRESSIONS[field]}, and only zlib is read. "osmium cat" can repack it`,
      );
    }
    const claimed = field === 2 ? pbf.readVarint() : 0;
    if (claimed >= MAX_BLOB) throw tooLarge(offset, claimed);
    if (field === 1) return new PbfReader(bytesOf(pbf));
    if (field === 3) return new PbfReader(inflateSync(bytesOf(pbf), { maxOutputLength: MAX_BLOB, chunkSize: 2 ** 18 }));
  }
  throw new Error('it has no content');
}

/** Returns the file's optional features. Throws if it requires one that is not read. */
function featuresOf(pbf: PbfReader): string[] {
  const optional: string[] = [];
  for (let field = pbf.nextField(); field; field = pbf.nextField()) {
    if (field === 5) optional.push(bytesOf(pbf).toString());
    const needed = field === 4 ? bytesOf(pbf).toString() : KNOWN_FEATURES[0];
    if (needed === 'HistoricalInformation')
      throw new InputError('this file holds history. "osmium time-filter" makes an extract of it');
    if (!KNOWN_FEATURES.includes(needed))
      throw new InputError(`it needs the feature ${quote(needed)}, which is not read`);
  }
  return optional;
}

function bytesOf(pbf: PbfReader): Buffer {
  const end = fieldEnd(pbf, pbf.length);
  const bytes = Buffer.from(pbf.buf.buffer, pbf.buf.byteOffset + pbf.pos, end - pbf.pos);
  pbf.pos = end;
  return bytes;
}

function decoding<T>(offset: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`the block at byte ${offset} is damaged`);
  }
}

function tooLarge(offset: number, size: number): InputError {
  return new InputError(`the block at byte ${offset} claims ${size} bytes, which is past the format's limit`);
}

function cutShort(): InputError {
  return new InputError('the file is cut short');
}
