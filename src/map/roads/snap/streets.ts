import { IntList, shared, sharedCopy, sortByKey } from '../../../base/arrays.js';
import { lengthsAlong, partOfLine } from '../../lines.js';
import { groupBy } from '../../network.js';
import { fitDegrees } from '../../sphere.js';
import { AT_NODE, type Spot } from '../../spot.js';
import { CENTROID_LINK, type EdgeTable, type Streets } from '../edge-table.js';
import { edgesOf, type Graph, lineOf } from '../graph.js';
import { reversedLine } from '../shapes.js';

/** Two lines are one if they stay within about half a metre of each other, as rounding or a thinned copy may leave them. */
const SAME_LINE = { metres: 0.5, degrees: 5e-6 };

/** Past this many streets between two nodes, lines are one only if they are exactly alike, which needs no search. */
const FEW_STREETS = 16;

/** With `hasInnerNodes`, two edges are one street only if both are straight, since a route lists the nodes of its own. */
export function findStreets(graph: Graph, hasInnerNodes = false): Streets {
  const table = edgesOf(graph);
  const { tail, head, cost, edge, shapes, flags } = table;
  const [lower, higher] = [new Int32Array(tail.length), new Int32Array(tail.length)];
  for (let row = 0; row < tail.length; row++) {
    lower[row] = Math.min(tail[row], head[row]);
    higher[row] = Math.max(tail[row], head[row]);
  }
  const { first, members } = groupBy(lower, graph.nodeCount);
  const [forward, backward] = [new IntList(), new IntList()];
  const ofRow = shared(Int32Array, tail.length).fill(-1);
  const follows = (row: number, other: number, reversed: boolean): boolean => {
    if (tail[row] !== (reversed ? head[other] : tail[other])) return false;
    if (!shapes || !edge) return true;
    const [one, two] = [edge[row] >> 1, edge[other] >> 1];
    if (one === two) return (edge[row] !== edge[other]) === reversed;
    if (hasInnerNodes)
      return shapes.first[one] === shapes.first[one + 1] && shapes.first[two] === shapes.first[two + 1];
    return isSameLine(lineOf(graph, table, row), lineOf(graph, table, other), reversed);
  };

  const join = (row: number, street: number): boolean => {
    const model = forward.items[street];
    const side = follows(row, model, false) ? forward : follows(row, model, true) ? backward : undefined;
    if (!side) return false;
    ofRow[row] = 2 * street + Number(side === backward);
    if (side.items[street] < 0 || cost[row] < cost[side.items[street]]) side.items[street] = row;
    return true;
  };
  /** A line and its reverse have the same key. */
  const keyOf = (row: number): string => {
    const line = lineOf(graph, table, row);
    return `${lower[row]} ${higher[row]} ${[line, reversedLine(line)].map(String).sort()[0]}`;
  };
  const further = new Map<string, number>();

  for (let node = 0; node < graph.nodeCount; node++) {
    sortByKey(members, first[node], first[node + 1], higher);
    for (let i = first[node], firstOfPair = 0; i < first[node + 1]; i++) {
      const row = members[i];
      if (i === first[node] || higher[row] !== higher[members[i - 1]]) firstOfPair = forward.length;
      if (flags && flags[row] & CENTROID_LINK) continue;
      if (tail[row] === head[row] && !shapes && !graph.turns) continue;
      let street = firstOfPair;
      while (street < Math.min(forward.length, firstOfPair + FEW_STREETS) && !join(row, street)) street++;
      if (ofRow[row] >= 0) continue;
      if (street === firstOfPair + FEW_STREETS) {
        const key = keyOf(row);
        if (further.has(key) && join(row, further.get(key) as number)) continue;
        further.set(key, forward.length);
      }
      ofRow[row] = 2 * forward.length;
      forward.push(row);
      backward.push(-1);
    }
  }
  return { table, forward: sharedCopy(forward.view()), backward: sharedCopy(backward.view()), ofRow };
}

/** The same streets under a table's other costs. A direction whose rows are all closed keeps one of them. */
export function repriced(streets: Streets, table: EdgeTable): Streets {
  const { ofRow } = streets;
  const sides = [sharedCopy(streets.forward), sharedCopy(streets.backward)];
  for (let row = 0; row < ofRow.length; row++) {
    if (ofRow[row] < 0) continue;
    const rows = sides[ofRow[row] & 1];
    if (table.cost[row] < table.cost[rows[ofRow[row] >> 1]]) rows[ofRow[row] >> 1] = row;
  }
  return { table, forward: sides[0], backward: sides[1], ofRow };
}

function isSameLine(one: number[], given: number[], reversed: boolean): boolean {
  // A node without coordinates gives NaN, which tells no two lines apart.
  if (one.some(Number.isNaN)) return true;
  const other = reversed ? reversedLine(given) : given;
  if (one.length === other.length && one.every((value, i) => value === other[i])) return true;
  const mayBeDegrees = fitDegrees(one);
  // Across the date line, a longitude is taken on the side of the first vertex.
  const [a, b] = [one, other].map((line) =>
    line.map((value, i) =>
      mayBeDegrees && i % 2 === 0 && Math.abs(value - one[0]) > 350 ? value + 360 * Math.sign(one[0] - value) : value,
    ),
  );
  const length = lengthsAlong(a, false).at(-1) as number;
  const limit = Math.min(length < 1 && mayBeDegrees ? SAME_LINE.degrees : SAME_LINE.metres, length / 100);
  return greatestGap(a, b) <= limit && greatestGap(b, a) <= limit;
}

/** The most that a vertex of `line` is from the point at the same share of `other`. */
function greatestGap(line: number[], other: number[]): number {
  const [upTo, otherUpTo] = [lengthsAlong(line, false), lengthsAlong(other, false)];
  const scale = otherUpTo[otherUpTo.length - 1] / upTo[upTo.length - 1] || 0;
  let gap = 0;
  for (let i = 0, next = 1; i < upTo.length; i++) {
    while (next < otherUpTo.length - 1 && otherUpTo[next] < scale * upTo[i]) next++;
    const part = (scale * upTo[i] - otherUpTo[next - 1]) / (otherUpTo[next] - otherUpTo[next - 1]) || 0;
    const [x, y, nextX, nextY] = other.slice(2 * next - 2, 2 * next + 2);
    gap = Math.max(gap, Math.hypot(x + part * (nextX - x) - line[2 * i], y + part * (nextY - y) - line[2 * i + 1]));
  }
  return gap;
}

/** The x and y of a spot that is on the map. */
export function pointOfSpot(
  graph: Graph,
  found: Streets | undefined,
  { node, street, share }: Spot,
  spherical: boolean,
): number[] {
  const streets = found ?? graph.inner?.streets;
  if (!streets || street === AT_NODE) return [...(graph.points as Float64Array).subarray(2 * node, 2 * node + 2)];
  return partOfLine(lineOf(graph, streets.table, streets.forward[street]), share, share, spherical).slice(0, 2);
}
