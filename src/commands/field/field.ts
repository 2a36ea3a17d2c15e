import { sharedCopy } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import { checkNamedColumns, readPoints, unnamedPoints } from '../../formats/queries/points.js';
import { geometryField } from '../../formats/reports/geometry-field.js';
import { copiedFields, detailFields, fieldsOf, placeFields } from '../../formats/reports/route-fields.js';
import { spaceOf } from '../../map/spaces.js';
import { keptOf, namesOf, placeSides } from '../../pipeline/by-source/side.js';
import { answeringBySource, watchSome } from '../../pipeline/by-source/sources.js';
import { JobContext } from '../../pipeline/context.js';
import { merged } from '../../pipeline/options.js';
import { asRows } from '../../pipeline/outputs.js';
import { type ReportJob, runPipeline } from '../../pipeline/pipeline.js';
import { labelNearest } from '../../routing/many/nearest-labels.js';
import { indexTargets } from '../../routing/many/target-index.js';
import { FIELD_GROUPS, type FieldOptions, type FieldSummary } from './options.js';
import { isSurfaceName, SURFACE } from './surface.js';
import { type FieldWorkload, fieldKind } from './worker.js';

/** Writes, for every node or free cell, its nearest target, the cost from there and the next step. */
export async function field(options: FieldOptions): Promise<FieldSummary> {
  if (options.targets === undefined) throw new InputError('give --targets');
  const isSurface = options.outputFormat === undefined && isSurfaceName(options.output);
  return new JobContext(options).use((context) => runPipeline(context, isSurface ? SURFACE : FIELD, options));
}

const FIELD: ReportJob<FieldOptions, FieldSummary> = {
  command: 'field',
  schema: merged(FIELD_GROUPS),
  unit: ['row', 'rows'],
  files: ({ targets }) => ({ 'target file': targets }),
  async open({ context: jobContext, loaded: { map }, options: given, format }) {
    const [from, to] = [unnamedPoints(map), await readPoints(given.targets, map, given)];
    checkNamedColumns([to], given);
    return {
      async prepare({ context }, options, skip) {
        const { ends, snapping, survey } = await placeSides(map, from, to, options);
        const { geometry, surface } = geometryField(map, format, false, snapping, options);
        const first = [
          ...placeFields(map),
          ...fieldsOf('text', 'target', 'status'),
          ...fieldsOf('number', 'cost'),
          ...placeFields(map, 'next'),
        ];
        const last = [...detailFields(map, {}, [...first, ...geometry]), ...geometry];
        const fields = [...first, ...copiedFields(keptOf('target', to), 'point_', [...first, ...last]), ...last];
        const places = sharedCopy(from.places.nodes);
        const workload: FieldWorkload = {
          kind: 'field',
          ends,
          labels: await labelNearest(ends, 1, Infinity, true, context),
          index: spaceOf(map).isExtract ? indexTargets(ends) : undefined,
          places,
          length: places.length,
          watched: watchSome(skip, places.length, options.verify),
          targets: namesOf(to),
          format,
          fields,
          round: options.round,
          surface,
        };
        jobContext.preferInline(10 * places.length, { field: fieldKind });
        return {
          ...answeringBySource(jobContext, workload, from, to, skip),
          output: asRows(fields),
          method: { algorithm: 'labels', optimal: true },
          snapping,
          summarise: (common) => ({ ...common, ...survey, targets: to.places.nodes.length }),
        };
      },
    };
  },
};
