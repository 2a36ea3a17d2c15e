// A map as it was read: a row for each open direction of each edge, or for each free cell.

import type { LoadedMap } from '../../formats/maps/read-map.js';
import { rounded } from '../../formats/number-text.js';
import type { Sink } from '../../formats/output.js';
import { GeometryWriter, geometryField } from '../../formats/reports/geometry-field.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import { detailFields, fieldsOf, placeFields, writePlace } from '../../formats/reports/route-fields.js';
import { TableOutput } from '../../formats/reports/table-output.js';
import type { Cells } from '../../map/grid/cells.js';
import { cellSide } from '../../map/grid/frame.js';
import { type EdgeTable, edgeId, LOCAL_ONLY, streetName } from '../../map/roads/edge-table.js';
import { type Graph, metresOfRows } from '../../map/roads/graph.js';
import type { Space } from '../../map/space.js';
import { spaceOf } from '../../map/spaces.js';
import type { JobContext } from '../../pipeline/context.js';
import { buildContextOf } from '../../pipeline/prepare.js';

/** A graph must have kept its edges. */
export async function writeNetwork(
  context: JobContext,
  { map, costUnit }: LoadedMap,
  target: Sink,
  format: ReportFormatName,
): Promise<void> {
  const { geometry, surface } = geometryField(map, format, true, undefined, context.options);
  const { cells, partCount } = spaceOf(map);
  const first = cells
    ? [...placeFields(map), ...fieldsOf('number', 'cost')]
    : [
        ...fieldsOf('text', 'edge', 'from', 'to', 'name', 'oneway', 'access'),
        ...fieldsOf('number', 'cost', 'metres', 'speed'),
      ];
  const fields = [...first, ...detailFields(map, {}, [...first, ...geometry]), ...geometry];
  const table = await TableOutput.open(target, format, fields, buildContextOf(context, 0));
  context.defer(table.close);
  const geometries = surface && new GeometryWriter(surface);
  const write = cells
    ? cellWriter(table, spaceOf(map), cells, geometries)
    : rowWriter(table, map as Graph, costUnit === 'seconds', geometries);
  for (let part = 0; part < partCount; part++) {
    write(part);
    if (table.isFull) await table.write();
  }
  await table.commit();
}

/** A cell's cost is for a unit of length. */
function cellWriter(
  { row }: TableOutput,
  space: Space,
  cells: Cells,
  geometries?: GeometryWriter,
): (cell: number) => void {
  return (cell) => {
    if (space.isWall(cell)) return;
    writePlace(row, space, cell);
    const { grid, first } = cells.floorOf(cell);
    row.number(cells.costOf(cell) / cellSide(grid, cell - first));
    if (geometries) row.geometry(geometries.point(space.lineThrough([cell])));
    row.endRow();
  };
}

function rowWriter(
  { row }: TableOutput,
  graph: Graph,
  isSeconds: boolean,
  geometries?: GeometryWriter,
): (row: number) => void {
  const space = spaceOf(graph);
  const table = graph.edges as EdgeTable & { edge: Int32Array };
  const metresOf = metresOfRows(graph);
  const seconds = isSeconds ? table.cost : graph.measures.find((measure) => measure.isSeconds)?.values;
  return (own) => {
    if (table.cost[own] === Infinity) return;
    const metres = metresOf?.(own) ?? NaN;
    row.text(edgeId(table, table.edge[own] >> 1));
    writePlace(row, space, table.tail[own]);
    writePlace(row, space, table.head[own]);
    row.text(streetName(table, own) ?? '');
    row.word('yes');
    (table.flags?.[own] ?? 0) & LOCAL_ONLY ? row.word('destination') : row.missing();
    for (const value of [table.cost[own], metres, rounded((3.6 * metres) / (seconds?.[own] ?? NaN), 6)])
      row.number(value);
    for (const { values } of graph.measures) row.number(values[own]);
    if (geometries) row.geometry(geometries.lines([space.lineOfPart(own)]));
    row.endRow();
  };
}
