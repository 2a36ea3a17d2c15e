// The columns that say how a route meets a place: its heading, its approach and its departure.

import { InputError, inRange, quote } from '../../base/errors.js';
import type { Locator } from '../../map/locator.js';
import type { PlaceList } from '../../map/places.js';
import type { QueryOptions } from '../options.js';
import { isNull } from '../table/blanks.js';
import { parseDeparture } from '../table/clock.js';
import { compounds, type Header } from '../table/header.js';
import type { Columns } from '../table/table.js';

const HEADING_NAMES = ['heading'];
export const DEPART_NAMES = ['depart', 'departure', 'departuretime', 'departtime', 'departat'];

/** 1 to keep a point on the right, -1 on the left, and 0 for any side. */
export function kerbOf(approach: string | undefined, { driveOn }: QueryOptions): number {
  if (approach === undefined || /^(?:any|unrestricted)$/i.test(approach)) return 0;
  if (/^[kc][eu]rb$/i.test(approach)) return driveOn === 'left' ? -1 : 1;
  throw new InputError(`an approach is kerb, curb or any, not ${quote(approach)}`);
}

export interface ConditionReader {
  columns: number[];
  /** Gives them to the list's last place. Absent if no place has any. */
  read?(fields: string[], list: PlaceList): void;
}

/** `end` is `start`, `via` or `goal`, or empty for a table of points. `words` are those that stand for it in a column's name. */
export function conditionReader(
  table: Columns,
  header: Header,
  { end, words, isNamed }: { end: string; words: string[]; isNamed: boolean },
  locator: Locator,
  options: QueryOptions,
): ConditionReader {
  const { space } = locator;
  // On a grid a route has no side, and a direction only if turning costs something.
  if (!space.hasIds && !space.hasTurnCosts) return { columns: [] };
  const own = (names: string[]): string[] => (end ? [...compounds(words, names), ...compounds(names, words)] : names);
  const heading = header.prefer(`the ${end || 'place'}'s heading`, own(HEADING_NAMES));
  const approach = header.prefer('the approach', header.has(own(['approach'])) ? own(['approach']) : ['approach']);
  const leaves = end ? end === 'start' : !options.areGoals;
  const depart = space.timetable && leaves ? header.prefer('the departure', DEPART_NAMES) : -1;
  if (options.speeds !== undefined && !space.timetable && leaves && header.has(DEPART_NAMES))
    options.onNote?.(
      `the column ${header.list(header.matches(DEPART_NAMES))} changes nothing, since no speed here depends on the time of day`,
    );
  const columns = [heading, approach, depart].filter((column) => column >= 0);
  if (end === 'start' && heading < 0 && header.has(['heading']))
    throw new InputError(
      `${header.list(header.matches(['heading']))} could be at either end. Name it start_heading or goal_heading`,
    );
  if (heading >= 0 && !space.hasCoordinates)
    throw new InputError(`${header.list([heading])} needs the nodes' coordinates. Give them with --nodes`);
  locator.needsStreets ||= heading >= 0;
  locator.hasDepartures ||= depart >= 0;
  // Named places have had `--approach` applied already.
  const usual = (!isNamed && kerbOf(options.approach, options)) || NaN;
  if (columns.length === 0 && Number.isNaN(usual)) return { columns };
  const degrees = heading < 0 ? undefined : table.numbers(header.names[heading], heading);
  const needsDeparture = depart >= 0 && Number.isNaN(space.timetable?.depart) && options.tour === undefined;
  const has = (fields: string[], column: number): boolean => column >= 0 && !isNull(fields[column]);
  return {
    columns,
    read(fields, list) {
      if (needsDeparture && !has(fields, depart))
        throw new InputError(`${header.names[depart]} is blank. Fill it in, or give --depart for such rows`);
      list.setConditions(
        degrees && has(fields, heading)
          ? inRange(header.names[heading], degrees.read(fields[heading].replace(/°$/, '')), 0, 360)
          : NaN,
        has(fields, approach) ? kerbOf(fields[approach], options) : usual,
        has(fields, depart) ? parseDeparture(header.names[depart], fields[depart]) : NaN,
      );
    },
  };
}
