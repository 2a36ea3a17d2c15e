import { basename } from 'node:path';
import { InputError, located, quote } from '../../base/errors.js';
import { resolve } from '../../base/option.js';
import { ticker } from '../../base/progress.js';
import { seededRandom } from '../../base/random.js';
import { escapeFormula } from '../../formats/csv-text.js';
import { inBlocks, type Target, writeWhole } from '../../formats/output.js';
import { named } from '../../formats/own-files.js';
import { type ReportFormatName, reportFormatOf } from '../../formats/reports/names.js';
import { endFields, fieldsOf, writePlace } from '../../formats/reports/route-fields.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import { extensionOf } from '../../formats/text-file.js';
import type { GridMap, RouteMap } from '../../map/map.js';
import type { Space } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import { JobContext, type JobOptions } from '../../pipeline/context.js';
import { type InputOptions, loadInputs } from '../../pipeline/inputs.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { createPlanner } from '../../pipeline/planner.js';
import { buildContextOf } from '../../pipeline/prepare.js';
import type { Place } from '../../routing/route-types.js';
import { suitsJps } from '../../search/grid/jps.js';
import { GENERATE_GROUPS } from './options.js';
import { type Drawn, SAMPLERS } from './samplers.js';

/** The arguments and options of `pathmill generate`, in camel case. Its `--help-all` explains each. */
export type GenerateOptions = OptionsOf<typeof GENERATE_GROUPS> &
  Omit<InputOptions, 'queries'> & { count: number; output: Target };

/** Writes seeded, solvable queries in a form that `run` reads. */
export async function generate(options: GenerateOptions): Promise<{ queries: number; seed: number }> {
  const { output, seed, count, by, buckets } = resolve(merged(GENERATE_GROUPS), options);
  if (count === undefined) throw new InputError('give --count');
  const format = reportFormatOf(output, options.outputFormat);
  const random = seededRandom(seed);
  const { map, files } = await loadInputs(options, [output]);
  const scen = options.scen || (typeof output === 'string' && extensionOf(output) === 'scen');
  const { cells } = spaceOf(map);
  if (scen && (!cells || cells.hasFloors || cells.floors[0].grid.frame))
    throw new InputError('a .scen file needs a grid of plain cells. Write CSV instead');
  if (by !== 'uniform' && spaceOf(map).hasNegativeCosts)
    throw new InputError(`--by ${by} has no meaning with negative costs`);
  if (scen && !suitsJps(map))
    options.onNote?.('the lengths hold under these rules, and other programs will assume the default ones');

  const tick = ticker(options);
  const sampler = SAMPLERS[by]({ map, random, count, buckets });
  async function* drawn(): AsyncGenerator<Drawn[]> {
    // Any other sampler grows a whole tree for a few queries.
    const most = by === 'uniform' ? 256 : 1;
    try {
      for (let done = 0; done < count; done += most) {
        await tick('queries', done, count);
        const batch: Drawn[] = [];
        while (batch.length < Math.min(most, count - done)) batch.push(sampler.next().value);
        yield batch;
      }
    } catch (error) {
      throw located(error, files[0]);
    }
  }

  if (scen) {
    const queries = by === 'uniform' ? withCosts(map, oneByOne(drawn()), options) : oneByOne(drawn());
    await writeWhole(
      named(output),
      inBlocks(scenarioLines(map as GridMap, basename(files[0]), queries)),
      options.signal,
    );
  } else await new JobContext(options).use((context) => writeQueries(context, options, format, map, drawn()));
  return { queries: count, seed };
}

async function writeQueries(
  context: JobContext,
  { output, by = 'uniform' }: GenerateOptions,
  format: ReportFormatName,
  map: RouteMap,
  batches: AsyncIterable<Drawn[]>,
): Promise<void> {
  const buckets = by === 'uniform' ? [] : [...fieldsOf('number', 'reference'), ...fieldsOf('integer', 'bucket')];
  const fields = [...fieldsOf('text', 'id'), ...endFields(map), ...buckets];
  const table = await TableOutput.open(named(output), format, fields, buildContextOf(context, 0));
  context.defer(table.close);
  const [{ row }, space] = [table, spaceOf(map)];
  let id = 0;
  for await (const batch of batches) {
    for (const { start, goal, cost = NaN, bucket = NaN } of batch) {
      row.digits(++id);
      for (const node of [start, goal]) writePlace(row, space, readable(space, space.originalOf(node)));
      if (by !== 'uniform') for (const value of [cost, bucket]) row.number(value);
      row.endRow();
    }
    if (table.isFull) await table.write();
  }
  await table.commit();
}

async function* oneByOne(batches: AsyncIterable<Drawn[]>): AsyncGenerator<Drawn> {
  for await (const batch of batches) yield* batch;
}

/** The node, unless its escaped id would be read back as another. */
function readable(space: Space, node: number): number {
  if (!space.hasIds || space.numberOf(node) >= 0) return node;
  const place = space.placeOf(node) as string;
  const written = escapeFormula(place);
  if (written === place || space.nodeNamed(written) < 0) return node;
  throw new InputError(
    `the node ${quote(place)} would be written as ${quote(written)}, which is another node. Rename one`,
  );
}

async function* scenarioLines(grid: GridMap, name: string, queries: AsyncIterable<Drawn>): AsyncGenerator<string> {
  yield 'version 1\n';
  for await (const { start, goal, cost = 0, bucket = Math.floor(cost / 4) } of queries) {
    yield `${[bucket, name.replace(/\s/g, ' '), grid.width, grid.height, spaceOf(grid).placeOf(start), spaceOf(grid).placeOf(goal), cost.toFixed(8)].flat().join('\t')}\n`;
  }
}

async function* withCosts(
  map: RouteMap,
  queries: AsyncIterable<Drawn>,
  { workers, signal }: JobOptions,
): AsyncGenerator<Drawn> {
  const planner = await createPlanner(map, {
    workers,
    algorithm: suitsJps(map) && map.nodeCount < 2 ** 26 ? 'jps' : 'astar',
  });
  async function* places(): AsyncGenerator<{ start: Place; goal: Place; drawn: Drawn }> {
    for await (const drawn of queries)
      yield { start: spaceOf(map).placeOf(drawn.start), goal: spaceOf(map).placeOf(drawn.goal), drawn };
  }
  try {
    for await (const { query, cost } of planner.routes(places(), { signal })) yield { ...query.drawn, cost };
  } finally {
    await planner.close();
  }
}
