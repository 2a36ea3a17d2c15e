// A line is the x and y of each of its vertices in turn.
import type { EdgeTable } from './edge-table.js';
import type { Graph } from './graph.js';
import { greatCircle } from './sphere.js';

/** The line of a row, from its tail to its head. It has at least those two vertices, and no other repeats the one before. */
export function lineOf({ points }: Graph, { tail, head, edge, shapes }: EdgeTable, row: number): number[] {
  const nodes = points as Float64Array;
  const line = [nodes[2 * tail[row]], nodes[2 * tail[row] + 1]];
  const repeats = (x: number, y: number): boolean => x === line[line.length - 2] && y === line[line.length - 1];
  if (shapes && edge) {
    const [from, to] = [shapes.first[edge[row] >> 1], shapes.first[(edge[row] >> 1) + 1]];
    for (let i = from; i < to; i++) {
      const at = 2 * (edge[row] & 1 ? from + to - 1 - i : i);
      if (!repeats(shapes.points[at], shapes.points[at + 1])) line.push(shapes.points[at], shapes.points[at + 1]);
    }
  }
  const [x, y] = [nodes[2 * head[row]], nodes[2 * head[row] + 1]];
  if (line.length === 2 || !repeats(x, y)) line.push(x, y);
  return line;
}

/** The length of a line up to each of its vertices: in metres if it is `spherical`. */
export function lengthsAlong(line: number[], spherical: boolean): number[] {
  const upTo = [0];
  for (let at = 2; at < line.length; at += 2) {
    const [x1, y1, x2, y2] = line.slice(at - 2, at + 2);
    upTo.push(upTo[upTo.length - 1] + (spherical ? greatCircle(x1, y1, x2, y2) : Math.hypot(x2 - x1, y2 - y1)));
  }
  return upTo;
}

/** The part of a line between two shares of its length. */
export function partOfLine(line: number[], from: number, to: number, spherical: boolean): number[] {
  if (from === 0 && to === 1) return line;
  const upTo = lengthsAlong(line, spherical);
  const [start, end] = [from, to].map((share) => share * upTo[upTo.length - 1]);
  const pointAt = (length: number): number[] => {
    const i = Math.max(
      1,
      upTo.findIndex((reached) => reached >= length),
    );
    const part = (length - upTo[i - 1]) / (upTo[i] - upTo[i - 1]) || 0;
    const [x, y, nextX, nextY] = line.slice(2 * i - 2, 2 * i + 2);
    // The short way round, across the date line if need be.
    const dx = nextX - x - (spherical ? 360 * Math.round((nextX - x) / 360) : 0);
    return [x + part * dx, y + part * (nextY - y)];
  };
  return [...pointAt(start), ...line.filter((_, at) => upTo[at >> 1] > start && upTo[at >> 1] < end), ...pointAt(end)];
}
