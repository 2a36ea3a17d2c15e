// Studies and audits of several maps, and tables that were learned elsewhere.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPlanner } from '../../dist/src/index.js';
import { cellQueries, dataset, mapText, rowsOf, warmFolder } from '../support/folder.js';
import { gridProblem, grids } from '../support/oracle.js';
import { lacks } from '../support/programs.js';

const [maze, scenario] = ['maze.map', 'maze.map.scen'].map((name) => fs.readFileSync(dataset(name), 'utf8'));
const SET = {
  'maps/one-map/maze.map': maze,
  'maps/two-map/maze.map': maze,
  'one-scen/maze.map.scen': scenario,
  'two-scen/maze.map.scen': scenario,
};
const OPEN = { 'm.map': mapText(...Array(5).fill('.......')), 'q.csv': cellQueries('0,0,6,4', '0,0,1,0') };

test('a sample is seeded, keeps its ids, and has one query from each stretch of lengths', () => {
  const here = warmFolder(SET);
  const sampled = (more) => {
    here.exits(0, `study one-scen two-scen/maze.map.scen --maps maps --heuristics octile ${more} -o out`);
    return rowsOf(here.read('out/runs.csv'));
  };
  const all = here.rows(['run', dataset('maze.map.scen')]);
  const lengths = all.map(({ reference }) => Number(reference)).sort((a, b) => a - b);
  const rows = sampled('--sample 10');
  expect([...new Set(rows.map(({ map }) => map))]).toEqual(['one-scen-maze', 'two-scen-maze']);
  for (const [i, row] of rows
    .slice(0, 10)
    .sort((a, b) => a.cost - b.cost)
    .entries()) {
    expect(row.cost).toBe(all[row.id - 1].cost);
    expect(Number(row.reference)).toBeGreaterThanOrEqual(lengths[Math.floor((i * all.length) / 10)]);
    expect(Number(row.reference)).toBeLessThanOrEqual(lengths[Math.floor(((i + 1) * all.length) / 10) - 1]);
  }
  const ids = (own) => own.map(({ id }) => id);
  expect(ids(sampled('--sample 10'))).toEqual(ids(rows));
  expect(ids(sampled('--sample 10 --seed 2'))).not.toEqual(ids(rows));
  expect(sampled('--sample 5%')).toHaveLength(2 * Math.round(all.length / 20));
});

test.each([
  ['one-scen', /"maze.map" is not beside it. Give its folder with --maps/],
  ['other --maps maps', /may be .*one-map.* or .*two-map/],
  ['one-scen --maps one-scen', /is not in one-scen/],
  ['one-scen --maps nowhere', /is not a folder/],
  ['one-scen --maps maps --sample 0', /--sample must be a count/],
  ['one-scen --maps maps --sample 101%', /--sample must be a count/],
  ['one-scen --maps maps --heuristics landmarks:8..2', /must rise/],
  ['one-scen q.csv --maps maps', /each file must be a .scen/],
])('study %s is refused', (args, message) =>
  expect(warmFolder({ ...SET, ...OPEN, 'other/a.scen': scenario }).refusal(`study ${args} -o out`)).toMatch(message),
);

test('ranges and lists of heuristics run again from the manifest, and a table without lengths can be sampled', () => {
  const here = warmFolder({
    'c.yaml':
      '- { name: L, heuristic: landmarks:1..3 }\n- { name: F, heuristic: fastmap:3 }\n- { name: both, heuristic: [landmarks:3, fastmap:3] }',
  });
  const args = `study ${dataset('warehouse.map')} ${dataset('warehouse.queries.csv')} --sample 12`;
  here.exits(0, `${args} --configurations c.yaml -o a`);
  here.exits(0, `${args} --configurations a/manifest.json -o b`);
  const rows = rowsOf(here.read('a/runs.csv'));
  expect(here.read('b/runs.csv')).toBe(here.read('a/runs.csv'));
  const of = (name) => rows.filter(({ configuration }) => configuration === name).map(({ h_start }) => Number(h_start));
  expect(['L 1', 'L 2', 'L 3'].map((name) => of(name).length)).toEqual([12, 12, 12]);
  expect(of('both')).toEqual(of('F').map((h, i) => Math.max(h, of('L 3')[i])));
  expect(here.list('a/charts')).toEqual(
    expect.arrayContaining(['expansions-by-memory.svg', 'expansions-by-precomputation.svg']),
  );
  const texts = here.read('a/charts/expansions-by-memory.svg').match(/(?<=>)[^<>]+(?=<\/text>)/g);
  expect(texts).toEqual(expect.arrayContaining(['A L K', 'B F', 'C both', '1', '2', '3', '3+3']));
  expect(here.read('a/table.tex')).toMatch(/Memory & Build/);
});

test('many lines are shared among charts, each with the baseline, and a smaller study removes those', () => {
  const here = warmFolder({ 'm.map': fs.readFileSync('datasets/warehouse.map') });
  here.exits(0, 'generate m.map --count 40 -o q.csv');
  const keys = (heuristics) => {
    here.exits(0, `study m.map q.csv --heuristics ${heuristics} -o out`);
    const charts = here.list('out/charts').filter((name) => name.includes('route-length'));
    return charts
      .map((name) =>
        here
          .read(`out/charts/${name}`)
          .match(/(?<=>\d+ )[a-z][^<]*/g)
          .join(),
      )
      .sort();
  };
  expect(keys('octile,landmarks:1..8,fastmap:1..8')).toEqual([
    'octile,fastmap:1,fastmap:2,fastmap:4,fastmap:8',
    'octile,landmarks:1,landmarks:2,landmarks:4,landmarks:8',
  ]);
  expect(here.read('out/table.tex')).not.toMatch(/Reopened|Worst/);
  expect(keys('octile,zero')).toEqual(['octile,zero']);
});

test('every mean is over the queries that all configurations solved', () => {
  const here = warmFolder({ ...OPEN, 'c.yaml': '- { name: whole }\n- { name: short, max-expansions: 2 }' });
  expect(here.exits(0, 'study m.map q.csv --configurations c.yaml -o out').stderr).toMatch(/over the 1 quer/);
  expect(rowsOf(here.read('out/summary.csv'))).toMatchObject([
    { solved: '2', expanded_mean: '1' },
    { solved: '1', expanded_mean: '1' },
  ]);
});

test('true costs that were rounded to float32 do the work of the same in float64', () =>
  fc.assert(
    fc.asyncProperty(
      grids({ side: 30, terrains: [[1]], moves: [8] }).map(gridProblem),
      async ({ map, open, placeOf }) => {
        const countsBy = async (Type) => {
          const heuristic = (view) => ({
            forGoal: (goal) =>
              (
                (table) => (node) =>
                  table[node]
              )(Type.from(view.distancesTo(goal))),
          });
          const planner = await createPlanner(map, { heuristic, tieBreak: 'goal' });
          return open.slice(0, 40).map((start) => planner.route(placeOf(start), placeOf(open.at(-1))));
        };
        expect(await countsBy(Float32Array)).toEqual(await countsBy(Float64Array));
      },
    ),
  ));

test('a heuristic may itself search', async () => {
  const { map } = gridProblem({ width: 9, height: 9, costs: Array(81).fill(1) });
  const inner = await createPlanner(map, { tieBreak: 'goal' });
  const heuristic = (node, goal) => inner.route([node % 9, (node / 9) | 0], [goal % 9, (goal / 9) | 0]).cost;
  expect((await createPlanner(map, { heuristic, tieBreak: 'goal' })).route([0, 0], [8, 3])).toMatchObject({
    cost: expect.closeTo(5 + 3 * Math.SQRT2),
    expanded: 8,
  });
});

const LOADS =
  'export default async (map) => { const table = await map.load(map.name + ".npy"); return (node) => table[node]; };';

test("a field comes back through a module, whose file is in the study's manifest", () => {
  const here = warmFolder({ ...OPEN, 'q.csv': cellQueries('0,0,6,4'), 'g.csv': 'x,y\n6,4', 'h/h.mjs': LOADS });
  expect(here.refusal('run m.map q.csv --heuristic h/h.mjs')).toMatch(/m\.npy/);
  here.exits(0, 'field m.map --targets g.csv -o h/m.npy');
  here.exits(0, 'study m.map q.csv --heuristics h/h.mjs -o out');
  expect(rowsOf(here.read('out/runs.csv'))).toMatchObject([{ expanded: '6' }]);
  expect(Object.keys(JSON.parse(here.read('out/manifest.json')).inputs)).toContainEqual(
    expect.stringMatching(/m\.npy$/),
  );
  expect(here.exits(0, 'audit m.map --heuristic h/h.mjs --goal 6,4').stdout).toMatch(/goals +only that of --goal/);
  here.write('m.npy', 'text');
  expect(here.refusal('run m.map q.csv --heuristic h/h.mjs')).toMatch(
    /both beside the module and in the current folder/,
  );
});

test("a table that has a grid's columns for rows, or not the shape that its module asks for, is refused", () => {
  const here = warmFolder({
    ...OPEN,
    'tall.map': mapText(...Array(7).fill('.....')),
    'g.csv': 'x,y\n0,0',
    'h.mjs': LOADS,
    'asks.mjs': LOADS.replace('".npy"', '".npy", [map.parameters.rows, 5]'),
  });
  here.exits(0, 'field tall.map --targets g.csv -o m.npy');
  expect(here.refusal('run m.map q.csv --heuristic ./h.mjs')).toMatch(/shape \(7, 5\).*5 rows of 7 cells/);
  expect(here.refusal('run m.map q.csv --heuristic ./asks.mjs:rows=8')).toMatch(/shape \(7, 5\), and not \(8, 5\)/);
  here.exits(0, 'run m.map q.csv --heuristic ./asks.mjs:rows=7');
});

const lacksNumPy = lacks('python3', 'The tests with NumPy', ['-c', 'import numpy']);

test.skipIf(lacksNumPy)('NumPy reads what we write, and we read each of its types and orders', () => {
  const types = ['<f8', '>f8', '<f4', '<f2', '<i8', '>u8', '<i4', '>u4', '<i2', '<u2', 'i1', 'u1'];
  const here = warmFolder({
    'm.map': mapText('.@.', '...'),
    'g.csv': 'x,y\n0,0\n1,0',
    'q.csv': cellQueries('0,0,2,0'),
    'h.mjs': `export const precompute = async (map) => { for (let i = 0; i < ${2 * types.length}; i++) console.log(String(await map.load(i + '.npy'))); };
      export default () => () => 0;`,
  });
  here.exits(0, 'field m.map --targets g.csv -o f.npy');
  here.exits(0, 'matrix m.map --sources g.csv --wide -o t.npy');
  const script = `import numpy as n
for i, (t, o) in enumerate((t, o) for t in ${JSON.stringify(types)} for o in 'CF'): n.save(f'{i}.npy', n.array(n.arange(12).reshape(2, 3, 2), t, order=o))
print(n.load('f.npy').tolist(), n.load('t.npy').tolist())`;
  expect(spawnSync('python3', ['-c', script], { cwd: here.cwd, encoding: 'utf8' }).stdout).toBe(
    '[[0.0, inf, 4.0], [1.0, 2.0, 3.0]] [[0.0, inf], [inf, inf]]\n',
  );
  const { stderr } = here.exits(0, 'run m.map q.csv --heuristic ./h.mjs --quiet', {});
  expect(stderr.trim().split('\n')).toEqual(Array(2 * types.length).fill(String([...Array(12).keys()])));
});

test('an audit of several maps names the one that fails, and draws its worst goal', () => {
  const here = warmFolder({
    ...SET,
    ...OPEN,
    'h.mjs': 'export default (map) => (node, goal) => (map.name === "m" && node !== goal ? 2 : 0);',
  });
  const { stdout } = here.exits(1, 'audit one-scen m.map --maps maps --heuristic ./h.mjs --goals 2 -o weak.png');
  expect(stdout).toMatch(/^maze +2 +0 +0 [\s\S]*worst overestimate +on m toward[\s\S]*pictured .* on m/m);
  expect(here.read('weak.png')).toMatch(/^.PNG/);
  expect(here.exits(0, 'audit one-scen --maps maps --sample 3').stdout).toMatch(/a sample of 3 /);
  expect(here.refusal('audit m.map --goal 9,9')).toMatch(/not on the map/);
});

test("a set's table gives the memory of one map, and says so", () => {
  const here = warmFolder(SET);
  const memoryOf = (scenarios) => {
    here.exits(0, `study ${scenarios} --maps maps --sample 2 --heuristics landmarks:2 -o out`);
    return /& ([\d.]+ [kM]B) &/.exec(here.read('out/table.tex'))[1];
  };
  expect(memoryOf('one-scen')).toBe(memoryOf('one-scen two-scen'));
  expect(here.read('out/table.tex')).toMatch(/means over the 2 maps/);
});
