// Costs of every size that a map may have, mixed in one map.
import vm from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPlanner } from '../../dist/src/index.js';
import { answersOf, expectLegal, graphProblem, graphs, gridProblem, grids } from '../support/oracle.js';

const SIZES = [1e-300, 1e-20, 1e-6, 0.1, 1, 1e3, 1e9, 1e14, 2 ** 53, 1e30, 1e99];
const sizes = fc.array(fc.constantFrom(...SIZES), { minLength: 1, maxLength: 4 });

const KINDS = {
  graphs: fc
    .tuple(graphs({ units: [1] }), sizes)
    .map(([graph, scale]) =>
      graphProblem({ ...graph, arcs: graph.arcs.map(([a, b, cost]) => [a, b, cost * scale[(a + b) % scale.length]]) }),
    ),
  // One size is usual, so that there are even areas in which steps are pruned.
  grids: fc
    .tuple(sizes, fc.constantFrom(1, 12))
    .chain(([[usual, ...rare], times]) => grids({ terrains: [[...Array(times).fill(usual), ...rare]] }))
    .map(gridProblem),
};

const METHODS = [
  [{}, 1],
  [{ algorithm: 'dijkstra' }, 1],
  [{ heuristic: 'euclidean' }, 1],
  [{ heuristic: 'landmarks:2' }, 1],
  [{ tieBreak: 'goal' }, 1],
  [{ tieBreak: 'start' }, 1],
  [{ algorithm: 'bidirectional' }, 1],
  [{ algorithm: 'bidirectional', heuristic: 'landmarks:2' }, 1],
  [{ algorithm: 'tree' }, 1],
  [{ algorithm: 'ch' }, 1],
  [{ algorithm: 'hub' }, 1],
  [{ weight: 1.5 }, 1.5],
  [{ algorithm: 'greedy' }, Infinity],
];

/** Turns a loop that counts no expansions, and never ends, into a failure. */
const unlessStuck = (check) => vm.runInNewContext('check()', { check }, { timeout: 20_000 });

test.each([
  ...METHODS.flatMap(([options, bound]) => Object.keys(KINDS).map((kind) => [options, kind, bound])),
  [{ algorithm: 'cch' }, 'graphs', 1],
])('%j ends, with simple routes of the right cost, on %s', (options, kind, bound) =>
  fc.assert(
    fc.asyncProperty(KINDS[kind], async (problem) => {
      // Past this many expansions the status is `limit`, which no answer has.
      const planner = await createPlanner(problem.map, { ...options, paths: true, maxExpansions: 4 * problem.size });
      unlessStuck(() => {
        for (const { start, goal, best } of answersOf(problem)) {
          const route = planner.route(problem.placeOf(start), problem.placeOf(goal));
          const fits = route.cost >= best * (1 - 1e-8) && !(route.cost > bound * best * (1 + 1e-8));
          if (best === Infinity ? route.status !== 'unreachable' : !fits)
            expect.fail(`${start} to ${goal} costs ${best}, but the answer is ${route.status} ${route.cost}`);
          if (route.path) expectLegal(problem, route, start, goal);
        }
      });
    }),
    { endOnFailure: true },
  ),
);
