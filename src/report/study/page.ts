import { counted, figure } from '../../base/wording.js';
import { Markup, markup, page, table } from '../markup.js';
import { type Chart, Charts } from './charts.js';
import { type Results, type Statistics, solvedByAll, suboptimality } from './results.js';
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

/** The page, and the charts on it. */
export function studyPage(report: StudyReport): { html: string; charts: Chart[] } {
  const { overall, statistics, byMap, regions } = report;
  const draw = new Charts(overall, statistics);
  const [rankings, trends, scatters] = [
    draw.rankings(),
    [...draw.byLength(), ...draw.accuracy(), ...draw.tradeOff()],
    draw.scatters(),
  ];
  const section = (title: string, lead: string, charts: Chart[]): Markup | false =>
    charts.length > 0 && markup`<h2>${title}</h2><p>${lead}</p>${gallery(charts)}`;

  const body = markup`<p>${counted(overall.optimal.length, 'query', 'queries')}, of which every configuration solved ${figure(statistics[0].paired)}. ${report.rules}</p>
<h2>Ranking</h2>
<p>The ranking is by the number solved, and then by mean expansions. The total ratio compares all expansions with those of ${statistics[0].label}, so long queries count for more. The geometric mean compares them query by query, so each counts alike. The two can fall on opposite sides of 1. Its 95% bootstrap interval resamples ${byMap.length > 1 ? 'maps, and then their queries' : 'the queries'}. The time ratio is of totals. Worst is the highest cost / C*.</p>
${table(rankingTable(statistics))}${gallery(rankings)}
${section('Work and quality', 'Each line carries the number that it has in the key.', trends)}
${section('Query by query', 'Each dot is a query, from an even sample. Below the line, it took less than under the first configuration.', scatters)}
${worstQueries(report)}
${section('Expanded regions', `For ${regions.query}. Expanded nodes are blue, the route red, the start green and the goal purple.`, regions.charts)}
${byMap.length > 0 && markup`<h2>By map</h2>${table(rankingByMap(byMap), 2)}`}`;
  return { html: page(report.title, body), charts: [...rankings, ...trends, ...scatters, ...regions.charts] };
}

function rankingByMap(byMap: Statistics[][]): string[][] {
  const tables = byMap.map(rankingTable);
  const rows = tables.flatMap(([, ...own], i) => own.map((cells) => [byMap[i][0].map, ...cells]));
  return [['Map', ...tables[0][0]], ...rows.slice(0, 5000)];
}

function gallery(charts: Chart[]): Markup {
  return markup`<div class="charts">${charts.map(({ svg, caption }) => markup`<figure><figcaption>${caption}</figcaption>${new Markup(svg)}</figure>\n`)}</div>`;
}

function worstQueries({ overall, statistics, nameOf }: StudyReport): Markup {
  const { optimal, series } = overall;
  const common = solvedByAll(overall);
  /** The queries that score highest under any configuration, with that configuration. */
  const worst = (title: string, floor: number, score: (index: number, query: number) => number): Markup | false => {
    let top: { query: number; index: number; value: number }[] = [];
    for (const query of common) {
      let [index, value] = [0, top[WORST - 1]?.value ?? floor];
      const least = value;
      for (let i = 0; i < series.length; i++) if (score(i, query) > value) [index, value] = [i, score(i, query)];
      if (value > least) top = [...top, { query, index, value }].sort((a, b) => b.value - a.value).slice(0, WORST);
    }
    const rows = top.map(({ query, index, value }) => [
      nameOf(query).slice(0, 200),
      statistics[index].label,
      figure(optimal[query]),
      figure(value),
    ]);
    return rows.length > 0 && table([['Query', 'Configuration', 'C*', title], ...rows], 2);
  };
  return markup`<h2>The worst queries</h2>
${worst('Expanded', -1, (i, query) => (statistics[i].countsNodes ? series[i].expanded[query] : NaN))}
${worst("Expanded, over the first's", 1, (i, query) => (statistics[i].expansions ? series[i].expanded[query] / Math.max(1, series[0].expanded[query]) : NaN))}
${worst('Cost / C*', 1, (i, query) => suboptimality(series[i].cost[query], optimal[query]))}`;
}
