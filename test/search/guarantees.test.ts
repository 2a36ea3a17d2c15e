import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { createGraph, createPlanner } from '../../dist/src/index.js';
import { createOpenList } from '../../dist/src/search/astar/open-list.js';
import { PRIORITIES } from '../../dist/src/search/astar/priority.js';
import { surfaceFrom } from '../../dist/src/search/grid/surface.js';

import {
  answersOf,
  distancesFrom,
  expectExact,
  expectLegal,
  gridProblem,
  grids,
  isClose,
  problems,
} from '../support/oracle.js';

const seeds = fc.noBias(fc.nat());

/** Admissible and inconsistent: the true cost, times a share that is random for each node. */
function patchy(problem, seed) {
  const random = seededRandom(seed);
  const shares = Array.from({ length: problem.size }, () => [0, 0.5, 1][random(3)]);
  const known = new Map();
  const from = (node) => known.get(node) ?? known.set(node, distancesFrom(problem, node)).get(node);
  return (map) => {
    const own = (node) => (map.kind === 'grid' ? node : problem.nodeOf(map.id(node)));
    return (node, goal) => from(own(node))[own(goal)] * shares[own(node)] * shares[own(goal)] || 0;
  };
}

test.each([...Object.keys(PRIORITIES).map((priority) => ({ priority })), { algorithm: 'focal' }])(
  '%j keeps its bound, and uses it',
  async (options) => {
    let [dearer, reopened] = [0, 0];
    await fc.assert(
      fc.asyncProperty(problems(), fc.constantFrom(1, 1.1, 1.5, 4), async (problem, weight) => {
        const planner = await createPlanner(problem.map, { ...options, weight, heuristic: 'landmarks:1', paths: true });
        for (const { start, goal, best } of answersOf(problem)) {
          const route = planner.route(problem.placeOf(start), problem.placeOf(goal));
          if (!((route.cost ?? Infinity) <= weight * best * (1 + 1e-9)))
            expect.fail(`${start} to ${goal}: ${route.cost} for ${best}`);
          if (route.path) expectLegal(problem, route, start, goal);
          dearer += route.cost > best * 1.001;
          reopened += weight > 1 ? route.reopened : 0;
        }
      }),
    );
    expect([dearer > 0, reopened > 0]).toEqual([true, options.algorithm === 'focal']);
  },
);

test.each(Object.keys(PRIORITIES).slice(1))('%s is t where h is t, and where g is w times t', (name) => {
  const priority = PRIORITIES[name](2.5);
  expect([priority(0, 8), priority(20, 0)]).toEqual([expect.closeTo(8, 12), expect.closeTo(8, 12)]);
});

test.each([{ algorithm: 'mm' }, { algorithm: 'nbs' }, { algorithm: 'bae' }, { algorithm: 'focal' }, {}])(
  '%j is exact under an inconsistent heuristic',
  (options) =>
    fc.assert(
      fc.asyncProperty(
        problems().filter(({ size }) => size < 70),
        seeds,
        async (problem, seed) =>
          expectExact(
            problem,
            await createPlanner(problem.map, { ...options, heuristic: patchy(problem, seed), paths: true }),
          ),
      ),
      { numRuns: 30 },
    ),
);

test('BPMX stays exact and saves work, and needs steps that go both ways', async () => {
  const work = [0, 0];
  await fc.assert(
    fc.asyncProperty(grids({ side: 8 }).map(gridProblem), seeds, async (problem, seed) => {
      for (const [i, bpmx] of [false, true].entries()) {
        const planner = await createPlanner(problem.map, { bpmx, heuristic: patchy(problem, seed), tieBreak: 'goal' });
        expectExact(problem, planner);
        for (const { start, goal } of answersOf(problem))
          work[i] += planner.route(problem.placeOf(start), problem.placeOf(goal)).expanded;
      }
    }),
    { numRuns: 30 },
  );
  expect(work[1]).toBeLessThan(work[0]);
  await expect(createPlanner(createGraph({ from: ['a'], to: ['b'], cost: [1] }), { bpmx: true })).rejects.toThrow(
    /both ways/,
  );
});

test('MM expands no node beyond half the optimum from both ends', () =>
  fc.assert(
    fc.asyncProperty(grids().map(gridProblem), async (problem) => {
      const planner = await createPlanner(problem.map, { algorithm: 'mm', heuristic: 'zero' });
      for (const { start, goal, best, distance } of [...answersOf(problem, 1)].filter((_, i) => i % 9 === 0)) {
        const near = [distance, distancesFrom(problem, goal)].flat().filter((cost) => cost <= best / 2 + 1e-9).length;
        expect(planner.route(problem.placeOf(start), problem.placeOf(goal)).expanded).toBeLessThanOrEqual(near);
      }
    }),
    { numRuns: 20 },
  ));

test('the open list gives its entries in order, however far apart their keys are', () =>
  fc.assert(
    fc.property(seeds, (seed) => {
      const random = seededRandom(seed);
      const open = createOpenList(3000, new Int32Array(4 * 3000));
      Object.assign(open.state, { perUnit: 0.5, widest: 0.01 });
      for (let round = 0; round < 3; round++) {
        const waiting = [];
        const scales = [
          [1, 3],
          [1, 1000, 1e6],
          [1, 1e9, 2 ** 50, Infinity],
        ][random(3)];
        open.clear();
        for (let node = 0; node < 1500; node++) {
          const f = (1 + random(9)) * scales[random(scales.length)];
          Object.assign(open.state, { f, g: f < Infinity ? random(3) : 0 });
          open.insert(node, open.bucketOf(open.state.f));
          waiting.push([f, -open.state.g, node]);
          for (let pops = random(3) + (node % 400 === 0) * 99; pops > 0 && waiting.length > 0; pops--) {
            waiting.sort((a, b) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2]);
            if (open.pop() !== waiting.pop()[2]) expect.fail(`round ${round}, after node ${node}`);
          }
        }
        if (round === 1) continue;
        waiting.sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);
        expect([...waiting, 0].map(open.pop)).toEqual([...waiting.map(([, , node]) => node), -1]);
      }
    }),
  ));

test('a cost surface agrees with the oracle, however widely costs span', () =>
  fc.assert(
    fc.property(
      grids({ terrains: [[1], [1, 1.001], [0.3, 2, 7], [1, 40, 8000, 65_000]] }).map(gridProblem),
      (problem) => {
        const sources = problem.open.filter((_, i) => i % 50 === 0);
        const each = sources.map((source) => distancesFrom(problem, source));
        const found = surfaceFrom(problem.map, sources);
        expect(
          [...found.keys()].filter((cell) => !isClose(found[cell], Math.min(...each.map((all) => all[cell])))),
        ).toEqual([]);
      },
    ),
  ));
