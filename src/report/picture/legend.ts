import { figure } from '../../base/wording.js';
import type { Canvas, Colour } from './canvas.js';
import { GLYPH } from './font.js';

/** What a colour means, or a run of shades from one value to another. */
export interface Key {
  label: string;
  colours: Colour[];
  range?: [least: number, most: number];
}

/** Shades for the values from `least` to `most`. Over a wide range of positive values the steps are equal factors. */
export class Scale implements Key {
  readonly colours: Colour[];
  readonly label: string;
  private readonly spread: (value: number) => number;

  constructor(
    label: string,
    readonly range: [least: number, most: number],
    stops: Colour[],
    mayBeLogarithmic = false,
  ) {
    const isLogarithmic = mayBeLogarithmic && range[0] > 0 && range[1] > 20 * range[0];
    this.label = isLogarithmic ? `${label}, log scale` : label;
    this.spread = isLogarithmic ? Math.log : Number;
    this.colours = Array.from({ length: 32 }, (_, i) => {
      const at = (i / 31) * (stops.length - 1);
      const [from, to] = [stops[Math.floor(at)], stops[Math.ceil(at)]];
      return from.map((value, channel) => Math.round(value + (at % 1) * (to[channel] - value))) as unknown as Colour;
    });
  }

  /** From 0 to 1. */
  shareOf(value: number): number {
    const { spread, range } = this;
    return range[1] > range[0] ? (spread(value) - spread(range[0])) / (spread(range[1]) - spread(range[0])) : 1;
  }

  colourOf(value: number): Colour {
    return this.colours[Math.round(31 * this.shareOf(value))];
  }
}

const INK: Colour = [29, 35, 42];

/** Adds the keys below the picture, on as many lines as they need. */
export function addLegend(canvas: Canvas, keys: Key[]): void {
  const scale = Math.max(1, Math.round(canvas.width / 550));
  const [letter, lineHeight] = [scale * GLYPH.width, scale * (GLYPH.height + 8)];
  let [x, top] = [Infinity, 0];
  for (const { label, colours, range } of keys) {
    const [before, after] = range ? [`${label}: ${figure(range[0])}`, figure(range[1])] : ['', label];
    const swatch = colours.length === 1 ? 2 * letter : 2 * scale;
    const lead = before ? (before.length + 0.5) * letter : 0;
    const width = lead + colours.length * swatch + (after.length + 3) * letter;
    if (x + width > canvas.width) {
      [x, top] = [2 * letter, canvas.height + 4 * scale];
      canvas.extend(lineHeight);
    }
    canvas.text(before, x, top, scale, INK);
    for (const [i, colour] of colours.entries())
      canvas.box(x + lead + i * swatch, top, swatch, scale * GLYPH.height, colour);
    canvas.text(after, x + lead + colours.length * swatch + letter / 2, top, scale, INK);
    x += width;
  }
}
