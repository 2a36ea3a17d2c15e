// Seeded random graphs with turn costs, and slow answers from their line graphs.
import { seededRandom } from '../../dist/src/base/random.js';
import { distancesFrom } from './oracle.js';

/** Edges with loops and parallels. With `negative`, costs are shifted by a height for each node. */
export function randomTurns(seed, negative) {
  const random = seededRandom(seed);
  const size = 2 + random(9);
  const heights = Array.from({ length: size }, () => (negative ? random(20) : 0));
  const edges = Array.from({ length: 1 + random(3 * size) }, () => [random(size), random(size)]).map(([a, b]) => [
    a,
    b,
    random(9) + heights[a] - heights[b],
  ]);
  const turns = new Map();
  for (const [a, b] of edges) {
    for (const [via, c] of edges)
      if (via === b && random(3) === 0) turns.set(`${a},${b},${c}`, [Infinity, random(12)][random(2)]);
  }
  const nodes = [...new Set(edges.flatMap((edge) => edge.slice(0, 2)))];
  const turnCost = ([a, b], [, c]) => turns.get(`${a},${b},${c}`) ?? 0;
  // The line graph, with one node more for the start.
  const costsFrom = (start, costOf = (i) => edges[i][2]) => {
    const arcs = edges.flatMap((edge, i) => [
      ...(edge[0] === start ? [[edges.length, i, costOf(i)]] : []),
      ...edges.flatMap((next, j) => (next[0] === edge[1] ? [[i, j, turnCost(edge, next) + costOf(j)]] : [])),
    ]);
    const distance = distancesFrom({ size: edges.length + 1, arcs }, edges.length);
    return nodes.map((goal) =>
      Math.min(goal === start ? 0 : Infinity, ...edges.map(([, b], i) => (b === goal ? distance[i] : Infinity))),
    );
  };
  return { edges, turns, nodes, turnCost, costsFrom, costs: nodes.map((start) => costsFrom(start)) };
}
