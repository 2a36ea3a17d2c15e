// The two ways in which records join into a graph: at the nodes that they name, or wherever their lines share a vertex.

import { joinParts, type Position } from '../../map/lines.js';
import { GraphBuilder } from '../../map/roads/graph-builder.js';
import { Vertices } from '../../map/roads/vertices.js';
import type { Ground } from '../crs/ground.js';
import type { MeasureColumns } from './columns.js';
import { OPEN_BACKWARD, OPEN_FORWARD } from './direction.js';
import { type EdgeRecord, PASSAGE } from './records.js';
import type { Source } from './source.js';

type AddRecord = (record: EdgeRecord) => void;

/** With `shapes`, each edge keeps its line. */
export function builderFor({ columns, options }: Source, shapes: boolean): GraphBuilder {
  const measures = columns.measures.slice(1).map(({ name }) => name);
  return new GraphBuilder(options, { measures, ids: columns.id >= 0, names: columns.name >= 0, shapes });
}

/** Each record is one edge, and its line only a shape. */
export function joiningByNames(builder: GraphBuilder, { columns, direction }: Source, ground?: Ground): AddRecord {
  const addWays = wayAdder(builder, columns.measures, ground);
  return (record) => {
    const { lines } = record;
    builder.beginEdge(record.id, record.name, lines.length > 0 ? joinParts(lines) : undefined);
    if (record.from === '' || (record.ways === 0 && direction.dropsClosed)) return;
    const [from, to] = [builder.node(record.from), builder.node(record.to)];
    addWays(record, from, to, 1, ground ? lengthOf(lines, ground) : 0);
  };
}

/** Every vertex is a node, whose id is its position. A record's values are shared among its segments by length. */
export function joiningByVertices(builder: GraphBuilder, { columns }: Source, ground: Ground): AddRecord {
  const vertices = new Vertices(ground.spherical, ground.metresPerUnit);
  const addWays = wayAdder(builder, columns.measures, ground);
  // Places and nodes are numbered alike, since both count up from 0.
  const nodeAt = (vertex: Position): number => {
    const place = vertices.numberOf(vertex);
    if (place < builder.ids.count) return place;
    const [x, y, height] = vertex;
    if (builder.node(`(${x} ${y})`) < place) builder.node(`(${x} ${y} ${height})`);
    builder.place(place, x, y, height);
    return place;
  };
  return (record) => {
    const { lines } = record;
    builder.beginEdge(record.id, record.name);
    if (record.ways === 0) return;
    const total = lengthOf(lines, ground);
    const segments = lines.reduce((count, line) => count + line.length - 1, 0);
    for (const line of lines) {
      for (let i = 1, from = nodeAt(line[0]); i < line.length; i++) {
        const to = nodeAt(line[i]);
        const length = ground.between(line[i - 1], line[i]);
        addWays(record, from, to, total > 0 ? length / total : 1 / segments, length);
        from = to;
      }
    }
  };
}

/** `share` is the part of the record that lies between the two nodes, and `length` its length. */
type AddWays = (record: EdgeRecord, from: number, to: number, share: number, length: number) => void;

function wayAdder(builder: GraphBuilder, measures: MeasureColumns[], ground?: Ground): AddWays {
  const { measured } = builder;
  const count = measured.length + 1;
  const units = measures.map(({ isMetres }) => (isMetres && ground ? ground.metresPerUnit : 1));
  return ({ ways, values, passage, lines }, from, to, share, length) => {
    for (let way = OPEN_FORWARD, at = 0; way <= OPEN_BACKWARD; way++, at += count) {
      // A loop with no line is the same both ways.
      if (!(ways & way) || (from === to && ways & (way - 1) && lines.length === 0)) continue;
      const direction = way === OPEN_FORWARD ? 0 : 1;
      let cost = 0;
      for (let i = 0; i < count; i++) {
        let value = Number.isNaN(values[at + i]) ? length * units[i] : values[at + i] * share;
        if (measures[i].isTime)
          value = passage[PASSAGE.duration] * share || value / passage[PASSAGE.speeds + direction];
        if (i === 0) cost = value;
        else measured[i - 1] = value;
      }
      builder.flags = passage[PASSAGE.flags + direction] ?? 0;
      if (way === OPEN_FORWARD) builder.addForward(from, to, cost);
      else builder.addBackward(from, to, cost);
    }
  };
}

function lengthOf(lines: Position[][], ground: Ground): number {
  let length = 0;
  for (const line of lines) for (let i = 1; i < line.length; i++) length += ground.between(line[i - 1], line[i]);
  return length;
}
