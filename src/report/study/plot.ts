// What all charts of a study share: their frame, key, colours and dashes.

import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { printable } from '../markup.js';
import { type Chart, SVG } from './chart-files.js';

const COLOURS = [
  '#4269d0',
  '#e08a00',
  '#d6453d',
  '#2a9d8f',
  '#3ca951',
  '#e85aa8',
  '#8c4fd6',
  '#5fa8e8',
  '#9c6b4e',
  '#70767d',
];
const DASHES = [undefined, '6 3', '2 2', '8 2 2 2'];
const WIDTH = 420;
const LINE = 13;
const AXIS: Plot.ScaleOptions = { labelAnchor: 'center', grid: true, labelArrow: 'none', ticks: 5 };
const SVG_ATTRIBUTES = { xmlns: SVG, 'font-size': '12', role: 'img', style: 'background: #fff' };

const { document } = parseHTML('<html></html>');

/** A line of a chart's key. */
export interface Keyed {
  sign: string;
  label: string;
  colour: string;
}

/** The key is drawn inside the SVG, so that a saved chart stands alone. */
export function plot(
  name: string,
  caption: string,
  { x, y, marks = [], ...options }: Plot.PlotOptions,
  key: Keyed[] = [],
): Chart {
  const columns = key.length > 12 && key.every(({ label }) => label.length <= 16) ? 3 : key.length > 3 ? 2 : 1;
  const lines = Math.ceil(key.length / columns);
  const marginTop = 20 + LINE * lines;
  const keyMarks = key.map(({ sign, label, colour }, place) =>
    Plot.text([`${sign} ${shortened(label, Math.floor(64 / columns) - 3)}`], {
      frameAnchor: 'top-left',
      dx: (Math.floor(place / lines) * WIDTH) / columns - 54,
      dy: 2 + LINE * (place % lines) - marginTop,
      fill: colour,
      fontSize: 11,
    }),
  );
  const svg = Plot.plot({
    document,
    width: WIDTH,
    height: 270 + marginTop,
    marginTop,
    marginLeft: 58,
    marginBottom: 40,
    ...options,
    x: { ...AXIS, ...x },
    y: { ...AXIS, ...y },
    marks: [...marks, ...keyMarks],
  });
  for (const [attribute, value] of Object.entries(SVG_ATTRIBUTES)) svg.setAttribute(attribute, value);
  return { name, caption, svg: svg.outerHTML };
}

export function colourOf(index: number): string {
  return COLOURS[index] ?? `hsl(${Math.round(index * 137.508) % 360}, 70%, ${index % 2 ? 28 : 40}%)`;
}

export function lineOf(points: number[][], colour: string, index: number): Plot.Markish {
  return Plot.line(points, { stroke: colour, strokeDasharray: DASHES[index % DASHES.length] });
}

export function textAt(text: string, colour: string, point: number[], dx = 0): Plot.Markish {
  return Plot.text([point], {
    text: () => text,
    dx,
    fill: colour,
    stroke: 'white',
    strokeWidth: 4,
    fontWeight: 'bold',
  });
}

export function shortened(label: string, length: number): string {
  return printable(label.length > length ? `…${label.slice(1 - length)}` : label);
}
