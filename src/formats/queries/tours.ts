// A table of stops, as the legs of its tours. A tour's rows may lie anywhere, so the table is read whole.

import { FloatList, IntList, sortByKey } from '../../base/arrays.js';
import { InputError, quote } from '../../base/errors.js';
import { emptyIds, idAt, internId } from '../../base/ids.js';
import { type TextColumn, TextList, textAt } from '../../base/text-column.js';
import { counted } from '../../base/wording.js';
import type { Locator } from '../../map/locator.js';
import { groupBy } from '../../map/network.js';
import { PlaceList, type Places, placeAt } from '../../map/places.js';
import type { QueryOptions } from '../options.js';
import { checkNoError, isNull } from '../table/blanks.js';
import { compounds } from '../table/header.js';
import { checkCount, type PointTable, withPointTable } from './points.js';
import { batchOfTours } from './query-batch.js';
import { type KeptColumn, QueryList } from './query-list.js';
import type { QuerySource } from './query-source.js';

const SEQUENCE_NAMES = [
  ...compounds(['sequence', 'seq', 'stopsequence', 'stopseq'], ['', 'number', 'no', 'num', 'nr']),
  ...compounds(['stop', 'visit', 'call'], ['order']),
];
/** These may as well number a customer's order or a stop. */
const MAYBE_SEQUENCE = ['order', 'position', 'pos', 'rank', 'step', 'index', 'stopnumber', 'stopno', 'leg'];

interface Stops {
  names: string[];
  /** Tour t has the stops `members[first[t]]` up to `members[first[t + 1]]`, in its order. */
  first: Int32Array;
  members: Int32Array;
  places: Places;
  lines: Int32Array;
  kept: (KeptColumn & { values: TextColumn })[];
  hasNames: boolean;
}

export async function readTours(path: string, locator: Locator, options: QueryOptions): Promise<QuerySource> {
  const stops = await withPointTable(path, locator, options, (opened) => readStops(opened, options));
  const { names, first, members, places, kept } = stops;
  const list = new QueryList(1 + 2 * kept.length, true);
  const legs = new IntList();
  const add = (to: PlaceList, stop: number): void =>
    to.addCopy(placeAt(places, stop), places.names && textAt(places.names, stop));
  for (const [tour, name] of names.entries()) {
    const own = members.subarray(first[tour], first[tour + 1]);
    const depart = locator.hasDepartures ? departureOf(path, name, own, stops, locator) : NaN;
    for (let leg = 1; leg < own.length; leg++) {
      legs.push(leg);
      list.ids?.push(`${name}:${leg}`);
      add(list.start, own[leg - 1]);
      add(list.goal, own[leg]);
      if (locator.hasDepartures) list.start.setConditions(NaN, NaN, depart);
      list.copied[0].push(name);
      for (const [i, { values }] of kept.entries())
        for (const end of [0, 1]) list.copied[1 + 2 * i + end].push(textAt(values, own[leg - 1 + end]));
    }
  }
  const lone = names.filter((_, tour) => first[tour + 1] - first[tour] === 1);
  if (lone.length > 0)
    options.onNote?.(
      `${path}: ${counted(lone.length, 'tour')} of one stop, such as ${quote(lone[0])}, and so of no legs`,
    );
  const queries = { ...list.take(), legs: legs.view() };
  const batch = batchOfTours(queries);
  async function* ifAny<T>(item: T): AsyncGenerator<T> {
    if (queries.length > 0) yield item;
  }
  return {
    locator,
    ownColumns: ['tour'],
    keptColumns: kept.flatMap(({ name, type }) => ['start', 'goal'].map((end) => ({ name: `${end}_${name}`, type }))),
    hasNames: stops.hasNames,
    legsEach: queries.length / batch.length || 1,
    batches: ifAny(queries),
    lazyBatches: ifAny(batch),
    expected: () => batch.length,
    close() {},
  };
}

async function readStops({ table, header, assigned, place }: PointTable, options: QueryOptions): Promise<Stops> {
  const [column, order, ...keptColumns] = table.locating(() => [
    header.named('--tour', options.tour as string),
    assigned.sequence ?? header.prefer('the sequence', SEQUENCE_NAMES, '--columns'),
    ...new Set(options.keep?.map((name) => header.named('--keep', name))),
  ]);
  const [maybe] = order < 0 ? header.matches(MAYBE_SEQUENCE).filter((own) => own !== column) : [];
  if (maybe !== undefined)
    options.onNote?.(
      `${table.path}: the stops are in the order of the file. For that of ${header.list([maybe])}, give --columns sequence=${header.names[maybe]}`,
    );
  const numbers = table.numbers(header.names[order], order);
  const kept = keptColumns.map((own) => ({ name: header.names[own], keeper: table.keeper(own), list: new TextList() }));
  const [ids, tours, sequence, places, lines] = [
    emptyIds(),
    new IntList(),
    new FloatList(),
    new PlaceList(),
    new IntList(),
  ];
  await table.forEach((fields) => {
    checkCount(places.length + 1, 'a table of stops');
    checkNoError(header.names[column], fields[column]);
    if (fields[column] === '') throw new InputError(`${header.names[column]} is blank`);
    if (order >= 0 && isNull(fields[order])) throw new InputError(`${header.names[order]} is blank`);
    tours.push(internId(ids, fields[column]));
    sequence.push(order < 0 ? places.length : numbers.read(fields[order]));
    place.read(fields, places);
    for (const { keeper, list } of kept) list.push(keeper.read(fields));
    lines.push(table.line);
  });
  const { first, members } = groupBy(tours.view(), ids.count);
  for (let tour = 0; tour < ids.count; tour++) {
    sortByKey(members, first[tour], first[tour + 1], sequence.items);
    for (let i = first[tour] + 1; i < first[tour + 1]; i++) {
      const [before, stop] = [members[i - 1], members[i]];
      if (sequence.items[before] !== sequence.items[stop]) continue;
      const cause = `the tour ${quote(idAt(ids, tour))} has the ${header.names[order]} ${sequence.items[stop]} on line ${lines.items[before]} too`;
      throw InputError.at(table.path, lines.items[stop], cause);
    }
  }
  return {
    names: Array.from({ length: ids.count }, (_, tour) => idAt(ids, tour)),
    first,
    members,
    places: places.take(),
    lines: lines.view(),
    kept: kept.map(({ name, keeper, list }) => ({ name, type: keeper.type, values: list.take() })),
    hasNames: place.form === 'name',
  };
}

/** The first stop's, which the others may repeat or leave blank. */
function departureOf(
  path: string,
  name: string,
  own: Int32Array,
  { places, lines }: Stops,
  { space }: Locator,
): number {
  const at = (stop: number): number => (places.conditions as Float64Array)[3 * stop + 2];
  const depart = at(own[0]) >= 0 ? at(own[0]) : (space.timetable?.depart as number);
  if (Number.isNaN(depart))
    throw InputError.at(
      path,
      lines[own[0]],
      `the tour ${quote(name)} has no departure at its first stop. Fill it in, or give --depart`,
    );
  const other = own.find((stop) => at(stop) >= 0 && at(stop) !== depart);
  if (other === undefined) return depart;
  throw InputError.at(
    path,
    lines[other],
    `the tour ${quote(name)} has a second departure. It leaves each later stop as it arrives, so leave those blank`,
  );
}
