// Tiled's maps and tilesets, from its JSON or its XML, in the shape of its JSON.

import { gunzipSync, inflateSync } from 'node:zlib';
import { InputError, located, messageOf, quote } from '../../errors.js';
import { isRecord, readJson } from '../json.js';
import { checkLimit, INPUT_LIMITS } from '../limits.js';
import type { TextFile } from '../text-file.js';

export type Element = Record<string, unknown>;

/** The lists that XML's elements belong in. */
const LISTS: Record<string, string> = {
  tileset: 'tilesets',
  tile: 'tiles',
  property: 'properties',
  layer: 'layers',
  group: 'layers',
};

export function listOf(value: unknown): Element[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export async function readTiledFile(file: TextFile): Promise<Element> {
  try {
    const root = file.head.trimStart().startsWith('<') ? await readXml(file) : (await readJson(file)).value;
    if (isRecord(root)) return root;
    throw new InputError('expected a map or a tileset from Tiled');
  } catch (error) {
    throw located(error, file.path);
  } finally {
    file.close();
  }
}

/** `properties` and `data` give their content to their parent, and an element of another kind is dropped. */
async function readXml(file: TextFile): Promise<Element | undefined> {
  const xml = new (await import('../xml-file.js')).XmlFile(file, INPUT_LIMITS.wholeBytes);
  const stack: Element[] = [];
  let [root, textOwner, length]: [Element?, Element?, number?] = [];
  xml.on('opentag', ({ name, attributes }) => {
    const parent = stack.at(-1);
    const own: Element =
      parent && (name === 'properties' || name === 'data') ? Object.assign(parent, attributes) : { ...attributes };
    root ??= own;
    textOwner = name === 'data' ? own : undefined;
    if (parent && Object.hasOwn(LISTS, name)) {
      parent[LISTS[name]] ??= [];
      (parent[LISTS[name]] as Element[]).push(own);
    }
    stack.push(own);
  });
  xml.on('text', (text) => {
    length = (length ?? 0) + text.length;
    checkLimit('wholeBytes', length);
    if (textOwner) textOwner.data = `${textOwner.data ?? ''}${text}`;
  });
  xml.on('closetag', () => {
    textOwner = undefined;
    stack.pop();
  });
  for await (const _ of xml.parse());
  return root;
}

/** A layer's global tile ids, with their flags. Undefined if it is no layer of tiles. */
export async function tilesOf(
  { data, encoding, compression, tiles }: Element,
  count: number,
): Promise<ArrayLike<number> | undefined> {
  if (Array.isArray(data)) return data;
  if (encoding === 'csv')
    return String(data)
      .trim()
      .split(/\s*,\s*/)
      .map(Number);
  if (encoding !== 'base64') return Array.isArray(tiles) ? listOf(tiles).map(({ gid = 0 }) => Number(gid)) : undefined;
  const stored = Buffer.from(String(data), 'base64');
  const limit = { maxOutputLength: 4 * count };
  const unpackers: Record<string, () => Uint8Array | Promise<Uint8Array>> = {
    '': () => stored,
    zlib: () => inflateSync(stored, limit),
    gzip: () => gunzipSync(stored, limit),
    zstd: async () => (await import('hyparquet-compressors')).decompressZstd(stored, new Uint8Array(4 * count)),
  };
  const method = String(compression ?? '');
  if (!Object.hasOwn(unpackers, method)) throw new InputError(`its compression ${quote(method)} is unknown`);
  try {
    return new Uint32Array(new Uint8Array(await unpackers[method]()).buffer);
  } catch (error) {
    throw new InputError(`its tiles cannot be unpacked: ${messageOf(error)}`);
  }
}
