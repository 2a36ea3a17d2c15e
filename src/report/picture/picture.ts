import { figure } from '../../base/wording.js';
import { cellLine } from '../../map/grid/frame.js';
import type { Grid } from '../../map/grid/grid.js';
import { boundsOf } from '../../map/lines.js';
import type { RouteMap } from '../../map/map.js';
import { drawableEdges, type Graph, lineOf } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import { RADIANS } from '../../map/sphere.js';
import { successorsOf } from '../../map/successors.js';
import { FLOAT32_NOISE } from '../../search/search.js';
import { Canvas, type Colour, WHITE } from './canvas.js';
import { addLegend, type Key, Scale } from './legend.js';
import type { Overlay, Scene } from './scene.js';
import { checkCanDraw } from './scene.js';

const COLOURS = {
  street: [176, 183, 191],
  wall: [52, 60, 70],
  expanded: [134, 190, 240],
  route: [214, 48, 38],
  start: [18, 140, 62],
  goal: [122, 44, 176],
  before: [40, 110, 200],
  after: [235, 120, 20],
  clearance: [235, 190, 200],
  changed: [20, 20, 20],
  ends: [20, 20, 20],
  point: [20, 20, 20],
  'no route': [225, 225, 225],
  overestimate: [40, 110, 200],
  'next step': [20, 20, 20],
  target: [214, 48, 38],
} satisfies Record<string, Colour>;
/** Each scale runs from light to dark or back, so that it can be read in greys. */
const SHADES = {
  terrain: [
    [255, 255, 255],
    [226, 214, 186],
    [150, 120, 70],
  ],
  field: [
    [250, 230, 80],
    [70, 185, 120],
    [45, 110, 150],
    [70, 25, 100],
  ],
  loads: [
    [250, 200, 90],
    [230, 90, 40],
    [120, 10, 40],
  ],
  accuracy: [
    [150, 15, 40],
    [240, 130, 50],
    [255, 248, 220],
  ],
  areas: [
    [80, 160, 215],
    [214, 234, 248],
  ],
} satisfies Record<string, Colour[]>;
const SIDE = { least: 1200, most: 4096 };
/** A thinner pen may pass between the centres of the pixels, and draw nothing. */
const THINNEST = 0.75;
/** A cell needs this many pixels a side to show its next step. */
const LEAST_FOR_TICKS = 12;
/** A picture with a legend is at least this wide. */
const LEAST_WIDTH = 420;

export function sideFor(map: RouteMap): number {
  const wanted = map.kind === 'grid' ? Math.max(map.width, map.height) : 4 * Math.ceil(Math.sqrt(map.ids.count));
  return Math.min(SIDE.most, Math.max(SIDE.least, wanted));
}

/** A PNG in which the map's longer side is at most `side` pixels. */
export function drawPng(
  scene: Scene,
  side: number,
  hasLegend = false,
): { png: Uint8Array; width: number; height: number } {
  const { map, start, goal, route, overlay, points = [] } = scene;
  checkCanDraw(map);
  const leastWidth = hasLegend ? Math.min(side, LEAST_WIDTH) : 1;
  const painter =
    map.kind === 'grid' ? paintGrid(map, scene, side, leastWidth) : paintGraph(map, scene, side, leastWidth);
  if (overlay) painter.lines(overlay);
  if (route) painter.mark([route], 'route', 1);
  painter.dots(points, 'point', points.length > 200 ? 1.5 : 3);
  if (goal) painter.dots([goal], 'goal', 5);
  if (start) painter.dots([start], 'start', 5);
  const { canvas, keys } = painter;
  if (spaceOf(map).isExtract) keys.push({ label: 'map data: OpenStreetMap contributors', colours: [] });
  if (hasLegend) addLegend(canvas, keys);
  return { png: canvas.toPng(), width: canvas.width, height: canvas.height };
}

/** Draws, and keeps a key to what it has drawn. */
class Painter {
  readonly keys: Key[] = [];
  readonly pen: number;

  constructor(readonly canvas: Canvas) {
    this.pen = Math.max(0.8, Math.max(canvas.width, canvas.height) / 600);
  }

  colour(name: keyof typeof COLOURS): Colour {
    if (!this.keys.some(({ label }) => label === name)) this.keys.push({ label: name, colours: [COLOURS[name]] });
    return COLOURS[name];
  }

  scale(label: string, values: Iterable<number>, shades: Colour[], mayBeLogarithmic = false): Scale {
    const range: [number, number] = [Infinity, -Infinity];
    for (const value of values) {
      if (value < range[0]) range[0] = value;
      if (value > range[1]) range[1] = value;
    }
    const scale = new Scale(label, range, shades, mayBeLogarithmic);
    if (range[0] <= range[1]) this.keys.push(scale);
    return scale;
  }

  /** An overestimate is a fault, and so has a colour of its own. */
  shading(kind: 'field' | 'accuracy', values: Float64Array): (value: number) => Colour {
    const most = kind === 'field' ? Infinity : 1 + 2 * FLOAT32_NOISE;
    const label = kind === 'field' ? 'cost' : 'h over the true cost';
    const scale = this.scale(label, kind === 'field' ? values : values.filter((value) => value <= most), SHADES[kind]);
    return (value) => (value > most ? this.colour('overestimate') : scale.colourOf(value));
  }

  mark(lines: number[][], name: keyof typeof COLOURS, weight: number): void {
    for (const line of lines)
      if (line.length > 0) this.canvas.polyline(line, this.colour(name), Math.max(THINNEST, weight * this.pen));
  }

  dots(points: number[][], name: keyof typeof COLOURS, weight: number): void {
    for (const point of points) this.mark([[...point, ...point]], name, weight);
  }

  /** The widest areas are drawn first, so that the others lie on top. */
  areas(overlay?: Overlay): void {
    if (overlay?.kind !== 'areas') return;
    const limits = [...new Set(overlay.areas.map(({ within }) => within))].sort((a, b) => a - b);
    const scale = new Scale('', [0, Math.max(1, limits.length - 1)], SHADES.areas);
    for (const [i, limit] of [...limits.entries()].reverse()) {
      for (const { within, rings } of overlay.areas)
        if (within === limit) this.canvas.polygon(rings, scale.colourOf(i));
    }
    this.keys.push(...limits.map((limit, i) => ({ label: `within ${figure(limit)}`, colours: [scale.colourOf(i)] })));
  }

  lines(overlay: Overlay): void {
    if (overlay.kind === 'routes') this.mark(overlay.lines, 'route', overlay.lines.length > 20 ? 0.5 : 1);
    if (overlay.kind === 'change') {
      this.mark(overlay.before, 'before', 3);
      this.mark(overlay.after, 'after', 1.6);
      this.mark(overlay.changed, 'changed', 4.5);
      this.dots(overlay.ends ?? [], 'ends', 4.5);
    }
    if (overlay.kind !== 'loads') return;
    const { lines, loads } = overlay;
    const scale = this.scale('load, both ways', loads, SHADES.loads);
    for (const i of [...loads.keys()].sort((a, b) => loads[a] - loads[b])) {
      const pen = Math.max(THINNEST, this.pen * (0.3 + 3 * scale.shareOf(loads[i])));
      this.canvas.polyline(lines[i], scale.colourOf(loads[i]), pen);
    }
  }
}

function paintGrid(grid: Grid, { expanded = [], overlay, window }: Scene, side: number, leastWidth: number): Painter {
  const [left, top, right, bottom] = (window ?? [0, 0, Infinity, Infinity]).map((value, i) =>
    Math.max(0, Math.min(Math.round(value), (i & 1 ? grid.height : grid.width) - 1)),
  );
  const [columns, rows] = [right - left + 1, bottom - top + 1];
  const fit = side / Math.max(columns, rows);
  const scale = fit >= 1 ? Math.min(32, Math.floor(fit)) : fit;
  const [width, height] = [Math.ceil(columns * scale), Math.ceil(rows * scale)];
  const canvas = new Canvas(Math.max(width, leastWidth), height, (x, y) => [
    (x - left + 0.5) * scale,
    (y - top + 0.5) * scale,
  ]);
  const painter = new Painter(canvas);
  const paint = (colourOf: (cell: number) => Colour | undefined): void => {
    const cellAt = (pixel: number, count: number): number => Math.min(count - 1, Math.floor((pixel + 0.5) / scale));
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const colour = colourOf((top + cellAt(y, rows)) * grid.width + left + cellAt(x, columns));
        if (colour) canvas.pixels[y * canvas.width + x] = canvas.ink(colour);
      }
    }
  };
  const { cost, minCost, maxCost } = grid;
  if (overlay && 'costs' in overlay) {
    const { costs } = overlay;
    const shadeOf = painter.shading(overlay.kind, costs);
    const withoutCost = (cell: number): Colour => (grid.island[cell] === 0 ? WHITE : painter.colour('no route'));
    paint((cell) => (Number.isNaN(costs[cell]) ? withoutCost(cell) : shadeOf(costs[cell])));
    if (overlay.kind === 'field') paintFlow(painter, grid, costs, scale);
  } else if (cost) {
    const perUnit = 1 / (grid.frame?.resolution ?? 1);
    const shades = painter.scale('terrain', [minCost * perUnit, maxCost * perUnit], SHADES.terrain, true);
    paint((cell) => (cost[cell] > 0 ? shades.colourOf(cost[cell] * perUnit) : undefined));
  }
  painter.areas(overlay);
  const seen = new Uint8Array(grid.nodeCount);
  for (const cell of expanded) seen[cell] = 1;
  const wall = grid.freeCount < grid.nodeCount ? painter.colour('wall') : undefined;
  const opened = expanded.length > 0 ? painter.colour('expanded') : undefined;
  paint((cell) => (seen[cell] ? opened : grid.island[cell] === 0 ? wall : undefined));
  seen.fill(0);
  for (const cell of grid.margin?.cells ?? []) seen[cell] = Number(grid.island[cell] === 0);
  if (grid.margin) paint((cell) => (seen[cell] ? painter.colour('clearance') : undefined));
  return painter;
}

/** Marks the targets. Where cells are large enough, each gets a tick from its centre toward its next step. */
function paintFlow(painter: Painter, grid: Grid, costs: Float64Array, cellPixels: number): void {
  const arcs = successorsOf(grid);
  const targets: number[][] = [];
  for (let cell = 0; cell < grid.nodeCount; cell++) {
    if (costs[cell] === 0) targets.push(cellLine(grid, [cell, cell]));
    if (!(costs[cell] > 0) || cellPixels < LEAST_FOR_TICKS) continue;
    let [least, best] = [Infinity, -1];
    for (let arc = arcs.open(cell); arc < arcs.end; arc++) {
      const cost = costs[arcs.head[arc]] + arcs.weight[arc];
      if (cost < least) [least, best] = [cost, arcs.head[arc]];
    }
    if (best < 0) continue;
    const [x, y, nextX, nextY] = cellLine(grid, [cell, best]);
    const colour = painter.colour('next step');
    painter.canvas.polyline([x, y, x, y], colour, cellPixels / 9);
    painter.canvas.polyline([x, y, x + 0.45 * (nextX - x), y + 0.45 * (nextY - y)], colour, THINNEST);
  }
  for (const target of targets) painter.canvas.polyline(target, painter.colour('target'), Math.max(3, cellPixels / 3));
}

function paintGraph(
  graph: Graph,
  { expanded = [], overlay, window }: Scene,
  side: number,
  leastWidth: number,
): Painter {
  const table = drawableEdges(graph);
  const [west, south, east, north] = window ??
    boundsOf([graph.points ?? [], table.shapes?.points ?? []]) ?? [0, 0, 0, 0];
  const squeeze = graph.geographic ? Math.cos(((south + north) / 2) * RADIANS) : 1;
  const margin = Math.ceil(side / 50);
  const scale = (side - 2 * margin) / (Math.max((east - west) * squeeze, north - south) || 1);
  const canvas = new Canvas(
    Math.max(leastWidth, Math.round((east - west) * squeeze * scale) + 2 * margin),
    Math.round((north - south) * scale) + 2 * margin,
    (x, y) => [margin + (x - west) * squeeze * scale, margin + (north - y) * scale],
  );
  const painter = new Painter(canvas);
  const paint = (colourOf: (row: number) => Colour | undefined, pen: number): void => {
    for (let row = 0; row < table.tail.length; row++) {
      const colour = colourOf(row);
      if (colour) canvas.polyline(lineOf(graph, table, row), colour, pen);
    }
  };
  painter.areas(overlay);
  const street = painter.colour('street');
  paint(() => street, 0);
  const pen = graph.ids.count < 20 * side ? 1 : 0;
  if (overlay && 'costs' in overlay) {
    const { costs } = overlay;
    const shadeOf = painter.shading(overlay.kind, costs);
    const meanOf = (row: number): number => (costs[table.tail[row]] + costs[table.head[row]]) / 2;
    paint((row) => (Number.isNaN(meanOf(row)) ? undefined : shadeOf(meanOf(row))), pen * painter.pen);
  }
  const isExpanded = new Uint8Array(graph.nodeCount);
  for (const node of expanded) isExpanded[spaceOf(graph).originalOf(node)] = 1;
  const opened = expanded.length > 0 ? painter.colour('expanded') : undefined;
  paint((row) => (isExpanded[table.tail[row]] ? opened : undefined), pen);
  return painter;
}
