import type { Handler, JobKind } from '../../batch/workers.js';
import type { Field, Geometry } from '../../formats/reports/format.js';
import { REPORT_FORMATS } from '../../formats/reports/formats.js';
import { GeometryWriter, onSurface, type Surface } from '../../formats/reports/geometry-field.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import { writeKept } from '../../formats/reports/route-fields.js';
import { judgeStart, OK, STATUSES } from '../../map/status.js';
import { finderFor, type NearJob } from '../../pipeline/by-source/finder.js';
import type { Names } from '../../pipeline/by-source/side.js';
import { validateSide } from '../../pipeline/by-source/side.js';
import { answerRange, type SourceRange, type SourcesReply, validation } from '../../pipeline/by-source/sources.js';
import { type Entrances, Reached } from '../../routing/many/reached.js';

export interface ReachJob extends NearJob {
  kind: 'reach';
  format: ReportFormatName;
  fields: Field[];
  sources: Names;
  limits: number[];
  /** For each `--count`, its value at each target. */
  counts: Float64Array[];
  /** Set if each row has its area. A grid has no entrances. */
  area?: { entrances?: Entrances; margin: number; surface: Surface };
}

export const reachKind: JobKind<ReachJob, SourceRange, SourcesReply> = {
  attach,
  validate(job) {
    validation.validate(job);
    validateSide(job.sources, job.length);
  },
  validateInput: validation.validateInput,
};

async function attach(job: ReachJob): Promise<Handler<SourceRange, SourcesReply>> {
  const { ends, sources, limits, counts } = job;
  const find = finderFor(job);
  const row = REPORT_FORMATS[job.format].encoder(job.fields);
  const areaOf = job.area && (await areaFinder(job, job.area));

  const answerSource = (source: number, end: number, reply: SourcesReply): void => {
    const status = judgeStart(ends.map, ends.sources.spots.node[ends.sources.firstSpot[source]]);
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

async function areaFinder(
  { ends }: ReachJob,
  { entrances, margin, surface }: NonNullable<ReachJob['area']>,
): Promise<(source: number, within: number) => Geometry | undefined> {
  const { areaOfCells, areaOfLines } = await import('../../report/areas.js');
  const { map } = ends;
  const reached = new Reached(ends);
  const geometries = new GeometryWriter(surface);
  if (map.kind === 'grid') return (source, within) => geometries.area(areaOfCells(map, reached.cells(source, within)));
  return (source, within) => {
    const lines = reached.lines(source, within, entrances as Entrances, surface.spherical);
    return geometries.area(
      areaOfLines(
        lines.map((line) => onSurface(line, surface)),
        margin,
        surface.inDegrees,
      ),
    );
  };
}
