import { expect, test } from 'vitest';
import { createGraph, createGrid, createPlanner, loadMap, loads, run, study } from '../../dist/src/index.js';
import { comparePaired } from '../../dist/src/report/statistics.js';
import { answers, cellQueries, dataset, rowsOf, warmFolder } from '../support/folder.js';

const FILES = {
  'in/scale.ts': 'export const scaled = (k: number, value: number): number => k * value;',
  'in/mine.ts': `import { scaled } from './scale.ts';
    enum Axis { X, Y }
    export default (map: { x(n: number): number; y(n: number): number; parameters: { k: number } }) => ({
      forGoal(goal: number) {
        const at = [map.x(goal), map.y(goal)];
        return (node: number) => scaled(map.parameters.k, Math.hypot(map.x(node) - at[Axis.X], map.y(node) - at[Axis.Y]));
      },
    });`,
  'in/order.mjs': 'export const priority = (g, h, weight, { more }) => g + (weight + more) * h;',
  'in/c.yaml': `
- { name: straight, heuristic: euclidean }
- { name: "mine_1 & [50%]", heuristic: "mine.ts:k=1" }
- { name: "*ε=2", weight: 2, reopen: true }
- { name: own order, weight: 1.5, priority: "./order.mjs:more=0.5" }
- { name: toward the start, heuristic: euclidean, Tie-Break: start }
- { name: NBS, algorithm: nbs }`,
};
const STUDY = `study ${dataset('warehouse.map')} q.csv`;

test('named configurations run with their own rules, and again from the manifest', () => {
  const here = warmFolder(FILES);
  here.exits(0, `generate ${dataset('warehouse.map')} --count 40 -o q.csv`);
  here.exits(0, `${STUDY} --configurations in/c.yaml -o out`);
  const runs = rowsOf(here.read('out/runs.csv'));
  const work = (name) => runs.filter((row) => row.configuration === name).map((row) => Number(row.expanded));
  expect(work('mine_1 & [50%]')).toEqual(work('straight'));
  expect(work('own order')).toEqual(work('*ε=2'));
  expect(work('toward the start')).not.toEqual(work('straight'));
  const total = (name) => work(name).reduce((sum, count) => sum + count);
  expect(Number(rowsOf(here.read('out/summary.csv')).at(-1).expanded_total_ratio)).toBeCloseTo(
    total('NBS') / total('straight'),
    9,
  );
  expect(here.read('out/table.tex')).toMatch(/^mine\\_1 \\& \{\[\}50\\%\] & 40 &/m);
  expect(here.read('out/table.tex')).toMatch(/^\{\*\}\$\\varepsilon\$=2 &/m);
  expect(Object.keys(JSON.parse(here.read('out/manifest.json')).inputs)).toHaveLength(6);

  here.exits(0, `${STUDY} --configurations out/manifest.json -o again`);
  const counters = (name) => rowsOf(here.read(`${name}/runs.csv`)).map(({ heuristic: _, ...row }) => row);
  expect(counters('again')).toEqual(counters('out'));
});

test('charts show all of twenty configurations, and one with nothing to show is left out', () => {
  const here = warmFolder();
  here.exits(0, `generate ${dataset('warehouse.map')} --count 30 -o q.csv`);
  here.exits(
    0,
    `${STUDY} --heuristics octile,euclidean,landmarks:2,fastmap:2 --weights 1,1.2,1.5,2,3 -o out --workers 1`,
  );
  for (const chart of ['expansions-by-route-length-3', 'work-against-suboptimality'])
    expect(here.read(`out/charts/${chart}.svg`)).toContain('20 fastmap:2 ×3');
  here.exits(0, `${STUDY} --heuristics zero -o out`);
  expect(here.list('out/charts')).toEqual([
    'expanded-by-1-zero.svg',
    'expansions-by-route-length.svg',
    'mean-expansions.svg',
    'mean-time.svg',
  ]);
});

test.each([
  ['- { heuristic: zero }', /configuration 1: it has no name/],
  ['- { name: a }\n- { name: a }', /configuration 2: the name "a" is taken/],
  ['- { name: a, moves: 4 }', /"moves" is not an option of a search/],
  ['- { name: a, priority: xdp, weight: 0.5 }', /at least 1/],
  ['- { name: a, heuristic: "in/mine.ts:k" }', /written as k=5/],
  ['- { name: a, priority: in/mine.ts }', /export const priority/],
  ['name: a', /expected a list/],
])('the configurations %j are refused', (text, cause) => {
  expect(
    warmFolder({ ...FILES, 'c.yaml': text, 'q.csv': cellQueries('0,4,60,30') }).refusal(
      `${STUDY} --configurations c.yaml -o out`,
    ),
  ).toMatch(cause);
});

test('the interval over several maps is as wide as the maps differ', () => {
  const values = Float64Array.from({ length: 4000 }, (_, i) => (i < 2000 ? 2 : 0.5));
  const width = (sizes) => {
    const { low, high } = comparePaired(values, new Float64Array(4000).fill(1), 0.01, 1, sizes);
    return high / low;
  };
  expect([width([4000]) < 1.1, width([1000, 1000, 1000, 1000]) > 1.9]).toEqual([true, true]);
});

test('a heuristic may be a function, and search under costs of its own', async () => {
  const map = createGraph({ from: ['a', 'b', 'a'], to: ['b', 'c', 'c'], cost: [2, 3, 9] });
  let hops = [];
  const heuristic = (view) => {
    const [a, c] = ['a', 'c'].map((id) => [0, 1, 2].find((node) => view.id(node) === id));
    hops = [
      view.distancesFrom(a, () => 1)[c],
      view.distancesTo(c, (_from, _to, cost) => (cost === 9 ? Infinity : 1))[a],
    ];
    return () => 0;
  };
  for (const own of [heuristic, (_node, _goal) => 0]) {
    const planner = await createPlanner(map, { heuristic: own });
    const costs = [planner.route('a', 'c').cost];
    for await (const { cost } of planner.routes([{ start: 'a', goal: 'c' }])) costs.push(cost);
    expect(costs).toEqual([5, 5]);
  }
  expect(hops).toEqual([1, 2]);
});

test('jobs take a map made from arrays', async () => {
  const here = warmFolder({ 'q.csv': cellQueries('0,0,2,0'), 'ids.csv': 'start,goal\na,b\n' });
  const given = { map: createGrid({ width: 3, height: 2, costs: [1, 0, 1, 1, 1, 1] }), queries: here.at('q.csv') };
  await run({ ...given, output: here.at('r.csv') });
  expect(answers(rowsOf(here.read('r.csv')))).toEqual([4]);
  expect((await study({ ...given, output: here.at('out') })).configurations).toHaveLength(2);
  await expect(run({ ...given, moves: 4, output: here.at('r.csv') })).rejects.toThrow(/give moves to the function/);
  const [edges, rest] = [
    { from: ['a'], to: ['b'], cost: [1] },
    { queries: here.at('ids.csv'), output: here.at('l.csv') },
  ];
  await expect(loads({ map: createGraph(edges), ...rest })).rejects.toThrow(/edges: true/);
  expect((await loads({ map: createGraph({ ...edges, edges: true }), ...rest })).loads).toEqual({ rows: 1, max: 1 });
});

test('a heuristic is set up once for each end, also from both ends and between points', async () => {
  const map = await loadMap(dataset('town.edges.csv'), { nodes: dataset('town.nodes.csv') });
  for (const algorithm of ['astar', 'nbs']) {
    let calls = 0;
    const planner = await createPlanner(map, { algorithm, heuristic: () => ({ forGoal: () => ++calls && (() => 0) }) });
    const { expanded } = planner.route({ lon: 10.01, lat: 50.01 }, { lon: 10.03, lat: 50.02 });
    expect([expanded > 50, calls <= 4]).toEqual([true, true]);
  }
});
