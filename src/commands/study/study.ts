import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../base/errors.js';
import { resolve } from '../../base/option.js';
import { counted } from '../../base/wording.js';
import { checkCanWrite, makeFolder, writeWhole } from '../../formats/output.js';
import type { OutputPath } from '../../formats/own-files.js';
import { claim } from '../../formats/own-files.js';
import { inFolder } from '../../formats/paths.js';
import { describeQuery, type Queries, sliceQueries } from '../../formats/queries/query-list.js';
import { openQueries } from '../../formats/queries/read-queries.js';
import { scenariosIn } from '../../formats/queries/scenario-files.js';
import { fieldsOf } from '../../formats/reports/route-fields.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import { spaceOf } from '../../map/spaces.js';
import { rowOutput } from '../../pipeline/by-trip/sinks.js';
import { addTally, emptyTally, noteMisses } from '../../pipeline/by-trip/tally.js';
import { inputsOf } from '../../pipeline/checkpoint.js';
import { JobContext } from '../../pipeline/context.js';
import { loadInputs } from '../../pipeline/inputs.js';
import { merged } from '../../pipeline/options.js';
import { buildContextOf } from '../../pipeline/prepare.js';
import { prepareSnapping } from '../../pipeline/snapping.js';
import type { Check } from '../../pipeline/totals.js';
import { drawPng } from '../../report/picture/picture.js';
import { traceSearch } from '../../report/picture/trace.js';
import { fileNameOf, isChartName, pictureChart } from '../../report/study/charts.js';
import { latexTable } from '../../report/study/latex.js';
import { type StudyReport, studyPage } from '../../report/study/page.js';
import { pooled, queriesWhere, type Results, type Statistics, summarise } from '../../report/study/results.js';
import { summaryCsv } from '../../report/study/tables.js';
import { unusedOptions } from '../../routing/plan.js';
import type { CutOff, SnapSummary } from '../../routing/snap-summary.js';
import { pointSummary } from '../../routing/snap-summary.js';
import { modulePathOf } from '../../search/heuristics/module.js';
import { configurationsOf, listedConfigurations, type Named, readConfigurations } from './configurations.js';
import { studyManifest } from './manifest.js';
import type { StudyOptions } from './options.js';
import { STUDY_GROUPS } from './options.js';
import { Passes } from './passes.js';

/** The statistics of each configuration, as in `summary.csv`. */
export interface StudySummary {
  /** One for each configuration, over all maps. */
  configurations: Statistics[];
  references: Check;
  snaps?: SnapSummary;
  cutOff?: CutOff;
  seconds: number;
}

/** Runs the same queries under several configurations, and compares them. */
export async function study(options: StudyOptions): Promise<StudySummary> {
  const began = performance.now();
  const { seed } = resolve(merged(STUDY_GROUPS), options);
  const { map, heuristics, weights, algorithms, configurations: file } = options;
  if (file !== undefined && (heuristics ?? weights ?? algorithms))
    throw new InputError('--configurations takes the place of --heuristics, --weights and --algorithms');
  const listed = file === undefined ? undefined : await readConfigurations(file, options.encoding);
  noteUnused(options, listed);
  const isFolder =
    typeof map === 'string' && options.queries === undefined && statSync(map, { throwIfNoEntry: false })?.isDirectory();
  const scenarios = isFolder ? scenariosIn(map) : [{ name: undefined, path: map }];

  return new JobContext(options).use(async (context) => {
    const removeIfEmpty = await makeFolder(options.output);
    context.defer(removeIfEmpty);
    const outputs = [
      `runs.${options.outputFormat ?? 'csv'}`,
      'summary.csv',
      'report.html',
      'table.tex',
      'manifest.json',
    ].map((name) => claim(inFolder(options.output, name)));
    const chartFolder = inFolder(options.output, 'charts');
    const oldCharts = (existsSync(chartFolder) ? readdirSync(chartFolder) : [])
      .filter(isChartName)
      .map((name) => claim(inFolder(chartFolder, name)));
    const [runsPath, summaryPath, pagePath, tablePath, manifestPath] = outputs;
    await checkCanWrite(runsPath);
    const state = new StudyState(context, options, outputs, listed);
    for (const { name, path } of scenarios) await state.addMap(path, name);

    const { configurations, parts, tally, regions } = state;
    const overall = isFolder ? pooled(parts) : parts[0];
    const statistics = summarise(overall, configurations, seed);
    const byMap = isFolder ? parts.map((part) => summarise(part, configurations, seed)) : [];
    const rules = describeRules(options);
    const { html, charts } = studyPage({
      title: typeof map === 'string' ? `Study of ${basename(map)}` : 'Study',
      rules,
      overall,
      statistics,
      byMap,
      regions,
      nameOf: (query) => state.nameOf(query),
    });
    await state.runs?.commit();
    await writeWhole(summaryPath, summaryCsv([...byMap.flat(), ...statistics]));
    await writeWhole(pagePath, html);
    await writeWhole(tablePath, latexTable(statistics));
    await writeWhole(manifestPath, await studyManifest(options, configurations, state.files));
    await makeFolder(chartFolder);
    // An earlier study in this folder may have had other charts.
    for (const path of oldCharts) rmSync(path, { force: true });
    for (const { name, svg } of charts) await writeWhole(claim(inFolder(chartFolder, `${name}.svg`)), svg);
    return {
      configurations: statistics,
      references: tally.references,
      ...pointSummary(tally),
      seconds: (performance.now() - began) / 1000,
    };
  });
}

function describeRules({ configurations, tieBreak = 'goal', reopen, priority, bpmx }: StudyOptions): string {
  const usual = ', except at a weight above 1 with a built-in priority and a heuristic that is known to be consistent';
  const own = [priority && `the priority ${priority}`, bpmx && 'BPMX'].filter(Boolean).join(' and ');
  return [
    `${configurations ? 'Unless a configuration says otherwise, ties' : 'Ties'} in f go toward the ${tieBreak},`,
    `and A* ${reopen === false ? 'does not reopen' : 'reopens'} nodes${reopen === undefined ? usual : ''}.`,
    ...(own ? [`It uses ${own}.`] : []),
  ].join(' ');
}

/** Says which options no search has a use for. */
function noteUnused(options: StudyOptions, listed?: Awaited<ReturnType<typeof readConfigurations>>): void {
  for (const { name, algorithm = 'astar', ...own } of listed ?? [])
    for (const flag of unusedOptions(algorithm, own)) options.onNote?.(`${name}: ${algorithm} has no use for ${flag}`);
  const algorithms = listed?.map(({ algorithm = 'astar' }) => algorithm) ?? options.algorithms ?? ['astar'];
  const { priority, bpmx, weights } = options;
  const [first, ...rest] = algorithms.map((algorithm) =>
    unusedOptions(algorithm, { priority, bpmx, weight: weights?.[0] }),
  );
  for (const flag of first?.filter((own) => rest.every((flags) => flags.includes(own))) ?? [])
    options.onNote?.(`none of these algorithms has a use for ${flag}`);
}

/** What a study gathers as it goes from map to map. Only one map is held at a time. */
class StudyState {
  configurations: Named[] = [];
  readonly parts: Results[] = [];
  readonly tally = emptyTally();
  readonly regions: StudyReport['regions'] = { query: '', charts: [] };
  /** Every file that was read. */
  readonly files = new Set<string>();
  runs?: TableOutput;
  private readonly queries: Queries[][] = [];

  constructor(
    private readonly context: JobContext,
    private readonly options: StudyOptions,
    /** The first is that of the runs. */
    private readonly outputs: OutputPath[],
    private readonly listed?: Awaited<ReturnType<typeof readConfigurations>>,
  ) {}

  /** `scenario` is the map's name, if it is one of several. */
  async addMap(path: StudyOptions['map'], scenario?: string): Promise<void> {
    const { context, options } = this;
    const names = this.listed?.flatMap(({ heuristic, priority }) => [heuristic, priority]) ?? options.heuristics ?? [];
    const others = [options.configurations, ...names.map((name) => modulePathOf(name))];
    const loaded = await loadInputs({ ...options, map: path }, this.outputs, others);
    for (const file of [...Object.values(inputsOf(loaded, options, { queries: loaded.queries })), ...others])
      if (file) this.files.add(file);
    // All maps must give the same columns.
    const source = await openQueries(
      loaded.queries,
      { ...loaded, altered: loaded.altered || (scenario !== undefined && !!options.terrain) },
      options,
    );
    const batches: Queries[] = [];
    context.defer(source.close);
    for await (const batch of source.batches) batches.push(batch);
    if (batches.length === 0) throw InputError.at(loaded.queries ?? loaded.files[0], undefined, 'there are no queries');
    const maps = scenario === undefined ? [] : [scenario];
    const added = [
      ...fieldsOf('text', ...maps.map(() => 'map'), 'algorithm', 'heuristic'),
      ...fieldsOf('number', 'weight', 'optimal', 'h_start'),
      ...fieldsOf('integer', 'necessary'),
      ...fieldsOf('text', 'configuration'),
    ];
    const snapping = await prepareSnapping(source.locator, options);
    const rows = { ...rowOutput(source, options.outputFormat ?? 'csv', options, snapping, added), labels: maps };
    if (!this.runs) {
      this.configurations = this.listed
        ? listedConfigurations(this.listed, loaded.map)
        : configurationsOf(options, loaded.map);
      this.runs = await TableOutput.open(this.outputs[0], rows.format, rows.fields, buildContextOf(context, 0));
      context.defer(this.runs.close);
    }
    const passes = new Passes(context, loaded.map, snapping, batches, options);
    const own = emptyTally();
    await passes.findOptimum(own);
    addTally(this.tally, own);
    noteMisses(loaded.map, own, (cause) => options.onNote?.(`${loaded.queries}: ${cause}`));
    const results: Results = { map: scenario ?? basename(loaded.files[0]), optimal: passes.optimal, series: [] };
    const shown =
      this.regions.charts.length === 0 && spaceOf(loaded.map).hasCoordinates ? longishQuery(results) : undefined;
    for (const [i, configuration] of this.configurations.entries()) {
      const { series, plan } = await passes.measure(configuration, this.runs, rows);
      results.series.push(series);
      if (shown === undefined || !configuration.countsNodes) continue;
      const query = queryAt(batches, shown);
      const { scene, outcome } = await traceSearch(plan, snapping, query);
      this.regions.query = `${describeQuery(query, 0)} on ${results.map}`;
      this.regions.charts.push(
        pictureChart(
          `expanded-by-${fileNameOf(configuration.label, i)}`,
          `${configuration.label}: ${counted(outcome.expanded, 'expansion')}`,
          drawPng(scene, 600),
        ),
      );
    }
    this.parts.push(results);
    this.queries.push(batches);
  }

  /** By its number among the queries of all maps. */
  nameOf(query: number): string {
    let [part, within] = [0, query];
    while (within >= this.parts[part].optimal.length) within -= this.parts[part++].optimal.length;
    return `${this.parts.length > 1 ? `${this.parts[part].map}, ` : ''}${describeQuery(queryAt(this.queries[part], within), 0)}`;
  }
}

/** A batch of that one query. */
function queryAt(batches: Queries[], query: number): Queries {
  const batch = batches.findLast(({ first }) => first <= query) as Queries;
  return sliceQueries(batch, query - batch.first, query - batch.first + 1);
}

/** Longer than most, yet not so long that every search fills the map. */
function longishQuery(results: Results): number | undefined {
  const { optimal } = results;
  const solvable = queriesWhere(results, (query) => optimal[query] < Infinity).sort(
    (a, b) => optimal[a] - optimal[b] || a - b,
  );
  return solvable[Math.floor(0.6 * solvable.length)];
}
