// Speeds, areas to avoid, departures, headings, kerbs and tours together, against a naive search.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clock, fleetTown } from '../support/fleet-town.js';
import { library, near, someThreads } from '../support/folder.js';

const runs = { numRuns: Number(process.env.RUNS ?? 6), endOnFailure: true };
const forTowns = (kind, check) =>
  fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat()), (seed) => {
      const town = fleetTown(seed, kind);
      const here = library(town.files);
      const given = { ...town.options, workers: someThreads() };
      const rows = (command, options) => here.rows(command, { ...given, ...options });
      return check({ ...town, here, given, rows });
    }),
    runs,
  );
const expected = (costs) =>
  near(
    costs.map((cost) => (cost < Infinity ? cost : '')),
    0.005,
  );
const numbers = (rows, column = 'cost') => rows.map((row) => row[column] && Number(row[column]));
const DEPART = 25_170;

const KINDS = [{ isTimed: false }, { isTimed: true }];

test.each(KINDS)('trips, with their sums and edges: %j', (kind) =>
  forTowns(kind, async ({ here, stops, tour, random, rows }) => {
    const trips = stops.flatMap((start) => stops.map((goal) => ({ start, goal, depart: DEPART + random(150) })));
    const lines = trips.map(({ start, goal, depart }) => [start.name, goal.name, clock(depart)]);
    here.write('q.csv', `start,goal,depart\n${lines.join('\n')}\n`);
    const wanted = expected(trips.map(({ start, goal, depart }) => tour([start, goal], depart)));
    for (const algorithm of ['astar', 'dijkstra', 'cch', ...(kind.isTimed ? [] : ['hub', 'bidirectional', 'tree'])]) {
      const found = await rows('run', { queries: 'q.csv', places: 'stops.csv', algorithm, sum: ['seconds', 'metres'] });
      expect(numbers(found), algorithm).toEqual(wanted);
      expect(numbers(found, 'seconds'), algorithm).toEqual(wanted);
    }
  }),
);

test.each(KINDS)('a matrix, the nearest, and what is in reach: %j', (kind) =>
  forTowns(kind, async ({ stops, tour, rows }) => {
    const costs = stops.map((start) => stops.map((goal) => tour([start, goal], DEPART)));
    const options = { sources: 'stops.csv', depart: clock(DEPART) };
    for (const algorithm of ['auto', 'cch', 'astar', ...(kind.isTimed ? [] : ['ch'])]) {
      const found = await rows('matrix', { ...options, algorithm, sum: ['seconds'] });
      for (const column of ['cost', 'seconds'])
        expect(numbers(found, column), algorithm).toEqual(expected(costs.flat()));
    }
    const nearest = await rows('matrix', { ...options, nearest: 3, sum: ['seconds'] });
    const least = costs.flatMap((row) =>
      row
        .filter(Number.isFinite)
        .sort((a, b) => a - b)
        .slice(0, 3),
    );
    for (const column of ['cost', 'seconds']) expect(numbers(nearest, column)).toEqual(expected(least));
    for (const inbound of kind.isTimed ? [false] : [false, true]) {
      const reached = await rows('reach', { ...options, targets: 'stops.csv', within: [90], inbound });
      const counts = stops.map((_, i) => stops.filter((_, j) => (inbound ? costs[j][i] : costs[i][j]) <= 90).length);
      expect(numbers(reached, 'targets')).toEqual(counts);
    }
  }),
);

test.each(KINDS.flatMap((kind) => [kind, { ...kind, turnsAnywhere: true }]))('tours and vias: %j', (kind) =>
  forTowns(kind, async ({ here, given, stops, tour, random, rows }) => {
    const tours = Array.from({ length: 40 }, (_, i) =>
      Array.from({ length: 3 + (i % 3) }, () => stops[random(stops.length)]),
    );
    const lines = tours.flatMap((own, van) => own.map(({ name }, i) => [van, i, name]));
    here.write('t.csv', `van,sequence,place\n${lines.sort((a, b) => (a[1] % 2) - (b[1] % 2)).join('\n')}\n`);
    here.write('v.csv', `start,via,goal\n${tours.map((own) => own.slice(0, 3).map(({ name }) => name)).join('\n')}\n`);
    for (const turnAtStops of [false, true]) {
      const options = { places: 'stops.csv', depart: clock(DEPART), turnAtStops, sum: ['seconds'] };
      const byMethod = [];
      for (const algorithm of ['astar', 'cch']) {
        const legs = await rows('run', { ...options, queries: 't.csv', tour: 'van', algorithm });
        const lasts = legs.filter((_, i) => !(legs[i + 1]?.leg > 1));
        expect(numbers(lasts, 'total')).toEqual(expected(tours.map((own) => tour(own, DEPART, turnAtStops))));
        expect(numbers(legs, 'seconds')).toEqual(near(numbers(legs), 1e-6));
        byMethod.push(numbers(legs));
        const vias = await rows('run', { ...options, queries: 'v.csv', algorithm });
        for (const column of ['cost', 'seconds'])
          expect(numbers(vias, column)).toEqual(
            expected(tours.map((own) => tour(own.slice(0, 3), DEPART, turnAtStops))),
          );
      }
      expect(byMethod[1]).toEqual(near(byMethod[0], 1e-6));
      const checked = await here.call('run', {
        ...given,
        ...options,
        queries: 't.csv',
        tour: 'van',
        algorithm: 'cch',
        verify: 10,
      });
      expect(checked.verified).toMatchObject({ checked: 10, wrong: 0 });
    }
  }),
);

test('leaving later never arrives sooner', () =>
  forTowns({ isTimed: true }, async ({ here, rows }) => {
    const departs = Array.from({ length: 200 }, (_, i) => 25_120 + i);
    here.write('q.csv', `start,goal,depart\n${departs.map((time) => `p7,p8,${clock(time)}`).join('\n')}\n`);
    const found = await rows('run', { queries: 'q.csv', places: 'stops.csv', algorithm: 'cch' });
    const arrivals = found.map(({ cost }, i) => departs[i] + Number(cost));
    expect(arrivals.filter((time, i) => time < arrivals[i - 1] - 1e-6)).toEqual([]);
  }));

test('a scenario on a map with speeds costs what a run with its changes does', () =>
  forTowns({}, async ({ here, given, stops, rows }) => {
    const changes = here
      .read('speeds.csv')
      .split('\n')
      .map((line) => line.split(','))
      .filter(([way, , from]) => !way && from);
    const scenarios = [0, 1, 2].map((own) =>
      changes
        .filter((_, i) => i % 3 === own)
        .map(([, , from, to], i) => `s${own},${from},${to},${['closed,', '3,', ',2'][(i * own) % 3]}`),
    );
    here.write('c.csv', `scenario,from,to,cost,factor\n${scenarios.flat().join('\n')}\n`);
    here.write('q.csv', `start,goal\n${stops.flatMap((a) => stops.map((b) => [a.name, b.name])).join('\n')}\n`);
    const trips = { queries: 'q.csv', places: 'stops.csv' };
    const before = await rows('run', trips);
    for (const method of ['cch', 'astar']) {
      await here.call('whatif', { ...given, ...trips, changes: 'c.csv', method, output: here.at(method) });
      const listed = here
        .read(`${method}/changes.csv`)
        .split('\n')
        .map((line) => line.split(','));
      const [scenario, id, after] = ['scenario', 'id', 'cost'].map((name) =>
        listed[0].findLastIndex((own) => own.endsWith(name)),
      );
      for (const [own, lines] of scenarios.entries()) {
        here.write('one.csv', `scenario,from,to,cost,factor\n${lines.join('\n')}\n`);
        const found = before.map((row) => ({
          cost: listed.find((line) => line[scenario] === `s${own}` && line[id] === row.id)?.[after] ?? row.cost,
        }));
        expect(numbers(found), method).toEqual(
          near(numbers(await rows('run', { ...trips, changes: 'one.csv' })), 1e-5),
        );
      }
    }
  }));
