// The rows of a report of routes: their columns, and a worker's way to write them.

import { lend } from '../../base/lent-bytes.js';
import type { Notes } from '../../base/progress.js';
import { isBlank } from '../../base/text-column.js';
import type { ValueType } from '../../formats/layers/values.js';
import { rounded } from '../../formats/number-text.js';
import type { Queries, QueryStream } from '../../formats/queries/query-list.js';
import type { Field, RowEncoder } from '../../formats/reports/format.js';
import { REPORT_FORMATS } from '../../formats/reports/formats.js';
import { geometryField } from '../../formats/reports/geometry-field.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import {
  copiedFields,
  DetailWriter,
  detailFields,
  endFields,
  fieldsOf,
  type RouteDetails,
  writeEnd,
  writeKept,
} from '../../formats/reports/route-fields.js';
import type { Locator } from '../../map/locator.js';
import type { Snapping } from '../../map/roads/snap/snapping.js';
import { roundDistance } from '../../map/spot.js';
import { STATUSES } from '../../map/status.js';
import { ANSWER, STRIDE } from '../../routing/answers.js';
import type { PlaceRouter } from '../../routing/place-router.js';
import type { RouteSink } from '../../routing/solver.js';

export interface RowOutput extends RouteDetails {
  as: 'rows';
  format: ReportFormatName;
  fields: Field[];
  /** Whether the rows have snap distances. */
  snaps: boolean;
  /** The types of the copied columns. */
  types: (ValueType | undefined)[];
  /** In a study, the values that name the configuration. Each row ends with them, and with the study's measures. */
  labels?: (string | number)[];
  /** The configuration's name, which comes after the labels. */
  configuration?: string;
}

/** The report of a file of queries. `added` are the columns that a study adds. */
export function rowOutput(
  { locator, ownColumns, keptColumns = [], hasNames, legsEach }: Omit<QueryStream, 'batches'> & { locator: Locator },
  format: ReportFormatName,
  options: RouteDetails & Notes,
  snapping: Snapping | undefined,
  added: Field[] = [],
): RowOutput {
  const { paths, edges, timing } = options;
  const { geometry, surface } = geometryField(locator.map, format, paths === true, snapping, options);
  const trailing = [...added, ...geometry];
  const snaps = locator.pointKinds.size > 0;
  const first = [
    ...fieldsOf('text', 'id'),
    ...endFields(locator.map, hasNames),
    ...fieldsOf('text', 'status'),
    ...fieldsOf('number', 'cost'),
    ...fieldsOf('integer', 'expanded', 'generated', 'reopened'),
    ...fieldsOf('text', ...ownColumns),
    ...(legsEach ? [...fieldsOf('integer', 'leg'), ...fieldsOf('number', 'total')] : []),
  ];
  const distances = snaps ? fieldsOf('number', 'start_snap_distance', 'goal_snap_distance') : [];
  const last = [
    ...distances,
    ...detailFields(locator.map, { paths, edges, timing }, [...first, ...distances, ...trailing]),
    ...trailing,
  ];
  const fields = [...first, ...copiedFields(keptColumns, 'query_', [...first, ...last]), ...last];
  return {
    as: 'rows',
    format,
    fields,
    types: [...ownColumns.map(() => undefined), ...keptColumns.map(({ type }) => type)],
    snaps,
    paths,
    edges,
    timing,
    round: options.round,
    surface,
  };
}

export class RowSink implements RouteSink<Queries> {
  private readonly row: RowEncoder;
  private readonly details: DetailWriter;

  constructor(
    private readonly output: RowOutput,
    private readonly places: PlaceRouter,
  ) {
    this.row = REPORT_FORMATS[output.format].encoder(output.fields);
    this.details = new DetailWriter(places.router, output, this.row);
  }

  get bytes(): number {
    return this.row.length;
  }

  add(
    { first, ids, start, goal, legs, copied, optimal }: Queries,
    index: number,
    answers: Float64Array,
    found: boolean,
  ): void {
    const { row, places, output } = this;
    const { space } = places.router;
    const at = index * STRIDE;
    if (ids && !isBlank(ids, index)) row.textAt(ids, index);
    else row.digits(first + index + 1);
    writeEnd(row, space, start, index, places.start);
    writeEnd(row, space, goal, index, places.goal);
    row.word(STATUSES[answers[at + ANSWER.status]]);
    row.number(rounded(answers[at + ANSWER.cost], output.round));
    for (let part = ANSWER.expanded; part <= ANSWER.reopened; part++) row.number(answers[at + part]);
    if (legs) {
      row.textAt(copied[0], index);
      row.number(legs[index]);
      row.number(rounded(answers[at + ANSWER.total], output.round));
    }
    for (let i = legs ? 1 : 0; i < copied.length; i++) writeKept(row, copied[i], index, output.types[i]);
    if (output.snaps) {
      row.number(roundDistance(places.start.distance));
      row.number(roundDistance(places.goal.distance));
    }
    this.details.write(found, answers[at + ANSWER.micros]);
    if (output.labels && optimal) {
      for (const value of [
        ...output.labels,
        optimal[index],
        answers[at + ANSWER.hStart],
        answers[at + ANSWER.necessary],
        output.configuration ?? '',
      ])
        typeof value === 'string' ? row.text(value) : row.number(value);
    }
    this.details.writeGeometry(found);
    row.endRow();
  }

  take(): { rows: Uint8Array } {
    return { rows: lend(this.row.drain()) };
  }
}
