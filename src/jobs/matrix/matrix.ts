import { batchOf } from '../../batch/ordered-map.js';
import { InputError, located } from '../../errors.js';
import { allPoints, checkNamedColumns, type Points, readPoints } from '../../formats/queries/points.js';
import type { Field } from '../../formats/reports/format.js';
import { copiedFields, detailFields, fieldsOf } from '../../formats/reports/route-fields.js';
import { sharedCopy } from '../../map/arrays.js';
import { Locator } from '../../map/locator.js';
import type { RouteMap } from '../../map/map.js';
import { Placer } from '../../map/placer.js';
import { seededRandom } from '../../map/random.js';
import { LEADS_IN, LEADS_OUT } from '../../map/snap/fragments.js';
import { textAt } from '../../map/text-column.js';
import { counted } from '../../report/wording.js';
import { Connector } from '../../search/connector.js';
import { JobContext } from '../context.js';
import { MATRIX_GROUPS, merged, type OptionsOf } from '../options.js';
import { type ReportJob, type ReportOptions, runPipeline } from '../pipeline.js';
import { prepareSnapping } from '../snapping.js';
import type { Summary } from '../summary.js';
import { addTotals, emptyTotals, type Totals } from '../totals.js';
import { placeAt, type Sampled } from '../verify.js';
import { chooseMatrixMethod } from './method.js';
import { placeSide } from './side.js';
import { Survey } from './survey.js';
import type { MatrixJob, MatrixReply, SourceRange } from './worker.js';

export type MatrixOptions = OptionsOf<typeof MATRIX_GROUPS> & Omit<ReportOptions, 'queries'>;

export interface MatrixSummary extends Summary {
  sources: number;
  targets: number;
  /** `search` adds up the selection of targets, and the workers' time before the costs became text. */
  seconds: Summary['seconds'] & { search: number };
}

/** Writes the cost from every source to every target. */
export async function matrix(options: MatrixOptions): Promise<MatrixSummary> {
  if (options.wide && (options.paths || options.edges || options.sum?.length || options.keep?.length))
    throw new InputError('--wide has room only for costs, not for --paths, --edges, --sum or --keep');
  return new JobContext(options).use((context) =>
    runPipeline(context, MATRIX, { ...options, algorithm: options.algorithm ?? 'auto' }),
  );
}

const MATRIX: ReportJob<MatrixOptions, { length: number }, SourceRange, MatrixReply, Totals, MatrixSummary> = {
  command: 'matrix',
  schema: merged(MATRIX_GROUPS),
  unit: ['source', 'sources'],
  files: ({ sources, targets }) => ({ 'source file': sources, 'target file': targets }),

  async open({ context, loaded: { map }, options: given, format }) {
    const from = given.sources === undefined ? everyNode(map, given.map) : await readPoints(given.sources, map, given);
    const to = given.targets === undefined ? from : await readPoints(given.targets, map, given);
    checkNamedColumns([from, to], given);
    const [height, width] = [from.places.nodes.length, to.places.nodes.length];
    given.onNote?.(
      `${counted(height, 'source')} and ${counted(width, 'target')}: ${counted(given.wide ? height : height * width, 'row')} to write`,
    );
    const locator = new Locator(map);
    for (const { table } of [from, to])
      for (const degrees of table?.locator.pointKinds ?? []) locator.expectPoints(degrees);

    return {
      async prepare(index, options, skip, checkpointFormat) {
        const snapping = await prepareSnapping(locator, options);
        // A report that was begun in checkpoint format 1 has no snap distances in its header.
        const snaps = snapping !== undefined && checkpointFormat !== 1;
        const fields = fieldsOfMatrix(map, from, to, snaps, options);
        const streets = snapping?.streets;
        const placer = new Placer(map, snapping);
        const [sources, targets] = [placeSide(from, placer, LEADS_OUT), placeSide(to, placer, LEADS_IN)];
        const survey = new Survey(map, placer, new Connector(map, streets), options.onNote).of(
          { ...from, side: sources },
          { ...to, side: targets },
        );
        const ends = { map, streets, sources: sources.spots, targets: targets.spots };
        const { method, ...choice } = await chooseMatrixMethod(context, index, ends, options);
        const watched = samplePairs(skip * width, height * width, options.verify ?? 0);
        const { wide, paths, edges } = options;
        const job: MatrixJob = {
          kind: 'matrix',
          map,
          streets,
          sources,
          targets,
          method,
          format,
          fields: wide ? [] : fields,
          wide,
          paths,
          edges,
          snaps,
          watched,
        };
        const sample: Sampled[] = [];
        let searchMs = 'selectionMs' in method ? method.selectionMs : 0;
        return {
          task: {
            job,
            batches: batchOf({ length: height - skip }),
            slice: (_, first, end) => ({ from: skip + first, to: skip + end }),
            describe: (_, source) => `source ${textAt(from.ids, skip + source)}`,
          },
          fields,
          method: { ...choice, optimal: 'optimal' in method ? method.optimal : true },
          snapping,
          totals: emptyTotals(),
          add(totals, _batch, _first, reply) {
            addTotals(totals, reply.statuses, reply.cost);
            for (const [pair, cost] of reply.watched)
              sample.push(sampledPair(from, Math.floor(pair / width), to, pair % width, cost));
            searchMs += reply.searchMs;
          },
          expected: () => height,
          sample,
          summarise: (common) => ({
            ...common,
            ...survey,
            sources: height,
            targets: width,
            seconds: { ...common.seconds, search: searchMs / 1000 },
          }),
        };
      },
    };
  },
};

function everyNode(map: RouteMap, path: string): Points {
  try {
    return allPoints(map);
  } catch (error) {
    throw located(error, path);
  }
}

function fieldsOfMatrix(
  map: RouteMap,
  sources: Points,
  targets: Points,
  snaps: boolean,
  { wide, paths, edges }: MatrixOptions,
): Field[] {
  if (wide) {
    const columns = Array.from(
      targets.places.nodes,
      (_, target): Field => ({ name: textAt(targets.ids, target), type: 'number' }),
    );
    return [{ name: 'source', type: 'text' }, ...columns];
  }
  const first = [...fieldsOf('text', 'source', 'target', 'status'), ...fieldsOf('number', 'cost')];
  const distances = snaps ? fieldsOf('number', 'source_snap_distance', 'target_snap_distance') : [];
  const last = [...distances, ...detailFields(map, { paths, edges }, [...first, ...distances])];
  const kept = [
    ...sources.kept.map(({ name }) => `source_${name}`),
    ...targets.kept.map(({ name }) => `target_${name}`),
  ];
  return [...first, ...copiedFields(kept, 'point_', [...first, ...last]), ...last];
}

function sampledPair(sources: Points, source: number, targets: Points, target: number, cost: number): Sampled {
  const name = `${textAt(sources.ids, source)} to ${textAt(targets.ids, target)}`;
  return { start: placeAt(sources.places, source), goal: placeAt(targets.places, target), cost, name };
}

/** One from each of `count` equal stretches of the pairs. */
function samplePairs(first: number, end: number, wanted: number): Float64Array {
  const random = seededRandom(0);
  const count = Math.min(wanted, end - first);
  const edge = (i: number): number => first + Math.floor((i * (end - first)) / count);
  return sharedCopy(Float64Array.from({ length: count }, (_, i) => edge(i) + random(edge(i + 1) - edge(i))));
}
