import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGraph, createGrid, createPlanner } from '../../dist/src/index.js';
import { BucketQueue } from '../../dist/src/search/bucket-queue.js';
import {
  answersOf,
  drawn,
  expectExact,
  expectLegal,
  graphProblem,
  graphs,
  gridProblem,
  grids,
  negativeGraphs,
  problems,
} from '../support/oracle.js';

const FORMULAS = {
  zero: () => 0,
  chebyshev: (dx, dy) => Math.max(dx, dy),
  euclidean: (dx, dy) => Math.hypot(dx, dy),
  octile: (dx, dy) => Math.abs(dx - dy) + Math.SQRT2 * Math.min(dx, dy),
  manhattan: (dx, dy) => dx + dy,
};

test.each(['astar', 'dijkstra'])('%s agrees with the oracle', (algorithm) =>
  fc.assert(
    fc.asyncProperty(fc.oneof(problems(), problems(), negativeGraphs().map(graphProblem)), async (problem) => {
      const planner = await createPlanner(problem.map, { algorithm, paths: true });
      expect(planner.optimal).toBe(true);
      expectExact(problem, planner);
    }),
    { numRuns: 250 },
  ),
);

test.each([...Object.keys(FORMULAS), 'haversine'])('%s is admissible on any graph, whatever its units', (heuristic) =>
  fc.assert(
    fc.asyncProperty(graphs().map(graphProblem), async (problem) =>
      expectExact(problem, await createPlanner(problem.map, { heuristic })),
    ),
  ),
);

/** Squares of one cost, with costs that are close together, far apart, and too far apart for bands. */
const patchwork = (moves) =>
  fc
    .tuple(
      grids({ side: 24, moves, terrains: [[1]] }),
      fc.constantFrom([1, 2, 3], [1, 1, 1, 2], [0.3, 0.3001, 0.31, 0.45, 0.6], [7, 7, 1792], [1, 1, 1e4]),
      fc.array(fc.noBias(fc.nat(59)), { minLength: 17, maxLength: 17 }),
      fc.constantFrom(1, 3, 5),
    )
    .map(([grid, terrain, rolls, side]) => {
      const square = (cell) => Math.floor((cell % grid.width) / side) + 5 * Math.floor(cell / grid.width / side);
      return { ...grid, costs: grid.costs.map((free, i) => free * terrain[rolls[square(i) % 17] % terrain.length]) };
    });

test.each(
  Object.keys(FORMULAS).flatMap((heuristic) => {
    const moves = heuristic === 'manhattan' ? [4] : [4, 8];
    return [
      [heuristic, 'random costs', grids({ moves })],
      [heuristic, 'patches', patchwork(moves)],
    ];
  }),
)('%s on %s expands all cells with f < C*, and none with f > C*', (heuristic, _, arbitrary) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (grid) => {
      const problem = gridProblem(grid);
      const planner = await createPlanner(problem.map, { heuristic });
      const cheapest = Math.min(...grid.costs.filter((cost) => cost > 0));
      for (const { start, goal, best, distance } of answersOf(problem, 2)) {
        if (best === Infinity) continue;
        const [goalX, goalY] = problem.placeOf(goal);
        const f = problem.open.map((node) => {
          const [x, y] = problem.placeOf(node);
          return distance[node] + cheapest * FORMULAS[heuristic](Math.abs(x - goalX), Math.abs(y - goalY));
        });
        const { cost, expanded, generated, reopened } = planner.route(problem.placeOf(start), [goalX, goalY]);
        const [least, most] = [
          f.filter((value) => value < best - 1e-6).length,
          f.filter((value) => value < best + 1e-6).length - 1,
        ];
        const sound =
          Math.abs(cost - best) <= 1e-10 * best &&
          least <= expanded &&
          expanded <= most &&
          generated > expanded &&
          reopened === 0;
        if (!sound)
          expect.fail(JSON.stringify({ start, goal, cost, best, least, expanded, most, generated, reopened }));
      }
    }),
  ),
);

test.each([
  [{ weight: 1.5 }, 1.5],
  [{ weight: 5 }, 5],
  [{ weight: 2, reopen: true }, 2],
  [{ weight: 2, heuristic: 'landmarks:2' }, 2],
  [{ algorithm: 'greedy' }, Infinity],
])('%o gives legal routes within its bound', (options, bound) =>
  fc.assert(
    fc.asyncProperty(problems(), async (problem) => {
      const planner = await createPlanner(problem.map, { ...options, paths: true });
      expect(planner.optimal).toBe(false);
      for (const { start, goal, best } of answersOf(problem, 2)) {
        const route = planner.route(problem.placeOf(start), problem.placeOf(goal));
        expect(route.status).toBe(best === Infinity ? 'unreachable' : 'ok');
        if (route.path) expectLegal(problem, route, start, goal);
        if (route.path && best > 0) expect(route.cost / best).toBeLessThan(bound + 1e-9);
      }
    }),
  ),
);

test('Manhattan distance is not promised to be optimal with diagonal steps', async () => {
  expect((await createPlanner(drawn(['..']), { heuristic: 'manhattan' })).optimal).toBe(false);
});

test('weighted A* reopens a node only if it is asked to', async () => {
  const graph = createGraph({
    from: ['s', 's', 'a', 'b'],
    to: ['a', 'b', 'b', 'g'],
    cost: [2, 9, 5, 30],
    nodes: { id: ['s', 'a', 'b', 'g'], x: [4, 6, 1, 0], y: [0, 0, 0, 0] },
  });
  const route = (await createPlanner(graph, { weight: 3, reopen: true, paths: true })).route('s', 'g');
  expect(route).toMatchObject({ cost: 37, path: ['s', 'a', 'b', 'g'], expanded: 4, reopened: 1 });
  expect((await createPlanner(graph, { weight: 3 })).route('s', 'g')).toMatchObject({ cost: 39, reopened: 0 });
});

test('whole costs are exact up to 2^53', async () => {
  const big = 2 ** 52;
  const graph = createGraph({ from: ['s', 's', 'a'], to: ['g', 'a', 'g'], cost: [2 * big - 1, big, big - 2] });
  expect((await createPlanner(graph)).route('s', 'g').cost).toBe(2 * big - 2);
});

test.each(['astar', 'dijkstra'])('%s follows a route whose f passes 32 bits', async (algorithm) => {
  const [width, height] = [1000, 901];
  const isFree = (x, y) => y % 2 === 0 || x === (y % 4 === 1 ? width - 1 : 0);
  const costs = Uint8Array.from({ length: width * height }, (_, i) => isFree(i % width, Math.floor(i / width)));
  const planner = await createPlanner(createGrid({ width, height, costs }), { algorithm });
  expect(planner.route([0, 0], [width - 1, height - 1]).cost).toBe(451 * 999 + 900);
});

test('on terrain the limit allows exactly the expansions needed, and a search that gave up leaves no trace', () =>
  fc.assert(
    fc.asyncProperty(patchwork([4, 8]).map(gridProblem), async ({ map, open, placeOf }) => {
      fc.pre(open.length > 0);
      const ends = [open[0], open.at(-1)].map(placeOf);
      const whole = (await createPlanner(map)).route(...ends);
      fc.pre(whole.expanded > 1);
      expect((await createPlanner(map, { maxExpansions: whole.expanded })).route(...ends)).toEqual(whole);
      const short = await createPlanner(map, { maxExpansions: whole.expanded - 1 });
      const first = short.route(...ends);
      expect(first).toMatchObject({ status: 'limit', expanded: whole.expanded - 1 });
      expect(short.route(...ends)).toEqual(first);
    }),
  ));

test.each([{}, { heuristic: 'euclidean' }])('the limit allows exactly that many expansions: %o', async (options) => {
  const planner = await createPlanner(drawn(['......']), { ...options, maxExpansions: 3 });
  expect(planner.route([0, 0], [3, 0])).toMatchObject({ status: 'ok', expanded: 3 });
  expect(planner.route([0, 0], [4, 0])).toMatchObject({ status: 'limit', expanded: 3 });
});

test('the bucket queue sorts any keys, however they fit its buckets', () => {
  const keys = fc.oneof(
    fc.nat(20_000),
    fc.double({ min: 0, max: 3, noNaN: true }),
    fc.constantFrom(1e17, 1e300, Infinity),
    fc.tuple(fc.integer({ min: 1, max: 99 }), fc.integer({ min: 10, max: 20 })).map(([a, b]) => a * 10 ** b + 10),
  );
  fc.assert(
    fc.property(
      fc.array(fc.option(keys, { freq: 3 }), { maxLength: 300, size: 'max' }),
      fc.constantFrom(1e-3, 1, 1024 / 9, 1024),
      (steps, width) => {
        const queue = new BucketQueue(width);
        for (const _round of [1, 2]) {
          const waiting = new Set();
          queue.clear();
          for (const [node, key] of steps.entries()) {
            if (key !== null) {
              queue.push(node, key);
              waiting.add(node);
            } else if (waiting.size > 0) {
              const least = Math.min(...[...waiting].map((other) => steps[other]));
              const popped = queue.pop();
              expect([steps[popped], waiting.delete(popped), queue.size]).toEqual([least, true, waiting.size]);
            }
          }
        }
      },
    ),
  );
});
