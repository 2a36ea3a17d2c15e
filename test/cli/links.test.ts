// In each case `current` is a link to `releases/v1`, so `current/..` is `releases`, and not the working folder.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { answers, cellQueries, mapText, rowsOf, warmFolder } from '../support/folder.js';

const tiny = { 'e.csv': 'from,to,cost\na,b,1\n', 'q.csv': 'start,goal\na,b\n' };

function linked(files) {
  const here = warmFolder({ 'releases/v1/keep': '', ...files });
  fs.symlinkSync('releases/v1', here.at('current'));
  return here;
}

test('a report goes where its link leads, and never over an input', () => {
  const here = linked({ ...tiny, 'r.csv': 'unrelated' });
  for (const name of ['r.csv', 'e.csv']) {
    fs.symlinkSync(`../${name}`, here.at(`releases/v1/${name}`));
    here.exits(0, `run e.csv q.csv -o current/${name}`);
    expect(answers(rowsOf(here.read(`releases/${name}`)))).toEqual([1]);
  }
  expect([here.read('r.csv'), here.read('e.csv')]).toEqual(['unrelated', tiny['e.csv']]);
  expect(here.refusal('run e.csv q.csv -o current/../../e.csv')).toMatch(/would replace the input/);
  expect(here.refusal('run e.csv q.csv -o current/../new --summary releases/new')).toMatch(/would replace the output/);
  here.exits(0, 'run e.csv q.csv -o current/../new --summary new');
});

test("a suite's paths, globs, modules and folders follow the link", () => {
  const here = linked({
    ...tiny,
    'h.mjs': 'throw new Error("the wrong module")',
    'releases/e.csv': 'from,to,cost\na,b,7\n',
    'releases/q.csv': tiny['q.csv'],
    'releases/h.mjs': 'export default () => () => 0;',
    'releases/v1/s.yaml': `jobs:
      - { name: plain, map: ../e.csv, queries: ../q.csv, heuristic: ../h.mjs }
      - { name: glob, map: ../e*.csv, queries: ../q.csv }
      - { name: deep, map: ../../current/../e*.csv, queries: ../q.csv }`,
  });
  here.exits(0, 'suite current/s.yaml -o current/../out');
  for (const name of ['plain', 'glob-e', 'deep-e'])
    expect(answers(rowsOf(here.read(`releases/out/${name}.csv`)))).toEqual([7]);
  here.exits(0, 'study e.csv q.csv -o current/../study');
  expect(here.list('releases/study')).toContain('runs.csv');
});

test("a ROS map's image and a scenario's map follow the link", () => {
  const here = linked({
    'm.pgm': 'P2 2 1 255 254 0',
    'releases/m.pgm': 'P2 2 1 255 254 254',
    'releases/v1/m.yaml':
      '{ image: ../m.pgm, resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.2 }',
    'q.csv': cellQueries('0.5,0.5,1.5,0.5'),
    'm.map': mapText('.@'),
    'releases/m.map': mapText('..'),
    'releases/v1/m.map.scen': 'version 1\n0 m.map 2 1 0 0 1 0 1\n',
  });
  expect(answers(here.rows('run current/m.yaml q.csv'))).toEqual([1]);
  expect(answers(here.rows('run current/m.map.scen'))).toEqual([1]);
});
