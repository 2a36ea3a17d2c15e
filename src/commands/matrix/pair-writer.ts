import { rounded } from '../../formats/number-text.js';
import type { Field, RowEncoder } from '../../formats/reports/format.js';
import { REPORT_FORMATS } from '../../formats/reports/formats.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import { DetailWriter, type RouteDetails, writeKept } from '../../formats/reports/route-fields.js';
import { roundDistance } from '../../map/spot.js';
import { OK, STATUSES } from '../../map/status.js';
import { type Names, validateSide } from '../../pipeline/by-source/side.js';
import type { MatrixEnds } from '../../routing/many/ends.js';
import { pointCount } from '../../routing/many/ends.js';
import type { Router } from '../../routing/router.js';

/** The rows of a long matrix. */
export interface PairOutput extends RouteDetails {
  format: ReportFormatName;
  fields: Field[];
  sources: Names;
  targets: Names;
  /** Whether they have snap distances. */
  snaps: boolean;
}

export function validateNames({ sources, targets }: Pick<PairOutput, 'sources' | 'targets'>, ends: MatrixEnds): void {
  validateSide(sources, pointCount(ends.sources));
  validateSide(targets, pointCount(ends.targets));
}

/** A pair's answer. */
export interface Pair {
  /** The spots that it uses. */
  start: number;
  goal: number;
  cost: number;
  sum(measure: number): number;
}

export class PairWriter {
  readonly row: RowEncoder;
  private readonly details?: DetailWriter;
  /** Write the snap distance of a source's spot, and of a target's. */
  private readonly snapWriters?: ((spot: number) => void)[];

  /** A `router` must have just answered each pair that is `ok`. */
  constructor(
    private readonly output: PairOutput,
    private readonly ends: MatrixEnds,
    router?: Router,
  ) {
    this.row = REPORT_FORMATS[output.format].encoder(output.fields);
    this.details = router && new DetailWriter(router, output, this.row);
    if (output.snaps) {
      this.snapWriters = [ends.sources, ends.targets].map(({ spots }) =>
        this.row.repeated(Float64Array.from(spots.node, (_, spot) => roundDistance(spots.distance?.[spot] ?? NaN))),
      );
    }
  }

  /** `target` is -1 in the row of a source that has none. */
  write(source: number, target: number, status: number, pair: Pair): void {
    const { row, snapWriters, details } = this;
    const { sources, targets, round } = this.output;
    row.textAt(sources.ids, source);
    target < 0 ? row.missing() : row.textAt(targets.ids, target);
    row.word(STATUSES[status]);
    row.number(rounded(pair.cost, round));
    for (const { values, type } of sources.kept) writeKept(row, values, source, type);
    for (const { values, type } of targets.kept) target < 0 ? row.missing() : writeKept(row, values, target, type);
    if (snapWriters) {
      snapWriters[0](pair.start);
      target < 0 ? row.missing() : snapWriters[1](pair.goal);
    }
    if (details) {
      details.write(status === OK, NaN);
      details.writeGeometry(status === OK);
    } else
      for (let m = 0; m < this.ends.arcSums.length; m++) row.number(status === OK ? rounded(pair.sum(m), round) : NaN);
    row.endRow();
  }
}
