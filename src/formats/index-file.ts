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

export interface MapHashes {
  /** The hash of all that distances depend on. */
  map: string;
  /** The hash of a graph's arcs before any changes, which is all that its order depends on. */
  arcs?: string;
}

interface Head extends MapHashes {
  version: number;
  /** If the map itself is among the parts, the hash of all that it was imported from. */
  source?: string;
  skeleton: string;
}

type Wanted = MapHashes | { source: string };
type StoredIndex = { parts: Record<string, unknown>; hashes?: MapHashes } | { fault?: string };

export const FOR_ANOTHER_MAP = 'is for another map or other rules';

export function hashesOf(map: RouteMap): MapHashes {
  if (map.kind === 'grid')
    return { map: hashOf(pack([map.width, map.moves, map.corners, map.minCost, map.island, map.cost])) };
  if (map.kind === 'any-angle') return { map: hashOf(pack([map.kind, map.inset, hashesOf(map.grid).map])) };
  if (map.kind === 'lattice') return { map: hashOf(pack([map.kind, map.firstOut, map.head, map.weight, map.turns])) };
  const { firstOut, head } = map.unchanged ?? map;
  return { map: hashOf(pack([map.firstOut, map.head, map.weight])), arcs: hashOf(pack([firstOut, head])) };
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
    ...hashesOf(map),
    source: (parts.network as Partial<Head>)?.source,
    skeleton,
  };
  const pieces = [Buffer.from(`${MAGIC}${JSON.stringify(head)}\n`), ...piecesOf(buffers)];
  await writeWhole(claim(path), [...pieces, inHex(pieces.reduce((sum, piece) => crc32(piece, sum), 0))], signal);
}

function inHex(checksum: number): Buffer {
  return Buffer.from(checksum.toString(16).padStart(8, '0'));
}

/** Gives the parts if any are of use, or why the file must be rebuilt, or nothing if there is none. Throws if it is not an index. */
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
  const isOfUse =
    'map' in wanted
      ? head.map === wanted.map || (head.arcs && head.arcs === wanted.arcs)
      : head.source === wanted.source;
  if (!isOfUse) return { fault: FOR_ANOTHER_MAP };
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
  return sound
    ? { parts: value as Record<string, unknown>, hashes: { map: head.map, arcs: head.arcs } }
    : { fault: 'is damaged' };
}
