import { IntList, sharedCopy, sortByKey } from '../arrays.js';
import type { EdgeTable } from '../edge-table.js';
import { edgesOf, type Graph } from '../graph.js';
import { lineOf, partOfLine } from '../lines.js';
import { groupBy } from '../network.js';
import { AT_NODE, type Spot } from '../spot.js';

/**
 * The lines that a point can lie on. A street is all the rows of the edge table that join the same two nodes along the
 * same line, so one that was written as a row for each direction can still be left both ways.
 */
export interface Streets {
  table: EdgeTable;
  /** The cheapest row in the street's own direction, from its tail to its head. */
  forward: Int32Array;
  /** The cheapest row the other way, or -1 for a one-way street. */
  backward: Int32Array;
}

/** Two lines are the same if their vertices differ by at most this share of their length, as rounding may leave them. */
const SAME_LINE = 1e-4;

export function findStreets(graph: Graph): Streets {
  const table = edgesOf(graph);
  const { tail, head, cost, shapes } = table;
  const [lower, higher] = [new Int32Array(tail.length), new Int32Array(tail.length)];
  for (let row = 0; row < tail.length; row++) {
    lower[row] = Math.min(tail[row], head[row]);
    higher[row] = Math.max(tail[row], head[row]);
  }
  const { first, members } = groupBy(lower, graph.nodeCount);
  const [forward, backward] = [new IntList(), new IntList()];
  const follows = (row: number, other: number, reversed: boolean): boolean =>
    tail[row] === (reversed ? head[other] : tail[other]) &&
    (!shapes || isSameLine(lineOf(graph, table, row), lineOf(graph, table, other), reversed));

  for (let node = 0; node < graph.nodeCount; node++) {
    sortByKey(members, first[node], first[node + 1], higher);
    for (let i = first[node], firstOfPair = 0; i < first[node + 1]; i++) {
      const row = members[i];
      if (i === first[node] || higher[row] !== higher[members[i - 1]]) firstOfPair = forward.length;
      let street = firstOfPair;
      for (; street < forward.length; street++) {
        const model = forward.items[street];
        const rows = follows(row, model, false)
          ? forward.items
          : follows(row, model, true)
            ? backward.items
            : undefined;
        if (!rows) continue;
        if (rows[street] < 0 || cost[row] < cost[rows[street]]) rows[street] = row;
        break;
      }
      if (street < forward.length) continue;
      forward.push(row);
      backward.push(-1);
    }
  }
  return { table, forward: sharedCopy(forward.view()), backward: sharedCopy(backward.view()) };
}

function isSameLine(one: number[], other: number[], reversed: boolean): boolean {
  if (one.length !== other.length) return false;
  let length = 0;
  for (let i = 2; i < one.length; i++) length += Math.abs(one[i] - one[i - 2]);
  // A node without coordinates gives NaN, which tells no two lines apart.
  return !one.some((value, i) => Math.abs(value - other[reversed ? (one.length - 1 - i) ^ 1 : i]) > SAME_LINE * length);
}

/** The x and y of a spot that is on the map. */
export function pointOfSpot(
  graph: Graph,
  streets: Streets | undefined,
  { node, street, share }: Spot,
  spherical: boolean,
): number[] {
  if (!streets || street === AT_NODE) return [...(graph.points as Float64Array).subarray(2 * node, 2 * node + 2)];
  return partOfLine(lineOf(graph, streets.table, streets.forward[street]), share, share, spherical).slice(0, 2);
}
