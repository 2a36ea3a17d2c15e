import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyIds, findId, idAt, internId, shareIds } from '../../dist/src/base/ids.js';
import { createGraph, createGrid, createPlanner } from '../../dist/src/index.js';
import { nodeNamed } from '../../dist/src/map/roads/graph.js';
import { spaceOf } from '../../dist/src/map/spaces.js';
import { greatCircle } from '../../dist/src/map/sphere.js';
import { answersOf, distancesFrom, drawn, graphProblem, graphs, gridProblem, grids } from '../support/oracle.js';

test('every array of a map is in shared memory', () => {
  const arraysIn = (value) =>
    ArrayBuffer.isView(value) ? [value] : typeof value === 'object' ? Object.values(value).flatMap(arraysIn) : [];
  const graph = createGraph({
    from: ['a'],
    to: [2],
    cost: [-1],
    sums: { m: [3] },
    nodes: { id: ['a'], x: [0], y: [0] },
    allowNegative: true,
  });
  const arrays = [graph, createGrid({ width: 2, height: 1, costs: [1, 2] })].flatMap(arraysIn);
  expect(arrays.length).toBeGreaterThan(15);
  for (const array of arrays) expect(array.buffer).toBeInstanceOf(SharedArrayBuffer);
});

test("a grid's islands say exactly which cells are joined", () =>
  fc.assert(
    fc.property(grids().map(gridProblem), (problem) =>
      [...answersOf(problem)].every(
        ({ start, goal, best }) => spaceOf(problem.map).mayConnect(start, goal) === best < Infinity,
      ),
    ),
  ));

test('one-way traps are known without a search', async () => {
  const planner = await createPlanner(
    createGraph({ from: [...'abccxy'], to: [...'bcadaa'], cost: [1, 1, 1, 1, 1, 1] }),
  );
  for (const [start, goal] of ['da', 'ax', 'dx'])
    expect(planner.route(start, goal)).toMatchObject({ status: 'unreachable', generated: 0 });
  expect(planner.route('x', 'd').cost).toBe(4);
});

test('ids are text, and keep their order of arrival', () => {
  const id = fc.oneof(
    fc.string({ unit: 'grapheme' }).map((text) => text.normalize()),
    fc.nat().map(String),
    fc.nat(99).map((n) => `${n * 2 ** 32}`),
    fc.constantFrom('7', '007', '7.0', '9007199254740993', '9007199254740992', '\ufeffa'),
  );
  fc.assert(
    fc.property(fc.array(id, { maxLength: 400, size: 'max' }), (given) => {
      const building = emptyIds();
      const distinct = [...new Set(given)];
      expect(given.map((text) => internId(building, text))).toEqual(given.map((text) => distinct.indexOf(text)));
      const ids = shareIds(building);
      expect(distinct.map((text) => idAt(ids, findId(ids, text)))).toEqual(distinct);
      expect(findId(ids, 'not among them')).toBe(-1);
    }),
  );
});

test('clearance closes exactly the cells nearer than it to a wall', () =>
  fc.assert(
    fc.property(grids({ side: 20 }), fc.constantFrom(0.3, 0.5, 0.6, 0.75, 1, 1.5, 2.2, 4, 100), (grid, clearance) => {
      const { width, costs } = grid;
      const gap = (a, b) => Math.max(0, Math.abs(a - b) - 0.5);
      const isNear = (cell, wall) =>
        Math.hypot(gap(cell % width, wall % width), gap(Math.floor(cell / width), Math.floor(wall / width))) <
        clearance;
      const map = createGrid({ ...grid, clearance });
      expect(costs.map((_, cell) => spaceOf(map).isWall(cell))).toEqual(
        costs.map((_, cell) => costs.some((cost, wall) => cost === 0 && isNear(cell, wall))),
      );
    }),
    { numRuns: 200 },
  ));

test('--snap node takes the nearest node, across the date line and at the poles too', () =>
  fc.assert(
    fc.asyncProperty(
      graphs(),
      fc.integer({ min: -180, max: 180 }),
      fc.integer({ min: -90, max: 90 }),
      fc.constantFrom(0.05, 0.3, 10),
      async (graph, x, y, share) => {
        const distances = graph.points.map(([px, py]) =>
          graph.geographic ? greatCircle(x, y, px, py) : Math.hypot(x - px, y - py),
        );
        const snapLimit = share * (graph.geographic ? 2e7 : 300);
        const planner = await createPlanner(graphProblem(graph).map, { snap: 'node', snapLimit, paths: true });
        const { status, path, startSnapDistance } = planner.route([x, y], [x, y]);
        const least = Math.min(...distances);
        if (least > snapLimit) return void expect(status).toBe('start_off_map');
        expect([distances[path[0].slice(1)], startSnapDistance]).toEqual([
          expect.closeTo(least, 3),
          expect.closeTo(least, 0),
        ]);
        if (!graph.geographic) expect(path).toEqual([`n${distances.findIndex((distance) => distance - least < 1e-9)}`]);
      },
    ),
    { numRuns: 300 },
  ));

test('a degree of the equator is 111,195 m', () => expect(greatCircle(179.5, 0, -179.5, 0)).toBeCloseTo(111_195.08, 2));

test('a negative cycle is refused with its nodes, and nothing else is', () =>
  fc.assert(
    fc.property(graphs({ most: 12 }), ({ size, arcs: positive }) => {
      const arcs = positive.map(([a, b], i) => [a, b, ((i * 7 + a) % 13) - 2]);
      const hasCycle = [...Array(size).keys()].some((node) => distancesFrom({ size, arcs }, node)[node] < 0);
      const build = () => graphProblem({ size, arcs, allowNegative: true });
      if (!hasCycle) return void expect(build().map.weight.every((weight) => weight >= 0)).toBe(true);
      expect(build).toThrow(
        expect.toSatisfy(({ message }) => {
          const nodes = message.match(/(?<="n)\d+/g).map(Number);
          const step = (a, b) => Math.min(...arcs.filter((arc) => arc[0] === a && arc[1] === b).map((arc) => arc[2]));
          return nodes[0] === nodes.at(-1) && nodes.slice(1).reduce((sum, b, i) => sum + step(nodes[i], b), 0) < 0;
        }),
      );
    }),
    { numRuns: 300 },
  ));

test('a cycle that is negative only by rounding is not', async () => {
  const graph = createGraph({ from: [...'abc'], to: [...'bca'], cost: [0.3, -0.1, -0.2], allowNegative: true });
  expect((await createPlanner(graph)).route('b', 'a').cost).toBeCloseTo(-0.3, 12);
});

test('a negative cost that would round the others away is refused', () =>
  expect(() =>
    createGraph({ from: [...'abaz'], to: [...'bccb'], cost: [0.1, 0.2, 0.31, -1e14], allowNegative: true }),
  ).toThrow(/stay exact/));

test('a chain of 200,000 negative arcs listed backward loads', () => {
  const from = Int32Array.from({ length: 200_000 }, (_, i) => 200_000 - i);
  const graph = createGraph({ from, to: from.map((node) => node + 1), cost: from.map(() => -1), allowNegative: true });
  expect(graph.reweighting.potential[nodeNamed(graph, '200001')]).toBe(-200_000);
});

test('bad arrays are refused', () => {
  expect(() => createGrid({ width: 2, height: 2, costs: [1] })).toThrow(/costs must have 4/);
  expect(() => createGrid({ width: 1, height: 1, costs: [-1] })).toThrow(/cannot cost -1/);
  expect(() => createGraph({ from: ['a'], to: ['b'], cost: [NaN] })).toThrow(/finite/);
  expect(() => drawn(['.'], { moves: 5 })).toThrow(/--moves/);
});
