import type { Handler, WorkloadKind } from '../../batch/workers.js';
import type { Field } from '../../formats/reports/format.js';
import { REPORT_FORMATS } from '../../formats/reports/formats.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import { writeKept } from '../../formats/reports/route-fields.js';
import { spaceOf } from '../../map/spaces.js';
import { ANY_WAY } from '../../map/spot.js';
import { judgeStart, OK, STATUSES } from '../../map/status.js';
import { finderFor, type NearWorkload } from '../../pipeline/by-source/finder.js';
import { type Names, validateSide } from '../../pipeline/by-source/side.js';
import { answerRange, type SourceRange, type SourcesReply, validation } from '../../pipeline/by-source/sources.js';
import { type AreaRules, areaFinder } from '../../report/reached-area.js';
import { SideSeeds, tieTolerance } from '../../routing/many/ends.js';
import { withSlack } from '../../routing/many/matches.js';
import type { NodeAmounts } from '../../routing/many/range-totals.js';
import { RangeTotals } from '../../routing/many/range-totals.js';

export interface ReachWorkload extends NearWorkload {
  kind: 'reach';
  format: ReportFormatName;
  fields: Field[];
  sources: Names;
  limits: number[];
  /** For each `--count`, its value at each target. */
  counts: Float64Array[];
  /** Set if the targets and their counts can be added up by chains of nodes. */
  atNodes?: NodeAmounts;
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
  const find = totalsFinder(workload);
  const row = REPORT_FORMATS[workload.format].encoder(workload.fields);
  const areaOf = workload.area && (await areaFinder(ends, workload.area));

  const answerSource = (source: number, end: number, reply: SourcesReply): void => {
    const status = judgeStart(spaceOf(ends.map), ends.sources.spots.node[ends.sources.firstSpot[source]]);
    const totalOf = find(source, end, reply);
    reply.statuses[status]++;
    for (const within of limits) {
      const most = withSlack(within, tieTolerance(ends));
      row.textAt(sources.ids, source);
      row.number(within);
      row.word(STATUSES[status]);
      for (let amount = 0; amount <= counts.length; amount++) row.number(status === OK ? totalOf(amount, most) : NaN);
      for (const { values, type } of sources.kept) writeKept(row, values, source, type);
      if (areaOf) row.geometry(status === OK ? areaOf(source, most) : undefined);
      row.endRow();
    }
  };
  return { answer: (range) => answerRange(range, row, (source, reply) => answerSource(source, range.to, reply)) };
}

/** Amount 0 is the number of targets, and the others are the counts. */
type TotalOf = (amount: number, limit: number) => number;

function totalsFinder(workload: ReachWorkload): (source: number, end: number, reply: SourcesReply) => TotalOf {
  const { ends, counts, atNodes, bounds } = workload;
  const { firstSpot } = ends.sources;
  const [find, seeds] = [finderFor(workload), new SideSeeds(ends, 'sources')];
  const range = atNodes && new RangeTotals(atNodes, withSlack(bounds.within, tieTolerance(ends)));
  return (source, end, reply) => {
    const isPlain =
      firstSpot[source + 1] === firstSpot[source] + 1 && seeds.of(firstSpot[source]).spot.ways === ANY_WAY;
    if (range && isPlain) {
      range.search(seeds);
      return (amount, limit) => range.total(amount, limit);
    }
    const { order, costs, targets } = find(source, end, reply);
    return (amount, limit) => {
      const values = counts[amount - 1];
      let total = 0;
      for (let i = 0; i < order.length; i++)
        if (costs.items[order.items[i]] <= limit) total += amount === 0 ? 1 : values[targets.items[order.items[i]]];
      return total;
    };
  };
}
