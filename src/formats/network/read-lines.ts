import { InputError } from '../../base/errors.js';
import type { Crs } from '../../map/crs.js';
import { checkOnEarth, fitDegrees } from '../../map/sphere.js';
import { blockingIfLarge } from '../../system/interrupts.js';
import { Ground, spanOf } from '../crs/ground.js';
import { crsOfMap } from '../crs/read-crs.js';
import { linesIn } from '../geometry.js';
import type { LayerTable } from '../layers/layer-table.js';
import { OWN_LENGTH, UNIT } from './columns.js';
import { ColumnCrs, linesOfText } from './geometry-column.js';
import { builderFor, joiningByNames, joiningByVertices } from './joining.js';
import { judgeNames, namesMatchPlaces } from './named-ends.js';
import { checkEndsAreNamed, emptyRecord, RecordList, recordReader } from './records.js';
import type { NetworkReading, Source } from './source.js';
import { settleWays } from './ways-back.js';

/**
 * Records that are lines. They join at the nodes that they name, or else wherever they share a vertex. With
 * `prefersVertices`, names that say no more than the vertices do are passed over.
 */
export async function readLines(source: Source, prefersVertices: boolean): Promise<NetworkReading> {
  const { table, header, columns, direction, access, options } = source;
  const note = (text: string): void => options.onNote?.(`${table.path}: ${text}`);
  const { records, crs } = await collect(source);
  const isKnown = crs !== undefined && crs.kind !== 'unknown';
  const spherical = isKnown ? crs.kind === 'geographic' : looksLikeDegrees(records);
  if (!isKnown) {
    if (crs && !spherical && columns.measures.some(({ forward, isMetres }) => forward === OWN_LENGTH && isMetres))
      throw new InputError(
        `the unit of ${crs.name} is not known here, so nor are metres. Give its horizontal system with --map-crs`,
      );
    note(
      `the coordinates are taken to be ${spherical ? 'degrees' : 'planar'}, as no known system is named. --map-crs gives one`,
    );
  }
  const ground = new Ground(crs, spherical, spanOf(records.vertices.view(), 3));

  const verdict = asksForNames(source) ? 'nodes' : judgeNames(records, spherical);
  const isByNames =
    asksForNames(source) ||
    (verdict === 'nodes'
      ? !(prefersVertices && namesMatchPlaces(records, spherical))
      : verdict === 'untested' && !prefersVertices && namesMatchPlaces(records, spherical));
  const ends = verdict === 'other' ? '' : header.list([columns.from, columns.to], ' and ');
  if (isByNames && prefersVertices && !asksForNames(source))
    note(`the lines join at the nodes in ${ends}, which their vertices do not bear out. Those are the nodes' ids`);
  if (verdict === 'other' && access.mix && !options.profile) {
    throw new InputError(
      `${access.mix}. Say who travels with --profile car, bike or foot, or give --profile any to route over all of them`,
    );
  }

  const [cost] = columns.measures;
  const skipped = dropLineless(records, isByNames && columns.measures.every(({ forward }) => forward !== OWN_LENGTH));
  if (skipped > 0) note(`skipped ${skipped} feature(s) that are not lines`);
  const areOneWay = settleWays(records, { endsAreNodes: verdict !== 'other', isSilent: direction.isSilent?.() });
  const builder = builderFor(source, isByNames);
  builder.geographic = spherical;
  builder.useCrs(crs);
  const add = (isByNames ? joiningByNames : joiningByVertices)(builder, source, ground);
  await blockingIfLarge(4 * records.vertices.length, () => records.forEach(table, emptyRecord(source), add));

  const unit = spherical ? 'great-circle metres' : cost.isMetres ? 'metres' : "length in the file's units";
  const ownLength = `${unit}${ground.isStretched ? ", corrected for the projection's stretch" : ''}`;
  const facts = {
    cost: cost.isTime
      ? "seconds at the profile's speeds"
      : cost.forward === OWN_LENGTH
        ? ownLength
        : cost.forward === UNIT
          ? '1 a line'
          : `the property ${header.list([cost.forward])}`,
    joins: isByNames ? `at the nodes in ${ends}` : 'at shared vertices',
    direction: areOneWay
      ? `one-way, as ${ends} list some pair both ways`
      : (direction.title ?? 'two-way, as no property says otherwise'),
  };
  return { builder, options, facts, ground };
}

function asksForNames({ columns, options }: Source): boolean {
  return columns.from >= 0 && (options.from ?? options.to ?? options.nodes) !== undefined;
}

async function collect(source: Source): Promise<{ records: RecordList; crs?: Crs }> {
  const named = new ColumnCrs();
  const stated = crsOfMap(source.table.crs, source.options);
  const { table, columns, access, geometry, options } = source;
  if (options.nodes !== undefined && columns.from < 0) throw new InputError('--nodes needs lines that name their ends');
  const [records, record] = [new RecordList(), emptyRecord(source)];
  const nothing = emptyRecord(source);
  const read = recordReader(source);
  await table.forEach((fields) => {
    record.lines = geometry < 0 ? linesIn((table as LayerTable).geometry) : linesOfText(fields[geometry]);
    const isEdge = record.lines.length > 0 || Boolean(fields[columns.from] && fields[columns.to]);
    if (isEdge) {
      read(fields, record);
      access.add(fields);
      if (asksForNames(source)) checkEndsAreNamed(source, record);
      if (geometry >= 0) named.add(fields[geometry]);
      if ((named.crs ?? stated)?.kind === 'geographic')
        for (const line of record.lines) for (const [x, y] of line) checkOnEarth(x, y);
    }
    // A feature that is no edge still has its number.
    records.push(isEdge ? record : nothing, table.line);
  });
  if (records.vertices.length === 0)
    throw new InputError('there is no LineString or MultiLineString to make a network from');
  return { records, crs: named.crs ? crsOfMap(named.crs, options) : stated };
}

/** Whether all coordinates are in the range of degrees, and some are not whole. */
function looksLikeDegrees({ vertices }: RecordList): boolean {
  let hasFractions = false;
  for (let at = 0; at < vertices.length; at += 3) {
    const point = [vertices.items[at], vertices.items[at + 1]];
    if (!fitDegrees(point)) return false;
    hasFractions ||= !point.every(Number.isInteger);
  }
  return hasFractions;
}

/** Closes the records that have no line, unless `keepsNamed` and they name their ends. Returns how many there are. */
function dropLineless(records: RecordList, keepsNamed: boolean): number {
  let count = 0;
  for (let i = 0; i < records.length; i++) {
    if (records.endsOf(i) || (keepsNamed && records.from.items[i] >= 0)) continue;
    records.ways.items[i] = 0;
    records.from.items[i] = -1;
    count++;
  }
  return count;
}
