// An index file is the magic line, a line of JSON (`Head`), the bytes of its arrays, and the CRC-32 of all that.

import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { codeOf, InputError, messageOf } from '../base/errors.js';
import type { RouteMap } from '../map/map.js';
import { ByteReader } from './byte-reader.js';
import { writeWhole } from './output.js';
import { claim } from './own-files.js';
import { hashOf, pack, piecesOf, unpack } from './packing.js';
import { STDIN } from './paths.js';
import { isGzipped } from './text-file.js';

const MAGIC = 'pathmill index\n';
const VERSION = 3;

interface Head {
  version: number;
  /** The hash of all that distances depend on. */
  map: string;
  /** If the map itself is among the parts, the hash of all that it was imported from. */
  source?: string;
  skeleton: string;
}

type Wanted = { map: RouteMap } | { source: string };
type StoredIndex = { parts: Record<string, unknown> } | { fault?: string };

function mapHash(map: RouteMap): string {
  if (map.kind === 'graph') return hashOf(pack([map.firstOut, map.head, map.weight]));
  return hashOf(pack([map.width, map.moves, map.corners, map.minCost, map.island, map.cost]));
}

export async function writeIndex(
  path: string,
  map: RouteMap,
  parts: Record<string, unknown>,
  signal?: AbortSignal,
): Promise<void> {
  const { skeleton, buffers } = pack(parts);
  const head: Head = {
    version: VERSION,
    map: mapHash(map),
    source: (parts.network as Partial<Head>)?.source,
    skeleton,
  };
  const pieces = [Buffer.from(`${MAGIC}${JSON.stringify(head)}\n`), ...piecesOf(buffers)];
  await writeWhole(claim(path), [...pieces, inHex(pieces.reduce((sum, piece) => crc32(piece, sum), 0))], signal);
}

function inHex(checksum: number): Buffer {
  return Buffer.from(checksum.toString(16).padStart(8, '0'));
}

/** Gives the parts, or why the file must be rebuilt, or nothing if there is none. Throws if it is not an index. */
export async function readIndex(path: string, wanted: Wanted): Promise<StoredIndex> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (path === STDIN || stats?.isFile() === false) throw InputError.of(path, 'an index must be a plain file');
  if (!stats || stats.size === 0) return {};
  const file = await open(path).catch((error) => {
    throw InputError.of(path, messageOf(error));
  });
  const reader = new ByteReader(file, isGzipped(path));
  try {
    const magic = Buffer.alloc(MAGIC.length);
    await reader.fill(magic).catch((error) => {
      if (codeOf(error)?.startsWith('E')) throw InputError.of(path, messageOf(error));
    });
    if (magic.toString() !== MAGIC)
      throw InputError.of(path, 'this is not a pathmill index, so --index will not replace it');
    return await readParts(reader, wanted, stats.size * (isGzipped(path) ? 1032 : 1)).catch(() => ({
      fault: 'is damaged',
    }));
  } finally {
    reader.close();
  }
}

async function readParts(reader: ByteReader, wanted: Wanted, maxBytes: number): Promise<StoredIndex> {
  const line = await reader.line();
  const head: Head = JSON.parse(line.toString());
  if (head.version !== VERSION)
    return { fault: `has format ${Number(head.version)}, and this version has format ${VERSION}` };
  if ('map' in wanted ? head.map !== mapHash(wanted.map) : head.source !== wanted.source)
    return { fault: 'is for another map or other rules' };
  const buffers: ArrayBufferView[] = [];
  let left = maxBytes;
  const value = unpack(head.skeleton, (bytes, own) => {
    left -= bytes;
    if (left < 0) throw new RangeError('the arrays are larger than the file');
    const buffer = own ?? new SharedArrayBuffer(bytes);
    buffers.push({ buffer, byteOffset: 0, byteLength: bytes });
    return buffer;
  });
  const checksum = Buffer.alloc(8);
  let sum = crc32(line, crc32(MAGIC));
  for await (const piece of reader.fillEach([...piecesOf(buffers, 2 ** 23), checksum]))
    if (piece !== checksum) sum = crc32(piece, sum);
  const sound = checksum.equals(inHex(sum));
  return sound ? { parts: value as Record<string, unknown> } : { fault: 'is damaged' };
}
