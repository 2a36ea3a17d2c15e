import type { Handler, WorkloadKind } from '../../batch/workers.js';
import type { Field } from '../../formats/reports/format.js';
import { REPORT_FORMATS } from '../../formats/reports/formats.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import { writeKept } from '../../formats/reports/route-fields.js';
import { spaceOf } from '../../map/spaces.js';
import { judgeStart, OK, STATUSES } from '../../map/status.js';
import { finderFor, type NearWorkload } from '../../pipeline/by-source/finder.js';
import { type Names, validateSide } from '../../pipeline/by-source/side.js';
import { answerRange, type SourceRange, type SourcesReply, validation } from '../../pipeline/by-source/sources.js';
import { type AreaRules, areaFinder } from '../../report/reached-area.js';

export interface ReachWorkload extends NearWorkload {
  kind: 'reach';
  format: ReportFormatName;
  fields: Field[];
  sources: Names;
  limits: number[];
  /** For each `--count`, its value at each target. */
  counts: Float64Array[];
  /** Set if each row has its area. */
  area?: AreaRules;
}

export const reachKind: WorkloadKind<ReachWorkload, SourceRange, SourcesReply> = {
  attach,
  validate(workload) {
    validation.validate(workload);
    validateSide(workload.sources, workload.length);
  },
  validateInput: validation.validateInput,
};

async function attach(workload: ReachWorkload): Promise<Handler<SourceRange, SourcesReply>> {
  const { ends, sources, limits, counts } = workload;
  const find = finderFor(workload);
  const row = REPORT_FORMATS[workload.format].encoder(workload.fields);
  const areaOf = workload.area && (await areaFinder(ends, workload.area));

  const answerSource = (source: number, end: number, reply: SourcesReply): void => {
    const status = judgeStart(spaceOf(ends.map), ends.sources.spots.node[ends.sources.firstSpot[source]]);
    const matches = find(source, end, reply);
    const { order, costs, targets } = matches;
    reply.statuses[status]++;
    for (const within of limits) {
      const most = matches.slack(within);
      let reached = 0;
      for (let i = 0; i < order.length; i++) reached += +(costs.items[order.items[i]] <= most);
      row.textAt(sources.ids, source);
      row.number(within);
      row.word(STATUSES[status]);
      row.number(status === OK ? reached : NaN);
      for (const values of counts) {
        let total = 0;
        for (let i = 0; i < order.length; i++)
          if (costs.items[order.items[i]] <= most) total += values[targets.items[order.items[i]]];
        row.number(status === OK ? total : NaN);
      }
      for (const { values, type } of sources.kept) writeKept(row, values, source, type);
      if (areaOf) row.geometry(status === OK ? areaOf(source, most) : undefined);
      row.endRow();
    }
  };
  return { answer: (range) => answerRange(range, row, (source, reply) => answerSource(source, range.to, reply)) };
}
