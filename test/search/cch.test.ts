// The customizable hierarchy on graphs that are large enough to have regions, hubs and batches.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { createGraph, createPlanner } from '../../dist/src/index.js';
import { linksOf } from '../../dist/src/map/roads/links.js';
import { Spot } from '../../dist/src/map/spot.js';
import { CustomizedRouter } from '../../dist/src/routing/scenarios/customized.js';
import { chooseHierarchy } from '../../dist/src/routing/scenarios/methods.js';
import { onOneThread } from '../../dist/src/search/build-context.js';
import { IndexParts } from '../../dist/src/search/index-parts.js';
import { dataset, library, rowsOf, warmFolder } from '../support/folder.js';
import { distancesFrom, drawn, expectExact, graphProblem, isClose } from '../support/oracle.js';

const seeds = fc.noBias(fc.nat());
const runs = { numRuns: Number(process.env.RUNS ?? 12), endOnFailure: true };

/** A square of streets. Some are missing, one-way, parallel or free, and their costs may lie far apart. */
function lattice(side, random) {
  const scales = [[1], [0.1], [1, 1e-6, 1e6]][random(3)];
  const [gaps, least] = [random(4), random(2)];
  const price = () => (least + random(9)) * scales[random(scales.length)];
  const arcs = [];
  for (let node = 0; node < side * side; node++) {
    for (const next of [(node + 1) % side ? node + 1 : -1, node + side < side * side ? node + side : -1]) {
      if (next < 0 || random(10) < gaps) continue;
      const ends = random(2) ? [node, next] : [next, node];
      arcs.push([...ends, price()]);
      for (let back = random(5); back > 0; back -= 3) arcs.push([ends[1], ends[0], price()]);
    }
  }
  return arcs;
}

/** Bans some turns and prices others. The oracle's nodes are the arcs, and then a start and an end for each junction. */
function withTurns(arcs, size, random) {
  const turns = new Map();
  const steps = arcs.flatMap(([from, via, cost], i) => [
    [arcs.length + from, i, cost],
    [i, arcs.length + size + via, 0],
    ...arcs.flatMap(([tail, to, next], j) => {
      if (tail !== via) return [];
      const key = `${from},${via},${to}`;
      if (!turns.has(key)) turns.set(key, [Infinity, 0.5, 2][random(12)] ?? 0);
      return [[i, j, next + turns.get(key)]];
    }),
  ]);
  const costsFrom = (start) =>
    distancesFrom({ size: arcs.length + 2 * size, arcs: steps }, arcs.length + start)
      .slice(-size)
      .with(start, 0);
  const rows = [...turns].map(([key, cost]) => `${key},${cost < Infinity ? cost : 'banned'}`);
  return { costsFrom, text: ['from,via,to,cost', ...rows].join('\n') };
}

test('trips, a matrix and loads agree with the oracle, and their sums follow their routes', () =>
  fc.assert(
    fc.asyncProperty(seeds, fc.boolean(), async (seed, hasTurns) => {
      const random = seededRandom(seed);
      const side = 8 + random(18);
      const arcs = lattice(side, random);
      const size = side * side;
      const turns = hasTurns ? withTurns(arcs, size, random) : undefined;
      const points = Array.from({ length: 40 }, () => arcs[random(arcs.length)][random(2)]);
      const pairs = points.slice(0, 25).flatMap((start) => {
        const costs = turns ? turns.costsFrom(start) : distancesFrom({ size, arcs }, start);
        return points.map((goal) => ({ start, goal, cost: costs[goal] }));
      });
      const here = library({
        'e.csv': ['from,to,cost,toll', ...arcs.map((arc, i) => [...arc, i % 7])].join('\n'),
        'q.csv': ['start,goal', ...pairs.map(({ start, goal }) => [start, goal])].join('\n'),
        's.csv': ['id,node', ...points.slice(0, 25).entries()].join('\n'),
        'p.csv': ['id,node', ...points.entries()].join('\n'),
        't.csv': turns?.text ?? '',
      });
      const given = { map: 'e.csv', turns: turns && 't.csv', algorithm: 'cch' };
      const wrongIn = (rows) => pairs.filter(({ cost }, i) => !isClose(Number(rows[i].cost || Infinity), cost));
      const trips = await here.rows('run', { ...given, queries: 'q.csv', sum: ['toll'] });
      const routes = await here.rows('run', { ...given, queries: 'q.csv', sum: ['toll'], edges: true });
      const table = await here.rows('matrix', { ...given, sources: 's.csv', targets: 'p.csv', sum: ['cost'] });
      expect([trips, routes, table].map(wrongIn)).toEqual([[], [], []]);
      expect(trips).toEqual(routes.map(({ edges: _, ...row }) => row));
      if (!turns) expect(table.filter((row) => !isClose(Number(row.sum_cost), Number(row.cost)))).toEqual([]);

      const loads = new Map();
      for (const { edges } of routes)
        for (const edge of edges.match(/\d+/g) ?? []) loads.set(edge, 1 + (loads.get(edge) ?? 0));
      const rows = await here.rows('loads', { ...given, queries: 'q.csv' });
      expect(new Map(rows.map(({ edge, load }) => [edge, Number(load)]))).toEqual(loads);
    }),
    runs,
  ));

test('no cost, path or counter depends on the window or the threads', () => {
  const here = warmFolder();
  const args = ['run', dataset('town.osm.gz'), dataset('town.trips.csv'), '--algorithm', 'cch'];
  for (const more of [[], ['--sum', 'metres'], ['--paths']]) {
    const { stdout } = here.exits(0, [...args, ...more, '--workers', 1]);
    expect(here.exits(0, [...args, ...more, '--workers', 3]).stdout === stdout).toBe(true);
    // A query that is timed is answered on its own.
    const alone = rowsOf(here.exits(0, [...args, ...more, '--timing', '--workers', 1]).stdout);
    expect(alone.map(({ micros: _, ...row }) => row)).toEqual(rowsOf(stdout));
  }
});

test('the index is the same on any number of threads, and gains routes when a later job needs them', async () => {
  const side = 245;
  const random = seededRandom(5);
  const arcs = Array.from({ length: 2 * side * side }, (_, i) => [
    i >> 1,
    (i >> 1) + (i % 2 ? 1 : side),
    1 + random(3),
  ]);
  const problem = graphProblem({ size: side * (side + 1), arcs });
  const here = warmFolder();
  for (const workers of [1, 3])
    await (await createPlanner(problem.map, { algorithm: 'cch', workers, index: here.at(`${workers}`) })).close();
  expect(readFileSync(here.at('1')).equals(readFileSync(here.at('3')))).toBe(true);
  for (const paths of [false, true, true]) {
    const planner = await createPlanner(problem.map, { algorithm: 'cch', paths, index: here.at('1') });
    expectExact({ ...problem, open: problem.open.filter((node) => node % 601 === 1) }, planner);
    await planner.close();
  }
});

test('a scenario customizes a part of the hierarchy, which is then exact, and so is the next', () =>
  fc.assert(
    fc.asyncProperty(seeds, async (seed) => {
      const random = seededRandom(seed);
      const arcs = lattice(5 + random(40), random);
      const [from, to, cost] = [0, 1, 2].map((part) => arcs.map((arc) => arc[part]));
      const graph = createGraph({ from, to, cost, edges: true });
      const index = new IndexParts(graph, onOneThread(Infinity));
      const router = new CustomizedRouter(graph, (await chooseHierarchy(index, 1, 1, { method: 'cch' })).hierarchy);
      const { tail, head, row } = linksOf(graph);
      for (const count of [1, 30, 1, arcs.length, 0]) {
        const changes = Array.from({ length: count }, () => [random(arcs.length), [0, Infinity, 7][random(3)]]);
        const costs = graph.edges.cost.slice();
        for (const [place, value] of changes) costs[place] = value;
        router.apply(Float64Array.from(changes.flatMap(([place, value]) => [2 * place, value])));
        await router.prepare(1);
        const start = count > 0 ? graph.edges.tail[changes[0][0]] : 0;
        const problem = { size: graph.nodeCount, arcs: Array.from(row, (own, i) => [tail[i], head[i], costs[own]]) };
        const wrong = distancesFrom(problem, start).filter((wanted, goal) => {
          router.route(new Spot().atNode(start), new Spot().atNode(goal));
          return !isClose(router.cost, wanted);
        });
        expect(wrong).toEqual([]);
      }
    }),
    runs,
  ));

test('a graph without small separators is refused with an estimate, and auto goes elsewhere', async () => {
  const random = seededRandom(2);
  const sparse = Array.from({ length: 80_000 }, (_, i) => `${i >> 2},${random(20_000)},${1 + random(9)}`);
  const clique = Array.from({ length: 700 ** 2 }, (_, i) => `${Math.floor(i / 700)},${i % 700},${1 + random(99)}`);
  const here = library({
    'q.csv': `start,goal\n${Array.from({ length: 3000 }, () => [random(700), random(700)]).join('\n')}`,
  });
  for (const edges of [sparse, clique]) {
    const given = { map: here.write('e.csv', `from,to,cost\n${edges.join('\n')}`), queries: 'q.csv', undirected: true };
    await expect(here.call('run', { ...given, algorithm: 'cch' })).rejects.toThrow(/no small separators.*\d [MG]B/);
    expect(await here.call('run', { ...given, algorithm: 'auto', verify: 3 })).toMatchObject({
      algorithm: expect.stringMatching(/astar|bidirectional/),
      verified: { wrong: 0 },
    });
  }
});

test('cch is refused on a grid, and past --memory', async () => {
  await expect(createPlanner(drawn(['..']), { algorithm: 'cch' })).rejects.toThrow(/cch is for graphs/);
  const given = { map: dataset('town.osm.gz'), queries: dataset('town.trips.csv'), memory: '1MB' };
  await expect(library().call('run', { ...given, algorithm: 'cch' })).rejects.toThrow(/would take .* allows 1 MB/);
});
