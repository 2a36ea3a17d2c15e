import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { createGraph } from '../../dist/src/index.js';
import { linksOf } from '../../dist/src/map/roads/links.js';
import { Seeds } from '../../dist/src/map/seeds.js';
import { Spot } from '../../dist/src/map/spot.js';
import { CustomizedRouter } from '../../dist/src/routing/scenarios/customized.js';
import { Customization, customize } from '../../dist/src/search/cch/customization.js';
import { eliminate } from '../../dist/src/search/cch/elimination.js';
import { PotentialSearch } from '../../dist/src/search/cch/potential-search.js';
import { distancesFrom, isClose } from '../support/oracle.js';

const context = { memory: Infinity, workBudget: Infinity, tick: async () => {} };

/** A square of streets, some of them one-way, with a few parallel ones. */
async function lattice(side, random, hasTurns) {
  const arcs = [];
  for (let node = 0; node < side * side; node++) {
    for (const next of [(node + 1) % side ? node + 1 : -1, node + side < side * side ? node + side : -1]) {
      if (next < 0) continue;
      arcs.push([node, next, random(30) / 10]);
      for (let back = random(5); back > 0; back -= 3) arcs.push([next, node, random(30) / 10]);
    }
  }
  const [from, to, cost] = [0, 1, 2].map((part) => arcs.map((arc) => arc[part]));
  const turning = arcs.flatMap(([a, b]) =>
    a < b && b % side === 1 && b + side < side * side ? [[a, b, b + side, random(2) || Infinity]] : [],
  );
  const [first, via, last, extra] = [0, 1, 2, 3].map((part) => turning.map((turn) => turn[part]));
  const graph = createGraph({
    from,
    to,
    cost,
    edges: true,
    turns: hasTurns ? { from: first, via, to: last, cost: extra } : undefined,
  });
  return { graph, hierarchy: customize(graph, await eliminate(graph, context)) };
}

function problemOf(graph, costs) {
  const { tail, head, row, extra } = linksOf(graph);
  return {
    size: graph.nodeCount,
    arcs: Array.from(row, (own, i) => [tail[i], head[i], costs[own] + (extra?.[i] ?? 0)]),
  };
}

test('A* with the potentials of the old costs matches a naive search under dearer ones', () =>
  fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat()), async (seed) => {
      const random = seededRandom(seed);
      const { graph, hierarchy } = await lattice(2 + random(7), random, seed % 2);
      const costs = graph.edges.cost.map((cost) => [cost + 1, Infinity][random(8)] ?? cost);
      const search = new PotentialSearch(graph, hierarchy, costs);
      const start = random(graph.nodeCount);
      const wrong = distancesFrom(problemOf(graph, costs), start).filter(
        (cost, goal) => !isClose(search.costBetween(new Seeds().only(start), new Seeds().only(goal), Infinity), cost),
      );
      expect([...wrong]).toEqual([]);
    }),
    { numRuns: 60 },
  ));

test('a scenario customizes only for many trips, a fall in cost or a long way round, and is exact each way', async () => {
  const { graph, hierarchy } = await lattice(50, seededRandom(1));
  const router = new CustomizedRouter(graph, hierarchy);
  const update = vi.spyOn(Customization.prototype, 'update');
  const { tail, head, cost } = graph.edges;
  const row = tail.length >> 1;
  const intoHead = [...head.keys()].filter((other) => head[other] === head[row]);
  for (const [changes, trips, customizations] of [
    [[[row, Infinity]], 1, 0],
    [[[row, Infinity]], 500, 1],
    [[[row, cost[row] + 1]], 1, 0],
    [intoHead.map((other) => [other, 0]), 1, 1],
    [intoHead.map((other) => [other, Infinity]), 1, 1],
  ]) {
    const costs = cost.slice();
    for (const [place, value] of changes) costs[place] = value;
    update.mockClear();
    router.apply(Float64Array.from(changes.flatMap(([place, value]) => [2 * place, value])));
    await router.prepare(trips, false);
    router.route(new Spot().atNode(tail[row]), new Spot().atNode(head[row]));
    const wanted = distancesFrom(problemOf(graph, costs), tail[row])[head[row]];
    expect([isClose(router.cost, wanted), update.mock.calls.length]).toEqual([true, customizations]);
  }
});
