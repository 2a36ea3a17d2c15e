import { InputError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { rounded } from '../../formats/number-text.js';
import type { Target } from '../../formats/output.js';
import { named } from '../../formats/own-files.js';
import { withNamedPlaces } from '../../formats/queries/points.js';
import { QueryList } from '../../formats/queries/query-list.js';
import { GeometryWriter, geometryField } from '../../formats/reports/geometry-field.js';
import { reportFormatOf } from '../../formats/reports/names.js';
import { fieldsOf } from '../../formats/reports/route-fields.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import { Locator } from '../../map/locator.js';
import type { SettableRoute, Stretch } from '../../map/space.js';
import { OK, STATUSES, type Status } from '../../map/status.js';
import { JobContext } from '../../pipeline/context.js';
import { addGivenPlace } from '../../pipeline/given-place.js';
import { type InputOptions, loadInputs } from '../../pipeline/inputs.js';
import { merged, type OptionsOf } from '../../pipeline/options.js';
import { buildContextOf, withIndex } from '../../pipeline/prepare.js';
import { prepareSnapping } from '../../pipeline/snapping.js';
import { chooseMethod } from '../../routing/methods.js';
import { PlaceRouter } from '../../routing/place-router.js';
import { Router } from '../../routing/router.js';
import { Diagnosis } from './diagnosis.js';
import { EXPLAIN_GROUPS } from './options.js';

/** The arguments and options of `pathmill explain`, in camel case. Its `--help-all` explains each. */
export type ExplainOptions = OptionsOf<typeof EXPLAIN_GROUPS> &
  Omit<InputOptions, 'queries'> & { output: Target; start: string; goal: string };

export interface ExplainSummary {
  status: Status;
  cost?: number;
  costUnit?: 'seconds' | 'metres';
  edges: number;
  /** In words: where each end joined the map, and why there is no route if there is none. */
  ends: string[];
  reasons: string[];
}

const FIELDS = [
  ...fieldsOf('text', 'edge', 'name'),
  ...fieldsOf('number', 'metres', 'speed', 'seconds', 'turn', 'cost'),
];

/** Writes one route, with a row for each edge. */
export function explain(given: ExplainOptions): Promise<ExplainSummary> {
  return new JobContext(given).use(async (context) => {
    checkOptions(merged(EXPLAIN_GROUPS), given);
    if (given.start === undefined || given.goal === undefined) throw new InputError('give --start and --goal');
    const [target, format] = [named(given.output), reportFormatOf(given.output, given.outputFormat)];
    // Further seconds would replace a kept import.
    const needs = { edges: true, needsMetres: true, needsSeconds: given.index === undefined, takesDeparture: true };
    const { map, costUnit, imported } = await loadInputs({ ...given, ...needs }, [target, given.index], [given.places]);
    const options = await withNamedPlaces(given, map);
    const [locator, list] = [new Locator(map), new QueryList()];
    locator.checkDepartures();
    for (const end of ['start', 'goal'] as const) {
      const heading = options[`${end}Heading`];
      addGivenPlace(locator, list[end], options[end], options);
      if (heading === undefined) continue;
      if (!locator.space.hasCoordinates)
        throw new InputError("a heading needs the nodes' coordinates. Give them with --nodes");
      list[end].setConditions(heading, NaN, NaN);
      locator.needsStreets = true;
    }
    const trip = list.take();
    const snapping = await prepareSnapping(locator, options);
    const { geometry, surface } = geometryField(map, format, true, snapping, options);
    const { plan } = await withIndex(
      context,
      map,
      options,
      (index) => chooseMethod(index, { trace: 'whole' }),
      imported,
    );
    const places = new PlaceRouter(await Router.create(plan), snapping);
    const status = places.route(trip, 0);
    const { last, outcome } = places.router;
    const cost = status === OK ? outcome.cost : undefined;
    const stretches = status === OK ? (last as SettableRoute).stretches(surface?.spherical ?? false) : [];

    const table = await TableOutput.open(target, format, [...FIELDS, ...geometry], buildContextOf(context, 0));
    context.defer(table.close);
    writeStretches(table, stretches, costUnit, options.round, surface && new GeometryWriter(surface));
    await table.commit();
    const diagnosis = new Diagnosis(places, trip, locator, snapping, options);
    const edges = stretches.filter(({ edge }) => edge !== undefined).length;
    return {
      status: STATUSES[status],
      cost,
      costUnit,
      edges,
      ends: diagnosis.ends(),
      reasons: status === OK ? [] : diagnosis.reasons(),
    };
  });
}

function writeStretches(
  { row }: TableOutput,
  stretches: Stretch[],
  unit: ExplainSummary['costUnit'],
  decimals?: number,
  geometries?: GeometryWriter,
): void {
  let total = 0;
  for (const stretch of stretches) {
    const { edge, name, metres, turn, cost } = stretch;
    const seconds = unit === 'seconds' ? cost : stretch.seconds;
    total += turn + cost;
    for (const text of [edge, name]) text === undefined ? row.missing() : row.text(text);
    for (const value of [metres, (3.6 * metres) / seconds, seconds, turn, total]) row.number(rounded(value, decimals));
    if (geometries) row.geometry(edge === undefined ? undefined : geometries.lines([stretch.line()]));
    row.endRow();
  }
}
