import { InputError, quote } from '../../errors.js';
import type { GraphBuilder } from '../../map/graph-builder.js';
import { internNumber } from '../../map/ids.js';
import { Lines } from '../lines.js';
import type { Shape } from '../table/dialect.js';
import { Header, LAT_NAMES, LON_NAMES, X_NAMES, Y_NAMES } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import { Table, type TextOptions } from '../table/table.js';
import { extensionOf, TextFile } from '../text-file.js';

/** From the surest to the least sure: a file may well have both an id and a name. */
const ID_NAMES = [['nodeid'], ['id'], ['node', 'osmid', 'vertex', 'vertexid', 'vid'], ['name', 'label']];

const SHAPE: Shape = {
  expected: 'the columns id, x and y, or id, lon and lat',
  isHeader: (header) => inDegrees(header) || (header.has(X_NAMES) && header.has(Y_NAMES)),
  isPlainRow: (fields) => fields.length === 3 && fields.slice(1).every(looksNumeric),
};

/** Gives `builder`'s nodes their coordinates, from a table or a DIMACS `.co` file. Returns what was understood. */
export async function readNodes(
  path: string,
  builder: GraphBuilder,
  options: TextOptions,
): Promise<Record<string, string>> {
  const file = await TextFile.open(path, options.encoding);
  try {
    if (extensionOf(path) !== 'co' && !/^p aux sp co/im.test(file.head))
      return await readTable(new Table(file, SHAPE, options), builder);
    await readDimacs(file, builder);
    return { coordinates: path };
  } finally {
    file.close();
  }
}

function inDegrees(header: Header): boolean {
  return header.has(LON_NAMES) && header.has(LAT_NAMES);
}

async function readTable(table: Table, builder: GraphBuilder): Promise<Record<string, string>> {
  const header = table.header ?? new Header(['id', 'x', 'y']);
  builder.geographic = inDegrees(header);
  const [id, x, y] = table.locating(() => {
    const idNames = ID_NAMES.find((names) => header.has(names));
    if (!idNames) throw new InputError(`expected a column with the node's id, but the columns are ${header.list()}`);
    const [xNames, yNames] = builder.geographic ? [LON_NAMES, LAT_NAMES] : [X_NAMES, Y_NAMES];
    return [
      header.prefer("the node's id", idNames),
      header.prefer(xNames[0], xNames),
      header.prefer(yNames[0], yNames),
    ];
  });
  const [xs, ys] = [x, y].map((column) => table.numbers(header.names[column], column));
  await table.forEach((fields) => {
    if (fields[id] === '') throw new InputError(`${header.names[id]} is blank`);
    const node = builder.node(fields[id]);
    if (fields[x] !== '' || fields[y] !== '') builder.place(node, xs.read(fields[x]), ys.read(fields[y]));
  });
  return { coordinates: `${table.file.path}, columns ${header.list([id, x, y])}` };
}

async function readDimacs(file: TextFile, builder: GraphBuilder): Promise<void> {
  const lines = new Lines(file);
  let missing = 0;
  await lines.forEach(() => {
    const kind = lines.word().toLowerCase();
    if (kind === 'v') {
      builder.place(internNumber(builder.ids, lines.count('the node')), lines.number('x'), lines.number('y'));
      lines.expectEnd();
      missing--;
    } else if (kind === 'p') {
      missing += lines.lastCount();
    } else if (!/^[c#]/.test(kind)) {
      throw new InputError(`expected a line that starts with v, p or c, not ${quote(kind)}`);
    }
  });
  if (missing > 0)
    throw InputError.at(file.path, undefined, `the file ends ${missing} nodes short of what its p line promises`);
}
