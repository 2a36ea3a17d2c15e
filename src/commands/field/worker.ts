import type { Handler, WorkloadKind } from '../../batch/workers.js';
import { rounded } from '../../formats/number-text.js';
import type { Field } from '../../formats/reports/format.js';
import { REPORT_FORMATS } from '../../formats/reports/formats.js';
import { GeometryWriter, type Surface } from '../../formats/reports/geometry-field.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import { writeKept, writePlace } from '../../formats/reports/route-fields.js';
import { spaceOf } from '../../map/spaces.js';
import { OK, STATUSES, UNREACHABLE } from '../../map/status.js';
import { type Names, validateSide } from '../../pipeline/by-source/side.js';
import {
  answerRange,
  firstWatched,
  type SourceRange,
  type SourcesReply,
  type SourcesWorkload,
  tally,
  validation,
} from '../../pipeline/by-source/sources.js';
import { pointCount } from '../../routing/many/ends.js';
import type { NearestLabels } from '../../routing/many/nearest-labels.js';
import { NextStep } from '../../routing/many/next-step.js';
import type { TargetIndex } from '../../routing/many/target-index.js';

/** The search is done before the workload starts, so workers only make its rows. */
export interface FieldWorkload extends SourcesWorkload {
  kind: 'field';
  labels: NearestLabels;
  index?: TargetIndex;
  /** The place that each source is. */
  places: Int32Array;
  targets: Names;
  format: ReportFormatName;
  fields: Field[];
  round?: number;
  /** Set if each row has its point. */
  surface?: Surface;
}

export const fieldKind: WorkloadKind<FieldWorkload, SourceRange, SourcesReply> = {
  attach,
  validate(workload) {
    validation.validate(workload);
    validateSide(workload.targets, pointCount(workload.ends.targets));
  },
  validateInput: validation.validateInput,
};

async function attach(workload: FieldWorkload): Promise<Handler<SourceRange, SourcesReply>> {
  const { ends, places, targets, surface, watched } = workload;
  const space = spaceOf(ends.map);
  const step = new NextStep(ends, workload.labels, workload.index);
  const row = REPORT_FORMATS[workload.format].encoder(workload.fields);
  const geometries = surface && new GeometryWriter(surface);
  const answerPlace = (source: number, reply: SourcesReply): void => {
    step.find(source);
    const { target, cost, sums } = step;
    const status = target < 0 ? UNREACHABLE : OK;
    tally(reply, status, cost);
    if (status === OK && watched[firstWatched(watched, source)] === source) reply.watched.push([source, target, cost]);
    writePlace(row, space, places[source]);
    status === OK ? row.textAt(targets.ids, target) : row.missing();
    row.word(STATUSES[status]);
    row.number(rounded(cost, workload.round));
    writePlace(row, space, step.next);
    for (const { values, type } of targets.kept) status === OK ? writeKept(row, values, target, type) : row.missing();
    for (let m = 0; m < sums.length; m++) row.number(status === OK ? rounded(sums[m], workload.round) : NaN);
    if (geometries) row.geometry(geometries.point([space.xOf(places[source]), space.yOf(places[source])]));
    row.endRow();
  };
  return { answer: (range) => answerRange(range, row, answerPlace) };
}
