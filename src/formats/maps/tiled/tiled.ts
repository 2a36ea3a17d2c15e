import { dirname } from 'node:path';
import { InputError, quote, within } from '../../errors.js';
import { blockingIfLarge } from '../../interrupts.js';
import { buildGrid, checkGridSize } from '../../map/grid.js';
import { numberFrom } from '../json.js';
import type { MapOptions } from '../options.js';
import { inFolder } from '../paths.js';
import { extensionOf, TextFile } from '../text-file.js';
import { truthOf } from '../truth.js';
import { FOR_ANY_GRID, type MapFormat } from './format.js';
import { pricesOf } from './terrain.js';
import { type Element, listOf, readTiledFile, tilesOf } from './tiled-files.js';

/** The four highest bits of a global id say how its tile is flipped. */
const ID_BITS = 0x0fffffff;

/** A cell costs as the dearest of its tiles that has a cost, in any layer, hidden or not. With none it costs 1. */
export const tiled: MapFormat = {
  title: 'Tiled map',
  options: [...FOR_ANY_GRID, 'terrain', 'walls'],
  recognises: ({ path, head }) =>
    ['tmj', 'tmx'].includes(extensionOf(path)) ||
    /^\s*(?:<\?xml[^>]*>\s*<map\b[^>]*\borientation=|\{[\s\S]*"(?:compressionlevel|tiledversion|tilewidth)"\s*:\s*["\d-])/.test(
      head,
    ),

  async read(file, options) {
    const root = await readTiledFile(file);
    if (root.orientation !== 'orthogonal')
      throw new InputError(
        `only orthogonal maps are routed on, and this one is ${quote(String(root.orientation ?? 'no map'))}`,
      );
    if (truthOf(String(root.infinite)))
      throw new InputError("this map is infinite. In Tiled, untick Infinite among the map's properties");
    const [width, height] = [Number(root.width), Number(root.height)];
    checkGridSize(width, height);
    const { tilesets, companions } = await readTilesets(root, dirname(file.path));
    const costOf = tileCosts(tilesets, options);
    const { walls = [], layer: chosen = [] } = options;
    const all = flattened(root, []);
    const among = (wanted: string[]): typeof all =>
      all.filter(({ names }) => wanted.some((name) => names.includes(name.toLowerCase())));
    // A name that fits no layer may be that of a sheet of queries.
    const layers = among(chosen).length > 0 ? among([...chosen, ...walls]) : all;
    if (chosen.length > 0 && layers === all)
      options.onNote?.(`${file.path}: --layer names none of its layers, so all of them count`);
    const unknown = walls.find((name) => !layers.some(({ names }) => names.includes(name.toLowerCase())));
    if (unknown !== undefined)
      throw new InputError(
        `it has no layer of tiles ${quote(unknown)}. They are ${all.map(({ layer }) => quote(String(layer.name))).join(', ')}`,
      );
    const costs = new Float64Array(width * height);
    for (const { layer, names } of layers) {
      const tiles = await tilesOf(layer, costs.length);
      const isWalls = walls.some((name) => names.includes(name.toLowerCase()));
      within(`the layer ${quote(String(layer.name))}`, () => {
        if (tiles?.length !== costs.length)
          throw new InputError(`it has ${tiles?.length ?? 0} tiles, but the map is ${width} x ${height}`);
        for (let cell = 0; cell < costs.length; cell++) {
          if (!Number.isInteger(tiles[cell])) throw new InputError(`tile ${cell + 1} has no id`);
          const id = tiles[cell] & ID_BITS;
          if (id !== 0) costs[cell] = Math.max(costs[cell], isWalls ? Infinity : (costOf.get(id) ?? 0));
        }
      });
    }
    if (costs.every((cost) => cost === 0))
      options.onNote?.(
        `${file.path}: no tile collides or has a cost, so all are free. Name a layer with --walls, or price tiles with --terrain`,
      );
    const costAt = (cell: number): number => (costs[cell] === Infinity ? 0 : costs[cell] || 1);
    return {
      map: await blockingIfLarge(costs.length, () => buildGrid({ width, height, costAt }, options)),
      companions,
      facts: { layers: layers.map(({ layer }) => quote(String(layer.name))).join(', ') },
    };
  },
};

/** The layers of tiles, each with its own name and those of its groups, in lower case. */
function flattened(parent: Element, above: string[]): { layer: Element; names: string[] }[] {
  return listOf(parent.layers).flatMap((layer) => {
    const names = [...above, String(layer.name).toLowerCase()];
    return (layer.data ?? layer.tiles) === undefined ? flattened(layer, names) : [{ layer, names }];
  });
}

async function readTilesets(
  root: Element,
  folder: string,
): Promise<{ tilesets: Element[]; companions: Record<string, string> }> {
  const [tilesets, companions]: [Element[], Record<string, string>] = [[], {}];
  for (const [i, tileset] of listOf(root.tilesets).entries()) {
    const path = typeof tileset.source === 'string' ? inFolder(folder, tileset.source) : undefined;
    if (path) companions[`tileset ${i + 1}`] = path;
    tilesets.push(path ? { ...(await readTiledFile(await TextFile.open(path))), firstgid: tileset.firstgid } : tileset);
  }
  return { tilesets, companions };
}

/** By global id, with Infinity for a wall. `--terrain` names a tile by the id that Tiled shows, and beats its properties. */
function tileCosts(tilesets: Element[], options: MapOptions): Map<number, number> {
  const costs = new Map<number, number>();
  for (const { firstgid, tiles } of tilesets) {
    for (const { id, properties } of listOf(tiles)) {
      const named = (key: string): unknown =>
        listOf(properties).find(({ name }) => String(name).toLowerCase() === key)?.value;
      const cost = truthOf(String(named('collides'))) ? 0 : named('cost');
      if (cost === undefined) continue;
      if (Number.isNaN(numberFrom(cost)))
        throw new InputError(`the cost of tile ${id} is ${quote(String(cost))}, and not a number`);
      costs.set(Number(firstgid) + Number(id), numberFrom(cost) > 0 ? numberFrom(cost) : Infinity);
    }
  }
  const kind = tilesets.length > 1 ? `a tileset and a tile's id, as in ${tilesets[0].name}:4=3,` : "tiles' ids";
  const prices = pricesOf(options, kind, (key) => {
    const [, name, id] = /^(?:(.+):)?(\d+)$/.exec(key) ?? [];
    const own = tilesets.filter((tileset) => name === undefined || tileset.name === name);
    return id && own.length === 1 ? Number(own[0].firstgid) + Number(id) : undefined;
  });
  for (const [id, cost] of prices) costs.set(id, cost || Infinity);
  return costs;
}
