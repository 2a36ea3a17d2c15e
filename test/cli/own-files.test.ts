import fs from 'node:fs';
import { expect, test } from 'vitest';
import { mayReplace } from '../../dist/src/formats/own-files.js';
import { library, warmFolder } from '../support/folder.js';

const INPUTS = {
  'e.csv': 'id,from,to,cost\nab,a,b,1\nbc,b,c,1\nac,a,c,5\n',
  'n.csv': 'id,x,y\na,0,0\nb,1,0\nc,1,1\n',
  'q.csv': 'start,goal\na,c\n',
  'n.yaml': 'jobs:\n- { name: night, map: e.csv, queries: q.csv }\n',
};
const TRIPS = { map: 'e.csv', queries: 'q.csv' };

test.each([
  ['run', 'r.csv.lock'],
  ['run', 'r.csv.partial'],
  ['run', 'r.csv.checkpoint'],
  ['whatif', 'changes.csv'],
  ['whatif', 'report.html'],
  ['suite', 'manifest.json'],
  ['suite', 'night.csv'],
  ['suite', 'changes/night.csv'],
  ['study', 'summary.csv'],
  ['study', 'charts/mean-time.svg'],
])("%s is refused before it starts if the user's %s is in its way", async (command, name) => {
  const here = library({ ...INPUTS, [name]: 'source,target,cost\nmine,yours,1\n' });
  const before = here.list();
  const options = {
    run: { ...TRIPS, output: 'r.csv' },
    whatif: { ...TRIPS, eachEdge: true },
    suite: { suite: 'n.yaml' },
    study: TRIPS,
  };
  await expect(here.call(command, { output: here.cwd, ...options[command] })).rejects.toThrow(`${name} is in the way`);
  expect([here.list(), here.read(name)]).toEqual([before, 'source,target,cost\nmine,yours,1\n']);
});

test.each([
  ['suite', 'night.csv'],
  ['suite', 'summary.csv'],
  ['study', 'runs.csv'],
  ['study', 'summary.csv'],
  ['whatif', 'changes.csv'],
])('%s does not replace its own %s once the user has added a column', async (command, name) => {
  const here = library(INPUTS);
  const options = { suite: { suite: 'n.yaml' }, study: TRIPS, whatif: { ...TRIPS, eachEdge: true } }[command];
  const call = () => here.call(command, { ...options, output: here.at('out') });
  await call();
  await call();
  const annotated = here.read(`out/${name}`).replaceAll('\n', ',note\n');
  here.write(`out/${name}`, annotated);
  await expect(call()).rejects.toThrow(new RegExp(`${name}.* is in the way`));
  expect(here.read(`out/${name}`)).toBe(annotated);
});

test('a suite replaces reports to which its own options added columns', async () => {
  const here = library(INPUTS);
  for (const paths of [false, true, true, false]) {
    await here.call('suite', { suite: 'n.yaml', output: here.at('out'), paths });
    expect(here.read('out/night.csv').includes(',path')).toBe(paths);
  }
});

test('-o replaces any file, and --summary only a summary', () => {
  const here = warmFolder({ ...INPUTS, 'r.csv': 'mine\n', 'mine.json': '{\n  "a": 1\n}\n' });
  expect(here.refusal('run e.csv q.csv -o r.csv --summary mine.json')).toMatch(/mine\.json is in the way/);
  for (const _ of [1, 2]) here.exits(0, 'run e.csv q.csv -o r.csv --summary s.json');
});

test("all that a folder's commands write is known as pathmill's own", async () => {
  const formats = ['csv', 'tsv', 'jsonl', 'json', 'parquet', 'geojson'];
  const commands = [
    'queries: q.csv',
    'command: matrix',
    'command: matrix, wide: true',
    'command: reach, within: 1',
    'command: loads, queries: q.csv',
  ];
  const jobs = formats
    .flatMap((format) => commands.map((keys) => `- { map: e.csv, nodes: n.csv, output-format: ${format}, ${keys} }`))
    .filter((job) => !/geojson.*wide/.test(job));
  const here = library({ ...INPUTS, 'n.yaml': `jobs:\n${jobs.join('\n')}` });
  await here.call('suite', { suite: 'n.yaml', output: here.at('old') });
  here.write('e.csv', INPUTS['e.csv'].replace('b,1', 'b,2'));
  await here.call('suite', { suite: 'n.yaml', output: here.at('out/suite'), baseline: here.at('old') });
  await here.call('study', { ...TRIPS, nodes: 'n.csv', output: here.at('out/study') });
  await here.call('whatif', { ...TRIPS, eachEdge: true, output: here.at('out/whatif') });
  const files = fs.readdirSync(here.at('out'), { recursive: true });
  expect(files.length).toBeGreaterThan(60);
  expect(files.filter((name) => !mayReplace(here.at(`out/${name}`)))).toEqual([]);
});
