import { InputError, messageOf } from '../../base/errors.js';
import type { Position } from '../../map/lines.js';
import type { GraphBuilder } from '../../map/roads/graph-builder.js';
import { fitDegrees } from '../../map/sphere.js';
import { blockingIfLarge } from '../../system/interrupts.js';
import { crsOfMap } from '../crs/read-crs.js';
import { MEASURE_NAMES } from './columns.js';
import { OPEN_FORWARD, UNSAID } from './direction.js';
import { ColumnCrs, linesOfText } from './geometry-column.js';
import { builderFor, joiningByNames } from './joining.js';
import { checkEndsAreNamed, emptyRecord, RecordList, recordReader } from './records.js';
import type { NetworkReading, Source } from './source.js';
import { settleWays } from './ways-back.js';

/** Rows that name their ends. Each is one-way unless it says otherwise. */
export async function readRows(source: Source): Promise<NetworkReading> {
  const { table, header, columns, direction, geometry, options } = source;
  const [cost, ...sums] = columns.measures;
  const builder = builderFor(source, geometry >= 0);
  const named = new ColumnCrs();
  const read = recordReader(source);
  const readLines = geometry < 0 ? undefined : shapeReader(source, builder, named);
  const add = joiningByNames(builder, source);
  const record = emptyRecord(source);
  const held = direction.needsAllRecords ? new RecordList() : undefined;
  let [rows, costsSomething] = [0, false];
  await table.forEach((fields) => {
    read(fields, record);
    checkEndsAreNamed(source, record);
    source.access.add(fields);
    if (readLines) record.lines = readLines(fields);
    if (record.ways === UNSAID) record.ways = OPEN_FORWARD;
    rows++;
    costsSomething ||= record.values[0] !== 0 || record.values[sums.length + 1] !== 0;
    if (held) held.push(record, table.line);
    else add(record);
  });
  builder.useCrs(crsOfMap(named.crs ?? table.crs, options));
  if (rows > 0 && !costsSomething && !direction.dropsClosed && !options.cost) refusePlaceholder(source);
  if (held) {
    settleWays(held, { endsAreNodes: true });
    await blockingIfLarge(4 * held.vertices.length + 16 * held.length, () => held.forEach(table, record, add));
  }

  const used = [
    `from ${header.list([columns.from])}`,
    `to ${header.list([columns.to])}`,
    `cost ${cost.forward < 0 ? '1' : header.list([cost.forward])}${cost.isTime ? " in metres, at the profile's speeds" : ''}`,
    ...(geometry < 0 ? [] : [`geometry ${header.list([geometry])}`]),
  ];
  const facts = { columns: used.join(', '), direction: direction.title ?? 'one-way, as no column says otherwise' };
  return { builder, options, facts };
}

/** Refuses costs that are all 0 if another column could be the cost. Templates leave them at 0 for the user to fill. */
function refusePlaceholder({ table, header, columns }: Source): void {
  const cost = columns.measures[0].forward;
  const others = header.matches(MEASURE_NAMES).filter((column) => column !== cost);
  if (others.length === 0) return;
  const cause = `every ${header.list([cost])} is 0, so the cost may be ${header.list(others, ' or ')}. Choose one with --cost`;
  throw InputError.of(table.path, cause);
}

/** A line that cannot be read is an error at once only if its column was named, as queries by id have no use for it. */
function shapeReader(
  { table, header, geometry, options }: Source,
  builder: GraphBuilder,
  named: ColumnCrs,
): (fields: string[]) => Position[][] {
  // OSMnx's lines are in degrees unless it has projected them.
  builder.geographic = options.nodes === undefined && header.has(['osmid']);
  return (fields) => {
    named.add(fields[geometry]);
    try {
      const lines = table.locating(() => linesOfText(fields[geometry]));
      builder.geographic &&= lines.every((line) => line.every(([x, y]) => fitDegrees([x, y])));
      return lines;
    } catch (error) {
      if (options.geometry !== undefined) throw error;
      builder.shapeFault ??= messageOf(error);
      return [];
    }
  };
}
