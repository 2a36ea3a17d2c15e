// Where a worker puts each route: into the rows of a report, into lists for the library, or into flows for loads.

import { FloatList, IntList } from '../../base/arrays.js';
import { lend } from '../../base/lent-bytes.js';
import type { Notes } from '../../base/progress.js';
import { SparseValues } from '../../base/sparse-values.js';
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
import { listFlows, slotCount } from '../../routing/flows.js';
import type { PlaceRouter } from '../../routing/place-router.js';
import { type ListDetails, ListSink, type RouteLists } from '../../routing/route-lists.js';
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

export type RouteOutput = RowOutput | ({ as: 'lists' } & ListDetails) | { as: 'flows' };

/** What some routes add to which slots: see `routing/flows.ts`. */
export interface Flows {
  slots: Int32Array;
  amounts: Float64Array;
  /** The volume of each trip, and of each trip that has no route. */
  volumes: Float64Array;
  unrouted: Float64Array;
}

export interface Written {
  rows: Uint8Array;
  lists?: RouteLists;
  flows?: Flows;
}

interface Sink extends RouteSink<Queries> {
  /** All that was added since the last call. */
  take(): Partial<Written>;
}

export const NO_ROWS = new Uint8Array(0);

export function sinkFor(output: RouteOutput | undefined, places: PlaceRouter): Sink {
  if (!output) return { bytes: 0, add() {}, take: () => ({}) };
  if (output.as === 'flows') return flowSink(places);
  return output.as === 'rows' ? new RowSink(output, places) : new ListSink(output, places);
}

function flowSink({ router }: PlaceRouter): Sink {
  const [slots, amounts] = [new IntList(), new FloatList()];
  const [volumes, unrouted] = [new FloatList(), new FloatList()];
  // A route on a grid has hundreds of steps. Trips without volumes are counted here, since counts add up alike in any order.
  let counts: SparseValues | undefined;
  const count = (): void => {
    counts ??= new SparseValues(slotCount(router.plan), 0);
    for (let i = 0; i < slots.length; i++) counts.set(slots.items[i], counts.values[slots.items[i]] + 1);
    slots.length = amounts.length = 0;
  };

  return {
    get bytes() {
      return 12 * slots.length + 8 * volumes.length;
    },
    add(queries, index, _answers, found) {
      const volume = queries.volumes ? queries.volumes[index] : 1;
      volumes.push(volume);
      if (found) listFlows(router, volume, slots, amounts);
      else unrouted.push(volume);
      if (router.space.cells && !queries.volumes) count();
    },
    take() {
      for (const slot of counts?.nodes.view() ?? []) {
        slots.push(slot);
        amounts.push(counts?.values[slot] ?? 0);
      }
      counts?.clear();
      const flows = {
        slots: slots.view().slice(),
        amounts: amounts.view().slice(),
        volumes: volumes.view().slice(),
        unrouted: unrouted.view().slice(),
      };
      slots.length = amounts.length = volumes.length = unrouted.length = 0;
      return { flows };
    },
  };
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

class RowSink implements Sink {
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

  take(): Written {
    return { rows: lend(this.row.drain()) };
  }
}
