import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { markup, printable } from '../markup.js';
import { quantile, thinned } from '../statistics.js';
import { figure } from '../wording.js';
import { queriesWhere, type Results, type Statistics, solvedByAll, valuesAt } from './results.js';
import { ranked } from './tables.js';

/** One self-contained SVG. `name` is its file's. */
export interface Chart {
  name: string;
  caption: string;
  svg: string;
}

/** More series than colours cannot be told apart. The tables have them all. */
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
export const MOST_SERIES = COLOURS.length;
const POINTS = 1200;
const WIDTH = 420;
const LINE = 16;

interface Drawn {
  row: Statistics;
  index: number;
  colour: string;
}

/** Draws the charts of one set of results. Each summarises or samples, so its size does not grow with the queries. */
export class Charts {
  private readonly document = parseHTML('<html></html>').document;
  private readonly common: Int32Array;
  private readonly all: Drawn[];
  private readonly counting: Drawn[];

  constructor(
    private readonly results: Results,
    private readonly rows: Statistics[],
  ) {
    this.common = solvedByAll(results);
    this.all = rows.map((row, index) => ({ row, index, colour: COLOURS[index % MOST_SERIES] }));
    this.counting = this.all.filter(({ row }) => row.countsNodes && row.solved > 0).slice(0, MOST_SERIES);
  }

  rankings(): Chart[] {
    return [
      ...this.bars('ranking', 'Mean expansions', (row) => row.expandedMean),
      ...this.bars('time', 'Mean microseconds a query', (row) => row.microsMean),
    ];
  }

  byLength(): Chart[] {
    const { optimal, series } = this.results;
    const sorted = this.common.toSorted((a, b) => optimal[a] - optimal[b]);
    const count = Math.min(30, Math.ceil(sorted.length / 5));
    const bins = Array.from({ length: count }, (_, bin) =>
      sorted.subarray(Math.floor((bin * sorted.length) / count), Math.floor(((bin + 1) * sorted.length) / count)),
    );
    const median = (bin: Int32Array, values: Float64Array): number =>
      quantile(valuesAt(bin, (query) => values[query]).sort(), 0.5);
    const marks = this.counting.map(({ index, colour }) =>
      Plot.line(
        bins.map((bin) => [median(bin, optimal), Math.max(1, median(bin, series[index].expanded))]),
        { stroke: colour, marker: count < 10 ? 'dot' : 'none' },
      ),
    );
    const axes = { x: { label: 'Optimal cost C*' }, y: { label: 'Median expansions', type: 'log' as const } };
    return count > 0 && marks.length > 0
      ? [this.plot('expansions-by-length', 'Expansions against route length', { ...axes, marks }, this.counting)]
      : [];
  }

  accuracy(): Chart[] {
    const { optimal, series } = this.results;
    const queries = queriesWhere(this.results, (query) => optimal[query] > 0 && optimal[query] < Infinity);
    const distinct = this.counting.filter(
      ({ row }, i) =>
        Number.isFinite(row.accuracy) &&
        this.counting.findIndex((other) => other.row.heuristic === row.heuristic) === i,
    );
    const marks = distinct.map(({ index, colour }) => {
      const ratios = valuesAt(queries, (query) => series[index].hStart[query] / optimal[query])
        .filter(Number.isFinite)
        .sort();
      return Plot.line(
        Array.from({ length: 101 }, (_, percent) => [quantile(ratios, percent / 100), percent]),
        { stroke: colour },
      );
    });
    const options = {
      x: { label: 'h(start) / C*', zero: true },
      y: { label: '% of queries at or below' },
      marks: [Plot.ruleX([1], { strokeDasharray: '3' }), ...marks],
    };
    const key = distinct.map((drawn) => ({ ...drawn, row: { ...drawn.row, label: drawn.row.heuristic } }));
    return marks.length > 0
      ? [this.plot('accuracy', 'The distribution of h/C*. Right of 1 is an overestimate', options, key)]
      : [];
  }

  tradeOff(): Chart[] {
    const marks = this.counting.map(({ row, colour }) =>
      Plot.dot([[Math.max(1, row.expandedMean), 100 * (row.suboptimalityMean - 1)]], {
        fill: colour,
        r: 5.5,
        fillOpacity: 0.85,
      }),
    );
    const worst = Math.max(1, ...this.counting.map(({ row }) => 100 * (row.suboptimalityMean - 1) || 0));
    const options = {
      inset: 10,
      x: { label: 'Mean expansions', type: 'log' as const, nice: true },
      y: { label: 'Mean cost above optimal, %', domain: [0, worst] },
      marks,
    };
    return marks.length > 0
      ? [this.plot('work-against-suboptimality', 'Work against suboptimality', options, this.counting)]
      : [];
  }

  /** Each configuration against the first, query by query. */
  scatters(): Chart[] {
    const { series } = this.results;
    const sample = thinned(this.common, POINTS);
    return this.all.slice(1, sample.length > 0 ? MOST_SERIES : 1).map(({ row, index, colour }) => {
      const [measure, unit] = row.expansions
        ? (['expanded', 'expansions'] as const)
        : (['micros', 'microseconds'] as const);
      const points = sample.map((query) =>
        [0, index].map((side) => Math.max(row.expansions ? 1 : 0.1, series[side][measure][query])),
      );
      const domain = [Math.min(...points.flat()) / 1.3, Math.max(...points.flat()) * 1.3];
      const axis = (of: Statistics): Plot.ScaleOptions => ({
        type: 'log',
        domain,
        label: `${shortened(of.label, 36)}: ${unit}`,
      });
      const marks = [
        Plot.line(
          domain.map((end) => [end, end]),
          { strokeDasharray: '3' },
        ),
        Plot.dot(points, { r: 1.8, fill: colour, fillOpacity: 0.45 }),
      ];
      return this.plot(`paired-${index + 1}`, `${row.label} against ${this.rows[0].label}`, {
        height: 380,
        x: axis(this.rows[0]),
        y: axis(row),
        marks,
      });
    });
  }

  private bars(name: string, label: string, measure: (row: Statistics) => number): Chart[] {
    const bars = ranked(this.rows)
      .filter((row) => Number.isFinite(measure(row)))
      .slice(0, 40);
    const y = (_: Statistics, place: number): number => place;
    const marks = [
      Plot.barX(bars, { x: measure, y, fill: (row) => this.all[this.rows.indexOf(row)].colour, insetTop: 17 }),
      Plot.text(bars, {
        x: () => 0,
        y,
        text: (row) => `${shortened(row.label, 44)}: ${figure(measure(row))}`,
        textAnchor: 'start',
        dy: -7,
      }),
    ];
    const options = {
      height: 50 + 36 * bars.length,
      marginTop: 6,
      marginLeft: 12,
      color: { type: 'identity' as const },
      x: { label },
      y: { axis: null, grid: false },
      marks,
    };
    return bars.length > 0 ? [this.plot(name, label, options)] : [];
  }

  /** The key is drawn inside the SVG, so that a saved chart stands alone. */
  private plot(
    name: string,
    caption: string,
    { x, y, marks = [], ...options }: Plot.PlotOptions,
    key: Drawn[] = [],
  ): Chart {
    const marginTop = 28 + LINE * key.length;
    const keyMarks = key.map(({ row, colour }, line) =>
      Plot.text([`■ ${shortened(row.label, 50)}`], {
        frameAnchor: 'top-left',
        dy: 2 + LINE * line - marginTop,
        fill: colour,
      }),
    );
    const ticks = (axis?: Plot.ScaleOptions): Plot.ScaleOptions => ({
      grid: true,
      labelArrow: 'none',
      ticks: 5,
      ...axis,
    });
    const svg = Plot.plot({
      document: this.document,
      width: WIDTH,
      height: 270 + marginTop,
      marginTop,
      marginLeft: 58,
      marginBottom: 40,
      ...options,
      x: { labelAnchor: 'center', ...ticks(x) },
      y: { labelAnchor: 'center', ...ticks(y) },
      marks: [...marks, ...keyMarks],
    });
    for (const [attribute, value] of Object.entries({
      xmlns: SVG,
      'font-size': '12',
      role: 'img',
      style: 'background: #fff',
    }))
      svg.setAttribute(attribute, value);
    return { name, caption, svg: svg.outerHTML };
  }
}

const SVG = 'http://www.w3.org/2000/svg';

export function pictureChart(
  name: string,
  caption: string,
  { png, width, height }: { png: Uint8Array; width: number; height: number },
): Chart {
  const source = `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
  const svg = markup`<svg xmlns="${SVG}" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img"><image width="${width}" height="${height}" href="${source}"/></svg>`;
  return { name, caption, svg: svg.text };
}

function shortened(label: string, length: number): string {
  return printable(label.length > length ? `…${label.slice(1 - length)}` : label);
}
