import type { EdgeTable } from './edge-table.js';

type Table = Required<Pick<EdgeTable, 'tail' | 'head' | 'edge' | 'shapes'>>;

/** An edge with a line, and its nodes. */
interface Line {
  edge: number;
  from: number;
  to: number;
  /** The places of its first and last vertex in `Shapes.points`. */
  start: number;
  end: number;
}

/**
 * Gives each node without coordinates the end of a line, and turns every line to run from its edge's first node.
 * Exports often draw a line the other way round. `onEnds` is told the nodes at each line's first and last vertex as it
 * was drawn. Returns the share of the lines that end far from their nodes.
 */
export function fitShapes(
  table: Table,
  nodes: Float64Array,
  onEnds?: (edge: number, first: number, last: number) => void,
): number {
  const { points } = table.shapes;
  placeNodes(table, nodes);
  let [count, misfits] = [0, 0];
  for (const { edge, from, to, start, end } of linesOf(table)) {
    const along = gap(nodes, 2 * from, points, start) + gap(nodes, 2 * to, points, end);
    const against = gap(nodes, 2 * from, points, end) + gap(nodes, 2 * to, points, start);
    let length = gap(nodes, 2 * from, nodes, 2 * to);
    for (let at = start; at < end; at += 2) length += gap(points, at, points, at + 2);
    count++;
    onEnds?.(edge, against < along ? to : from, against < along ? from : to);
    if (Math.min(along, against) > length) misfits++;
    if (against < along) points.set(reversedLine([...points.subarray(start, end + 2)]), start);
  }
  return misfits / Math.max(1, count);
}

/** A node lies at that end of its first line where another of its lines ends too. */
function placeNodes(table: Table, nodes: Float64Array): void {
  const { points } = table.shapes;
  const isPlaced = (node: number): boolean => !Number.isNaN(nodes[2 * node]);
  const place = (node: number, at: number): void => nodes.set(points.subarray(at, at + 2), 2 * node);
  // For each node, the end of its first line that the file gives as its own, and the other end.
  const seen = new Int32Array(nodes.length).fill(-1);
  for (const { from, to, start, end } of linesOf(table)) {
    const offLine = (at: number): number => Math.min(gap(points, at, points, start), gap(points, at, points, end));
    for (const [node, own, other] of [
      [from, start, end],
      [to, end, start],
    ]) {
      if (isPlaced(node)) continue;
      if (seen[2 * node] < 0) seen.set([own, other], 2 * node);
      const [one, two] = [offLine(seen[2 * node]), offLine(seen[2 * node + 1])];
      // A line between the same two places, such as the way back, decides nothing.
      if (2 * one < two || 2 * two < one) place(node, seen[2 * node + Number(two < one)]);
    }
  }
  for (const { from, to, start, end } of linesOf(table)) {
    const farFrom = (node: number): number =>
      gap(nodes, 2 * node, points, start) > gap(nodes, 2 * node, points, end) ? start : end;
    if (!isPlaced(from)) place(from, isPlaced(to) ? farFrom(to) : start);
    if (!isPlaced(to)) place(to, farFrom(from));
  }
}

function* linesOf({ tail, head, edge, shapes: { first } }: Table): Generator<Line> {
  for (let row = 0; row < edge.length; row++) {
    const number = edge[row] >> 1;
    if ((row > 0 && edge[row - 1] >> 1 === number) || first[number] === first[number + 1]) continue;
    const [from, to] = edge[row] & 1 ? [head[row], tail[row]] : [tail[row], head[row]];
    yield { edge: number, from, to, start: 2 * first[number], end: 2 * first[number + 1] - 2 };
  }
}

export function reversedLine(line: number[]): number[] {
  return line.map((_, i) => line[(line.length - 1 - i) ^ 1]);
}

function gap(one: Float64Array, at: number, other: Float64Array, otherAt: number): number {
  return Math.sqrt((one[at] - other[otherAt]) ** 2 + (one[at + 1] - other[otherAt + 1]) ** 2);
}
