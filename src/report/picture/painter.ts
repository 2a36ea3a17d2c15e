import { figure } from '../../base/wording.js';
import { FLOAT32_NOISE } from '../../search/search.js';
import type { Canvas, Colour } from './canvas.js';
import { type Key, Scale } from './legend.js';
import type { Overlay } from './scene.js';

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
  link: [0, 150, 160],
  'one way': [110, 120, 135],
  target: [214, 48, 38],
} satisfies Record<string, Colour>;
const TOUR_COLOURS: Colour[] = [
  COLOURS.route,
  COLOURS.before,
  COLOURS.start,
  COLOURS.after,
  COLOURS.goal,
  COLOURS.link,
  [140, 90, 50],
  [225, 100, 180],
];
/** Each scale runs from light to dark or back, so that it can be read in greys. */
export const SHADES = {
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
/** A thinner pen may pass between the centres of the pixels, and draw nothing. */
export const THINNEST = 0.75;

/** Draws, and keeps a key to what it has drawn. */
export class Painter {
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

  /** Colours come round again if there are more tours than those, and the key then names none. */
  private tours(lines: number[][], tours: string[]): void {
    const colours = new Map([...new Set(tours)].map((name, i) => [name, TOUR_COLOURS[i % TOUR_COLOURS.length]]));
    const pen = Math.max(THINNEST, this.pen * (colours.size > 20 ? 0.5 : 1));
    for (const [i, line] of lines.entries())
      if (line.length > 0) this.canvas.polyline(line, colours.get(tours[i]) as Colour, pen);
    if (colours.size > TOUR_COLOURS.length) this.keys.push({ label: `${figure(colours.size)} tours`, colours: [] });
    else
      this.keys.push(
        ...[...colours].map(([name, colour]) => ({ label: `tour ${name.slice(0, 24)}`, colours: [colour] })),
      );
  }

  lines(overlay: Overlay): void {
    if (overlay.kind === 'routes' && overlay.tours) this.tours(overlay.lines, overlay.tours);
    else if (overlay.kind === 'routes') this.mark(overlay.lines, 'route', overlay.lines.length > 20 ? 0.5 : 1);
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
