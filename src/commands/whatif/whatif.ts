import { existsSync } from 'node:fs';
import { InputError } from '../../base/errors.js';
import { type BatchTask, orderedMap } from '../../batch/ordered-map.js';
import { makeFolder, writeWhole } from '../../formats/output.js';
import { checkOutputs } from '../../formats/output-paths.js';
import { claim, type OutputPath } from '../../formats/own-files.js';
import { inFolder } from '../../formats/paths.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import type { Changes } from '../../map/changes.js';
import { spaceOf } from '../../map/spaces.js';
import { OK, STATUSES } from '../../map/status.js';
import { PLACES_FILE, QUERY_FILE } from '../../pipeline/by-trip/routes.js';
import { JobContext } from '../../pipeline/context.js';
import { noteTwins } from '../../pipeline/inputs.js';
import { metricFilesOf } from '../../pipeline/metric.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { asFiles } from '../../pipeline/outputs.js';
import { type CommonOptions, type ReportJob, runPipeline } from '../../pipeline/pipeline.js';
import { Stopwatch, type Summary } from '../../pipeline/summary.js';
import { addCost, emptyTotals, type Totals } from '../../pipeline/totals.js';
import type { Rankings, ScenarioResult } from '../../report/whatif.js';
import { chooseHierarchy } from '../../routing/scenarios/methods.js';
import { findBaseline } from './baseline.js';
import { closures } from './closures.js';
import { WHATIF_GROUPS } from './options.js';
import { CHANGE_FIELDS, type Results, SCENARIO_FIELDS, writeResults } from './results.js';
import { readScenarios, type Scenarios } from './scenarios.js';
import { readTrips } from './trips.js';
import { type Baseline, BLOCK, type TripRange, type TripsReply, type TripsWorkload, whatifKind } from './worker.js';

/** The arguments and options of `pathmill whatif`, in camel case. Its `--help-all` explains each. */
export type WhatifOptions = OptionsOf<typeof WHATIF_GROUPS> & Omit<CommonOptions, 'output'> & { output: string };

/** `statuses` and `cost` are of the trips on the unchanged map. */
export interface WhatifSummary extends Summary, Rankings<Omit<ScenarioResult, 'picture'>> {
  trips: number;
  scenarios: number;
  /** How many scenarios change any trip, and how many rows of changes they have. */
  effective: number;
  rows: number;
  /** The routes that were searched again, over all scenarios. */
  searched: number;
  /** Says so if `eachEdge` stopped at its number. */
  scope?: string;
  /** `changes` is the part of `load` that went on reading them. */
  seconds: Summary['seconds'] & { changes: number };
}

/** Runs the same trips under each of many changes to a map, and writes what differs. */
export async function whatif(options: WhatifOptions): Promise<WhatifSummary> {
  const { output: folder, changes, eachEdge, outputFormat = 'csv' } = options;
  if ((changes === undefined) === !eachEdge)
    throw new InputError(`give --changes or --each-edge${eachEdge ? ', not both' : ''}`);
  if (options.sources !== undefined && options.queries !== undefined)
    throw new InputError('give a table of trips or --sources, not both');
  if (options.sources === undefined && options.targets !== undefined) throw new InputError('--targets needs --sources');
  if (typeof folder !== 'string') throw new InputError('give -o, the folder for the results');
  if (outputFormat === 'geojson') throw new InputError('the tables of whatif have no geometry. Choose another format');
  const names = [`scenarios.${outputFormat}`, `changes.${outputFormat}`, 'report.html'];
  const paths = names.map((name) => inFolder(folder, name));
  checkOutputs(paths.filter(existsSync), [options.queries, changes, options.sources, options.targets]);
  const [scenarios, output, page] = paths.map(claim);
  return new JobContext(options).use(async (context) => {
    context.defer(await makeFolder(folder));
    const otherOutputs = [scenarios, page, ...(options.otherOutputs ?? [])];
    return runPipeline(context, WHATIF, {
      ...options,
      changes: undefined,
      scenarios: changes,
      output,
      otherOutputs,
      names,
      others: { scenarios, page },
    });
  });
}

/** The map is loaded without the changes. `names` are those of the three results, and `others` the paths of two. */
type Options = WhatifOptions & {
  scenarios?: string;
  names: string[];
  others: { scenarios: OutputPath; page: OutputPath };
};

/** The blocks of one scenario that are still to be done, from `skipped` on. */
interface Batch {
  length: number;
  skipped: number;
  scenario: { number: number; changes: Changes };
}

const WHATIF: ReportJob<Options, WhatifSummary, Totals & { searched: number }> = {
  command: 'whatif',
  schema: merged(WHATIF_GROUPS),
  unit: ['block of trips', 'blocks of trips'],
  spools: true,
  needs: { edges: true },
  files: ({ scenarios, places, sources, targets }, queries) => ({
    [QUERY_FILE]: queries,
    ...metricFilesOf({ changes: scenarios }),
    [PLACES_FILE]: places,
    'source file': sources,
    'target file': targets,
  }),

  async open({ context, loaded, options: given, format }) {
    const { map } = loaded;
    noteTwins(map, given);
    const { trips, snapping, survey, pairs } = await readTrips(context, loaded, given);
    const clock = new Stopwatch();
    const listed =
      given.scenarios === undefined ? undefined : await readScenarios(context, given.scenarios, map, given);
    const reading = clock.lap();
    return {
      async prepare(index, options, skip) {
        const most = options.eachEdge === true ? Infinity : Number(options.eachEdge);
        const { hierarchy, reason } = await chooseHierarchy(index, trips.count, listed?.count ?? most, options);
        const { starts, goals } = trips;
        const workload: TripsWorkload = { kind: 'whatif', map, streets: snapping?.streets, hierarchy, starts, goals };
        const { partCount } = spaceOf(map);
        context.preferInline(trips.count * partCount * (1 + (listed?.count ?? Math.min(most, partCount))), {
          whatif: whatifKind,
        });
        const { before, loads } = await findBaseline(context, workload, trips);
        const scenarios = listed ?? closures(map, loads, most);
        const blocks = Math.ceil(trips.count / BLOCK);
        const scope = scenarios.leftOut
          ? `Only the ${most} busiest were closed. A quieter one may hurt more, and --each-edge without a number closes all that are used`
          : undefined;
        let results: Results;
        const task: BatchTask<Batch, TripRange, TripsReply> = {
          workload: { ...workload, before } as TripsWorkload,
          batches: batchesOf(scenarios, blocks, skip),
          slice: ({ skipped, scenario }, from, to) => ({ from: skipped + from, to: skipped + to, scenario }),
          describe: ({ scenario }) => `the scenario ${scenarios.nameOf(scenario.number)}`,
        };
        return {
          snapping,
          method: { algorithm: hierarchy ? 'cch' : 'astar', reason, optimal: true },
          totals: { ...totalsOf(before), searched: 0 },
          async *answer(totals) {
            for await (const { reply } of orderedMap(context, task)) {
              totals.searched += reply.searched;
              yield reply;
            }
          },
          expected: () => scenarios.count * blocks,
          output: asFiles(async (spool) => {
            const open = async (path: OutputPath, fields: typeof CHANGE_FIELDS): Promise<TableOutput> => {
              const table = await TableOutput.open(path, format, fields, index.context);
              context.defer(table.close);
              return table;
            };
            const { scenarios: ofScenarios, page } = options.others;
            const tables = {
              scenarios: await open(ofScenarios, SCENARIO_FIELDS),
              changes: await open(claim(options.output), CHANGE_FIELDS),
            };
            results = await writeResults(spool, scenarios, trips, before, tables, pairs);
            const [{ addPictures, addPlaces }, { whatifPage, withoutRepeats }] = await Promise.all([
              import('./pictures.js'),
              import('../../report/whatif.js'),
            ]);
            await addPlaces([...results.worst, ...results.costliest], scenarios, map);
            if (!listed) [results.worst, results.costliest] = [results.worst, results.costliest].map(withoutRepeats);
            await addPictures(results.worst, scenarios, trips, map, snapping);
            for (const table of Object.values(tables)) await table.commit();
            const counts = {
              scenarios: scenarios.count,
              effective: results.effective,
              trips: trips.count,
              scope,
              costUnit: loaded.costUnit,
            };
            await writeWhole(page, whatifPage(counts, results, options.names));
          }),
          summarise: (common, { searched }) => ({
            ...common,
            ...results,
            worst: results.worst.map(withoutPicture),
            costliest: results.costliest.map(withoutPicture),
            scope,
            ...survey,
            trips: trips.count,
            scenarios: scenarios.count,
            searched,
            seconds: { ...common.seconds, changes: reading },
          }),
        };
      },
    };
  },
};

async function* batchesOf(scenarios: Scenarios, blocks: number, skip: number): AsyncGenerator<Batch> {
  for (let number = Math.floor(skip / blocks); number < scenarios.count; number++) {
    const skipped = Math.max(0, skip - number * blocks);
    yield { length: blocks - skipped, skipped, scenario: { number, changes: await scenarios.changesOf(number) } };
  }
}

function totalsOf({ status, cost }: Baseline): Totals {
  const totals = emptyTotals();
  for (let trip = 0; trip < status.length; trip++) {
    totals.statuses[STATUSES[status[trip]]]++;
    if (status[trip] === OK) addCost(totals.cost, cost[trip]);
  }
  return totals;
}

function withoutPicture({ picture: _, ...result }: ScenarioResult): Omit<ScenarioResult, 'picture'> {
  return result;
}
