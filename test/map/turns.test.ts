import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGraph, createPlanner } from '../../dist/src/index.js';
import { answers, rowsOf, warmFolder } from '../support/folder.js';
import { randomTurns } from '../support/turns.js';

const METHODS = [
  {},
  { heuristic: 'landmarks:3' },
  { algorithm: 'dijkstra' },
  { algorithm: 'bidirectional' },
  { algorithm: 'bidirectional', heuristic: 'landmarks:2' },
  { algorithm: 'tree' },
  { algorithm: 'ch' },
  { algorithm: 'hub' },
  { algorithm: 'cch' },
];

test('every exact method agrees with the oracle, by a route that keeps the rules', () =>
  fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat()), fc.boolean(), async (seed, negative) => {
      const { edges, turns, nodes, turnCost, costs } = randomTurns(seed, negative);
      const column = (rows, i) => rows.map((row) => row[i]);
      const triples = [...turns.keys()].map((key) => key.split(','));
      const map = createGraph({
        from: column(edges, 0),
        to: column(edges, 1),
        cost: column(edges, 2),
        id: [...edges.keys()],
        turns: { from: column(triples, 0), via: column(triples, 1), to: column(triples, 2), cost: [...turns.values()] },
        allowNegative: true,
      });
      for (const options of METHODS) {
        const planner = await createPlanner(map, { ...options, paths: true, edges: true });
        const routes = nodes.flatMap((start) => nodes.map((goal) => planner.route(start, goal)));
        expect(routes.map(({ cost = Infinity }) => cost)).toEqual(costs.flat());
        for (const route of routes.filter(({ status }) => status === 'ok')) {
          const steps = route.edges.map((id) => edges[id]);
          expect([route.query.start, ...column(steps, 1)].map(String)).toEqual(route.path);
          expect(steps.reduce((sum, step, i) => sum + step[2] + (i > 0 ? turnCost(steps[i - 1], step) : 0), 0)).toBe(
            route.cost,
          );
        }
      }
    }),
  ));

test.each([
  ['ch', false],
  ['cch', true],
  ['tree', true],
  ['auto', true],
])('a matrix by %s agrees with the oracle', (algorithm, negative) => {
  const { edges, turns, costs } = Array.from({ length: 20 }, (_, seed) => randomTurns(seed, negative)).findLast(
    (problem) => problem.turns.size > 8,
  );
  const here = warmFolder({
    'e.csv': ['from,to,cost', ...edges].join('\n'),
    't.csv': [
      'From Node;Via;To Node;Penalty',
      ...[...turns].map(([key, cost]) => `${key.replaceAll(',', ';')};${cost < Infinity ? cost : 'Banned'}`),
    ].join('\n'),
  });
  const rows = here.rows(`matrix e.csv --turns t.csv --allow-negative --algorithm ${algorithm} --verify 20`);
  expect(answers(rows)).toEqual(costs.flat().map((cost) => (cost < Infinity ? cost : 'unreachable')));
});

const CROSSING = {
  'e.csv': 'from,to,cost,directed\nw,m,10,false\nm,e,10,false\nm,n,10,false\n',
  'n.csv': 'id,x,y\nw,-10,0\nm,0,0\ne,10,0\nn,0,10\n',
};

test('a spot is left and reached by the turns of its street', () => {
  const here = warmFolder({
    ...CROSSING,
    't.csv': 'from,via,to,cost\nw,m,n,banned\ne,m,n,3\nm,e,m,7\n',
    'q.csv': 'start_x,start_y,goal_x,goal_y\n-4,1,1,5\n4,-1,1,5\n1,5,-4,1\n',
  });
  for (const algorithm of ['astar', 'cch', 'hub'])
    expect(answers(here.rows(`run e.csv q.csv --nodes n.csv --turns t.csv --algorithm ${algorithm}`))).toEqual([
      39, 12, 9,
    ]);
});

test('generated queries have the costs of their references, and an audit sees the copies of a goal', () => {
  const here = warmFolder({
    ...CROSSING,
    't.csv': 'from,via,to,cost\nw,m,n,banned\nn,m,w,2\n',
    'h.mjs': 'export default () => () => 11;',
  });
  here.exits(0, 'generate e.csv --turns t.csv --count 30 --by length --buckets 3 -o q.csv');
  expect(rowsOf(here.read('q.csv')).filter(({ start, goal }) => start === goal)).toEqual([]);
  expect(here.exits(0, 'run e.csv q.csv --turns t.csv').stderr).toMatch(/30 of 30 agree/);
  here.exits(1, 'audit e.csv --turns t.csv --heuristic ./h.mjs');
  expect(here.exits(0, 'inspect e.csv --turns t.csv').stdout).toMatch(/4 nodes.* 6 arcs[\s\S]*6 states/);
});

test.each([
  ['w,m,x,1', /t.csv, line 2: .*"x"/],
  ['w,m,n,-1', /line 2: a turn cannot cost -1/],
  ['w,m,n,never', /line 2: .*"never"/],
  ['w,m,n,', /line 2: cost is blank/],
  ['w,m,n,1\nw,m,n,2', /line 3: .*another cost/],
  ['m,w,n,1', /line 2: no edges lead through/],
])('the turn %j is refused', (rows, message) => {
  expect(
    warmFolder({ ...CROSSING, 't.csv': `from,via,to,cost\n${rows}\n` }).refusal('matrix e.csv --turns t.csv'),
  ).toMatch(message);
});
