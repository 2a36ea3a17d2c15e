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

test("a graph's index of format 1 serves points on its edges without being rebuilt", () => {
  const here = warmFolder({ 'i.gz': fs.readFileSync(stored('format-1-graph.index.gz')) });
  const args = ['run', ...TOWN, stored('format-1-points.queries.csv'), '--algorithm', 'hub', '--paths', '--edges'];
  // Its hierarchy has another order than a new one, and so other counters.
  const routesIn = (text) => rowsOf(text).map(({ generated: _, ...row }) => row);
  const { stdout, stderr } = here.exits(0, [...args, '--index', 'i.gz']);
  expect([routesIn(stdout), stderr]).toEqual([
    routesIn(here.exits(0, args).stdout),
    expect.stringMatching(/loaded in/),
  ]);
});

test('an index and a checkpoint of format 2 open', () => {
  const here = warmFolder({
    'i.gz': fs.readFileSync(stored('format-2.index.gz')),
    'r.csv.partial': fs.readFileSync(stored('format-2.csv.partial')),
    'r.csv.checkpoint': fs.readFileSync(stored('format-2.csv.checkpoint')),
    'm.map': mapText('.@.', '.@.', '...'),
    'q.csv': cellQueries(...Array(20).fill('0,0,2,0')),
  });
  for (const algorithm of ['jps', 'ch', 'hub', 'hub-cells']) {
    const { stdout, stderr } = here.exits(0, `run m.map q.csv --algorithm ${algorithm} --index i.gz`);
    expect([rowsOf(stdout)[0].cost, stderr]).toEqual(['6', expect.stringMatching(/loaded in/)]);
  }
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
