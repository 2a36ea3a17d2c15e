// The costs of a Tiled map's cells, as its layers are laid on them. A cell takes what covers its centre.

import { InputError } from '../../../base/errors.js';
import { isRecord } from '../../json.js';
import { type Element, numberOf } from './files.js';
import type { Layout } from './layout.js';
import {
  flipped,
  ID_BITS,
  outlinesOf,
  type Point,
  placed,
  type Ring,
  type Run,
  rectangle,
  TRANSPOSES,
  turned,
} from './shapes.js';
import type { Tile, Tilesets } from './tilesets.js';

export class TileCosts {
  /** 0 where nothing has a cost, and Infinity for a wall. */
  readonly costs: Float64Array;

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly layout: Layout,
  ) {
    this.costs = new Float64Array(width * height);
  }

  /** `offset` is the layer's, in pixels. */
  addTiles(gids: ArrayLike<number> | undefined, tilesets: Tilesets, offset: Point, areWalls: boolean): void {
    const { width, height, costs, layout } = this;
    if (gids?.length !== costs.length)
      throw new InputError(`it has ${gids?.length ?? 0} tiles, but the map is ${width} x ${height}`);
    const moves = [0, 1].map((kind) => layout.moved(kind, kind, offset).map((line) => line - kind));
    /** By twice the global id plus a kind of cell: what its shapes cover when it is in the first cell of that kind. */
    const covered = new Map<number, Run[]>();
    for (let cell = 0; cell < costs.length; cell++) {
      const gid = gids[cell];
      if (!Number.isInteger(gid)) throw new InputError(`tile ${cell + 1} has no id`);
      if ((gid & ID_BITS) === 0) continue;
      const tile = tilesets.get(gid);
      const [x, y] = [cell % width, Math.floor(cell / width)];
      const kind = layout.kindOf(x, y);
      const [right, down] = moves[kind];
      this.raise(y + down, x + right, x + right + 1, areWalls ? Infinity : tile.cost);
      if (tile.shapes.length === 0) continue;
      if (!covered.has(2 * gid + kind))
        covered.set(2 * gid + kind, this.runsOf(this.shapesInCell(tile, gid, kind), offset));
      for (const [row, from, to] of covered.get(2 * gid + kind) as Run[])
        this.raise(y + row - kind, x + from - kind, x + to - kind, Infinity);
    }
  }

  /** Returns false for a wall that has no area. */
  addObject(object: Element, tile: Tile | undefined, offset: Point, isWall: boolean): boolean {
    const rings = tile
      ? this.shapesOfTileObject(object, tile, isWall)
      : isWall
        ? outlinesOf(object, this.layout.ofObject)
        : [];
    for (const [y, left, right] of this.runsOf(rings, offset)) this.raise(y, left, right, Infinity);
    return !isWall || rings.length > 0;
  }

  /** A tile's image stands on the bottom left corner of its cell, and may be larger than that. */
  private shapesInCell({ shapes, size = this.layout.size, tileset }: Tile, gid: number, kind: number): Ring[] {
    const { layout } = this;
    const own = gid & TRANSPOSES && !layout.hex ? [size[1], size[0]] : size;
    const [width, height] = tileset?.tilerendersize === 'grid' ? layout.size : own;
    const [left, top] = layout.cornerOf(kind, kind).map((value, axis) => value + tileOffsetOf(tileset)[axis]);
    return shapes.map((ring) =>
      (layout.hex ? turned : flipped)(ring, size, gid).map(([u, v]) => [
        left + u * width,
        top + layout.size[1] + (v - 1) * height,
      ]),
    );
  }

  /** A tile object's `x,y` is its bottom left corner, or on an isometric map the middle of its bottom, unless its tileset names another. */
  private shapesOfTileObject(
    object: Element,
    { shapes, size = this.layout.size, tileset, cost }: Tile,
    isWall: boolean,
  ): Ring[] {
    const [width, height] = [numberOf(object.width) || size[0], numberOf(object.height) || size[1]];
    const anchor = String(tileset?.objectalignment ?? '').replace(/^(?:unspecified)?$/, this.layout.anchor);
    const [right, down] = tileOffsetOf(tileset);
    const shareAlong = (first: string, last: string): number =>
      anchor.includes(first) ? 0 : anchor.includes(last) ? 1 : 0.5;
    const [u0, v0] = [shareAlong('left', 'right') - right / size[0], shareAlong('top', 'bottom') - down / size[1]];
    const rings = isWall || cost === Infinity ? [rectangle(...size)] : shapes;
    const fromAnchor = ([u, v]: Point): Point => [(u - u0) * width, (v - v0) * height];
    return rings.map((ring) =>
      placed(object, flipped(ring, size, numberOf(object.gid)).map(fromAnchor), this.layout.ofObject),
    );
  }

  private runsOf(rings: Ring[], [right, down]: Point): Run[] {
    const reach = Math.max(this.width, this.height) + 1;
    return rings.flatMap((ring) => [
      ...this.layout.covered(
        ring.map(([x, y]) => [x + right, y + down]),
        reach,
      ),
    ]);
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
