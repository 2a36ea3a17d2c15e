import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createGraph, createPlanner, InputError, run } from '../../dist/src/index.js';
import { dataset, rowsOf } from '../support/folder.js';
import { answersOf, drawn, expectLegal, isClose, problems } from '../support/oracle.js';

async function plannerOn(map, options = {}) {
  const planner = await createPlanner(map, { workers: 2, ...options });
  onTestFinished(() => planner.close());
  return planner;
}

function* endless() {
  for (;;) yield { start: [0, 0], goal: [2, 0] };
}

test('worker threads agree with the oracle, in order', () =>
  fc.assert(
    fc.asyncProperty(problems(), async (problem) => {
      const planner = await plannerOn(problem.map, { paths: true });
      const queries = [...answersOf(problem)].map((answer) => ({
        start: problem.placeOf(answer.start),
        goal: problem.placeOf(answer.goal),
        answer,
      }));
      let count = 0;
      for await (const route of planner.routes(queries)) {
        const { start, goal, best } = route.query.answer;
        expect([route.query === queries[count++], isClose(route.cost ?? Infinity, best)]).toEqual([true, true]);
        if (route.path) expectLegal(problem, route, start, goal);
      }
      expect(count).toBe(queries.length);
      await planner.close();
    }),
    { numRuns: 12 },
  ));

test('the start is judged before the goal', async () => {
  const planner = await plannerOn(drawn(['.#']));
  const statuses = [
    [-1, 1],
    [1, 5],
    [0, 5],
    [0, 1],
    [0, 0],
  ].map(([from, to]) => planner.route([from, 0], [to, 0]).status);
  expect(statuses).toEqual(['start_off_map', 'start_blocked', 'goal_off_map', 'goal_blocked', 'ok']);
  expect(() => planner.route('a', [0, 0])).toThrow(InputError);
});

test('measures are added up along the cheapest of parallel edges', async () => {
  const planner = await plannerOn(
    createGraph({ from: [...'aab'], to: [...'bbc'], cost: [5, 1, 1], sums: { metres: [10, 400, 500] } }),
  );
  expect(planner.route('a', 'c')).toMatchObject({ cost: 2, sums: { metres: 900 } });
});

test('a batch can be left or aborted, and the planner goes on until it is closed', async () => {
  const planner = await plannerOn(drawn(['...']));
  for await (const route of planner.routes(endless())) if (route.cost === 2) break;
  const controller = new AbortController();
  const drain = async (onRoute, options) => {
    for await (const _ of planner.routes(endless(), options)) await onRoute();
  };
  await expect(drain(() => controller.abort(), { signal: controller.signal })).rejects.toThrow(/abort/);
  await expect(drain(() => planner.close())).rejects.toThrow(/closed/);
  await expect(drain(() => {})).rejects.toThrow(/closed/);
});

test('a source may wait for each answer before it gives the next query', async () => {
  const planner = await plannerOn(drawn(['....']));
  const source = new PassThrough({ objectMode: true });
  source.write({ start: [0, 0], goal: [1, 0] });
  const costs = [];
  for await (const { cost } of planner.routes(source)) {
    costs.push(cost);
    if (cost < 3) source.write({ start: [0, 0], goal: [cost + 1, 0] });
    else source.end();
  }
  expect(costs).toEqual([1, 2, 3]);
});

test('run writes to a stream and returns the summary', async () => {
  const output = new PassThrough();
  const written = text(output);
  const progress = [];
  const summary = await run({ map: dataset('maze.map.scen'), output, onProgress: (step) => progress.push(step) });
  output.end();
  const rows = rowsOf(await written);
  expect(summary).toMatchObject({ queries: 1000, optimal: true, references: { checked: 1000, wrong: 0 } });
  expect(summary.expanded.total).toBe(rows.reduce((sum, row) => sum + Number(row.expanded), 0));
  expect(summary.cost.max).toBeCloseTo(Math.max(...rows.map((row) => Number(row.cost))));
  expect(progress.at(-1)).toEqual({ unit: 'queries', done: 1000, total: 1000 });
});

test('a matrix is exact under a limit on expansions', async () => {
  const graph = createGraph({ from: ['a', 'b'], to: ['b', 'c'], cost: [2, 3] });
  const planner = await plannerOn(graph, { algorithm: 'hub', maxExpansions: 0 });
  expect([...(await planner.matrix(['a'], ['c'])).cost]).toEqual([5]);
});
