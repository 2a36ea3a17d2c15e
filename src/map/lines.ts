import { greatCircle, pointOnArc } from './sphere.js';

/** A vertex as a file gives it. */
export type Position = [x: number, y: number, height?: number];

/** The length of a line up to each of its vertices: in metres if it is `spherical`. */
export function lengthsAlong(line: number[], spherical: boolean): number[] {
  const upTo = [0];
  for (let at = 2; at < line.length; at += 2) {
    upTo.push(
      upTo[upTo.length - 1] + distanceBetween([line[at - 2], line[at - 1]], [line[at], line[at + 1]], spherical),
    );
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
    return spherical ? pointOnArc(x, y, nextX, nextY, part) : [x + part * (nextX - x), y + part * (nextY - y)];
  };
  return [...pointAt(start), ...line.filter((_, at) => upTo[at >> 1] > start && upTo[at >> 1] < end), ...pointAt(end)];
}

/** In metres if `spherical`. */
export function distanceBetween(one: Position, other: Position, spherical: boolean): number {
  return spherical ? greatCircle(one[0], one[1], other[0], other[1]) : Math.hypot(other[0] - one[0], other[1] - one[1]);
}

/** Past this many parts that are still to be placed, the next is sought only among the first of them. */
const MOST_SOUGHT = 100;

/** The vertices of a line's parts, end to end. Each step adds the part that comes nearest to either end of the line so far. */
export function joinParts(all: Position[][]): Position[] {
  const [first = [], ...parts] = all;
  // The line grows outward from its first vertex in both directions.
  const halves = [first.slice(), first.slice(0, 1)];
  for (let placed = 0; placed < parts.length; placed++) {
    let best = { gap: Infinity, half: halves[0], index: placed, isTurned: false };
    for (const half of halves) {
      const [x, y] = half[half.length - 1];
      for (let index = placed; index < Math.min(parts.length, placed + MOST_SOUGHT); index++) {
        for (const isTurned of [false, true]) {
          const end = parts[index][isTurned ? parts[index].length - 1 : 0];
          const gap = Math.hypot(end[0] - x, end[1] - y);
          if (gap < best.gap) best = { gap, half, index, isTurned };
        }
      }
    }
    for (const vertex of best.isTurned ? parts[best.index].toReversed() : parts[best.index]) best.half.push(vertex);
    parts[best.index] = parts[placed];
  }
  return [...halves[1].slice(1).reverse(), ...halves[0]];
}

/** The least x and y of some lines, and the greatest. Undefined if none has coordinates. */
export function boundsOf(lines: ArrayLike<number>[], stride = 2): number[] | undefined {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    for (let at = 0; at < line.length; at += stride) {
      for (let axis = 0; axis < 2; axis++) {
        if (line[at + axis] < box[axis]) box[axis] = line[at + axis];
        if (line[at + axis] > box[2 + axis]) box[2 + axis] = line[at + axis];
      }
    }
  }
  return box[0] <= box[2] ? box : undefined;
}

/** A line in degrees as it is, or if it crosses 180, as seen from either side of that. */
export function besideDateLine(line: number[]): number[][] {
  if (!line.some((value, at) => at % 2 === 0 && Math.abs(value - line[at + 2]) > 180)) return [line];
  return [1, -1].map((side) =>
    line.map((value, at) => (at % 2 === 0 && value * side < 0 ? value + 360 * side : value)),
  );
}
