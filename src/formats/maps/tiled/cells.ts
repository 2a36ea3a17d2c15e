// The costs of a Tiled map's cells, as its layers are laid on them. A cell takes what covers its centre.

import { InputError } from '../../../base/errors.js';
import { isRecord } from '../../json.js';
import { type Element, numberOf } from './files.js';
import {
  flipped,
  ID_BITS,
  outlinesOf,
  type Point,
  placed,
  type Ring,
  type Run,
  rectangle,
  runsIn,
  TRANSPOSES,
} from './shapes.js';
import type { Tile, Tilesets } from './tilesets.js';

export class Cells {
  /** 0 where nothing has a cost, and Infinity for a wall. */
  readonly costs: Float64Array;

  /** `pixels` is the size of a cell. */
  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly pixels: Point,
  ) {
    this.costs = new Float64Array(width * height);
  }

  /** `offset` is the layer's, in pixels. */
  addTiles(gids: ArrayLike<number> | undefined, tilesets: Tilesets, offset: Point, areWalls: boolean): void {
    const { width, height, costs, pixels } = this;
    if (gids?.length !== costs.length)
      throw new InputError(`it has ${gids?.length ?? 0} tiles, but the map is ${width} x ${height}`);
    const [right, down] = [0, 1].map((axis) => Math.ceil(offset[axis] / pixels[axis] - 0.5));
    /** By global id, the cells that its shapes cover when it is in the first cell. */
    const covered = new Map<number, Run[]>();
    for (let cell = 0; cell < costs.length; cell++) {
      const gid = gids[cell];
      if (!Number.isInteger(gid)) throw new InputError(`tile ${cell + 1} has no id`);
      if ((gid & ID_BITS) === 0) continue;
      const tile = tilesets.get(gid);
      const [x, y] = [cell % width, Math.floor(cell / width)];
      this.raise(y + down, x + right, x + right + 1, areWalls ? Infinity : tile.cost);
      if (tile.shapes.length === 0) continue;
      if (!covered.has(gid)) covered.set(gid, this.runsOf(this.shapesInCell(tile, gid), offset));
      for (const [row, from, to] of covered.get(gid) as Run[]) this.raise(y + row, x + from, x + to, Infinity);
    }
  }

  /** Returns false for a wall that has no area. */
  addObject(object: Element, tile: Tile | undefined, offset: Point, isWall: boolean): boolean {
    const rings = tile ? this.shapesOfTileObject(object, tile, isWall) : isWall ? outlinesOf(object) : [];
    for (const [y, left, right] of this.runsOf(rings, offset)) this.raise(y, left, right, Infinity);
    return !isWall || rings.length > 0;
  }

  /** A tile's image stands on the bottom left corner of its cell, and may be larger than that. */
  private shapesInCell({ shapes, size = this.pixels, tileset }: Tile, gid: number): Ring[] {
    const own = gid & TRANSPOSES ? [size[1], size[0]] : size;
    const [width, height] = tileset?.tilerendersize === 'grid' ? this.pixels : own;
    const [left, bottom] = tileOffsetOf(tileset);
    return shapes.map((ring) =>
      flipped(ring, size, gid).map(([u, v]) => [left + u * width, bottom + this.pixels[1] + (v - 1) * height]),
    );
  }

  /** A tile object's `x,y` is its bottom left corner, unless its tileset names another. */
  private shapesOfTileObject(
    object: Element,
    { shapes, size = this.pixels, tileset, cost }: Tile,
    isWall: boolean,
  ): Ring[] {
    const [width, height] = [numberOf(object.width) || size[0], numberOf(object.height) || size[1]];
    const anchor = String(tileset?.objectalignment ?? '').replace(/^(?:unspecified)?$/, 'bottomleft');
    const [right, down] = tileOffsetOf(tileset);
    const shareAlong = (first: string, last: string): number =>
      anchor.includes(first) ? 0 : anchor.includes(last) ? 1 : 0.5;
    const [u0, v0] = [shareAlong('left', 'right') - right / size[0], shareAlong('top', 'bottom') - down / size[1]];
    const rings = isWall || cost === Infinity ? [rectangle(...size)] : shapes;
    const fromAnchor = ([u, v]: Point): Point => [(u - u0) * width, (v - v0) * height];
    return rings.map((ring) => placed(object, flipped(ring, size, numberOf(object.gid)).map(fromAnchor)));
  }

  private runsOf(rings: Ring[], [right, down]: Point): Run[] {
    const [width, height] = this.pixels;
    const inCells = ([x, y]: Point): Point => [(x + right) / width, (y + down) / height];
    return rings.flatMap((ring) => [...runsIn(ring.map(inCells), this.height)]);
  }

  private raise(y: number, left: number, right: number, cost: number): void {
    if (y < 0 || y >= this.height) return;
    const { costs, width } = this;
    const end = y * width + Math.min(right, width);
    for (let cell = y * width + Math.max(left, 0); cell < end; cell++) if (cost > costs[cell]) costs[cell] = cost;
  }
}

function tileOffsetOf(tileset?: Element): Point {
  const { x, y } = isRecord(tileset?.tileoffset) ? tileset.tileoffset : ({} as Element);
  return [numberOf(x), numberOf(y)];
}
