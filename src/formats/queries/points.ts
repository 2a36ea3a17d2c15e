import { InputError } from '../../errors.js';
import { IntList, sharedCopy } from '../../map/arrays.js';
import { nodeNamed } from '../../map/graph.js';
import { emptyIds, internId } from '../../map/ids.js';
import { Locator } from '../../map/locator.js';
import { openNodes, placeOf, type RouteMap } from '../../map/map.js';
import { CsvWriter, csvField } from '../csv-writer.js';
import type { TableLayout } from '../table/dialect.js';
import { Header } from '../table/header.js';
import { looksNumeric } from '../table/numbers.js';
import { Table } from '../table/table.js';
import { TextFile } from '../text-file.js';
import { formOf, placeNames, placeReader } from './places.js';
import type { QueryOptions } from './read-queries.js';

/** The sources or the targets of a matrix, in shared memory. */
export interface Points {
  nodes: Int32Array;
  /** Point i's id, as a CSV field, is the text from `cuts[i]` to `cuts[i + 1]`. */
  text: Uint8Array;
  cuts: Int32Array;
}

const MAX_POINTS = 10_000_000;
const PLACE = placeNames('the place', ['node', 'nodeid', 'vertex', 'osmid'], ['']);
/** From the surest to the least sure. */
const ID_NAMES = [['id'], ['pointid', 'stopid', 'siteid', 'locationid', 'customerid'], ['name'], ['label']];

class PointList {
  readonly ids = new CsvWriter();
  readonly nodes = new IntList();
  private readonly cuts = new IntList();

  constructor() {
    this.cuts.push(0);
  }

  add(id: string, node: number): void {
    if (this.nodes.length === MAX_POINTS)
      throw new InputError('a side of a matrix is past the limit of 10 million points');
    this.ids.raw(csvField(id));
    this.nodes.push(node);
    this.cuts.push(this.ids.length);
  }

  finish(): Points {
    return {
      nodes: sharedCopy(this.nodes.view()),
      text: sharedCopy(this.ids.take()),
      cuts: sharedCopy(this.cuts.view()),
    };
  }
}

/** Every node in the order of the input, or every free cell, with its `x,y` as its id. */
export function allPoints(map: RouteMap): Points {
  const list = new PointList();
  for (const node of openNodes(map)) list.add(String(placeOf(map, node)), node);
  return list.finish();
}

/** A table with an optional `id`, and `x,y` or `lon,lat` or `node`. */
export async function readPoints(path: string, map: RouteMap, options: QueryOptions): Promise<Points> {
  const locator = new Locator(map, options.snapLimit);
  const layout: TableLayout = {
    expected: map.kind === 'grid' ? 'the columns x and y' : 'the column node, or lon and lat, or x and y',
    isHeader: (header) =>
      formOf(header, PLACE, locator) !== undefined ||
      (map.kind === 'graph' && header.names.length === 1 && header.has(['id'])),
    isPlainRow: (fields) =>
      map.kind === 'grid'
        ? fields.length === 2 && fields.every(looksNumeric)
        : fields.length === 1 && fields[0] !== 'node' && nodeNamed(map, fields[0]) >= 0,
  };
  const file = await TextFile.open(path, options.encoding);
  try {
    const table = new Table(file, layout, options);
    const header =
      table.header && formOf(table.header, PLACE, locator)
        ? table.header
        : new Header(map.kind === 'grid' ? ['x', 'y'] : ['node']);
    const place = table.locating(() => placeReader(table, header, PLACE, locator));
    const named = table.locating(() => header.find('the id', ID_NAMES.find((names) => header.has(names)) ?? []));
    const isLabel = (column: number): boolean => table.sample.some((row) => row[column] && !looksNumeric(row[column]));
    const id = named >= 0 ? named : (place.column ?? header.names.findIndex((_, column) => isLabel(column)));
    const notes =
      named < 0 && place.column === undefined && id >= 0
        ? [`the points are named by the column ${header.list([id])}`]
        : [];
    const list = new PointList();
    const unused = new CsvWriter();
    const names = emptyIds();
    const odd = { 'are off the map, or beyond --snap-limit': [] as number[], 'repeat an id': [] as number[] };
    await table.forEach((fields) => {
      const [name, node] = [fields[id] || String(list.nodes.length + 1), place.read(fields, unused)];
      if (node < 0) odd['are off the map, or beyond --snap-limit'].push(table.line);
      if (names.count > internId(names, name)) odd['repeat an id'].push(table.line);
      list.add(name, node);
      unused.length = 0;
    });
    if (list.nodes.length === 0) throw InputError.at(path, undefined, 'there are no points');
    for (const [fault, lines] of Object.entries(odd))
      if (lines.length > 0) notes.push(`${lines.length} point(s) ${fault}, the first on line ${lines[0]}`);
    for (const note of [...notes, locator.diagnosis()]) if (note) options.onNote?.(`${path}: ${note}`);
    return list.finish();
  } finally {
    file.close();
  }
}

export function pointId({ text, cuts }: Points, index: number): string {
  return Buffer.from(text.subarray(cuts[index], cuts[index + 1])).toString();
}
