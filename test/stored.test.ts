// Files that a released version wrote must go on opening.

import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cellQueries, dataset, mapText, root, rowsOf, warmFolder } from './support/folder.js';

const stored = (name) => path.join(root, 'test/stored', name);

const TOWN = [dataset('town.edges.csv'), '--nodes', dataset('town.nodes.csv')];

test.each([
  ['weighted', ['run', dataset('warehouse.map'), dataset('warehouse.queries.csv'), '--weight', 2]],
  ['points', ['run', ...TOWN, stored('format-1-points.queries.csv')]],
  ['matrix', ['matrix', ...TOWN, '--sources', dataset('town.stops.csv')]],
])('the %s checkpoint of format 1 ends with the bytes that its own version would have written', (kind, args) => {
  const name = `format-1-${kind}.csv`;
  const here = warmFolder(
    Object.fromEntries(
      ['partial', 'checkpoint'].map((end) => [`r.csv.${end}`, fs.readFileSync(stored(`${name}.${end}`))]),
    ),
  );
  expect(here.exits(0, [...args, '-o', 'r.csv', '--resume']).stderr).toMatch(/resuming after/);
  expect(here.read('r.csv')).toBe(fs.readFileSync(stored(name), 'utf8'));
  expect(here.exits(0, args).stdout).not.toBe(here.read('r.csv'));
});

test('a report of format 1 is still a baseline, under the rule that it was made with', () => {
  const here = warmFolder();
  for (const [kind, args] of [
    ['points', ['run', ...TOWN, stored('format-1-points.queries.csv')]],
    ['matrix', ['matrix', ...TOWN, '--sources', dataset('town.stops.csv')]],
  ]) {
    here.exits(0, [...args, '--snap', 'node', '-o', 'r.csv']);
    expect(here.exits(0, ['diff', stored(`format-1-${kind}.csv`), 'r.csv']).stdout).toMatch(/^no change/);
  }
});

test.each([
  ['format-1.index', 'm.map q.csv --algorithm hub', true],
  ['format-1-graph.index.gz', `${TOWN.join(' ')} ${stored('format-1-points.queries.csv')} --algorithm hub`, true],
  ['format-2.index.gz', 'm.map q.csv --algorithm hub-cells', true],
  ['format-3-any-angle.index.gz', 'm.map q.csv --moves any --algorithm hub-cells --paths', false],
  ['format-3-terrain.index.gz', 'm.map q.csv --terrain @=2 --algorithm alt', false],
  ['format-3.index.gz', 'e.csv t.csv --algorithm cch --paths', false],
])('%s gives the same report as no index, and is rebuilt only if its format is an earlier one', (name, args, isOld) => {
  const here = warmFolder({
    [name]: fs.readFileSync(stored(name)),
    'm.map': mapText('.@.', '.@.', '...'),
    'q.csv': cellQueries('0,0,2,0'),
    'e.csv': `from,to,cost\n${Array.from({ length: 200 }, (_, i) => [i >> 1, ((i >> 1) + (i % 2 ? 1 : 10)) % 100, 1 + (i % 7)]).join('\n')}`,
    't.csv': 'start,goal\n0,99\n57,3\n',
  });
  const [first, second] = [0, 1].map(() => here.exits(0, `run ${args} --index ${name}`));
  expect([first.stdout, second.stdout]).toEqual(Array(2).fill(here.exits(0, `run ${args}`).stdout));
  expect(first.stderr).toMatch(isOld ? /has format \d, .* so it was rebuilt/ : /loaded in/);
  expect(second.stderr).toMatch(/loaded in/);
});

test('a report with floors is a baseline', () => {
  const here = warmFolder({ 'm.map': mapText('.@.', '.@.', '...'), 'q.csv': cellQueries('0,0,2,0') });
  here.exits(0, 'run m.map q.csv --floor up=m.map --paths -o r.csv');
  expect(here.exits(0, ['diff', stored('floors.csv'), 'r.csv']).stdout).toMatch(/^no change/);
});

test('a checkpoint of format 2 opens', () => {
  const here = warmFolder({
    'r.csv.partial': fs.readFileSync(stored('format-2.csv.partial')),
    'r.csv.checkpoint': fs.readFileSync(stored('format-2.csv.checkpoint')),
    'm.map': mapText('.@.', '.@.', '...'),
    'q.csv': cellQueries(...Array(20).fill('0,0,2,0')),
  });
  expect(here.exits(0, 'run m.map q.csv -o r.csv --resume').stderr).toMatch(/resuming after/);
  expect(here.read('r.csv')).toBe(here.exits(0, 'run m.map q.csv').stdout);
});

test('a checkpoint of format 3 is continued unasked, unless --no-resume is given', () => {
  const files = Object.fromEntries(
    ['partial', 'checkpoint'].map((end) => [`r.csv.${end}`, fs.readFileSync(stored(`format-3.csv.${end}`))]),
  );
  for (const [option, resumes] of [
    ['--resume', true],
    ['', JSON.parse(fs.readFileSync(path.join(root, 'package.json'))).version === '0.3.0'],
    ['--no-resume', false],
  ]) {
    const here = warmFolder({
      ...files,
      'm.map': mapText('.@.', '.@.', '...'),
      'q.csv': cellQueries(...Array(20).fill('0,0,2,0')),
    });
    expect(here.exits(0, `run m.map q.csv -o r.csv ${option}`.trim()).stderr.includes('resuming after')).toBe(resumes);
    expect(rowsOf(here.read('r.csv')).map(({ cost }) => cost)).toEqual(Array(20).fill('6'));
  }
});

test("a study's checkpoint of format 3 ends with the runs of an unbroken study", () => {
  const here = warmFolder(
    Object.fromEntries(
      ['partial', 'checkpoint'].map((end) => [`s/runs.csv.${end}`, fs.readFileSync(stored(`format-3-study.${end}`))]),
    ),
  );
  const study = ['study', dataset('maze.map.scen'), '--heuristics', 'octile,zero', '--sample', 100];
  expect(here.exits(0, [...study, '-o', 's', '--resume']).stderr).toMatch(/resuming after/);
  here.exits(0, [...study, '-o', 'whole']);
  expect(here.read('s/runs.csv')).toBe(here.read('whole/runs.csv'));
});
