import { InputError } from '../../base/errors.js';
import { npyHeader } from '../../base/npy.js';
import { textAt } from '../../base/text-column.js';
import { counted } from '../../base/wording.js';
import { checkNamedColumns, type Points, readPoints } from '../../formats/queries/points.js';
import type { Field } from '../../formats/reports/format.js';
import { geometryField } from '../../formats/reports/geometry-field.js';
import { type ReportFormatName, reportFormatOf } from '../../formats/reports/names.js';
import { copiedFields, detailFields, fieldsOf } from '../../formats/reports/route-fields.js';
import { wideJsonFrame } from '../../formats/reports/wide-json.js';
import { plainNumber } from '../../formats/table/numbers.js';
import { extensionOf } from '../../formats/text-file.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { everyNode, keptOf, namesOf, type Placed, placeSides } from '../../pipeline/by-source/side.js';
import { answeringBySource, watchSome, workOf } from '../../pipeline/by-source/sources.js';
import { JobContext } from '../../pipeline/context.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { asRows } from '../../pipeline/outputs.js';
import { type ReportJob, type ReportOptions, runPipeline } from '../../pipeline/pipeline.js';
import type { Summary } from '../../pipeline/summary.js';
import { pointCount } from '../../routing/many/ends.js';
import { type Choice, chooseNearMethod, chooseOneToMany, needsPlan, planPairs } from '../../routing/many/methods.js';
import { noteUnused } from '../../routing/methods.js';
import { modulePathOf } from '../../search/heuristics/module.js';
import type { IndexParts } from '../../search/index-parts.js';
import { type NearMatrixWorkload, nearKind } from './near-worker.js';
import { MATRIX_GROUPS } from './options.js';
import type { PairOutput } from './pair-writer.js';
import { type MatrixWorkload, matrixKind } from './worker.js';

/** The arguments and options of `pathmill matrix`, in camel case. Its `--help-all` explains each. */
export type MatrixOptions = OptionsOf<typeof MATRIX_GROUPS> & Omit<ReportOptions, 'queries'>;

/** The counts of sources and targets. Its `statuses` and `cost` are over the pairs. */
export interface MatrixSummary extends Summary {
  sources: number;
  targets: number;
  /** `search` adds up the selection of targets, and the workers' time before the costs became text. */
  seconds: Summary['seconds'] & { search: number };
}

/** Writes the cost from every source to every target, or only to those that are near. */
export async function matrix(options: MatrixOptions): Promise<MatrixSummary> {
  return new JobContext(options).use((context) => matrixIn(context, options));
}

export async function matrixIn(context: JobContext, options: MatrixOptions): Promise<MatrixSummary> {
  const { value, sum = [] } = options;
  const isArray = isNpy(options);
  if (isArray && !options.wide) throw new InputError('a .npy file has one number for each pair. Give --wide');
  checkMatrixOptions(options, isArray ? 'csv' : reportFormatOf(options.output, options.outputFormat));
  if (isArray && typeof fillOf(options) === 'string') throw new InputError('as .npy, --fill must be a number');
  const sums = value === undefined || value === 'cost' || sum.includes(value) ? options.sum : [...sum, value];
  return runPipeline(context, isArray ? { ...MATRIX, command: 'matrix as an array', format: 'csv' } : MATRIX, {
    ...options,
    sum: sums,
    algorithm: options.algorithm ?? 'auto',
  });
}

function isNpy({ output, outputFormat }: MatrixOptions): boolean {
  return outputFormat === undefined && typeof output === 'string' && extensionOf(output) === 'npy';
}

function fillOf({ fill }: OptionsOf<typeof MATRIX_GROUPS>): number | string | undefined {
  return typeof fill === 'string' && Number.isFinite(plainNumber(fill)) ? plainNumber(fill) : fill;
}

export function checkMatrixOptions(options: OptionsOf<typeof MATRIX_GROUPS>, format: ReportFormatName): void {
  const { wide, value, paths, edges, keep, sum, within, nearest, maxExpansions } = options;
  const isNear = within !== undefined || nearest !== undefined;
  if (isNear && maxExpansions !== undefined) throw new InputError('--within and --nearest take no --max-expansions');
  if (!wide && value !== undefined)
    throw new InputError('--value needs --wide. A long matrix has a column for each --sum');
  if (/^-?\d+$/.test(String(options.fill)) && !Number.isSafeInteger(Number(options.fill)))
    throw new InputError(`a whole --fill is at most ${Number.MAX_SAFE_INTEGER}, since a larger one would lose digits`);
  if (!wide && options.fill !== undefined)
    throw new InputError('--fill needs --wide. A long matrix has a status for each pair');
  if (typeof fillOf(options) === 'string' && format !== 'csv' && format !== 'tsv')
    throw new InputError(`as ${format}, --fill must be a number`);
  if (!wide) return;
  if (paths || edges || keep?.length || format === 'geojson')
    throw new InputError('--wide has room only for numbers, not for --paths, --edges, --keep or GeoJSON');
  if (isNear) throw new InputError('--wide has a cell for every pair, so it takes no --within or --nearest');
  if (format === 'json' && value !== undefined)
    throw new InputError('as JSON, --wide has a table for the cost and for each --sum. Leave out --value');
  if (format !== 'json' && sum?.length && value === undefined)
    throw new InputError('--wide has room for one table. Choose it with --value, or write -o FILE.json, which has all');
}

const MATRIX: ReportJob<MatrixOptions, MatrixSummary> = {
  command: 'matrix',
  schema: merged(MATRIX_GROUPS),
  unit: ['source', 'sources'],
  needs: { takesDeparture: true },
  files: ({ sources, targets }) => ({ 'source file': sources, 'target file': targets }),
  async open({ context, loaded: { map, files }, options: given, format }) {
    const from = given.sources === undefined ? everyNode(map, files[0]) : await readPoints(given.sources, map, given);
    const to = given.targets === undefined ? from : await readPoints(given.targets, map, { ...given, areGoals: true });
    checkNamedColumns([from, to], given);
    const [height, width] = [from.places.nodes.length, to.places.nodes.length];
    const isNear = given.within !== undefined || given.nearest !== undefined;
    const rows = isNear ? '' : `: ${counted(given.wide ? height : height * width, 'row')} to write`;
    given.onNote?.(`${counted(height, 'source')} and ${counted(width, 'target')}${rows}`);
    return {
      async prepare(index, options, skip, checkpoint) {
        const placed = await placeSides(map, from, to, options);
        // A report that was begun in checkpoint format 1 has no snap distances in its header.
        const snaps = [from, to].some(({ table }) => table?.locator.pointKinds.size) && checkpoint.format !== 1;
        const output = outputOf(placed, from, to, snaps, format, options);
        const { workload, ...choice } = await (isNear ? nearWorkload : fullWorkload)(
          index,
          placed,
          output,
          options,
          skip,
        );
        const { searchMs, ...answering } = answeringBySource(context, workload, from, to, skip);
        const isByPairs = workload.kind === 'near' ? workload.plan !== undefined : 'algorithm' in workload.method;
        if (!modulePathOf(options.heuristic) && !options.priority)
          context.preferInline(workOf(workload, width) * (isByPairs ? width : 1), {
            matrix: matrixKind,
            near: nearKind,
          });
        const selectionMs = 'selectionMs' in workload.method ? workload.method.selectionMs : 0;
        return {
          ...answering,
          output: options.wide
            ? asRows(
                wideFields(idsOf(to), format),
                isNpy(options)
                  ? { header: npyHeader([height, width]), footer: '' }
                  : format === 'json'
                    ? wideJsonFrame(idsOf(from), idsOf(to))
                    : undefined,
              )
            : asRows(output.fields),
          method: { ...choice, optimal: 'optimal' in workload.method ? workload.method.optimal : true },
          snapping: placed.snapping,
          summarise: (common) => ({
            ...common,
            ...placed.survey,
            sources: height,
            targets: width,
            seconds: { ...common.seconds, search: (selectionMs + searchMs()) / 1000 },
          }),
        };
      },
    };
  },
};

type Prepared = Omit<Choice<unknown>, 'method'> & { workload: MatrixWorkload | NearMatrixWorkload };

async function fullWorkload(
  index: IndexParts,
  { ends }: Placed,
  output: PairOutput,
  options: MatrixOptions,
  skip: number,
): Promise<Prepared> {
  const [height, width] = [ends.sources, ends.targets].map(pointCount);
  const needs = { ...options, trace: output.surface && ('whole' as const) };
  // By the time of day, a few guided searches from a source are quicker than its tree.
  const isGuided =
    spaceOf(ends.map).timetable && (options.algorithm === 'cch' || (options.algorithm === 'auto' && width <= 8));
  const { method, ...choice } = await (needsPlan(needs) || isGuided
    ? planPairs(index, ends, height * width, needs)
    : chooseOneToMany(index, ends, needs));
  const tables = options.wide ? tablesOf(ends.map, output.format, options) : undefined;
  const watched = watchSome(skip * width, height * width, options.verify);
  return {
    ...choice,
    workload: {
      kind: 'matrix',
      ends,
      method,
      output,
      tables,
      isArray: isNpy(options),
      fill: fillOf(options),
      length: height * (tables?.length ?? 1),
      watched,
    },
  };
}

async function nearWorkload(
  index: IndexParts,
  { ends }: Placed,
  output: PairOutput,
  options: MatrixOptions,
  skip: number,
): Promise<Prepared> {
  const { within = Infinity, nearest = Infinity, paths, edges, algorithm } = options;
  const [height, width] = [ends.sources, ends.targets].map(pointCount);
  const bounds = { within, nearest };
  const { method, ...choice } = await chooseNearMethod(index, ends, bounds, options);
  const showsRoutes = Boolean(paths || edges || output.surface);
  noteUnused('auto', options);
  if (!showsRoutes && needsPlan({ algorithm }))
    options.onNote?.(`${algorithm} finds one route at a time, so it is used only for --paths`);
  // Only an exact method finds the route that has the match's cost. A match is near, so plain A* is quick.
  const exact = {
    paths,
    edges,
    trace: 'whole' as const,
    onNote: options.onNote,
    algorithm: algorithm === 'auto' || algorithm === 'greedy' ? 'astar' : algorithm,
  };
  const plan = showsRoutes
    ? (await planPairs(index, ends, height * Math.min(nearest, width), exact)).method
    : undefined;
  return {
    ...choice,
    workload: {
      kind: 'near',
      ends,
      method,
      bounds,
      output,
      plan,
      length: height,
      watched: watchSome(skip, height, options.verify),
    },
  };
}

function outputOf(
  { ends: { map }, snapping }: Placed,
  from: Points,
  to: Points,
  snaps: boolean,
  format: ReportFormatName,
  options: MatrixOptions,
): PairOutput {
  const { wide, paths, edges } = options;
  const named = { format, sources: namesOf(from), targets: namesOf(to), snaps, paths, edges, round: options.round };
  if (wide) {
    // The workload is copied with every chunk, so it has the many fields of a wide matrix only if its rows need them.
    const isNamed = format === 'jsonl' || format === 'parquet';
    return {
      ...named,
      fields: isNamed ? wideFields(idsOf(to), format) : [],
    };
  }
  const { geometry, surface } = geometryField(map, format, paths === true, snapping, options);
  const first = [...fieldsOf('text', 'source', 'target', 'status'), ...fieldsOf('number', 'cost')];
  const distances = snaps ? fieldsOf('number', 'source_snap_distance', 'target_snap_distance') : [];
  const last = [
    ...distances,
    ...detailFields(map, { paths, edges }, [...first, ...distances, ...geometry]),
    ...geometry,
  ];
  const kept = [...keptOf('source', from), ...keptOf('target', to)];
  const fields = [...first, ...copiedFields(kept, 'point_', [...first, ...last]), ...last];
  return { ...named, fields, surface };
}

function idsOf({ ids, places }: Points): string[] {
  return Array.from(places.nodes, (_, i) => textAt(ids, i));
}

function wideFields(targets: string[], format: ReportFormatName): Field[] {
  const names = ['source', ...targets];
  if ((format === 'jsonl' || format === 'parquet') && new Set(names).size < names.length)
    throw new InputError(`as ${format}, --wide needs targets whose ids differ from each other and from "source"`);
  return names.map((name, i) => ({ name, type: i === 0 ? 'text' : 'number' }));
}

function tablesOf(
  map: RouteMap,
  format: ReportFormatName,
  { value, sum = [] }: MatrixOptions,
): MatrixWorkload['tables'] {
  if (format !== 'json') return [{ name: value ?? 'cost', measure: value === undefined ? -1 : sum.indexOf(value) }];
  const taken = fieldsOf('number', 'sources', 'targets', 'cost');
  const sums = detailFields(map, {}, taken).map(({ name }, measure) => ({ name, measure }));
  return [{ name: 'cost', measure: -1 }, ...sums];
}
