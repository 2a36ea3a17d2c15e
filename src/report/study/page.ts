import { counted, figure } from '../../base/wording.js';
import { Markup, markup, page, table } from '../markup.js';
import type { Chart } from './chart-files.js';
import { Charts } from './charts.js';
import { type Results, type Statistics, suboptimality } from './results.js';
import { rankingTable } from './tables.js';

export interface StudyReport {
  title: string;
  /** The tie rule and the like. */
  rules: string;
  overall: Results;
  statistics: Statistics[];
  /** Empty unless there are several maps. */
  byMap: Statistics[][];
  /** The expanded regions for one query. */
  regions: { query: string; charts: Chart[] };
  nameOf(query: number): string;
}

const WORST = 8;
const MOST_ROWS = 5000;

/** The page, and the charts on it. */
export function studyPage(report: StudyReport): { html: string; charts: Chart[] } {
  const { overall, statistics, byMap, regions } = report;
  const draw = new Charts(overall, statistics);
  const [rankings, spreads, trends, scatters] = [
    draw.rankings(),
    draw.byMap(byMap),
    [...draw.againstPrecomputation(), ...draw.byLength(), ...draw.accuracy(), ...draw.tradeOff()],
    draw.scatters(),
  ];
  const section = (title: string, lead: string, charts: Chart[]): Markup | false =>
    charts.length > 0 && markup`<h2>${title}</h2><p>${lead}</p>${gallery(charts)}`;

  const body = markup`<p>${counted(overall.optimal.length, 'query', 'queries')}, of which every configuration solved ${figure(statistics[0].paired)}. ${report.rules}</p>
<h2>Ranking</h2>
<p>Every mean is over the queries that all configurations solved. The ranking is by the number solved, and then by mean expansions. The total ratio compares all expansions with those of ${statistics[0].label}, so long queries count for more. The geometric mean compares them query by query, so each counts alike. The two can fall on opposite sides of 1. Its 95% bootstrap interval resamples ${byMap.length > 1 ? 'maps, and then their queries' : 'the queries'}. The time ratio is of totals. Worst is the highest cost / C*.${byMap.length > 1 && ' Any memory and build time are means for a map.'}</p>
${table(rankingTable(statistics))}${gallery([...rankings, ...spreads])}
${section('Work and quality', 'Each line carries the number or letter that it has in the key.', trends)}
${section('Query by query', 'Each dot is a query, from an even sample. Below the line, it took less than under the first configuration.', scatters)}
${worstQueries(report)}
${section('Expanded regions', `For ${regions.query}. Expanded nodes are blue, the route red, the start green and the goal purple.`, regions.charts)}
${byMap.length > 0 && markup`<h2>By map</h2>${ratiosByMap(byMap)}${rankingsByMap(byMap)}`}`;
  return {
    html: page(report.title, body),
    charts: [...rankings, ...spreads, ...trends, ...scatters, ...regions.charts],
  };
}

/** A row for each map and a column for each configuration, shaded by its ratio to the first. */
function ratiosByMap(byMap: Statistics[][]): Markup {
  const cell = (row: Statistics): Markup => {
    const ratio = (row.expansions ?? row.time).total;
    const depth = Math.min(1, Math.abs(Math.log2(ratio)) / 6).toFixed(2);
    const shade = `background: rgb(${ratio < 1 ? '66 135 230' : '230 110 50'} / calc(${depth} * 0.75))`;
    return Number.isFinite(ratio)
      ? markup`<span class="cell" style="${shade}">${ratio < 10 ? ratio.toPrecision(2) : figure(Math.round(ratio))}</span>`
      : markup`-`;
  };
  const header = ['Map', 'Queries', ...byMap[0].map(({ label }) => markup`<span class="upright">${label}</span>`)];
  const rows = byMap.map(([first, ...others]) => [
    first.map,
    figure(first.paired),
    figure(first.countsNodes ? first.expandedMean : first.microsMean).replace('NaN', '-'),
    ...others.map(cell),
  ]);
  return markup`<p>The first configuration has its mean ${byMap[0][0].countsNodes ? 'expansions' : 'microseconds'}, and each other its total ratio to that: of expansions, or of time if it counts no nodes. Blue is less work, and orange more.</p><div class="dense">${table([header, ...rows])}</div>`;
}

/** Each is folded away. `summary.csv` has any that would make the page too long. */
function rankingsByMap(byMap: Statistics[][]): Markup {
  const shown = byMap.slice(0, Math.ceil(MOST_ROWS / byMap[0].length));
  const folded = shown.map(
    (rows) => markup`<details><summary>${rows[0].map}</summary>${table(rankingTable(rows))}</details>`,
  );
  return markup`<details><summary>The whole ranking on each map</summary>${folded}</details>`;
}

function gallery(charts: Chart[]): Markup {
  return markup`<div class="charts">${charts.map(({ svg, caption }) => markup`<figure><figcaption>${caption}</figcaption>${new Markup(svg)}</figure>\n`)}</div>`;
}

/** The queries that score highest under any configuration, each with that configuration. */
class Worst {
  top: { query: number; index: number; value: number }[] = [];

  constructor(
    readonly title: string,
    private floor: number,
  ) {}

  offer(query: number, index: number, value: number): void {
    if (value > this.floor) this.add({ query, index, value });
  }

  private add(entry: Worst['top'][number]): void {
    if (this.top.some(({ query, value }) => query === entry.query && value >= entry.value)) return;
    this.top = [...this.top.filter(({ query }) => query !== entry.query), entry]
      .sort((a, b) => b.value - a.value)
      .slice(0, WORST);
    this.floor = this.top[WORST - 1]?.value ?? this.floor;
  }
}

function worstQueries({ overall, statistics, nameOf }: StudyReport): Markup {
  const { optimal, common, seriesOf } = overall;
  const baseline = seriesOf(0).expanded;
  const lists = [new Worst('Expanded', -1), new Worst("Expanded, over the first's", 1), new Worst('Cost / C*', 1)];
  for (const [index, { countsNodes, expansions }] of statistics.entries()) {
    const { expanded, cost } = seriesOf(index);
    for (let i = 0; i < common.length; i++) {
      const query = common[i];
      if (countsNodes) lists[0].offer(query, index, expanded[query]);
      if (expansions) lists[1].offer(query, index, expanded[query] / Math.max(1, baseline[query]));
      lists[2].offer(query, index, suboptimality(cost[query], optimal[query]));
    }
  }
  const tables = lists.map(({ title, top }) => {
    const rows = top.map(({ query, index, value }) => [
      nameOf(query).slice(0, 200),
      statistics[index].label,
      figure(optimal[query]),
      figure(value),
    ]);
    return markup`\n${rows.length > 0 && table([['Query', 'Configuration', 'C*', title], ...rows], 2)}`;
  });
  return markup`<h2>The worst queries</h2>${tables}`;
}
