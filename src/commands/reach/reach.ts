import { InputError } from '../../base/errors.js';
import { checkNamedColumns, readPoints, unnamedPoints } from '../../formats/queries/points.js';
import { geometryField } from '../../formats/reports/geometry-field.js';
import { copiedFields, fieldsOf } from '../../formats/reports/route-fields.js';
import type { Network } from '../../map/network.js';
import { spaceOf } from '../../map/spaces.js';
import { everyNode, keptOf, namesOf, placeSides } from '../../pipeline/by-source/side.js';
import { answeringBySource, watchSome, workOf } from '../../pipeline/by-source/sources.js';
import { JobContext } from '../../pipeline/context.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { asRows } from '../../pipeline/outputs.js';
import { type CommonOptions, type ReportJob, runPipeline } from '../../pipeline/pipeline.js';
import type { Summary } from '../../pipeline/summary.js';
import { areaRules } from '../../report/reached-area.js';
import type { MatrixEnds } from '../../routing/many/ends.js';
import { inbound } from '../../routing/many/ends.js';
import { chooseNearMethod } from '../../routing/many/methods.js';
import type { NodeAmounts } from '../../routing/many/range-totals.js';
import { nodeAmounts } from '../../routing/many/range-totals.js';
import { REACH_GROUPS } from './options.js';
import { type ReachWorkload, reachKind } from './worker.js';

/** The arguments and options of `pathmill reach`, in camel case. Its `--help-all` explains each. */
export type ReachOptions = OptionsOf<typeof REACH_GROUPS> & Omit<CommonOptions, 'queries'> & { within: number[] };

/** `statuses` count the sources. */
export interface ReachSummary extends Summary {
  sources: number;
  targets: number;
}

/** Writes how many targets each source reaches within each limit, and as GeoJSON the area that it reaches. */
export async function reach(options: ReachOptions): Promise<ReachSummary> {
  return new JobContext(options).use((context) => reachIn(context, options));
}

export async function reachIn(context: JobContext, options: ReachOptions): Promise<ReachSummary> {
  checkReachOptions(options);
  return runPipeline(context, REACH, { ...options, algorithm: options.algorithm ?? 'auto' });
}

export function checkReachOptions({ within, count, targets }: OptionsOf<typeof REACH_GROUPS>): void {
  if (!within?.length) throw new InputError('give --within, one or more limits of cost');
  if (count?.length && targets === undefined)
    throw new InputError('--count names a column of --targets, so give those too');
}

const MARGIN_METRES = 100;
const SCHEMA = merged(REACH_GROUPS);

const REACH: ReportJob<ReachOptions, ReachSummary> = {
  command: 'reach',
  schema: SCHEMA,
  unit: ['source', 'sources'],
  needs: { takesDeparture: true },
  files: ({ sources, targets }) => ({ 'source file': sources, 'target file': targets }),
  async open({ context, loaded: { map, files }, options: given, format }) {
    const from = given.sources === undefined ? everyNode(map, files[0]) : await readPoints(given.sources, map, given);
    const to =
      given.targets === undefined
        ? unnamedPoints(map)
        : await readPoints(given.targets, map, { ...given, keep: undefined, areGoals: true }, given.count);
    if (given.inbound && spaceOf(map).timetable)
      throw new InputError(
        '--inbound takes no departure, since its routes start all over the map. Choose one time of day with --speed-column',
      );
    checkNamedColumns([from, to], { columns: given.columns });
    checkNamedColumns([from], { keep: given.keep });
    if (format === 'geojson' && spaceOf(map).hasNegativeCosts)
      throw new InputError('an area has no meaning with negative costs');
    return {
      async prepare(index, options, skip) {
        const { snapping, survey, ...placed } = await (options.inbound
          ? placeSides(map, to, from, options)
          : placeSides(map, from, to, options));
        const ends = options.inbound ? inbound(placed.ends) : placed.ends;
        const margin = options.margin ?? MARGIN_METRES / (map.crs?.metresPerUnit || 1);
        const limits = [...new Set(options.within)];
        const { geometry, surface } = geometryField(map, format, false, snapping, options);
        const first = [
          ...fieldsOf('text', 'source'),
          ...fieldsOf('number', 'within'),
          ...fieldsOf('text', 'status'),
          ...fieldsOf('integer', 'targets'),
        ];
        const totals = copiedFields(to.amounts, 'total_', [...first, ...geometry]).flatMap(({ name }) =>
          fieldsOf('number', name),
        );
        const kept = copiedFields(keptOf('source', from), 'point_', [...first, ...totals]);
        const fields = [...first, ...totals, ...kept, ...geometry];

        const bounds = { within: Math.max(...limits), nearest: Infinity, isUnordered: true };
        const { method, ...choice } = await chooseNearMethod(index, ends, bounds, options);
        const length = from.places.nodes.length;
        const counts = to.amounts.map(({ values }) => values);
        const workload: ReachWorkload = {
          kind: 'reach',
          ends,
          method,
          bounds,
          length,
          watched: watchSome(skip, length, options.verify),
          format,
          fields,
          sources: namesOf(from),
          limits,
          counts,
          // Chains give totals and no costs, so nothing of them could be verified.
          atNodes: options.verify ? undefined : amountsAtNodes(ends, method, counts),
          area: surface && areaRules(ends, margin, surface),
        };
        // An area takes as long as tens of thousands of rows.
        context.preferInline(workOf(workload, limits.length * (surface ? 20_000 : 1)), { reach: reachKind });
        return {
          ...answeringBySource(context, workload, from, to, skip),
          output: asRows(fields),
          method: { ...choice, optimal: true },
          snapping,
          summarise: (common) => ({
            ...common,
            ...survey,
            cost: undefined,
            sources: length,
            targets: to.places.nodes.length,
          }),
        };
      },
    };
  },
};

/** Finding a graph's chains takes about as long as one source's search for each of so many nodes. */
const NODES_PER_SOURCE = 500;

function amountsAtNodes(
  { map, backward, sources }: MatrixEnds,
  method: ReachWorkload['method'],
  counts: Float64Array[],
): NodeAmounts | undefined {
  const targetAt = method.name === 'near' && !method.labels ? method.index.targetAt : undefined;
  const repays = NODES_PER_SOURCE * sources.spots.node.length >= map.nodeCount;
  if (!targetAt || !repays || spaceOf(map).cells || spaceOf(map).timetable) return undefined;
  return nodeAmounts((backward ?? map) as Network, targetAt, counts);
}
