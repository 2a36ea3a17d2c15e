import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGraph, createGrid, createPlanner } from '../dist/src/core.js';
import * as node from '../dist/src/index.js';
import { answers, dataset, library } from './support/folder.js';
import { answersOf, distancesFrom, isClose, problems } from './support/oracle.js';

test.each(['astar', 'ch', 'hub'])('under %s, a matrix and a field agree with the oracle', (algorithm) =>
  fc.assert(
    fc.asyncProperty(problems(), async (problem) => {
      const planner = await createPlanner(problem.map, { algorithm });
      const some = [...new Set([...answersOf(problem)].map(({ start }) => start))];
      const all = [...Array(problem.size).keys()];
      const { cost } = await planner.matrix(some.map(problem.placeOf), all.map(problem.placeOf));
      for (const { start, goal, best } of answersOf(problem))
        expect(isClose(cost[some.indexOf(start) * all.length + goal], best), `${start} to ${goal}`).toBe(true);

      const field = await planner.field(some.map(problem.placeOf));
      const nodeOf = (item) => (field.ids ? all.find((own) => problem.placeOf(own) === field.ids[item]) : item);
      for (const [item, found] of field.cost.entries()) {
        if (field.target[item] < 0) continue;
        const costs = distancesFrom(problem, nodeOf(item));
        expect([
          isClose(found, Math.min(...some.map((goal) => costs[goal]))),
          isClose(found, costs[some[field.target[item]]]),
        ]).toEqual([true, true]);
        if (field.next[item] >= 0)
          expect(isClose(found, costs[nodeOf(field.next[item])] + field.cost[field.next[item]])).toBe(true);
      }
    }),
    { numRuns: 25 },
  ),
);

test('a field has no way out of a wall or a closed room', async () => {
  const planner = await createPlanner(createGrid({ width: 4, height: 1, costs: [1, 0, 1, 1] }));
  const { cost, next, target } = await planner.field([[1, 0], { x: 3, y: 0 }]);
  expect([[...cost], [...next], [...target]]).toEqual([
    [Infinity, Infinity, 1, 0],
    [-1, -1, 3, -1],
    [-1, -1, 1, 1],
  ]);
});

test('a route has its line from spot to spot, on any thread and after changes', async () => {
  const nodes = { id: ['a', 'b', 'c'], x: [0, 10, 10], y: [0, 0, 10] };
  const map = createGraph({ from: ['a', 'b'], to: ['b', 'c'], cost: [1, 1], nodes });
  const [query, line] = [
    { start: { x: 5, y: 1 }, goal: 'c' },
    [
      [5, 0],
      [10, 0],
      [10, 10],
    ],
  ];
  const planner = await createPlanner(map, { geometry: true });
  const changed = await planner.withChanges([{ from: 'b', to: 'c', factor: 3 }]);
  expect([planner, changed].map((own) => own.route(query.start, query.goal))).toMatchObject([
    { cost: 1.5, line },
    { cost: 3.5, line },
  ]);
  const threaded = await node.createPlanner(map, { geometry: true, workers: 1 });
  expect((await threaded.routes([query]).next()).value.line).toEqual(line);
  await threaded.close();
});

test('a job takes arrays where the command takes tables', async () => {
  const here = library();
  const map = createGraph({
    from: ['a', 'b'],
    to: ['b', 'c'],
    cost: [2, 3],
    nodes: { id: ['a', 'b', 'c'], x: [0, 1, 2], y: [0, 0, 0] },
  });
  const rows = await here.rows('run', {
    map,
    queries: [
      { start: 'a', goal: [2, 0], van: 7 },
      { start: null, goal: [1, 0] },
    ],
    keep: ['van'],
  });
  expect([answers(rows), rows[0].van]).toEqual([[5, 'start_missing'], '7']);
  expect(await here.answers('matrix', { map, sources: ['a'], targets: [{ id: 'end', x: 2, y: 0 }] })).toEqual([5]);
  expect(
    await here.rows('reach', { map, sources: ['a'], targets: [{ node: 'b', jobs: 9 }], count: ['jobs'], within: [2] }),
  ).toMatchObject([{ jobs: '9' }]);
  await expect(here.call('matrix', { map, sources: ['a', [0, 0]] })).rejects.toThrow(/sources mixes places/);
});

test('loadMap keeps an extract in its index, and then does not parse it', async () => {
  const here = library();
  const load = () => node.loadMap(dataset('town.osm.gz'), { index: here.at('kept.index') });
  const [first, written] = [await load(), fs.statSync(here.at('kept.index')).ino];
  expect([(await load()).weight, fs.statSync(here.at('kept.index')).ino]).toEqual([first.weight, written]);
});

test('trees are shared by queries in any order, and the report stays the same', async () => {
  const here = library();
  const queries = Array.from({ length: 3000 }, (_, i) => ({
    start: `n${1 + ((i * 7) % (i < 2000 ? 30 : 200))}`,
    goal: `n${1 + ((i * 31) % 900)}`,
  }));
  const rowsBy = (timing) => here.rows('run', { map: dataset('town.edges.csv'), queries, algorithm: 'tree', timing });
  // A timed run takes its queries in turn.
  expect(await rowsBy(false)).toEqual((await rowsBy(true)).map(({ micros: _, ...row }) => row));
});

test('a slip in an argument is named', async () => {
  const cells = { width: 2, height: 2, costs: [1, 1, 1, 1] };
  const grid = createGrid(cells);
  expect(() => createGrid({ ...cells, moves: '4' })).toThrow(/not the text "4"/);
  expect(() => createGrid({ ...cells, width: 2.5 })).toThrow(/width must be a whole number/);
  expect(() => createGrid({ ...cells, costs: [1, null, 1, 1] })).toThrow(/item 1 of costs/);
  await expect(createPlanner(grid, { moves: 4 })).rejects.toThrow(/belong to the map/);
  await expect(createPlanner(grid, { path: true })).rejects.toThrow(/called paths/);
  await expect(createPlanner(grid, { index: 'kept' })).rejects.toThrow(/no index file/);
  const planner = await createPlanner(grid, { moves: 8 });
  expect(() => planner.route(['0', 1], [1, 1])).toThrow(/the text "0", 1 is not a point/);
});
