import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { createGraph, createGrid, createPlanner } from '../../dist/src/index.js';
import { buildHierarchy } from '../../dist/src/search/ch/hierarchy.js';
import { searchGraphOf } from '../../dist/src/search/ch/search-graph.js';
import { surfaceFrom } from '../../dist/src/search/grid/surface.js';
import { warmFolder } from '../support/folder.js';
import {
  distancesFrom,
  drawn,
  expectExact,
  graphProblem,
  graphs,
  gridProblem,
  grids,
  isClose,
  negativeGraphs,
} from '../support/oracle.js';

const METHODS = [
  { heuristic: 'landmarks:3' },
  { algorithm: 'bidirectional' },
  { algorithm: 'bidirectional', heuristic: 'landmarks:2' },
  { algorithm: 'mm' },
  { algorithm: 'nbs', heuristic: 'landmarks:2:random' },
  { algorithm: 'bae', heuristic: 'fastmap:3' },
  { heuristic: 'fastmap:5', tieBreak: 'goal' },
  { algorithm: 'tree' },
  { algorithm: 'ch' },
  { algorithm: 'hub' },
  { tieBreak: 'goal' },
  { tieBreak: 'start' },
];
const KINDS = {
  'uniform grids': grids({ side: 22, terrains: [[1], [0.05]] }).map(gridProblem),
  terrain: grids({
    terrains: [
      [1, 3],
      [0.1, 0.7, 1.3],
    ],
  }).map(gridProblem),
  graphs: graphs({ most: 60 }).map(graphProblem),
  'negative costs': negativeGraphs().map(graphProblem),
};

async function expectAgreement(problem, options) {
  for (const paths of [true, false]) {
    const planner = await createPlanner(problem.map, { ...options, paths });
    expect(planner.optimal).toBe(true);
    expectExact(problem, planner);
    await planner.close();
  }
}

test.each(METHODS.flatMap((options) => Object.keys(KINDS).map((kind) => [options, kind])))(
  '%j agrees with the oracle on %s',
  (options, kind) => fc.assert(fc.asyncProperty(KINDS[kind], (problem) => expectAgreement(problem, options))),
);

test.each(['graphs', 'negative costs'])('cch agrees with the oracle on %s', (kind) =>
  fc.assert(fc.asyncProperty(KINDS[kind], (problem) => expectAgreement(problem, { algorithm: 'cch' }))),
);

test.each(['uniform grids', 'terrain'])('alt agrees with the oracle on %s', (kind) =>
  fc.assert(fc.asyncProperty(KINDS[kind], (problem) => expectAgreement(problem, { algorithm: 'alt' }))),
);

test('hub-cells agrees with the oracle', () =>
  fc.assert(
    fc.asyncProperty(KINDS['uniform grids'], (problem) => expectAgreement(problem, { algorithm: 'hub-cells' })),
  ));

test('jps agrees with the oracle', () =>
  fc.assert(
    fc.asyncProperty(
      grids({ side: 26, terrains: [[1], [2.5]], moves: [8], corners: ['never'] }).map(gridProblem),
      (problem) => expectAgreement(problem, { algorithm: 'jps' }),
    ),
  ));

test.each([{ moves: 4 }, { corners: 'one' }])('jps refuses %j', (rules) =>
  expect(createPlanner(drawn(['..'], rules), { algorithm: 'jps' })).rejects.toThrow(/jps is exact only/),
);

test.each(['jps', 'hub', 'hub-cells'])('%s jumps further than 16 bits', async (algorithm) => {
  const costs = new Uint8Array(2 * 40_000).fill(1).fill(0, 39_000, 39_001);
  expect(
    (await createPlanner(createGrid({ width: 40_000, height: 2, costs }), { algorithm })).route([0, 0], [39_999, 0])
      .cost,
  ).toBeCloseTo(39_997 + 2 * Math.SQRT2, 7);
});

test.each([...METHODS, { algorithm: 'cch' }, { algorithm: 'auto' }])(
  '%j keeps whole costs exact up to 2^53',
  async (options) => {
    const big = 2 ** 51;
    const map = createGraph({
      from: [...'ssagg'],
      to: [...'gagxs'],
      cost: [2 * big + 1, big, big, 1, big],
      nodes: { id: [...'sagx'], x: [0, 3, 7, 7], y: [0, 1, 0, 0] },
    });
    expect((await createPlanner(map, options)).route('s', 'x').cost).toBe(2 * big + 1);
  },
);

test('a shared tree reports the counters of a search on its own', () =>
  fc.assert(
    fc.asyncProperty(graphs().map(graphProblem), async ({ map, open, placeOf }) => {
      const planner = await createPlanner(map, { algorithm: 'tree' });
      const shared = open.map((goal) => planner.route('n0', placeOf(goal)));
      const alone = open.map(
        (goal) => [planner.route(placeOf(open.at(-1)), placeOf(open.at(-1))), planner.route('n0', placeOf(goal))][1],
      );
      expect(shared).toEqual(alone);
    }),
  ));

const random = seededRandom(7);
const HARD = {
  // Its middle nodes have too many arcs to contract, so they are left as a core.
  clique: () => ({
    size: 470,
    arcs: Array.from({ length: 470 * 430 }, (_, i) =>
      i < 420 * 430
        ? [Math.floor(i / 430), i % 430, 1 + random(500)]
        : [
            [420 + (i % 50), random(5)],
            [random(5), 420 + (i % 50)],
          ][i % 3 === 0 ? 0 : 1].concat(1 + random(500)),
    ),
  }),
  star: () => ({
    size: 30_000,
    arcs: Array.from({ length: 29_997 }, (_, i) => [
      [i % 2, i + 2, 1 + random(9)],
      [i + 2, i % 2, 1 + random(9)],
      [i + 2, (i + 1) % 2, 1 + random(9)],
    ]).flat(),
  }),
};

test.each(
  Object.keys(HARD).flatMap((name) =>
    ['ch', 'hub', ...(name === 'star' ? ['cch'] : [])].map((algorithm) => [algorithm, name]),
  ),
)('%s is built, and exact, on a %s', async (algorithm, name) => {
  const problem = graphProblem(HARD[name]());
  const planner = await createPlanner(problem.map, { algorithm, paths: true });
  expectExact({ ...problem, open: problem.open.filter((node) => node % Math.ceil(problem.size / 200) === 1) }, planner);
  await planner.close();
});

test('a graph with no hierarchy keeps a core', async () => {
  const { map } = graphProblem(HARD.clique());
  const context = { memory: Infinity, workBudget: Infinity, tick: async () => {} };
  expect(
    (await buildHierarchy(map, await searchGraphOf(map, undefined, context), context)).levelStarts[1],
  ).toBeGreaterThan(400);
});

test('contraction gives the same hierarchy on any number of threads, and it is exact where costs tie', async () => {
  const side = 105;
  const arcs = Array.from({ length: 2 * side * side }, (_, i) => [
    i >> 1,
    ((i >> 1) + (i % 2 ? 1 : side)) % side ** 2,
    1 + random(2),
  ]);
  const problem = graphProblem({
    size: side * side,
    arcs: arcs.flatMap(([a, b, cost]) => [
      [a, b, cost],
      [b, a, cost],
    ]),
  });
  const here = warmFolder();
  const indexes = [];
  for (const workers of [1, 3]) {
    const planner = await createPlanner(problem.map, { algorithm: 'ch', workers, index: here.at(`${workers}.index`) });
    if (workers > 1) expectExact({ ...problem, open: problem.open.filter((node) => node % 101 === 1) }, planner);
    await planner.close();
    indexes.push(readFileSync(here.at(`${workers}.index`)));
  }
  expect(indexes[0].equals(indexes[1])).toBe(true);
});

test('alt and a surface are exact where costs span millions', () =>
  fc.assert(
    fc.asyncProperty(
      grids({
        side: 24,
        terrains: [
          [1, 8000, 8000, 8000],
          [0.01, 3, 1e5],
        ],
      }).map(gridProblem),
      async (problem) => {
        await expectAgreement(problem, { algorithm: 'alt' });
        for (const source of problem.open.slice(0, 1)) {
          const wanted = distancesFrom(problem, source);
          expect(
            surfaceFrom(problem.map, [source]).every(
              (cost, cell) => cost === wanted[cell] || isClose(cost, wanted[cell]),
            ),
          ).toBe(true);
        }
      },
    ),
  ));
