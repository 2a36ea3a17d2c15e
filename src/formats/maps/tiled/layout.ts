// Where Tiled draws the cells of a map, in pixels. The rules are those of its orthogonal, isometric and hexagonal renderers.

import { InputError, quote } from '../../../base/errors.js';
import type { HexLayout } from '../../../map/grid/hex.js';
import { HEX_PITCH, Hexagons } from '../../../map/grid/hex.js';
import type { Element } from './files.js';
import { numberOf } from './files.js';
import type { Point, Ring, Run } from './shapes.js';
import { runsIn } from './shapes.js';

export interface Layout {
  hex?: HexLayout;
  /** The size of the box around a cell. */
  size: Point;
  /** Where a tile object stands, unless its tileset says. */
  anchor: 'bottomleft' | 'bottom';
  /** The top left of that box. */
  cornerOf(column: number, row: number): Point;
  /** From an object's coordinates. */
  ofObject(point: Point): Point;
  /** The cells whose centres a ring covers, in the rows from `-reach` up to `reach`. */
  covered(ring: Ring, reach: number): Iterable<Run>;
  /** The cell whose centre is covered by a cell that is moved so far. */
  moved(column: number, row: number, by: Point): Point;
  /** Cells of the same kind, 0 or 1, lie alike among their neighbours. The cell at `kind, kind` is of that kind. */
  kindOf(column: number, row: number): number;
}

export function layoutOf(root: Element): Layout {
  const size: Point = [numberOf(root.tilewidth) || 1, numberOf(root.tileheight) || 1];
  const [width, height] = size;
  switch (root.orientation) {
    case 'orthogonal':
      return square(
        size,
        ([x, y]) => [x / width, y / height],
        (column, row) => [column * width, row * height],
      );
    case 'isometric':
      return {
        ...square(
          size,
          ([x, y]) => [y / height + x / width, y / height - x / width],
          (column, row) => [((column - row - 1) * width) / 2, ((column + row) * height) / 2],
        ),
        anchor: 'bottom',
        // An object's x and y run along the map's axes, and a cell is as long as a tile is high.
        ofObject: ([x, y]) => [((x - y) * width) / height / 2, (x + y) / 2],
      };
    case 'hexagonal':
      return hexagonal(root, [width & ~1 || 1, height & ~1 || 1]);
  }
  throw new InputError(
    `only orthogonal, isometric and hexagonal maps are routed on, and this one is ${quote(String(root.orientation ?? 'no map'))}`,
  );
}

/** `inCells` is linear. */
function square(size: Point, inCells: (point: Point) => Point, cornerOf: Layout['cornerOf']): Layout {
  return {
    size,
    cornerOf,
    anchor: 'bottomleft',
    ofObject: (point) => point,
    covered: (ring, reach) => runsIn(ring.map(inCells), reach),
    moved(column, row, by) {
      const [right, down] = inCells(by);
      return [column + Math.ceil(right - 0.5), row + Math.ceil(down - 0.5)];
    },
    kindOf: () => 0,
  };
}

function hexagonal(root: Element, size: Point): Layout {
  const shiftsRows = root.staggeraxis !== 'x';
  const hex: HexLayout = `${root.staggerindex === 'even' ? 'even' : 'odd'}-${shiftsRows ? 'r' : 'q'}`;
  const hexagons = new Hexagons(hex);
  const side = numberOf(root.hexsidelength);
  /** From one cell to the next in its row, and in its column. */
  const pitch = size.map((length, axis) => (axis === Number(shiftsRows) ? ((length - side) >> 1) + side : length));
  const shift: Point = shiftsRows ? [size[0] / 2, 0] : [0, size[1] / 2];
  const cornerOf = (column: number, row: number): Point =>
    [column, row].map((line, axis) => line * pitch[axis] + hexagons.shiftOf(column, row) * shift[axis]) as Point;
  return {
    hex,
    size,
    cornerOf,
    anchor: 'bottomleft',
    ofObject: (point) => point,
    *covered(ring, reach) {
      // The cells that are shifted, and those that are not, each lie on a square grid.
      for (const shifted of [0, 1]) {
        const inCells = (point: Point): Point =>
          point.map((value, axis) => (value - size[axis] / 2 - shifted * shift[axis]) / pitch[axis] + 0.5) as Point;
        for (const [y, left, right] of runsIn(ring.map(inCells), reach))
          for (let x = Math.max(left, -reach); x < Math.min(right, reach); x++)
            if (hexagons.shiftOf(x, y) === shifted) yield [y, x, x + 1];
      }
    },
    moved(column, row, by) {
      const [x, y] = cornerOf(column, row).map((value, axis) => (value + by[axis]) / pitch[axis]);
      return shiftsRows ? hexagons.at(x, y * HEX_PITCH) : hexagons.at(x * HEX_PITCH, y);
    },
    kindOf: (column, row) => (shiftsRows ? row : column) & 1,
  };
}
