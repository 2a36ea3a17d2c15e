import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matrix } from '../../dist/src/index.js';
import { answers, dataset, mapText, rowsOf, someThreads, warmFolder } from '../support/folder.js';
import { graphs, gridProblem, grids, isClose, negativeGraphs } from '../support/oracle.js';

function floydWarshall({ size, arcs }) {
  const table = Array.from({ length: size }, (_, from) => Array(size).fill(Infinity).with(from, 0));
  for (const [from, to, cost] of arcs) table[from][to] = Math.min(table[from][to], cost);
  for (const [via, onward] of table.entries())
    for (const row of table) for (const to of row.keys()) row[to] = Math.min(row[to], row[via] + onward[to]);
  return table;
}

async function expectAllPairs(problem, text, options, nodeOf, count) {
  const here = warmFolder({ 'm.csv': text });
  const summary = await matrix({
    map: here.at('m.csv'),
    output: here.at('out.csv'),
    workers: someThreads(),
    verify: 20,
    ...options,
  });
  const rows = rowsOf(here.read('out.csv'));
  const table = floydWarshall(problem);
  expect([new Set(rows.map(({ source, target }) => `${source} ${target}`)).size, summary.verified.wrong]).toEqual([
    count ** 2,
    0,
  ]);
  expect(
    rows.filter(
      ({ source, target, cost }) =>
        !isClose(cost === '' ? Infinity : Number(cost), table[nodeOf(source)][nodeOf(target)]),
    ),
  ).toEqual([]);
}

test.each(['ch', 'auto', 'hub'])(
  'all pairs of a graph by %s match Floyd-Warshall, negative costs included',
  (algorithm) =>
    fc.assert(
      fc.asyncProperty(fc.oneof(graphs(), negativeGraphs()), (graph) => {
        const text = [
          'from,to,cost',
          ...Array.from({ length: graph.size }, (_, node) => [node, node, 1]),
          ...graph.arcs,
        ].join('\n');
        return expectAllPairs(graph, text, { algorithm, allowNegative: true }, Number, graph.size);
      }),
      { numRuns: 16 },
    ),
);

test('all pairs of a grid by a sweep match Floyd-Warshall', () =>
  fc.assert(
    fc.asyncProperty(grids({ side: 11 }), (grid) => {
      const problem = gridProblem(grid);
      const text = Array.from({ length: grid.height }, (_, y) =>
        grid.costs.slice(y * grid.width, (y + 1) * grid.width),
      ).join('\n');
      const options = { algorithm: 'ch', cells: 'costs', moves: grid.moves, corners: grid.corners };
      return expectAllPairs(
        problem,
        text,
        options,
        (id) => problem.nodeOf(id.split(',').map(Number)),
        problem.open.length,
      );
    }),
    { numRuns: 40 },
  ));

test.each(['auto', 'ch', 'jps'])('named points, long and wide, by %s', (algorithm) => {
  const here = warmFolder({
    'm.map': mapText('...@.'),
    's.csv': 'Customer;X;Y\n=dock;0;0\nwall;3;0\nout;9;9\n',
    't.csv': '2,0\n4,0\n3,0\n',
  });
  const args = `matrix m.map --sources s.csv --targets t.csv --algorithm ${algorithm}`;
  expect(answers(here.rows(args))).toEqual([
    2,
    'unreachable',
    'goal_blocked',
    ...Array(3).fill('start_blocked'),
    ...Array(3).fill('start_off_map'),
  ]);
  const { stdout, stderr } = here.exits(0, `${args} --wide`);
  expect(stdout).toBe("source,1,2,3\n'=dock,2,,\nwall,,,\nout,,,\n");
  expect(stderr).toMatch(/3 sources and 3 targets: 3 rows to write/);
});

test('every method gives one matrix on any number of workers, with sums too', () => {
  const here = warmFolder({ 'depots.csv': 'n1\nn450\n' });
  const base = ['matrix', dataset('town.edges.csv'), '--targets', 'depots.csv'];
  const { stdout, stderr } = here.exits(0, base);
  expect(stderr).toMatch(/a tree from each target/);
  for (const more of [
    ['--algorithm', 'ch', '--workers', 3],
    ['--algorithm', 'dijkstra', '--workers', 1],
  ])
    expect(here.exits(0, [...base, ...more]).stdout).toBe(stdout);
  const summed = here.rows([...base, '--sum', 'cost', '--paths']);
  expect(summed.map(({ sum_cost }) => sum_cost)).toEqual(rowsOf(stdout).map(({ cost }) => cost));
  expect(JSON.parse(summed[1].path).at(-1)).toBe('n450');
});
