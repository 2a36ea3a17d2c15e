import { statSync } from 'node:fs';
import { InputError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { makeFolder } from '../../formats/output.js';
import { findScenarioMap, scenariosIn } from '../../formats/queries/scenario-files.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import { QUERY_FILE } from '../../pipeline/by-trip/routes.js';
import { JobContext } from '../../pipeline/context.js';
import { loadInputs } from '../../pipeline/inputs.js';
import { merged } from '../../pipeline/options.js';
import { asFiles } from '../../pipeline/outputs.js';
import { type Chunk, type ReportJob, runPipeline } from '../../pipeline/pipeline.js';
import { emptyTotals, type Totals } from '../../pipeline/totals.js';
import { unusedOptions } from '../../routing/plan.js';
import { modulePathOf } from '../../search/heuristics/module.js';
import { configurationsOf, type Listed, listedConfigurations, readConfigurations } from './configurations.js';
import { type Findings, StudyFolder } from './folder.js';
import { STUDY_GROUPS, type StudyOptions } from './options.js';
import { Passes, type Position } from './passes.js';
import { gatherRuns } from './spool.js';

/** The statistics of each configuration, as in `summary.csv`. */
export interface StudySummary extends Findings {
  seconds: number;
}

/** Runs the same queries under several configurations, and compares them. */
export async function study(options: StudyOptions): Promise<StudySummary> {
  checkOptions(STUDY.schema, options);
  const { heuristics, weights, algorithms, configurations: file } = options;
  if (file !== undefined && (heuristics ?? weights ?? algorithms))
    throw new InputError('--configurations takes the place of --heuristics, --weights and --algorithms');
  const listed = file === undefined ? undefined : await readConfigurations(file, options.encoding);
  noteUnused(options, listed);
  const scenarios = await scenariosOf(options);

  return new JobContext(options).use(async (context) => {
    context.defer(await makeFolder(options.output));
    const folder = new StudyFolder(options);
    const [first] = scenarios;
    return runPipeline(context, STUDY, {
      ...options,
      ...(first && { map: first.map, queries: first.queries }),
      output: folder.runs,
      otherOutputs: [...folder.others, ...(options.otherOutputs ?? [])],
      study: { folder, listed, scenarios },
    });
  });
}

interface Scenario {
  name: string;
  map: string;
  queries: string;
}

/** The scenarios in a folder, or none if the study is of one map. */
async function scenariosOf({ map, queries, encoding }: StudyOptions): Promise<Scenario[]> {
  if (typeof map !== 'string' || queries !== undefined || !statSync(map, { throwIfNoEntry: false })?.isDirectory())
    return [];
  const scenarios: Scenario[] = [];
  for (const { name, path } of scenariosIn(map))
    scenarios.push({ name, map: await findScenarioMap(path, encoding), queries: path });
  return scenarios;
}

type Options = StudyOptions & { study: { folder: StudyFolder; listed?: Listed[]; scenarios: Scenario[] } };

/** The pipeline loads the first map. Each of the others is loaded in its turn. */
const STUDY: ReportJob<Options, StudySummary, Totals & Position> = {
  command: 'study',
  schema: merged(STUDY_GROUPS),
  unit: ['run', 'runs'],
  spools: true,
  files({ configurations, heuristics = [], study: { listed, scenarios } }, queries) {
    const names = listed?.flatMap(({ heuristic, priority }) => [heuristic, priority]) ?? heuristics;
    return Object.fromEntries([
      [QUERY_FILE, queries],
      ['file of configurations', configurations],
      ...names.map((name) => [`module ${name}`, modulePathOf(name)]),
      ...scenarios.flatMap((scenario) => [
        [`map of ${scenario.name}`, scenario.map],
        [`scenario ${scenario.name}`, scenario.queries],
      ]),
    ]);
  },

  async open({ context, loaded, options, inputs }) {
    const { folder, listed, scenarios } = options.study;
    const configurations = listed ? listedConfigurations(listed, loaded.map) : configurationsOf(options, loaded.map);
    const first = await Passes.open(context, loaded, options, scenarios[0]?.name);
    const mapCount = Math.max(1, scenarios.length);
    let findings: Findings;

    async function* answer(position: Position): AsyncGenerator<Chunk> {
      for (; position.map < mapCount; position.map++, position.runs = 0) {
        const { name, ...files } = scenarios[position.map] ?? {};
        const passes =
          position.map === 0
            ? first
            : await Passes.open(context, await loadInputs({ ...options, ...files }, []), options, name);
        yield* passes.runs(configurations, position);
      }
    }

    return {
      prepare: async (index) => ({
        method: { algorithm: 'study', optimal: false },
        totals: { ...emptyTotals(), map: 0, runs: 0 },
        answer,
        expected: () => mapCount * configurations.length * first.queryCount,
        output: asFiles(async (spool) => {
          const table = await TableOutput.open(folder.runs, first.rows.format, first.rows.fields, index.context);
          context.defer(table.close);
          const gathered = await gatherRuns(spool, table);
          findings = await folder.write(gathered, table, configurations, inputs, scenarios.length > 0);
        }),
        summarise: ({ seconds }) => ({ ...findings, seconds: seconds.total }),
      }),
    };
  },
};

/** Says which options no search has a use for. */
function noteUnused(options: StudyOptions, listed?: Listed[]): void {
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
