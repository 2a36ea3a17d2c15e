import { expect, test } from 'vitest';
import { passes } from '../../dist/src/report/changes.js';
import { library } from '../support/folder.js';

const ROADS = 'from,to,cost,toll\na,b,1,0\nb,c,1,0\n';
const compare = (header, old, now, options) =>
  library({ 'old.csv': [header, ...old].join('\n'), 'new.csv': [header, ...now].join('\n') }).call('diff', {
    old: 'old.csv',
    new: 'new.csv',
    ...options,
  });
const kinds = ({ counts }) => Object.keys(counts).filter((kind) => counts[kind] > 0);

test.each(['weight', 'reference', 'micros', 'generated', 'geometry', '%'])(
  'a count called %s is compared',
  async (name) =>
    expect(kinds(await compare(`source,within,status,targets,${name}`, ['a,9,ok,1,20'], ['a,9,ok,1,21']))).toEqual([
      'higher',
    ]),
);

test('of a run, every column but the counters is compared', async () => {
  const header = 'id,start,goal,status,cost,expanded,generated,reopened,driver,micros,weight';
  const against = async (end) => kinds(await compare(header, ['1,a,b,ok,1,5,5,0,Ann,3,7'], [`1,a,b,ok,1,${end}`]));
  expect(await Promise.all(['6,9,1,Ann,4,7', '5,5,0,Bo,3,7', '5,5,0,Ann,3,8'].map(against))).toEqual([
    [],
    ['rerouted'],
    ['rerouted'],
  ]);
});

test('a sum in a wide JSON matrix is compared, however the file is laid out', async () => {
  const here = library({ 'e.csv': ROADS, 'tolled.csv': ROADS.replace('b,c,1,0', 'b,c,1,9') });
  for (const name of ['e', 'tolled'])
    await here.call('matrix', { map: `${name}.csv`, sum: ['toll'], wide: true, output: `${name}.json` });
  here.write('pretty.json', JSON.stringify(JSON.parse(here.read('tolled.json')), null, 1));
  here.write('cut.json', here.read('tolled.json').replace(/,\n[^\n]*\n\]\}\n$/, '\n]}\n'));
  for (const name of ['tolled.json', 'pretty.json'])
    expect(await here.call('diff', { old: 'e.json', new: name })).toMatchObject({
      matched: 9,
      counts: { rerouted: 2 },
    });
  await expect(here.call('diff', { old: 'e.json', new: 'cut.json' })).rejects.toThrow(/a row of costs for each source/);
});

test.each([
  [{ slack: 0.1 }, false],
  [{ slack: 0.1, maxChanged: 25 }, true],
  [{ slack: 0.09, maxChanged: 25 }, false],
  [{ slack: 80 }, true],
])('with %j, passing is %s', async (options, wanted) => {
  const rows = (...costs) => costs.map((cost, i) => `${i},a,b,ok,${cost}`);
  expect(
    passes(await compare('id,start,goal,status,cost', rows(10.2, 10, 10, 10), rows(10.3, 10, 10, 90), options)),
  ).toBe(wanted);
});

test('a job needs a route, or the share that min-ok asks for, and its notes are kept', async () => {
  const job = (name, queries, more = '') => `- { name: ${name}, map: e.csv, queries: ${queries}.csv${more} }\n`;
  const here = library({
    'e.csv': ROADS,
    'none.csv': 'start,goal\nc,a\n',
    'half.csv': 'Tonight\nstart,goal\nc,a\na,c\n',
    'empty.csv': 'start,goal\n',
    'n.yaml': `jobs:\n${job('a', 'none')}${job('b', 'none', ', min-ok: 0')}${job('c', 'half')}${job('d', 'half', ', min-ok: 51')}${job('e', 'empty')}`,
  });
  const { jobs } = await here.call('suite', { suite: 'n.yaml', output: here.at('out') });
  expect(jobs.map(({ exitCode }) => exitCode)).toEqual([1, 0, 0, 1, 0]);
  expect(JSON.parse(here.read('out/manifest.json')).jobs[2].notes.join()).toMatch(/Tonight/);
  for (const page of ['summary.md', 'report.html']) expect(here.read(`out/${page}`)).toMatch(/Tonight/);
});

test('a kept id is compared exactly', async () => {
  const against = async (old, now) =>
    kinds(await compare('id,start,goal,status,cost,order', [`1,a,b,ok,1,${old}`], [`1,a,b,ok,1,${now}`]));
  expect([await against(1_000_000_001, 1_000_000_002), await against('00501', 501)]).toEqual([
    ['rerouted'],
    ['rerouted'],
  ]);
});

test("a matrix needs a route beside its diagonal, and a user's table in its folder is no report", async () => {
  const here = library({
    'e.csv': 'from,to,cost\na,a,1\nb,b,1\n',
    'n.yaml': 'jobs:\n- { name: j, command: matrix, map: e.csv }\n',
    'mine/j.csv': 'source,amount\nrent,400\n',
  });
  for (const _ of [1, 2])
    expect((await here.call('suite', { suite: 'n.yaml', output: here.at('out') })).exitCode).toBe(1);
  await expect(here.call('suite', { suite: 'n.yaml', output: here.at('mine') })).rejects.toThrow(/in the way/);
});
