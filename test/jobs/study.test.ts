import fs from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { comparePaired, quantile } from '../../dist/src/report/statistics.js';
import { dataset, mapText, rowsOf, warmFolder } from '../support/folder.js';
import { distancesFrom, gridProblem } from '../support/oracle.js';

const random = seededRandom(5);
const costs = Array.from({ length: 30 * 20 }, () => Number(random(5) > 0));
const problem = gridProblem({ width: 30, height: 20, costs });
const pairs = Array.from({ length: 40 }, () => [0, 1].map(() => problem.open[random(problem.open.length)]));
const files = {
  'm.map': mapText(
    ...costs
      .map((cost) => '@.'[cost])
      .join('')
      .match(/.{30}/g),
  ),
  'q.csv': pairs.map((pair) => pair.map(problem.placeOf)).join('\n'),
  'mine.mjs': `export default (map) => (node, goal) => {
    const [dx, dy] = [Math.abs(map.x(node) - map.x(goal)), Math.abs(map.y(node) - map.y(goal))];
    return dx + dy + (Math.SQRT2 - 2) * Math.min(dx, dy);
  };`,
};

test("a study's rows and statistics agree with the oracle", () => {
  const here = warmFolder(files);
  const { stderr } = here.exits(
    0,
    'study m.map q.csv --heuristics chebyshev,octile,./mine.mjs --weights 1,3 --algorithms astar,jps -o out',
  );
  const runs = rowsOf(here.read('out/runs.csv'));
  const summary = rowsOf(here.read('out/summary.csv'));
  expect([runs.length, summary.length]).toEqual([7 * 40, 7]);
  const solved = (heuristic, weight) =>
    runs.filter((row) => row.status === 'ok' && row.heuristic === heuristic && row.weight === weight);
  const work = (rows) => rows.map((row) => Number(row.expanded));

  for (const row of solved('chebyshev', '1')) {
    const [start, goal] = pairs[row.id - 1];
    const distance = distancesFrom(problem, start);
    const h = (node) =>
      Math.max(...problem.placeOf(node).map((value, axis) => Math.abs(value - problem.placeOf(goal)[axis])));
    const necessary = distance.filter((g, node) => g + h(node) < distance[goal] - 1e-7).length;
    expect([row.optimal, row.h_start, row.necessary].map(Number)).toEqual([
      expect.closeTo(distance[goal], 8),
      h(start),
      necessary,
    ]);
  }
  expect(work(solved('./mine.mjs', '1'))).toEqual(work(solved('octile', '1')));
  // Only the built-in one is known to be consistent, so only the module reopens under a weight.
  const reopens = (heuristic) => solved(heuristic, '3').some(({ reopened }) => reopened > 0);
  expect([reopens('octile'), reopens('./mine.mjs')]).toEqual([false, true]);

  const [first, greedy] = [solved('chebyshev', '1'), solved('octile', '3')];
  const ratios = work(greedy).map((value, i) => Math.max(1, value) / Math.max(1, work(first)[i]));
  const row = Object.fromEntries(Object.entries(summary[3]).map(([name, value]) => [name, Number(value)]));
  expect(row).toMatchObject({
    solved: greedy.length,
    expanded_mean: expect.closeTo(work(greedy).reduce((a, b) => a + b) / greedy.length, 6),
    expanded_ratio: expect.closeTo(ratios.reduce((a, b) => a * b) ** (1 / ratios.length), 6),
    expanded_wins: ratios.filter((ratio) => ratio < 1).length,
    share_optimal: expect.closeTo(
      greedy.filter(({ cost, optimal }) => cost - optimal < 1e-7).length / greedy.length,
      6,
    ),
    suboptimality_worst: expect.closeTo(Math.max(...greedy.map(({ cost, optimal }) => cost / optimal || 1)), 6),
  });
  expect([row.expanded_ratio_low < row.expanded_ratio, row.expanded_ratio < row.expanded_ratio_high]).toEqual([
    true,
    true,
  ]);
  expect(summary[6]).toMatchObject({
    algorithm: 'jps',
    expanded_mean: '',
    expanded_ratio: '',
    time_ratio: expect.stringMatching(/\d/),
  });
  expect(stderr).toMatch(/^Configuration.*\nastar \S+ ×3 /);
  expect(here.list('out/charts')).toEqual(
    expect.arrayContaining([
      'mean-expansions.svg',
      'heuristic-accuracy.svg',
      'microseconds-by-query-7-jps.svg',
      'expanded-by-1-astar-chebyshev.svg',
    ]),
  );
});

test('a folder is reported by map and overall, in the same bytes on any number of workers', () => {
  const here = warmFolder({ 'in/a.map': files['m.map'], 'in/deep/b.map': mapText('....', '.@@.') });
  for (const name of ['a', 'deep/b']) here.exits(0, `generate in/${name}.map --count 25 -o in/${name}.map.scen`);
  for (const workers of [1, 3])
    here.exits(0, `study in --heuristics octile,zero -o out${workers} --workers ${workers}`);
  expect(rowsOf(here.read('out1/summary.csv')).map(({ map, solved }) => `${map} ${solved}`)).toEqual([
    'a 25',
    'a 25',
    'deep-b 25',
    'deep-b 25',
    '(all) 50',
    '(all) 50',
  ]);
  expect(here.read('out1/runs.csv')).toBe(here.read('out3/runs.csv'));
});

test('a study that fails leaves nothing', () => {
  const here = warmFolder({ ...files, 'bad.mjs': 'export default () => () => -1' });
  expect(here.refusal('study m.map q.csv --heuristics octile,./bad.mjs -o out')).toMatch(/bad\.mjs/);
  expect(here.refusal('study m.map q.csv --weights 1,x -o out')).toMatch(/--weights/);
  expect(here.list()).not.toContain('out');
});

test.each([300, 50_000])('the bootstrap interval of %i ratios is as wide as theory says', (length) => {
  const values = Float64Array.from({ length }, (_, i) => (i % 2 ? Math.E : 1 / Math.E));
  const { ratio, low, high, wins } = comparePaired(values, new Float64Array(length).fill(1), 0.01, 1);
  expect([ratio, wins]).toEqual([expect.closeTo(1, 9), length / 2]);
  expect((Math.log(high / low) * Math.sqrt(length)) / (2 * 1.96)).toBeCloseTo(1, 0.7);
  expect(quantile(Float64Array.of(1, 2, 4, 8), 0.5)).toBe(3);
});

test.each(['uniform', 'length', 'rank'])('generated queries are repeatable and solvable, by %s', (by) => {
  const here = warmFolder({ ...files, 'fan.csv': Array.from({ length: 300 }, (_, i) => `hub,=n${i},${i}`).join('\n') });
  for (const map of ['m.map', 'fan.csv', dataset('town.edges.csv')]) {
    const [one, same, other] = [1, 1, 2].map(
      (seed) => here.exits(0, ['generate', map, '--count', 103, '--by', by, '--seed', seed]).stdout,
    );
    expect([one === same, one === other]).toEqual([true, by === 'rank' && map === 'fan.csv']);
    here.write('g.csv', one);
    const rows = here.rows(['run', map, 'g.csv', '--algorithm', 'tree']);
    expect(rows.filter(({ status, expanded }) => status === 'ok' && expanded > 0)).toHaveLength(103);
    if (by === 'rank') expect(rows.filter(({ expanded, bucket }) => Number(expanded) !== 2 ** bucket - 1)).toEqual([]);
    if (by === 'length') expect(rows.filter(({ bucket }) => bucket === '9').length).toBeGreaterThanOrEqual(10);
  }
});

test('generate refuses a map with no route', () =>
  expect(warmFolder({ 'm.map': mapText('.@.') }).refusal('generate m.map --count 1')).toMatch(/no route/));

test('draw shows walls, ends, route and expanded cells', () => {
  const here = warmFolder({ 'm.map': mapText('..@.', '....') });
  expect(here.exits(0, 'draw m.map --start 1,0 --goal 3,0 --algorithm dijkstra').stdout).toBe('oS#G\no***\n');
  expect(here.refusal('draw m.map --start 9,9 --goal 0,0')).toMatch(/--start "9,9" is not on the map/);
  here.exits(0, [
    'draw',
    dataset('town.edges.csv'),
    '--nodes',
    dataset('town.nodes.csv'),
    '--start',
    'n1',
    '--goal',
    '10.05,50.03',
    '-o',
    't.png',
  ]);
  expect(new Set(decode(fs.readFileSync(here.at('t.png'))).data).size).toBe(7);
});
