import * as Plot from '@observablehq/plot';
import { figure } from '../../base/wording.js';
import { quantile, thinned } from '../statistics.js';
import { type Chart, fileNameOf } from './chart-files.js';
import { colourOf, type Keyed, lineOf, plot, shortened, textAt } from './plot.js';
import { type Results, type Statistics, valuesAt } from './results.js';
import { ranked } from './tables.js';

/** As in `landmarks:8` or `./mine.mjs:k=8`. */
const SIZES = /(?<=[:=])\d+/g;
const POINTS = 1200;
const MOST_LINES = 8;
/** A curve is drawn from an even sample of at most this many queries. */
const MOST_SUMMARISED = 30_000;
interface Drawn extends Keyed {
  row: Statistics;
  index: number;
}

/** Draws the charts of one set of results. Each summarises or samples, so its size does not grow with the queries. */
export class Charts {
  private readonly all: Drawn[];
  private readonly counting: Drawn[];

  constructor(
    private readonly results: Results,
    private readonly rows: Statistics[],
  ) {
    this.all = rows.map((row, index) => ({
      row,
      index,
      sign: String(index + 1),
      label: row.label,
      colour: colourOf(index),
    }));
    this.counting = this.all.filter(({ row }) => row.countsNodes && row.solved > 0);
  }

  rankings(): Chart[] {
    return [
      ...this.bars('mean-expansions', 'Mean expansions', (row) => row.expandedMean),
      ...this.bars('mean-time', 'Mean microseconds a query', (row) => row.microsMean),
    ];
  }

  byLength(): Chart[] {
    const { optimal, common, seriesOf } = this.results;
    const sorted = Int32Array.from(thinned(common, MOST_SUMMARISED).sort((a, b) => optimal[a] - optimal[b]));
    const count = Math.min(15, Math.ceil(sorted.length / 15));
    const bins = Array.from({ length: count }, (_, bin) =>
      sorted.subarray(Math.floor((bin * sorted.length) / count), Math.floor(((bin + 1) * sorted.length) / count)),
    );
    const median = (bin: Int32Array, values: Float64Array): number =>
      quantile(valuesAt(bin, (query) => values[query]).sort(), 0.5);
    if (count <= 1 || this.counting.length === 0) return [];
    const lines = this.counting.map((drawn) => {
      const { expanded } = seriesOf(drawn.index);
      return { ...drawn, points: bins.map((bin) => [median(bin, optimal), Math.max(1, median(bin, expanded))]) };
    });
    const heights = lines.flatMap(({ points }) => points.map(([, y]) => y));
    const y = {
      label: 'Median expansions',
      type: 'log' as const,
      domain: [Math.min(...heights), Math.max(...heights)],
    };
    return inPanels(lines).map((panel, i, { length }) =>
      plot(
        `expansions-by-route-length${i > 0 ? `-${i + 1}` : ''}`,
        `Expansions against route length${length > 1 ? `, ${i + 1} of ${length}` : ''}`,
        { x: { label: 'Optimal cost C*' }, y, marks: panel.flatMap((line) => numberedLine(line, line.points)) },
        panel,
      ),
    );
  }

  accuracy(): Chart[] {
    const { optimal, common, seriesOf } = this.results;
    const queries = Int32Array.from(thinned(common, MOST_SUMMARISED)).filter((query) => optimal[query] > 0);
    const distinct = this.counting.filter(
      ({ row }, i) =>
        row.accuracy > 0 && this.counting.findIndex((other) => other.row.heuristic === row.heuristic) === i,
    );
    if (distinct.length === 0) return [];
    const marks = distinct.flatMap((drawn) => {
      const { hStart } = seriesOf(drawn.index);
      const ratios = valuesAt(queries, (query) => hStart[query] / optimal[query])
        .filter(Number.isFinite)
        .sort();
      const points = Array.from({ length: 101 }, (_, percent) => [quantile(ratios, percent / 100), percent]);
      return numberedLine(drawn, points);
    });
    const options = {
      x: { label: 'h(start) / C*', zero: true },
      y: { label: '% of queries at or below' },
      marks: [Plot.ruleX([1], { strokeDasharray: '3' }), ...marks],
    };
    const caption = 'The distribution of h/C*, once for each heuristic. Right of 1 is an overestimate';
    return [plot('heuristic-accuracy', caption, options, distinct)];
  }

  tradeOff(): Chart[] {
    const pointOf = ({ row }: Drawn): number[] => [Math.max(1, row.expandedMean), 100 * (row.suboptimalityMean - 1)];
    const worst = Math.max(0, ...this.counting.map((drawn) => pointOf(drawn)[1] || 0));
    if (worst === 0) return [];
    const sweeps = [...new Set(this.counting.map(({ row }) => row.family))].map((family) =>
      this.counting.filter(({ row }) => row.family === family).sort((a, b) => a.row.weight - b.row.weight),
    );
    const marks = [
      ...sweeps.map((sweep, i) => lineOf(sweep.map(pointOf), sweep[0].colour, i)),
      ...this.counting.map((drawn) => textAt(drawn.sign, drawn.colour, pointOf(drawn))),
    ];
    const options = {
      inset: 10,
      x: { label: 'Mean expansions', type: 'log' as const },
      y: { label: 'Mean cost above optimal, %', domain: [0, worst] },
      marks,
    };
    const caption = 'Work against suboptimality. A line joins the weights of one method';
    return [plot('work-against-suboptimality', caption, options, this.counting)];
  }

  /** Expansions against what the heuristics' tables take, as a mean over the maps. */
  againstPrecomputation(): Chart[] {
    const mapCount = this.rows[0].maps;
    const [withTables, without] = [true, false].map((has) =>
      this.counting.filter(({ row }) => row.paired > 0 && row.prepareBytes > 0 === has),
    );
    if (withTables.length === 0) return [];
    const lines = byKind(withTables).map((kind) => kind.sort((a, b) => a.row.prepareBytes - b.row.prepareBytes));
    // Lines have letters, since the numbers on them are sizes.
    const key = [...lines, ...without.map((drawn) => [drawn])].map(([first, ...larger], i) => ({
      sign: String.fromCharCode(65 + (i % 26)).repeat(1 + i / 26),
      label: larger.length > 0 ? withoutSize(first.row.label, larger[0].row.label) : first.row.label,
      colour: colourOf(i),
    }));
    const each = mapCount > 1 ? ' a map' : '';
    const axes: [name: string, label: string, xOf: (row: Statistics) => number][] = [
      ['memory', `Megabytes of tables${each}`, (row) => row.prepareBytes / 1e6],
      ['precomputation', `Seconds of precomputation${each}`, (row) => row.prepareSeconds],
    ];
    return axes.map(([name, label, xOf]) => {
      const pointOf = ({ row }: Drawn): number[] => [xOf(row) / mapCount, Math.max(1, row.expandedMean)];
      const xs = withTables.map((drawn) => pointOf(drawn)[0]).sort((a, b) => a - b);
      const marks = key.flatMap(({ sign, colour }, i) => {
        const level = without[i - lines.length];
        if (level) {
          const y = pointOf(level)[1];
          return [
            Plot.ruleY([y], { stroke: colour, strokeDasharray: '1 3' }),
            textAt(sign, colour, [xs[0], y], 14 * (i - lines.length) - 20),
          ];
        }
        return [
          lineOf(lines[i].map(pointOf), colour, i),
          textAt(sign, colour, pointOf(lines[i][0]), -20),
          ...lines[i].map((drawn) => textAt(sizeOf(drawn.row), colour, pointOf(drawn))),
        ];
      });
      const ticks = wellSpaced(xs);
      // A logarithmic scale's own format leaves some ticks blank.
      marks.push(Plot.axisX(ticks, { text: twoDigits, label, labelAnchor: 'center', labelArrow: 'none' }));
      const options = {
        inset: 12,
        x: { label, type: 'log' as const, insetLeft: 32, ticks },
        y: { label: 'Mean expansions', type: 'log' as const },
        marks,
      };
      const caption = `Work against ${name}. A line joins the sizes of one heuristic, and a dotted level needs no tables`;
      return plot(`expansions-by-${name}`, caption, options, key);
    });
  }

  /** A tick for each map, in a row for each configuration. */
  byMap(byMap: Statistics[][]): Chart[] {
    const compared = this.counting.filter(({ row, index }) => index > 0 && row.expansions);
    if (byMap.length < 2 || compared.length === 0) return [];
    const marks = compared.flatMap(({ row, index, colour }, place) => [
      Plot.tickX(
        byMap.map((rows) => rows[index].expansions?.total ?? NaN).filter((ratio) => ratio > 0),
        { y: () => place, stroke: colour, strokeOpacity: 0.6, insetTop: 13 },
      ),
      Plot.text([shortened(row.label, 44)], { y: () => place, frameAnchor: 'left', dy: -6 }),
    ]);
    const options = {
      height: 50 + 28 * compared.length,
      marginTop: 6,
      marginLeft: 12,
      x: {
        label: `Expansions over those of ${shortened(this.rows[0].label, 30)}`,
        type: 'log' as const,
        tickFormat: '~g',
      },
      y: { axis: null, grid: false },
      marks: [Plot.ruleX([1], { strokeDasharray: '3' }), ...marks],
    };
    return [plot('expansions-by-map', 'The total ratio on each map, as one tick', options)];
  }

  /** Each configuration against the first, query by query. */
  scatters(): Chart[] {
    const { common, seriesOf } = this.results;
    const sample = thinned(common, Math.min(POINTS, Math.ceil((10 * POINTS) / this.all.length)));
    if (sample.length === 0) return [];
    const baseline = seriesOf(0);
    return this.all.slice(1).map(({ row, index, colour }) => {
      const [measure, unit] = row.expansions
        ? (['expanded', 'expansions'] as const)
        : (['micros', 'microseconds'] as const);
      const sides = [baseline[measure], seriesOf(index)[measure]];
      const points = sample.map((query) => sides.map((side) => Math.max(row.expansions ? 1 : 0.1, side[query])));
      const domain = [Math.min(...points.flat()) / 1.3, Math.max(...points.flat()) * 1.3];
      const axis = (of: Statistics): Plot.ScaleOptions => ({
        type: 'log',
        domain,
        label: `${shortened(of.label, 36)}: ${unit}`,
      });
      const diagonal = domain.map((end) => [end, end]);
      const marks = [
        Plot.line(diagonal, { strokeDasharray: '3' }),
        Plot.dot(points, { r: 1.8, fill: colour, fillOpacity: 0.45 }),
      ];
      const [first] = this.rows;
      const options = { height: 380, x: axis(first), y: axis(row), marks };
      const name = `${unit}-by-query-${fileNameOf(row.label, index)}`;
      return plot(name, `${row.label} against ${first.label}`, options);
    });
  }

  private bars(name: string, label: string, measure: (row: Statistics) => number): Chart[] {
    const bars = ranked(this.rows).filter((row) => Number.isFinite(measure(row)));
    if (bars.length === 0) return [];
    const y = (_: Statistics, place: number): number => place;
    const marks = [
      Plot.barX(bars, { x: measure, y, fill: (row) => colourOf(this.rows.indexOf(row)), insetTop: 17 }),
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
    return [plot(name, label, options)];
  }
}

/** Configurations of one *kind* differ only in the size of their heuristic. */
function byKind<T extends Drawn>(all: T[]): T[][] {
  const kindOf = ({ row }: Drawn): string => [row.algorithm, row.weight, row.heuristic.replace(SIZES, '')].join();
  return [...new Set(all.map(kindOf))].map((kind) => all.filter((drawn) => kindOf(drawn) === kind));
}

/** Shares many lines among several charts. Each has the first line, and a kind stays together if it fits. */
function inPanels<T extends Drawn>([first, ...others]: T[]): T[][] {
  if (others.length < MOST_LINES) return [[first, ...others]];
  const panels = [[first]];
  for (const kind of byKind(others)) {
    for (const [i, line] of kind.entries()) {
      const { length } = panels[panels.length - 1];
      if (length > 1 && length + (i === 0 ? kind.length : 1) > MOST_LINES) panels.push([first]);
      panels[panels.length - 1].push(line);
    }
  }
  return panels;
}

/** A line's number and dashes tell it apart in print. Numbers stand at different places along their lines, to keep clear of each other. */
function numberedLine(drawn: Drawn, points: number[][]): Plot.Markish[] {
  const { index, colour } = drawn;
  const at = Math.round((1 - 0.75 * ((index * 0.381966) % 1)) * (points.length - 1));
  return [lineOf(points, colour, index), textAt(drawn.sign, colour, points[at])];
}

function sizeOf({ heuristic }: Statistics): string {
  return heuristic.match(SIZES)?.join('+') ?? '•';
}

/** The label with K for each number in which `other` differs. */
function withoutSize(label: string, other: string): string {
  const numbers = other.match(/\d+/g) ?? [];
  let next = 0;
  return label.replace(/\d+/g, (number) => (number === numbers[next++] ? number : 'K'));
}

/** The rising values whose labels have room on a logarithmic axis, whose own ticks may all miss a narrow range. */
function wellSpaced(values: number[]): number[] {
  const factor = (values[values.length - 1] / values[0]) ** (1 / 7);
  const ticks = [values[0]];
  for (const value of values) if (value > factor * ticks[ticks.length - 1]) ticks.push(value);
  return ticks;
}

function twoDigits(value: number): string {
  return String(Number(value.toPrecision(2)));
}
