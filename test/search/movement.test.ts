import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { createGrid, createPlanner } from '../../dist/src/index.js';
import { anyAngleProblem, centreOf, latticeProblem } from '../support/movement.js';
import { isClose } from '../support/oracle.js';

const KINDS = { 'any angle': anyAngleProblem, lattices: latticeProblem };
const METHODS = [
  {},
  { algorithm: 'dijkstra' },
  { tieBreak: 'goal' },
  { heuristic: 'landmarks:3' },
  { heuristic: 'chebyshev' },
  { algorithm: 'bidirectional' },
  { algorithm: 'mm' },
  { algorithm: 'nbs', heuristic: 'landmarks:2' },
  { algorithm: 'bae' },
  { algorithm: 'tree' },
  { algorithm: 'ch' },
  { algorithm: 'hub' },
  { algorithm: 'auto' },
];
const ON_LATTICES = [{ algorithm: 'cch' }, { heuristic: 'fastmap:3' }];

const forSeeds = (check) => fc.assert(fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), check));
const someOf = (places, count) => [...places.keys()].filter((i) => i % Math.ceil(places.length / count) === 0);
function expectCost(found, wanted, what) {
  if (!(found === wanted || isClose(found, wanted))) expect(found, what).toBe(wanted);
}

test.each(Object.keys(KINDS))('every exact method agrees with the oracle on %s', (kind) =>
  forSeeds(async (seed) => {
    const { arrays, places, costsFrom, costOfPath } = KINDS[kind](seed);
    const map = createGrid(arrays);
    const wanted = someOf(places, 5).map((start) => [start, costsFrom(start)]);
    for (const options of [
      ...METHODS,
      ...(map.kind === 'lattice' ? ON_LATTICES : map.kind === 'any-angle' ? [{ algorithm: 'hub-cells' }] : []),
    ]) {
      const planner = await createPlanner(map, { ...options, paths: true });
      expect(planner.optimal).toBe(true);
      for (const [start, costs] of wanted) {
        for (const [goal, place] of places.entries()) {
          const { cost = Infinity, path } = planner.route(places[start], place);
          const what = JSON.stringify([options, places[start], place, path]);
          expectCost(cost, costs[goal], what);
          if (!path) continue;
          expectCost(costOfPath(path), cost, what);
          expect(String([path[0], path.at(-1)])).toBe(String([places[start], place]));
        }
      }
      await planner.close();
    }
  }),
);

test.each(Object.keys(KINDS))('matrices and fields agree with the oracle on %s', (kind) =>
  forSeeds(async (seed) => {
    const { arrays, places, costsFrom } = KINDS[kind](seed);
    const map = createGrid(arrays);
    const all = places.map((_, start) => costsFrom(start));
    for (const algorithm of ['astar', 'ch', ...(map.kind === 'lattice' ? ['cch'] : [])]) {
      const planner = await createPlanner(map, { algorithm });
      const { cost } = await planner.matrix(places);
      for (const [pair, wanted] of all.flat().entries()) expectCost(cost[pair], wanted, `${algorithm}, pair ${pair}`);
      await planner.close();
    }
    const [planner, targets] = [await createPlanner(map), someOf(places, 2)];
    const field = await planner.field(targets.map((target) => places[target]));
    const cells = [arrays, ...Object.values(arrays.floors ?? {})];
    // An object lists a key that is no plain number in the order in which it was added.
    const free = cells.flatMap(({ costs }) => costs).flatMap((cost, cell) => (cost > 0 ? [cell] : []));
    for (const [place, cell] of free.entries()) {
      expectCost(field.cost[cell], Math.min(...targets.map((target) => all[place][target])), `cell ${cell}`);
      expect(field.next[cell]).not.toBe(cell);
    }
    await planner.close();
  }),
);

test('a route turns from the heading of its start, and to that of its goal', () =>
  forSeeds(async (seed) => {
    const { arrays, places, costsFrom } = latticeProblem(seed);
    if (arrays.turnCost === 0) return;
    const random = seededRandom(seed);
    const facing = ([x, y, floor], heading) => ({ x, y, floor, heading });
    for (const algorithm of ['astar', 'hub', 'cch']) {
      const planner = await createPlanner(createGrid(arrays), { algorithm });
      for (const start of someOf(places, 3)) {
        const [from, to] = [0, 1].map(() => [undefined, 90, random(360)][random(3)]);
        const [wanted, goals] = [costsFrom(start, from, to), places.map((place) => facing(place, to))];
        const { cost } = await planner.matrix([facing(places[start], from)], goals);
        for (const [i, goal] of goals.entries()) {
          expectCost(planner.route(facing(places[start], from), goal).cost ?? Infinity, wanted[i], algorithm);
          expectCost(cost[i], wanted[i], `${algorithm} in a matrix`);
        }
      }
      await planner.close();
    }
  }));

test('an end in a wall joins the nearest free cell of its floor, the first of equals', () =>
  forSeeds(async (seed) => {
    const { arrays, places } = latticeProblem(seed, 12);
    const limit = [undefined, 1, 2.5][seed % 3];
    const planner = await createPlanner(createGrid(arrays), { snap: 'nearest', snapLimit: limit, paths: true });
    for (const cell of arrays.costs.keys()) {
      const given = [cell % arrays.width, Math.floor(cell / arrays.width)];
      const [x, y] = centreOf(arrays.hex, given);
      const gapTo = (place) =>
        Number(Math.hypot(centreOf(arrays.hex, place)[0] - x, centreOf(arrays.hex, place)[1] - y).toFixed(9));
      const near = places.filter((place) => (place[2] ?? '0') === '0' && gapTo(place) <= (limit ?? Infinity));
      const [nearest] = near.sort((a, b) => gapTo(a) - gapTo(b));
      const { status, path, startSnapDistance } = planner.route(given, given);
      expect([status, path]).toEqual(nearest ? ['ok', [nearest]] : ['start_blocked', undefined]);
      if (nearest) expect(startSnapDistance).toBeCloseTo(gapTo(nearest), 8);
    }
    await planner.close();
  }));

test.each(Object.keys(KINDS))('closing cells is the same as a map without them, on %s', (kind) =>
  forSeeds(async (seed) => {
    const { arrays, places } = KINDS[kind](seed);
    const linked = (arrays.links ?? []).flatMap(({ from, to }) => [String(from), String(to)]);
    const closed = places.filter(
      (place, i) => i % 5 === 2 && (place[2] ?? '0') === '0' && !linked.includes(String(place)),
    );
    const costs = arrays.costs.map((cost, cell) => (closed.some(([x, y]) => y * arrays.width + x === cell) ? 0 : cost));
    const planner = await createPlanner(createGrid(arrays));
    const planners = [
      await planner.withChanges(closed.map(([x, y]) => ({ x, y, cost: 'closed' }))),
      await createPlanner(createGrid({ ...arrays, costs })),
    ];
    const [changed, fresh] = await Promise.all(planners.map((own) => own.matrix(places)));
    expect(changed).toEqual(fresh);
    for (const own of [planner, ...planners]) await own.close();
  }),
);
