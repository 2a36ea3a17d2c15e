import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { createGraph, createGrid, createPlanner, loadMap, matrix, whatif } from '../../dist/src/index.js';
import {
  answers,
  cellQueries,
  dataset,
  firstRows,
  library,
  mapText,
  rowsOf,
  someThreads,
  warmFolder,
} from '../support/folder.js';
import { asFile, distancesFrom, graphs, gridProblem, grids, isClose, negativeGraphs } from '../support/oracle.js';
import { randomTown, SURFACES } from '../support/town.js';
import { randomTurns } from '../support/turns.js';

const seeds = fc.noBias(fc.nat());
const often = { numRuns: Number(process.env.RUNS ?? 15), endOnFailure: true };
const METHODS = ['cch', 'astar'];
const costOf = (text) => (text === '' ? Infinity : Number(text));

/** Scenarios that close a few of `count` items, make a few dearer, and change many either way. Each maps an item to a change. */
function randomScenarios(seed, count, mayFall = true) {
  const random = seededRandom(seed);
  const kinds = [
    [2, () => ({ cost: 'closed' })],
    [4, () => (random(3) ? { factor: 1 + random(5) } : { cost: 'closed' })],
    [1, () => ({ cost: 'closed' })],
    ...(mayFall ? [[count, () => (random(2) ? { factor: (1 + random(8)) / 4 } : { cost: 1 + random(9) })]] : []),
    [3, () => ({ factor: 2 })],
  ];
  return kinds.map(([most, change]) => new Map(Array.from({ length: most }, () => [random(count), change()])));
}

const changed = (before, { cost = before, factor = 1 } = {}) => (cost === 'closed' ? Infinity : cost * factor);

/** The rows of all scenarios are mixed, as in a sheet that is sorted by edge. */
function tableOf(scenarios, columns, nameOf) {
  const rows = scenarios.flatMap((changes, s) =>
    [...changes].map(([item, { cost, factor }]) => [item, [`s${s}`, nameOf(item), cost, factor]]),
  );
  return [`scenario,${columns},cost,factor`, ...rows.sort((a, b) => a[0] - b[0]).map(([, row]) => row)].join('\n');
}

/** Runs the scenarios in `c.csv`, and holds both tables to the costs before and after each. */
async function expectScenarios(here, options, before, afters, isSame = isClose) {
  const [map, queries, changes, output] = ['e.csv', 'q.csv', 'c.csv', 'out'].map(here.at);
  await whatif({ map, queries, changes, output, workers: someThreads(), ...options });
  const [rows, totals] = ['changes', 'scenarios'].map((name) => rowsOf(here.read(`out/${name}.csv`)));
  expect(totals).toHaveLength(afters.length);
  for (const [s, after] of afters.entries()) {
    const own = new Map(rows.filter(({ scenario }) => scenario === `s${s}`).map((row) => [row.id - 1, row]));
    const wrong = after.findIndex(
      (cost, trip) => !isSame(own.has(trip) ? costOf(own.get(trip).cost) : before[trip], cost),
    );
    expect(wrong, `s${s}: wanted ${after[wrong]} after ${before[wrong]}, found ${JSON.stringify(own.get(wrong))}`).toBe(
      -1,
    );
    const all = [...own.values()];
    expect(
      all.filter(
        (row) =>
          !isSame(costOf(row.cost_before), before[row.id - 1]) ||
          (row.cost === row.cost_before && row.status === row.status_before),
      ),
    ).toEqual([]);
    const extra = all.reduce((sum, row) => sum + (row.cost && row.cost_before ? row.cost - row.cost_before : 0), 0);
    const total = totals.find(({ scenario }) => scenario === `s${s}`);
    expect([total.changed, total.lost, total.gained, total.extra_cost].map(Number)).toEqual([
      own.size,
      all.filter((row) => row.cost_before && !row.cost).length,
      all.filter((row) => !row.cost_before && row.cost).length,
      expect.closeTo(extra, 4),
    ]);
  }
}

const allCosts = (problem, nodes) =>
  nodes.flatMap((start) => {
    const all = distancesFrom(problem, start);
    return nodes.map((goal) => (problem.open.includes(start) && problem.open.includes(goal) ? all[goal] : Infinity));
  });
const allPairs = (header, names) =>
  [header, ...names.flatMap((start) => names.map((goal) => [start, goal]))].join('\n');

test.each([...METHODS, 'auto'])('every scenario on a graph by %s matches a naive search of the changed map', (method) =>
  fc.assert(
    fc.asyncProperty(
      method === 'auto' ? negativeGraphs() : graphs({ units: [1, 0.1] }),
      seeds,
      async (sample, seed) => {
        const { problem, text } = asFile(sample);
        // A factor on a negative cost, or a lower cost beside one, could make a negative cycle.
        const scenarios = randomScenarios(seed, sample.arcs.length).slice(0, method === 'auto' ? 1 : undefined);
        const nodes = problem.open.slice(0, 15);
        const here = warmFolder({
          'e.csv': text,
          'q.csv': allPairs('start,goal', nodes),
          'c.csv': tableOf(scenarios, 'edge', (arc) => sample.size + 1 + arc),
        });
        const afters = scenarios.map((changes) =>
          allCosts(
            { ...problem, arcs: sample.arcs.map(([a, b, cost], arc) => [a, b, changed(cost, changes.get(arc))]) },
            nodes,
          ),
        );
        await expectScenarios(here, { method, allowNegative: method === 'auto' }, allCosts(problem, nodes), afters);
      },
    ),
    often,
  ),
);

test('every scenario on a grid matches a naive search, where walls close and doors open', () =>
  fc.assert(
    fc.asyncProperty(grids({ side: 7 }), seeds, async (sample, seed) => {
      const { problem, text, options, nameOf } = asFile(sample);
      const scenarios = randomScenarios(seed, problem.size);
      const cells = [...sample.costs.keys()].filter((cell) => cell % 3 === 0);
      const here = warmFolder({
        'e.csv': text,
        'q.csv': allPairs('start_x,start_y,goal_x,goal_y', cells.map(nameOf)),
        'c.csv': tableOf(scenarios, 'x,y', nameOf),
      });
      const afters = scenarios.map((changes) => {
        const costs = sample.costs
          .map((cost, cell) => changed(cost, changes.get(cell)))
          .map((cost) => (cost < Infinity ? cost : 0));
        return allCosts(gridProblem({ ...sample, costs }), cells);
      });
      await expectScenarios(here, options, allCosts(problem, cells), afters);
    }),
    { ...often, numRuns: 2 * often.numRuns },
  ));

test.each(METHODS)('with turns, every scenario by %s matches a search of the changed line graph', (method) =>
  fc.assert(
    fc.asyncProperty(seeds, async (seed) => {
      const { edges, turns, nodes, costs, costsFrom } = randomTurns(seed, false);
      const scenarios = randomScenarios(seed, edges.length);
      const here = warmFolder({
        'e.csv': ['from,to,cost', ...edges].join('\n'),
        't.csv': [
          'from,via,to,cost',
          ...[...turns].map(([key, cost]) => [key, cost < Infinity ? cost : 'banned']),
        ].join('\n'),
        'q.csv': allPairs('start,goal', nodes),
        'c.csv': tableOf(scenarios, 'edge', (edge) => edge + 1),
      });
      const afters = scenarios.map((changes) =>
        nodes.flatMap((start) => costsFrom(start, (i) => changed(edges[i][2], changes.get(i)))),
      );
      await expectScenarios(here, { method, turns: here.at('t.csv') }, costs.flat(), afters);
    }),
    often,
  ),
);

test('points on changed edges keep their spots, in whatif, in a matrix and in the library', () =>
  fc.assert(
    fc.asyncProperty(
      seeds,
      fc.constantFrom(...Object.values(SURFACES)),
      fc.constantFrom(...METHODS),
      async (seed, surface, method) => {
        const town = randomTown(seed, surface);
        const rows = town.streets.flatMap((street) => street.rows);
        const many = new Map(rows.flatMap((_, i) => ((i + seed) % 4 === 0 ? [[i, { cost: 'closed' }]] : [])));
        const scenarios = [many, ...randomScenarios(seed, rows.length)];
        const idOf = (i) => rows[i].id;
        const here = warmFolder({
          ...town.files,
          'c.csv': tableOf(scenarios, 'edge', idOf),
          'one.csv': tableOf([many], 'edge', idOf),
        });
        const [before, ...afters] = [new Map(), ...scenarios].map((changes) =>
          town.answers('connected', (row) => changed(row.cost, changes.get(rows.indexOf(row)))).map(({ cost }) => cost),
        );
        const isNear = (found, wanted) => found === wanted || Math.abs(found - wanted) <= 0.1;
        const given = { nodes: here.at('n.csv'), snapLimit: 1000, workers: someThreads() };
        await expectScenarios(here, { ...given, method }, before, afters, isNear);

        const [map, sources, changes, output] = ['e.csv', 'p.csv', 'one.csv', 'm.csv'].map(here.at);
        await matrix({ ...given, map, sources, changes, output, algorithm: method === 'cch' ? 'ch' : 'tree' });
        expect(rowsOf(here.read('m.csv')).filter((row, i) => !isNear(costOf(row.cost), afters[0][i]))).toEqual([]);

        const planner = await createPlanner(await loadMap(map, given), {
          snapLimit: 1000,
          algorithm: method === 'cch' ? 'hub' : 'astar',
        });
        const costsBy = (own) =>
          town.points.flatMap((start) => town.points.map((goal) => own.route(start, goal).cost ?? Infinity));
        if (seed % 2) costsBy(planner);
        const closed = await planner.withChanges([...many.keys()].map((i) => ({ edge: idOf(i), cost: 'closed' })));
        expect(costsBy(closed).filter((cost, i) => !isNear(cost, afters[0][i]))).toEqual([]);
        expect(costsBy(planner).filter((cost, i) => !isNear(cost, before[i]))).toEqual([]);
      },
    ),
    often,
  ));

test('--each-edge closes the busiest edges first, as a file of those closures would', () => {
  const here = warmFolder({ 'trips.csv': firstRows('town.trips.csv', 700) });
  const inputs = `${dataset('town.osm.gz')} trips.csv --volume trips`;
  const totals = new Map();
  for (const { edge, load } of here.rows(`loads ${inputs}`)) totals.set(edge, (totals.get(edge) ?? 0) + Number(load));
  const busiest = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
  here.exits(0, `whatif ${inputs} --each-edge 12 -o each --workers 3`);
  const names = rowsOf(here.read('each/scenarios.csv')).map(({ scenario }) => scenario);
  expect([names.length, names[0], names.filter((name) => busiest.indexOf(name) > 14)]).toEqual([12, busiest[0], []]);
  here.write('c.csv', ['scenario,edge,cost', ...names.map((name) => `${name},${name},closed`)].join('\n'));
  here.exits(0, `whatif ${inputs} --changes c.csv -o listed --workers 1`);
  expect(here.read('listed/changes.csv')).toBe(here.read('each/changes.csv'));

  here.write('one.csv', `edge,cost\n${names[0]},closed\n`);
  const costs = new Map(
    here.rows(`run ${inputs.replace('volume', 'keep')} --changes one.csv`).map(({ id, cost }) => [id, cost]),
  );
  const rows = rowsOf(here.read('each/changes.csv')).filter(({ scenario }) => scenario === names[0]);
  expect([rows.length > 20, rows.filter(({ id, cost }) => !isClose(costOf(cost), costOf(costs.get(id))))]).toEqual([
    true,
    [],
  ]);
});

const LINES = {
  'e.geojson': JSON.stringify({
    type: 'FeatureCollection',
    features: [
      {
        type: 'Feature',
        properties: { id: 'main', minutes: 8 },
        geometry: {
          type: 'LineString',
          coordinates: [
            [0, 0],
            [0.001, 0],
            [0.004, 0],
          ],
        },
      },
    ],
  }),
  'q.csv': 'start,goal\n(0 0),(0.004 0)\n(0.004 0),(0 0)\n(0 0),(0.001 0)\n',
};

test.each([
  ['Edge ID;New cost\nmain;4,0\n', [4, 4, 1]],
  ['Closures in May\n\nid,cost\nmain,CLOSED\n', Array(3).fill('unreachable')],
  ['edge,from,to,factor\nmain,(0.004 0),(0 0),2\n', [8, 16, 2]],
  ['from,to,cost\n(0.001 0),(0.004 0),1\n', [3, 8, 2]],
  ['edge,cost,factor\nmain,16,\nmain,,0.25\n', [4, 4, 1]],
  ['edge,cost\n', [8, 8, 2]],
  ['edge,cost,new_cost\nmain,8,4\n', [4, 4, 1]],
])('the changes %j apply to a line of two segments', (text, wanted) => {
  const costs = answers(
    warmFolder({ ...LINES, 'c.csv': text }).rows('run e.geojson q.csv --cost minutes --changes c.csv'),
  );
  expect(costs).toEqual(wanted.map((cost) => (cost === 'unreachable' ? cost : expect.closeTo(cost, 6))));
});

test.each([
  ['edge,cost\nmain,shut\n', /line 2.*a number or "closed"/],
  ['edge,cost,factor\nmain,1,2\n', /not both/],
  ['edge,cost,factor\nmain,,\n', /give a cost or a factor/],
  ['edge,cost\nmain,-1\n', /negative/],
  ['edge,cost\nside,1\n', /no edge "side".*"main"/],
  ['from,to,cost\n(0 0),(0.004 0),1\n', /no edge leads/],
  ['x,y,cost\n0,0,1\n', /no cells/],
  ['edge,cost,direction\nmain,1,forward\n', /from and to/],
  ['scenario,edge,cost\na,main,1\nb,main,2\n', /line 3.*second scenario/],
  ['edge\nmain\n', /cost.*factor/],
])('the changes %j are refused', (text, cause) => {
  expect(warmFolder({ ...LINES, 'c.csv': text }).refusal('run e.geojson q.csv --changes c.csv')).toMatch(cause);
});

test('a way is closed whole, and an index never mixes the map before with the map after', () => {
  const here = warmFolder({ 'trips.csv': firstRows('town.trips.csv', 200) });
  const run = `run ${dataset('town.osm.gz')} trips.csv --algorithm ch --index town.index --edges`;
  const waysOf = (rows) => rows.flatMap(({ edges }) => JSON.parse(edges || '[]').map((edge) => edge.split(':')[0]));
  const before = here.rows(run);
  const way = waysOf(before)[9];
  here.write('c.csv', `way,cost\n${way},closed\n`);
  expect(waysOf(here.rows(`${run} --changes c.csv`))).not.toContain(way);
  expect(here.rows(run)).toEqual(before);
});

test('a clearance is kept from the walls as they are after the changes', async () => {
  const costs = Array.from({ length: 25 }, (_, cell) => Number(cell !== 12));
  const planner = await createPlanner(createGrid({ width: 5, height: 5, costs, moves: 4, clearance: 1 }));
  const open = await planner.withChanges([{ x: 2, y: 2, cost: 1 }]);
  const shut = await open.withChanges([{ x: 2, y: 1, cost: 'closed' }]);
  expect([planner, open, shut].map((own) => own.route([0, 2], [4, 2]).cost)).toEqual([8, 4, 6]);
  for await (const { cost } of shut.routes([{ start: [0, 2], goal: [4, 2] }])) expect(cost).toBe(6);
  await planner.close();
});

test('changes to a changed map may open one edge and close another', async () => {
  const planner = await createPlanner(createGraph({ from: [...'ac'], to: [...'bd'], cost: [1, 2], id: ['ab', 'cd'] }));
  const closed = await planner.withChanges([{ edge: 'cd', cost: 'closed' }]);
  const swapped = await closed.withChanges([
    { edge: 'ab', cost: 'closed' },
    { edge: 'cd', cost: 5 },
  ]);
  expect([swapped.route('a', 'b').status, swapped.route('c', 'd').cost]).toEqual(['unreachable', 5]);
});

test('a new wall changes the status of a trip that had no route', () => {
  const here = warmFolder({
    's.map': mapText('.@.'),
    'q.csv': cellQueries('0,0,2,0'),
    'c.csv': 'x,y,cost\n2,0,closed\n',
  });
  here.exits(0, 'whatif s.map q.csv --changes c.csv -o out');
  expect(rowsOf(here.read('out/changes.csv'))).toMatchObject([
    { status_before: 'unreachable', status: 'goal_blocked' },
  ]);
});

test('a long detour is ranked too where other closures lose trips', async () => {
  const here = warmFolder({
    'e.csv': 'id,from,to,cost\nspur,a,b,1\nshort,c,d,1\nlong,c,d,90\n',
    'q.csv': 'start,goal\na,b\nc,d\n',
  });
  const { worst, costliest } = await whatif({
    map: here.at('e.csv'),
    queries: here.at('q.csv'),
    eachEdge: true,
    output: here.at('out'),
  });
  expect([worst, costliest].map((ranking) => ranking.map(({ name }) => name))).toEqual([['spur', 'short'], ['short']]);
  expect(here.read('out/report.html')).toMatch(/By extra cost alone/);
});

test('--each-edge says that it left edges out only if it did', async () => {
  const here = library({ 'e.csv': 'from,to,cost\na,b,1\nb,c,1\n', 'q.csv': 'start,goal\na,c\n' });
  const scopeOf = async (eachEdge) =>
    (await here.call('whatif', { map: 'e.csv', queries: 'q.csv', eachEdge, output: here.at('out') })).scope;
  expect([await scopeOf(1), await scopeOf(2)]).toEqual([expect.stringMatching(/Only the 1 busiest/), undefined]);
});
