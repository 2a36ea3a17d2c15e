import { InputError } from '../../base/errors.js';
import { GraphBuilder } from '../../map/roads/graph-builder.js';
import { isJsonArray, isJsonId, isNumber, readJsonArrays } from '../json.js';
import { edgeLayout } from '../network/layout.js';
import { readNetwork } from '../network/read-network.js';
import type { MapOptions } from '../options.js';
import { looksNumeric } from '../table/numbers.js';
import { TextTable } from '../table/text-table.js';
import type { TextFile } from '../text-file.js';
import { finishGraph } from './finish-graph.js';
import { FOR_RECORDS, type MapFormat, type MapReading } from './format.js';
import { NEEDS_CELLS } from './number-grid.js';

/** A row for each edge, as pgRouting, OSMnx, GMNS, Gephi and spreadsheets write them. */
export const edgeTable: MapFormat = {
  title: 'edge table',
  options: FOR_RECORDS,
  recognises: () => true,

  async read(file, options) {
    if (isJsonArray(file)) return readJsonEdges(file, options);
    const table = new TextTable(file, edgeLayout(options), options);
    const isBare = !table.header && table.sample.every((fields) => fields.slice(0, -1).every(looksNumeric));
    if (isBare && options.format === undefined) throw InputError.at(file.path, table.line, NEEDS_CELLS);
    const { builder, facts } = await readNetwork(table, options);
    return finishGraph(builder, options, facts);
  },
};

async function readJsonEdges(file: TextFile, options: MapOptions): Promise<MapReading> {
  if (options.from ?? options.to ?? options.cost ?? options.sum?.[0])
    throw new InputError('a JSON array has no column names');
  const builder = new GraphBuilder(options);
  for (const [index, row] of (await readJsonArrays(file)).entries()) {
    const cost = options.unweighted ? 1 : row[2];
    if (row.length > 3 || !isJsonId(row[0]) || !isJsonId(row[1]) || !isNumber(cost)) {
      throw new InputError(`edge ${index + 1} must be [from, to, cost]`);
    }
    builder.addEdge(builder.node(String(row[0])), builder.node(String(row[1])), Number(cost));
  }
  return finishGraph(builder, options);
}
