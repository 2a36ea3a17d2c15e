import { boundsOf } from '../../map/lines.js';
import type { RouteMap } from '../../map/map.js';
import { drawableEdges, type Graph, lineOf } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import { RADIANS } from '../../map/sphere.js';
import { Canvas, type Colour, WHITE } from './canvas.js';
import { paintCells } from './cells.js';
import { addLegend } from './legend.js';
import { Painter } from './painter.js';
import type { Scene } from './scene.js';
import { checkCanDraw } from './scene.js';

const SIDE = { least: 1200, most: 4096 };
/** A picture with a legend is at least this wide. */
const LEAST_WIDTH = 420;

export function sideFor(map: RouteMap): number {
  const { cells, openNodes } = spaceOf(map);
  const wanted = cells ? Math.ceil(Math.max(...cells.extent)) : 4 * Math.ceil(Math.sqrt(openNodes().length));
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
    map.kind === 'graph' ? paintGraph(map, scene, side, leastWidth) : paintCells(map, scene, side, leastWidth);
  if (overlay) painter.lines(overlay);
  if (route) painter.mark([route], 'route', 1);
  const weight = points.length > 200 ? 1.5 : 3;
  // A point may lie in a wall, which is as dark.
  for (const point of spaceOf(map).cells ? points : [])
    painter.canvas.polyline([...point, ...point], WHITE, (weight + 1) * painter.pen);
  painter.dots(points, 'point', weight);
  if (goal) painter.dots([goal], 'goal', 5);
  if (start) painter.dots([start], 'start', 5);
  const { canvas, keys } = painter;
  if (spaceOf(map).isExtract) keys.push({ label: 'map data: OpenStreetMap contributors', colours: [] });
  if (hasLegend) addLegend(canvas, keys);
  return { png: canvas.toPng(), width: canvas.width, height: canvas.height };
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
