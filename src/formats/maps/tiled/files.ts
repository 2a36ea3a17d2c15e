// Tiled's maps and tilesets, from its JSON or its XML, in the shape of its JSON.

import { gunzipSync, inflateSync } from 'node:zlib';
import { InputError, located, quote } from '../../../base/errors.js';
import { isRecord, numberFrom, readJson } from '../../json.js';
import { checkLimit, INPUT_LIMITS } from '../../limits.js';
import type { TextFile } from '../../text-file.js';

export type Element = Record<string, unknown>;

/** The lists that XML's elements belong in. */
const LISTS: Record<string, string> = {
  tileset: 'tilesets',
  tile: 'tiles',
  property: 'properties',
  layer: 'layers',
  group: 'layers',
  objectgroup: 'layers',
  object: 'objects',
};
/** The elements that are a member of their parent. */
const MEMBERS = ['tileoffset', 'image', 'ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text'];
/** An id has at most 10 digits, and a pretty printer gives it a line. */
const MOST_TILE_CHARACTERS = 40;

/** The value of a property. Before version 1.2, JSON had the properties as an object. */
export function propertyOf({ properties }: Element, key: string): unknown {
  const entries = isRecord(properties)
    ? Object.entries(properties)
    : listOf(properties).map(({ name, value }) => [name, value]);
  return entries.findLast(([name]) => String(name).toLowerCase() === key)?.[1];
}

export function numberOf(value: unknown, otherwise = 0): number {
  const number = value === undefined ? otherwise : numberFrom(value);
  if (Number.isFinite(number)) return number;
  throw new InputError(`expected a number, not ${quote(String(value))}`);
}

function checkLayerLength(characters: number, cells: number): void {
  if (characters > MOST_TILE_CHARACTERS * cells + 2 ** 16)
    throw new InputError(`a layer has far more tiles than the map's ${cells}`);
}

/** Limits each layer's length before parsing, by the largest width and height in the text, which bound the map's. */
function checkLayersInJson(text: string): void {
  const largest = (key: string): number =>
    [...text.matchAll(new RegExp(`"${key}"\\s*:\\s*"?(\\d+)`, 'g'))].reduce((most, [, n]) => Math.max(most, +n), 0);
  const cells = largest('width') * largest('height');
  for (const { index } of text.matchAll(/"data"\s*:\s*\[/g)) checkLayerLength(text.indexOf(']', index) - index, cells);
}

export function listOf(value: unknown): Element[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export async function readTiledFile(file: TextFile): Promise<Element> {
  try {
    const root = file.head.trimStart().startsWith('<')
      ? await readXml(file)
      : (await readJson(file, checkLayersInJson)).value;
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
  const xml = new (await import('../../xml-file.js')).XmlFile(file, INPUT_LIMITS.wholeBytes);
  const stack: Element[] = [];
  let [root, textOwner]: [Element?, Element?] = [];
  let [length, elements] = [0, 0];
  const cells = (): number => (root?.infinite === '1' ? Infinity : Number(root?.width) * Number(root?.height));
  xml.on('opentag', ({ name, attributes }) => {
    const parent = stack.at(-1);
    const own: Element =
      parent && (name === 'properties' || name === 'data') ? Object.assign(parent, attributes) : { ...attributes };
    root ??= own;
    textOwner = name === 'data' ? own : undefined;
    checkLimit('containers', ++elements);
    if (name === 'tile' && parent === stack.at(-2)) checkLayerLength(8 * ((parent?.tiles as [])?.length ?? 0), cells());
    if (parent && MEMBERS.includes(name)) parent[name] = own;
    if (parent && Object.hasOwn(LISTS, name)) {
      parent[LISTS[name]] ??= [];
      (parent[LISTS[name]] as Element[]).push(own);
    }
    stack.push(own);
  });
  xml.on('text', (text) => {
    length += text.length;
    checkLimit('wholeBytes', length);
    if (!textOwner) return;
    textOwner.data = `${textOwner.data ?? ''}${text}`;
    checkLayerLength(String(textOwner.data).length, cells());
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
  } catch {
    throw new InputError(`its tiles are damaged, or are more than the map's ${count}`);
  }
}
