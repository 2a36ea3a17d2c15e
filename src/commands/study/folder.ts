import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { resolve } from '../../base/option.js';
import { counted } from '../../base/wording.js';
import { checkNoAddedColumns, columnCounts } from '../../formats/manifest.js';
import { makeFolder, writeWhole } from '../../formats/output.js';
import { claim, type OutputPath } from '../../formats/own-files.js';
import { inFolder } from '../../formats/paths.js';
import type { TableOutput } from '../../formats/reports/table-output.js';
import type { Check } from '../../pipeline/totals.js';
import { isChartName } from '../../report/study/chart-files.js';
import { latexTable } from '../../report/study/latex.js';
import { studyPage } from '../../report/study/page.js';
import { pooled, type Statistics, summarise } from '../../report/study/results.js';
import { summaryCsv } from '../../report/study/tables.js';
import { type CutOff, pointSummary, type SnapSummary } from '../../routing/snap-summary.js';
import type { Named } from './configurations.js';
import { studyManifest } from './manifest.js';
import { STUDY_GROUPS, STUDY_TIE_BREAK, type StudyOptions } from './options.js';
import type { Gathered } from './spool.js';

export interface Findings {
  /** One for each configuration, over all maps. */
  configurations: Statistics[];
  references: Check;
  snaps?: SnapSummary;
  cutOff?: CutOff;
}

/** The files of a study. They are claimed before any work is done, and written after all of it. */
export class StudyFolder {
  readonly runs: OutputPath;
  readonly others: OutputPath[];
  private readonly charts: string;
  private readonly oldCharts: OutputPath[];

  private constructor(private readonly options: StudyOptions) {
    const names = [`runs.${options.outputFormat ?? 'csv'}`, 'summary.csv', 'report.html', 'table.tex', 'manifest.json'];
    [this.runs, ...this.others] = names.map((name) => claim(inFolder(options.output, name)));
    this.charts = inFolder(options.output, 'charts');
    this.oldCharts = (existsSync(this.charts) ? readdirSync(this.charts) : [])
      .filter(isChartName)
      .map((name) => claim(inFolder(this.charts, name)));
  }

  static async claim(options: StudyOptions): Promise<StudyFolder> {
    const folder = new StudyFolder(options);
    await checkNoAddedColumns(options.output, [folder.runs, ...folder.others], `${folder.runs}.checkpoint`);
    return folder;
  }

  /** `runs` holds every row, and is committed once the page has been made. `inputs` are all the files that were read. */
  async write(
    { parts, tally, regions, nameOf }: Gathered,
    runs: TableOutput,
    configurations: Named[],
    inputs: string[],
    isSet: boolean,
  ): Promise<Findings> {
    const { options } = this;
    const { map, seed } = resolve(STUDY_GROUPS.Study, options);
    const overall = isSet ? pooled(parts) : parts[0];
    const statistics = summarise(overall, configurations, seed);
    const byMap = isSet ? parts.map((part) => summarise(part, configurations, seed, parts.length)) : [];
    const title = isSet
      ? `Study of ${counted(parts.length, 'map')}`
      : typeof map === 'string'
        ? `Study of ${basename(map)}`
        : 'Study';
    const rules = describeRules(options);
    const { html, charts } = studyPage({ title, rules, overall, statistics, byMap, regions, nameOf });
    const manifest = await studyManifest(options, configurations, new Set(inputs));
    const texts = [summaryCsv([...byMap.flat(), ...statistics]), html, latexTable(statistics)];

    await runs.commit();
    for (const [i, text] of texts.entries()) await writeWhole(this.others[i], text);
    const columns = columnCounts(options.output, [this.runs, ...this.others]);
    await writeWhole(this.others[texts.length], `${JSON.stringify({ ...manifest, columns }, null, 2)}\n`);
    await makeFolder(this.charts);
    for (const path of this.oldCharts) rmSync(path, { force: true });
    for (const { name, svg } of charts) await writeWhole(claim(inFolder(this.charts, `${name}.svg`)), svg);
    return { configurations: statistics, references: tally.references, ...pointSummary(tally) };
  }
}

function describeRules({ configurations, tieBreak = STUDY_TIE_BREAK, reopen, priority, bpmx }: StudyOptions): string {
  const usual = ', except at a weight above 1 with a built-in priority and a heuristic that is known to be consistent';
  const own = [priority && `the priority ${priority}`, bpmx && 'BPMX'].filter(Boolean).join(' and ');
  return [
    `${configurations ? 'Unless a configuration says otherwise, ties' : 'Ties'} in f go toward the ${tieBreak},`,
    `and A* ${reopen === false ? 'does not reopen' : 'reopens'} nodes${reopen === undefined ? usual : ''}.`,
    ...(own ? [`It uses ${own}.`] : []),
  ].join(' ');
}
