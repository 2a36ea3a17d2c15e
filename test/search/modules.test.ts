import fc from 'fast-check';
import { expect, test } from 'vitest';
import { audit, createGraph, createPlanner } from '../../dist/src/index.js';
import { answers, dataset, folder, mapText } from '../support/folder.js';
import { expectExact, problems } from '../support/oracle.js';

/** Exact at some nodes and 0 at the rest: admissible, and as inconsistent as can be. */
const PATCHY = `export default (map) => {
  const known = new Map();
  return (node, goal) => (node % 3 === 0 ? 0 : (known.get(goal) ?? known.set(goal, map.distancesTo(goal)).get(goal))[node]);
};`;
const trap = {
  'e.csv': 'S,A,1\nS,B,3\nA,B,1\nB,G,4\n',
  'q.csv': 'S,G',
  'h.mjs': "export default (map) => (node) => (map.id(node) === 'A' ? 5 : 0);",
};

test.each([{}, { tieBreak: 'start' }, { algorithm: 'bidirectional' }])(
  'an inconsistent module stays optimal under %j',
  (options) => {
    const heuristic = folder().write('patchy.mjs', PATCHY);
    return fc.assert(
      fc.asyncProperty(problems(), async (problem) =>
        expectExact(problem, await createPlanner(problem.map, { ...options, heuristic, paths: true })),
      ),
    );
  },
);

test('--no-reopen gives that up', () => {
  const here = folder(trap);
  const [kept, lost] = ['', ' --no-reopen'].map((more) => here.rows(`run e.csv q.csv --heuristic ./h.mjs${more}`)[0]);
  expect([kept.cost, kept.reopened, lost.cost, lost.reopened]).toEqual(['6', '1', '7', '0']);
});

test('ties toward the goal go straight there, and ties toward the start fill the box', () => {
  const here = folder({ 'm.map': mapText(...Array(9).fill('.'.repeat(9))), 'q.csv': '0,0,8,8' });
  expect(
    ['goal', 'start'].map((rule) => here.rows(`run m.map q.csv --moves 4 --tie-break ${rule}`)[0].expanded),
  ).toEqual(['16', '80']);
});

test('tables are computed once, and shared by the threads', () => {
  const here = folder({
    'h.mjs': `import fs from 'node:fs';
      export const precompute = (map) => (fs.appendFileSync('calls', 'x'), { steps: [Float64Array.from(map.neighbours(map.width + 1), ({ cost }) => cost)] });
      export default (_, { steps }) => () => (steps[0].buffer instanceof SharedArrayBuffer && steps[0].length === 3 ? 0 : NaN);`,
  });
  expect(answers(here.rows(['run', dataset('maze.map.scen'), '--heuristic', './h.mjs', '--workers', 3]))).toHaveLength(
    1000,
  );
  expect(here.read('calls')).toBe('x');
});

test.each([
  ['export default () => () => NaN', /h\.mjs: for node "b" and goal "b".*returned NaN/],
  ['export default () => () => -1', /returned -1/],
  ['export default () => () => "1"', /type string/],
  ['export default () => () => { throw new Error("no table") }', /node "b".*threw: no table/],
  ['export default () => 5', /must return a function/],
  ['export const h = 1', /expected: export default/],
  ['export const precompute = () => new Promise(() => {}); export default () => () => 0', /never happens/],
  ['export default (', /cannot be loaded/],
  ['export const precompute = () => () => 0; export default () => () => 0', /precompute failed/],
])('%s is bad input', (code, message) =>
  expect(
    folder({ 'e.csv': 'a,b,1', 'q.csv': 'a,b', 'h.mjs': code }).refusal('run e.csv q.csv --heuristic ./h.mjs'),
  ).toMatch(message),
);

test('what a module prints stays out of the report', () => {
  const here = folder({ ...trap, 'h.mjs': 'console.log("noise"); export default () => () => 0' });
  expect(here.exits(0, 'run e.csv q.csv --heuristic ./h.mjs').stdout).not.toContain('noise');
});

test('a module is refused on a reweighted graph, whose costs it would misjudge', () => {
  const map = createGraph({ from: ['a'], to: ['b'], cost: [-1], allowNegative: true });
  return expect(createPlanner(map, { heuristic: dataset('beacons.mjs') })).rejects.toThrow(/negative costs/);
});

test('audit prints the worst counterexamples', () => {
  const { stdout } = folder(trap).exits(1, 'audit e.csv --heuristic ./h.mjs');
  expect(stdout).toMatch(
    /goals +all 4\n.*toward "A", h\("A"\) = 5, but the true cost is 0.*h\("A"\) = 5, but the step to "B" costs 1 and h there is 0/s,
  );
});

test.each([
  [{ heuristic: 'octile' }, 0, 0],
  [{ heuristic: 'landmarks:3' }, 0, 0],
  [{ heuristic: dataset('beacons.mjs') }, 0, 0],
  [{ heuristic: 'manhattan', moves: 4 }, 0, 0],
  [{ heuristic: 'manhattan' }, 1, 1],
  [{ heuristic: 'patchy' }, 0, 1],
])('audit of %j', async (options, overestimates, jumps) => {
  const heuristic = options.heuristic === 'patchy' ? folder().write('p.mjs', PATCHY) : options.heuristic;
  const { admissibility, consistency, goals, accuracy } = await audit({
    map: dataset('warehouse.map'),
    goals: 9,
    ...options,
    heuristic,
  });
  expect([Math.sign(admissibility.failed), Math.sign(consistency.failed), goals, accuracy > 0.3]).toEqual([
    overestimates,
    jumps,
    9,
    true,
  ]);
});

test('audit says when a pass rests on a sample', () =>
  expect(folder().exits(0, ['audit', dataset('maze.map'), '--goals', 3]).stdout).toMatch(/a sample of 3 out of/));
