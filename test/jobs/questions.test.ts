import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { field, loads, matrix, reach } from '../../dist/src/index.js';
import { dataset, firstRows, mapText, rowsOf, someThreads, warmFolder } from '../support/folder.js';
import { asFile, distancesFrom, graphs, grids, isClose, negativeGraphs } from '../support/oracle.js';
import { randomTown, SURFACES } from '../support/town.js';

const seeds = fc.noBias(fc.nat());
const plainMaps = fc
  .oneof(graphs({ units: [1, 0.1] }), grids({ side: 9 }))
  .filter(({ costs }) => !costs || costs.some(Boolean));
const maps = fc.oneof(plainMaps, plainMaps, negativeGraphs());
const often = { numRuns: Number(process.env.RUNS ?? 20), endOnFailure: true };
const costOf = (row, name = 'cost') => (row[name] === '' ? Infinity : Number(row[name]));

/** Some sources and targets on a map, and every cost between them. */
function setUp(sample, seed) {
  const file = asFile(sample);
  const { problem, columns, nameOf } = file;
  const random = seededRandom(seed);
  const some = (most) => Array.from({ length: 1 + random(most) }, () => problem.open[random(problem.open.length)]);
  const [from, to] = [some(40), some(9)];
  const table = (nodes) =>
    [`id,${columns},jobs`, ...nodes.map((node, i) => `${i},${nameOf(node)},${i + 1}`)].join('\n');
  const here = warmFolder({ 'm.csv': file.text, 's.csv': table(from), 't.csv': table(to) });
  const [map, sources, targets, output] = ['m', 's', 't', 'out'].map((name) => here.at(`${name}.csv`));
  const costs = from.map((source) => distancesFrom(problem, source)).map((all) => to.map((target) => all[target]));
  const limits = costs.flat().filter(Number.isFinite);
  return {
    ...file,
    here,
    from,
    to,
    costs,
    // A limit is one of the costs, so that a target lies exactly at it.
    limit: () => Number((limits[random(limits.length || 1)] ?? 1).toPrecision(14)),
    given: { map, output, workers: someThreads(), ...file.options },
    sides: { sources, targets },
    rows: () => rowsOf(here.read('out.csv')),
  };
}

const isWithin = (cost, limit) => cost < Infinity && (cost <= limit || isClose(cost, limit));

test.each(['auto', 'dijkstra', 'ch', 'hub'])('the near pairs by %s are the first of all pairs', (algorithm) =>
  fc.assert(
    fc.asyncProperty(maps, seeds, async (sample, seed) => {
      const { costs, limit, given, sides, rows } = setUp(sample, seed);
      const bounds = [{ nearest: 1 + (seed % 4) }, { within: limit() }, { nearest: 2, within: limit() }][seed % 3];
      await matrix({ ...given, ...sides, ...bounds, algorithm });
      const found = rows();
      for (const [source, all] of costs.entries()) {
        const own = found.filter((row) => row.source === String(source));
        const wanted = all
          .filter((cost) => isWithin(cost, bounds.within ?? Infinity))
          .sort((a, b) => a - b)
          .slice(0, bounds.nearest);
        expect(new Set(own.map(({ target }) => target)).size).toBe(Math.max(1, wanted.length));
        if (wanted.length === 0) expect(own).toMatchObject([{ target: '', cost: '' }]);
        else
          expect(
            own.filter((row, i) => !isClose(costOf(row), wanted[i]) || !isClose(costOf(row), all[row.target])),
          ).toEqual([]);
      }
    }),
    often,
  ),
);

test.each(['auto', 'ch'])('reach by %s counts the targets within each limit', (algorithm) =>
  fc.assert(
    fc.asyncProperty(maps, seeds, async (sample, seed) => {
      const { costs, limit, given, sides, rows } = setUp(sample, seed);
      const within = [...new Set([limit(), limit()])];
      await reach({ ...given, ...sides, within, count: ['jobs'], algorithm });
      const wanted = costs.flatMap((all) =>
        within.map((most) => {
          const jobs = all.flatMap((cost, i) => (isWithin(cost, most) ? i + 1 : []));
          return [jobs.length, jobs.reduce((sum, count) => sum + count, 0)];
        }),
      );
      expect(rows().map((row) => [Number(row.targets), Number(row.jobs)])).toEqual(wanted);
    }),
    often,
  ),
);

/** Roads between a few junctions, each through a few more nodes. Some are one-way, some are loops, and some join no junction. */
const chainedRoads = fc.array(
  fc.record({
    ends: fc.tuple(fc.nat(4), fc.nat(4)),
    costs: fc.array(fc.tuple(fc.nat(4), fc.nat(4)), { minLength: 1, maxLength: 5 }),
    isOneWay: fc.boolean(),
  }),
  { minLength: 1, maxLength: 8 },
);

test('reach adds up the nodes of a graph that is mostly chains, in either direction', () =>
  fc.assert(
    fc.asyncProperty(chainedRoads, fc.boolean(), async (roads, inbound) => {
      let nodeCount = 5;
      const arcs = roads.flatMap(({ ends, costs, isOneWay }) => {
        const nodes = [ends[0], ...costs.slice(1).map(() => nodeCount++), ends[1]];
        return costs.flatMap(([there, back], i) =>
          [
            [nodes[i], nodes[i + 1], there],
            [nodes[i + 1], nodes[i], back],
          ].slice(0, isOneWay ? 1 : 2),
        );
      });
      const nodes = [...new Set(arcs.flatMap((arc) => arc.slice(0, 2)))];
      const here = warmFolder({
        'e.csv': `from,to,cost\n${arcs.join('\n')}\n`,
        'p.csv': `node,jobs\n${nodes.map((node) => [node, node + 1]).join('\n')}\n`,
      });
      const [map, points, output] = ['e', 'p', 'out'].map((name) => here.at(`${name}.csv`));
      const within = [0, 3, 7, 15];
      await reach({
        map,
        sources: points,
        targets: points,
        output,
        within,
        inbound,
        count: ['jobs'],
        algorithm: 'tree',
      });
      const searched = inbound ? arcs.map(([tail, head, cost]) => [head, tail, cost]) : arcs;
      const wanted = nodes.flatMap((source) => {
        const costs = distancesFrom({ size: nodeCount, arcs: searched }, source);
        return within.map((most) => {
          const reached = nodes.filter((node) => costs[node] <= most);
          return [reached.length, reached.reduce((sum, node) => sum + node + 1, 0)];
        });
      });
      expect(rowsOf(here.read('out.csv')).map((row) => [Number(row.targets), Number(row.jobs)])).toEqual(wanted);
    }),
    often,
  ));

test('the steps of a field lead every node to a nearest target, at its cost', () =>
  fc.assert(
    fc.asyncProperty(maps, seeds, async (sample, seed) => {
      const { problem, to, nodeIn, given, sides, rows } = setUp(sample, seed);
      await field({ ...given, targets: sides.targets });
      const rowOf = new Map(rows().map((row) => [nodeIn(row), row]));
      expect([...rowOf.keys()]).toEqual(problem.open);
      const step = (a, b) =>
        Math.min(...problem.arcs.flatMap(([tail, head, cost]) => (tail === a && head === b ? cost : [])));
      for (const [start, first] of rowOf) {
        const all = distancesFrom(problem, start);
        const best = Math.min(...to.map((target) => all[target]));
        expect(isClose(costOf(first), best), `from ${start}`).toBe(true);
        if (best === Infinity) continue;
        let [node, walked] = [start, 0];
        for (
          let row = first, left = problem.size;
          (row.next ?? row.next_x) !== '' && left > 0;
          row = rowOf.get(node), left--
        ) {
          walked += step(node, nodeIn(row, 'next'));
          node = nodeIn(row, 'next');
        }
        expect([node, isClose(walked, best)], `from ${start}`).toEqual([to[first.target], true]);
      }
    }),
    { ...often, numRuns: 2 * often.numRuns },
  ));

test.each(['astar', 'ch', 'hub'])(
  'loads by %s are a flow from the starts to the goals, of the least cost',
  (algorithm) =>
    fc.assert(
      fc.asyncProperty(maps, seeds, async (sample, seed) => {
        const { here, problem, from, to, costs, nameOf, nodeIn, given, rows } = setUp(sample, seed);
        const trips = from.flatMap((start, i) =>
          to.map((goal, j) => ({ start, goal, cost: costs[i][j], volume: (i + j) / 4 })),
        );
        const header = sample.arcs ? 'start,goal,n' : 'start_x,start_y,goal_x,goal_y,n';
        const lines = trips.map(({ start, goal, volume }) => [nameOf(start), nameOf(goal), volume]);
        const queries = here.write('q.csv', [header, ...lines].join('\n'));
        const summary = await loads({ ...given, queries, volume: 'n', algorithm });
        const surplus = Array(problem.size).fill(0);
        let [spent, due, unrouted] = [0, 0, 0];
        for (const { start, goal, cost, volume } of trips) {
          if (cost === Infinity) unrouted += volume;
          else [surplus[start], due] = [surplus[start] + volume, due + volume * cost];
          if (cost < Infinity) surplus[goal] -= volume;
        }
        for (const row of rows()) {
          const [a, b, load] = [nodeIn(row, 'from'), nodeIn(row, 'to'), Number(row.load)];
          const arc = sample.arcs
            ? sample.arcs[row.edge - 1 - sample.size]
            : problem.arcs.find(([tail, head]) => tail === a && head === b);
          expect(arc.slice(0, 2)).toEqual([a, b]);
          surplus[a] -= load;
          surplus[b] += load;
          spent += load * arc[2];
        }
        expect([surplus.filter(Boolean), summary.volume.unrouted]).toEqual([[], unrouted]);
        expect(spent).toBeCloseTo(due, 6);
      }),
      often,
    ),
);

test('from points, every question agrees with the oracle', () =>
  fc.assert(
    fc.asyncProperty(
      seeds,
      fc.constantFrom(...Object.values(SURFACES)),
      fc.constantFrom('auto', 'ch', 'cch', 'dijkstra'),
      async (seed, surface, algorithm) => {
        const { files, answers, streets } = randomTown(seed, surface);
        const here = warmFolder(files);
        const [map, nodes, sources, queries, output] = ['e', 'n', 'p', 'q', 'out'].map((name) =>
          here.at(`${name}.csv`),
        );
        const given = { map, nodes, output, algorithm, snapLimit: 1000, workers: someThreads() };
        const costs = answers('connected').map(({ cost }) => cost);
        const sorted = Array.from({ length: 12 }, (_, i) =>
          costs
            .slice(12 * i, 12 * i + 12)
            .filter(Number.isFinite)
            .sort((a, b) => a - b),
        );
        const near = (wanted) => wanted.map((value) => expect.closeTo(value, 1));

        await matrix({ ...given, sources, nearest: 5, sum: ['cost'] });
        const rows = rowsOf(here.read('out.csv'));
        for (const name of ['cost', 'sum_cost'])
          expect(rows.map((row) => costOf(row, name))).toEqual(near(sorted.flatMap((all) => all.slice(0, 5))));

        await reach({ ...given, sources, targets: sources, within: [25.25] });
        for (const [i, row] of rowsOf(here.read('out.csv')).entries())
          expect([25.2, 25.3].map((most) => sorted[i].filter((cost) => cost <= most).length)).toContain(
            Number(row.targets),
          );

        await loads({ ...given, queries });
        const edges = streets.flatMap((street) => street.rows);
        const spent = rowsOf(here.read('out.csv')).reduce(
          (sum, { edge, load }) => sum + load * edges.find(({ id }) => id === edge).cost,
          0,
        );
        expect(spent).toBeCloseTo(
          sorted.flat().reduce((sum, cost) => sum + cost),
          0,
        );
      },
    ),
    often,
  ));

test('with turns, each question agrees with routes found one by one, on any number of workers', () => {
  const here = warmFolder();
  const town = dataset('town.osm.gz');
  const homes = here.write('homes.csv', firstRows('town.homes.csv', 30));
  const trips = here.write('trips.csv', firstRows('town.trips.csv', 300));
  const pairs = here.rows(`matrix ${town} --sources ${homes} --sum metres --algorithm bidirectional`);
  const pair = new Map(pairs.map((row) => [`${row.source} ${row.target}`, row]));
  for (const how of ['--algorithm ch', '--algorithm cch', '--algorithm tree', '--within 90', '--nearest 4']) {
    const rows = here.rows(`matrix ${town} --sources ${homes} --sum metres ${how}`);
    const differs = (row) =>
      ['cost', 'metres'].some((name) => Math.abs(row[name] - pair.get(`${row.source} ${row.target}`)[name]) > 1e-6);
    expect([rows.length > 30, rows.filter(differs)]).toEqual([true, []]);
  }

  const nodes = here.rows(`field ${town} --targets ${homes}`);
  here.write('nodes.csv', ['node', ...nodes.map(({ node }) => node)].join('\n'));
  const nearest = here.rows(`matrix ${town} --sources nodes.csv --targets ${homes} --nearest 1 --algorithm ch`);
  expect(nodes.filter((row, i) => !isClose(costOf(row), costOf(nearest[i])))).toEqual([]);

  const flows = (more) => here.exits(0, `loads ${town} ${trips} --volume trips ${more}`).stdout;
  expect(flows('--algorithm hub --workers 3')).toBe(flows('--algorithm hub --workers 1'));
  const plain = rowsOf(flows('--algorithm dijkstra')).map(({ edge, load }) => [edge, expect.closeTo(Number(load), 6)]);
  for (const algorithm of ['ch', 'cch'])
    expect(rowsOf(flows(`--algorithm ${algorithm}`)).map(({ edge, load }) => [edge, Number(load)])).toEqual(plain);
});

/** By the crossings of a ray. */
function covers({ type, coordinates }, [x, y]) {
  const rings = type === 'Polygon' ? coordinates : coordinates.flat();
  const crosses = ([ax, ay], [bx, by]) => ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax);
  return rings.flatMap((ring) => ring.slice(1).filter((end, i) => crosses(ring[i], end))).length % 2 === 1;
}

test("a grid's area holds exactly the cells that are reached", () =>
  fc.assert(
    fc.asyncProperty(
      grids({ side: 9 }).filter(({ costs }) => costs.some(Boolean)),
      seeds,
      async (sample, seed) => {
        const { here, problem, from, limit, given, sides } = setUp(sample, seed);
        const most = limit();
        await reach({ ...given, sources: sides.sources, within: [most], outputFormat: 'geojson' });
        for (const [i, { geometry, properties }] of JSON.parse(here.read('out.csv')).features.entries()) {
          const wanted = distancesFrom(problem, from[i]).map((cost) => isWithin(cost, most));
          expect(wanted.map((_, cell) => covers(geometry, problem.placeOf(cell)))).toEqual(wanted);
          expect(properties.targets).toBe(wanted.filter(Boolean).length);
        }
      },
    ),
    often,
  ));

test("a network's area ends part of the way along a street, and leaves out the far bank", () => {
  const here = warmFolder({
    'e.csv': 'from,to,cost,directed\na,b,1000,false\nb,c,300,false\nc,d,1000,false\n',
    'n.csv': 'id,x,y\na,1000,1000\nb,2000,1000\nc,2000,1300\nd,1000,1300\n',
    's.csv': 'node\na\n',
  });
  here.exits(0, 'reach e.csv --nodes n.csv --sources s.csv --within 500,1800 --margin 50 -o a.geojson');
  const [near, far] = JSON.parse(here.read('a.geojson')).features.map(({ geometry }) => geometry);
  const points = [
    [1530, 1000],
    [1570, 1000],
    [1200, 1040],
    [1200, 1060],
    [1600, 1300],
    [1400, 1300],
    [1700, 1150],
  ];
  expect(points.map((point) => [near, far].map((area) => Number(covers(area, point))).join(''))).toEqual([
    '11',
    '01',
    '11',
    '00',
    '01',
    '00',
    '00',
  ]);
});

test('a question that cannot be answered says why', () => {
  const here = warmFolder({
    'm.map': mapText('..'),
    'e.csv': 'a,b,1\n',
    't.csv': 'node,jobs\na,many\n',
    'q.csv': 'start,goal,n\na,b,-1\n',
  });
  expect(here.refusal('reach e.csv --sources t.csv')).toMatch(/within/);
  expect(here.refusal('reach e.csv --within 1 --count jobs')).toMatch(/--targets/);
  expect(here.refusal('reach e.csv --within 1 --targets t.csv --count jobs')).toMatch(/t\.csv.*2.*many/);
  expect(here.refusal('field e.csv --targets t.csv -o f.tif')).toMatch(/only a grid/);
  expect(here.refusal('loads e.csv q.csv --volume trips')).toMatch(/trips/);
  expect(here.refusal('loads e.csv q.csv --volume n')).toMatch(/q\.csv.*2.*-1/);
  expect(here.refusal('matrix e.csv --wide --nearest 1')).toMatch(/--wide/);
});

test('the two ways round a loop share a row of loads', () => {
  const here = warmFolder({
    'e.csv': 'id,from,to,cost,directed,geometry\nring,a,a,40,false,"LINESTRING (0 0, 10 0, 10 10, 0 10, 0 0)"\n',
    'q.csv': 'start_x,start_y,goal_x,goal_y\n0,0,10,0\n10,0,0,0\n',
  });
  expect(here.rows('loads e.csv q.csv')).toEqual([{ edge: 'ring', from: 'a', to: 'a', load: '0.5' }]);
});
