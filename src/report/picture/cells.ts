// A map of cells in a picture.

import type { Lattice } from '../../map/lattice/lattice.js';
import type { GridMap } from '../../map/map.js';
import { cellsOf, spaceOf } from '../../map/spaces.js';
import { successorsOf } from '../../map/successors.js';
import type { Colour } from './canvas.js';
import { Canvas, WHITE } from './canvas.js';
import { Painter, SHADES, THINNEST } from './painter.js';
import type { Scene } from './scene.js';

/** A cell needs this many pixels a side to show a direction, or a hexagon its border. */
const LEAST_FOR_TICKS = 12;
const LEAST_FOR_ARROWS = 6;
const BORDER: Colour = [205, 210, 216];

export function paintCells(map: GridMap, scene: Scene, side: number, leastWidth: number): Painter {
  const { expanded = [], overlay, window } = scene;
  const [space, cells] = [spaceOf(map), cellsOf(map)];
  const [left, top, right, bottom] = (window ?? [0, 0, Infinity, Infinity]).map((value, i) =>
    Math.max(0, Math.min(Math.round(value), Math.ceil(cells.extent[i & 1]) - 1)),
  );
  const [columns, rows] = [right - left + 1, bottom - top + 1];
  const fit = side / Math.max(columns, rows);
  const scale = fit >= 1 ? Math.min(32, Math.floor(fit)) : fit;
  const [width, height] = [Math.max(leastWidth, Math.ceil(columns * scale)), Math.ceil(rows * scale)];
  const margin = cells.hexagons ? 0.58 : 0.5;
  const canvas = new Canvas(width, height, (x, y) => [(x - left + margin) * scale, (y - top + margin) * scale]);
  const painter = new Painter(canvas);
  const cellAt = new Int32Array(width * height).fill(-1);
  const along = (pixel: number, count: number): number => Math.min(count - 1e-9, (pixel + 0.5) / scale) - margin;
  for (let y = 0; y < height; y++)
    for (let x = 0; x < columns * scale; x++)
      cellAt[y * width + x] = cells.atPicture(left + along(x, columns), top + along(y, rows));
  const paint = (colourOf: (cell: number, pixel: number) => Colour | undefined): void => {
    for (let pixel = 0; pixel < cellAt.length; pixel++) {
      const colour = cellAt[pixel] < 0 ? undefined : colourOf(cellAt[pixel], pixel);
      if (colour) canvas.pixels[pixel] = canvas.ink(colour);
    }
  };
  const outside = cells.hasFloors ? canvas.ink(BORDER) : 0;
  for (let pixel = 0; pixel < cellAt.length; pixel++) if (cellAt[pixel] < 0) canvas.pixels[pixel] = outside;
  const perUnit = cells.floors.map(({ grid }) => 1 / (grid.frame?.resolution ?? 1));
  const range = cells.floors.flatMap(({ grid }, level) =>
    [grid.minCost, grid.maxCost].map((cost) => cost * perUnit[level]),
  );
  if (overlay && 'costs' in overlay) {
    const costs = overlay.costs.subarray(0, cells.count);
    const shadeOf = painter.shading(overlay.kind, costs);
    const withoutCost = (cell: number): Colour => (space.isWall(cell) ? WHITE : painter.colour('no route'));
    paint((cell) => (Number.isNaN(costs[cell]) ? withoutCost(cell) : shadeOf(costs[cell])));
    if (overlay.kind === 'field') paintFlow(painter, map, costs, scale);
  } else if (range.some((cost) => cost !== range[0])) {
    const shades = painter.scale('terrain', range, SHADES.terrain, true);
    paint((cell) =>
      space.isWall(cell) ? undefined : shades.colourOf(cells.costOf(cell) * perUnit[cells.levelOf(cell)]),
    );
  }
  painter.areas(overlay);
  const seen = new Uint8Array(cells.count);
  for (const node of expanded) seen[space.originalOf(node)] = 1;
  const wall = space.openCount < cells.count ? painter.colour('wall') : undefined;
  const opened = expanded.length > 0 ? painter.colour('expanded') : undefined;
  paint((cell) => (seen[cell] ? opened : space.isWall(cell) ? wall : undefined));
  seen.fill(0);
  for (const { grid, first } of cells.floors)
    for (const cell of grid.margin?.cells ?? []) seen[first + cell] = Number(grid.island[cell] === 0);
  if (cells.floors[0].grid.margin) paint((cell) => (seen[cell] ? painter.colour('clearance') : undefined));
  if (cells.hexagons && scale >= LEAST_FOR_TICKS)
    paint((cell, pixel) => (cell !== cellAt[pixel + 1] || cell !== cellAt[pixel + width] ? BORDER : undefined));
  const corners = [...expanded].filter((node) => space.originalOf(node) >= cells.count);
  if (corners.length > 0)
    painter.dots(
      corners.map((corner) => space.pictureOf([corner])),
      'expanded',
      1.5,
    );
  if (map.kind === 'lattice') paintLinks(painter, map, scale);
  const size = scale >= LEAST_FOR_ARROWS ? 2 : 1;
  for (const [level, [x, y]] of cells.hasFloors ? cells.origins.entries() : []) {
    const [column, row] = [(x - left) * scale + 2 * size, (y - top) * scale - 9 * size].map(Math.round);
    canvas.text(
      `floor ${cells.floors[level].name}`,
      column,
      Math.max(y < top ? row : 0, row),
      size,
      painter.colour('wall'),
    );
  }
  return painter;
}

/** A step that is closed one way gets an arrow the other way, and a link between cells that are apart a line. */
function paintLinks(painter: Painter, lattice: Lattice, cellPixels: number): void {
  const [space, cells] = [spaceOf(lattice), cellsOf(lattice)];
  const { links } = lattice;
  for (const [link, from] of links.from.entries()) {
    const [x, y, toX, toY] = space.pictureOf([from, links.to[link]]);
    const [isClosed, isStep] = [links.cost[link] === Infinity, cells.directionOf(from, links.to[link]) >= 0];
    if (!isStep && !isClosed) {
      painter.mark([[x, y, toX, toY]], 'link', 0.3);
      painter.dots(
        [
          [x, y],
          [toX, toY],
        ],
        'link',
        2.5,
      );
    }
    if (!isStep || !isClosed || cellPixels < LEAST_FOR_ARROWS) continue;
    const [middleX, middleY, dx, dy] = [(x + toX) / 2, (y + toY) / 2, (toX - x) / 4, (toY - y) / 4];
    const arrow = [
      middleX + dx + dy,
      middleY + dy - dx,
      middleX - dx / 2,
      middleY - dy / 2,
      middleX + dx - dy,
      middleY + dy + dx,
    ];
    painter.canvas.polyline(arrow, painter.colour('one way'), THINNEST);
  }
}

/** Marks the targets. Where cells are large enough, and costs alone tell it, each gets a tick toward its next step. */
function paintFlow(painter: Painter, map: GridMap, costs: Float64Array, cellPixels: number): void {
  const { pictureOf, hasTurnCosts } = spaceOf(map);
  const arcs = map.kind === 'any-angle' || hasTurnCosts || cellPixels < LEAST_FOR_TICKS ? undefined : successorsOf(map);
  const targets: number[][] = [];
  for (let cell = 0; cell < costs.length; cell++) {
    if (costs[cell] === 0) targets.push(pictureOf([cell, cell]));
    if (!(costs[cell] > 0) || !arcs) continue;
    let [least, best] = [Infinity, -1];
    for (let arc = arcs.open(cell); arc < arcs.end; arc++) {
      const cost = costs[arcs.head[arc]] + arcs.weight[arc];
      if (cost < least) [least, best] = [cost, arcs.head[arc]];
    }
    if (best < 0) continue;
    const [x, y, nextX, nextY] = pictureOf([cell, best]);
    const share = 0.45 / Math.max(1, Math.abs(nextX - x), Math.abs(nextY - y));
    const colour = painter.colour('next step');
    painter.canvas.polyline([x, y, x, y], colour, cellPixels / 9);
    painter.canvas.polyline([x, y, x + share * (nextX - x), y + share * (nextY - y)], colour, THINNEST);
  }
  for (const target of targets) painter.canvas.polyline(target, painter.colour('target'), Math.max(3, cellPixels / 3));
}
