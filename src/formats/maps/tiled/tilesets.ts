// What Tiled's tilesets say of each tile.

import { InputError, quote } from '../../../base/errors.js';
import { isRecord, numberFrom } from '../../json.js';
import type { MapOptions } from '../../options.js';
import { truthOf } from '../../truth.js';
import { pricesOf } from '../terrain.js';
import { type Element, listOf, numberOf, propertyOf } from './files.js';
import { ID_BITS, outlinesOf, type Point, type Ring } from './shapes.js';

export interface Tile {
  /** 0 if it has none, and Infinity for a wall. */
  cost: number;
  /** The tile's collision shapes, in its own pixels. */
  shapes: Ring[];
  /** The size of the tile's image. Absent if the tileset does not say. */
  size?: Point;
  tileset?: Element;
}

/** Undefined unless the element has the property. */
export function collides(element: Element): boolean | undefined {
  return truthOf(String(propertyOf(element, 'collides')));
}

export class Tilesets {
  private readonly tiles = new Map<number, Tile>();

  constructor(private readonly tilesets: Element[]) {
    for (const tileset of tilesets)
      for (const tile of tilesIn(tileset))
        this.tiles.set(numberOf(tileset.firstgid) + numberOf(tile.id), tileOf(tile, tileset));
  }

  /** `--terrain` names a tile by the id that Tiled shows, and overrides its properties and shapes. */
  price(options: MapOptions): void {
    const { tilesets } = this;
    const kind = tilesets.length > 1 ? `a tileset and a tile's id, as in ${tilesets[0].name}:4=3,` : "tiles' ids";
    const prices = pricesOf(options, kind, (key) => {
      const [, name, id] = /^(?:(.+):)?(\d+)$/.exec(key) ?? [];
      const own = tilesets.filter((tileset) => name === undefined || tileset.name === name);
      return id && own.length === 1 ? Number(own[0].firstgid) + Number(id) : undefined;
    });
    for (const [id, cost] of prices) this.tiles.set(id, { ...this.get(id), cost: cost || Infinity, shapes: [] });
  }

  get(gid: number): Tile {
    const id = gid & ID_BITS;
    if (!this.tiles.has(id)) {
      const tileset = this.tilesets.findLast(({ firstgid }) => Number(firstgid) <= id);
      this.tiles.set(id, tileOf({}, tileset));
    }
    return this.tiles.get(id) as Tile;
  }
}

/** Before version 1.2, JSON had the tiles, and apart from them their properties, by id. */
function tilesIn({ tiles, tileproperties }: Element): Element[] {
  if (Array.isArray(tiles) && !tileproperties) return listOf(tiles);
  const [own, properties] = [tiles, tileproperties].map((byId) => (isRecord(byId) ? byId : {}));
  return Object.keys({ ...own, ...properties }).map((id) => ({
    properties: properties[id],
    ...(own[id] as Element),
    id,
  }));
}

function tileOf(tile: Element, tileset?: Element): Tile {
  const price = collides(tile) ? 0 : propertyOf(tile, 'cost');
  if (price !== undefined && Number.isNaN(numberFrom(price)))
    throw new InputError(`the cost of tile ${tile.id} is ${quote(String(price))}, and not a number`);
  const [group] = listOf(tile.layers ?? [tile.objectgroup]);
  const objects = collides(tile) === false ? [] : listOf(group?.objects).filter((object) => collides(object) !== false);
  const image = isRecord(tile.image) ? tile.image : {};
  const [width, height] = ['width', 'height'].map((key) =>
    numberOf(tile[key] ?? tile[`image${key}`] ?? image[key] ?? tileset?.[`tile${key}`]),
  );
  return {
    cost: price === undefined ? 0 : numberFrom(price) > 0 ? numberFrom(price) : Infinity,
    shapes: objects.flatMap((object) => outlinesOf(object)),
    size: width * height > 0 ? [width, height] : undefined,
    tileset,
  };
}
