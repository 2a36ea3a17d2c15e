import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { answers, cellQueries, dataset, mapText, rowsOf, warmFolder } from '../support/folder.js';
import { marksOf, paused, ring, until } from '../support/slow.js';

const files = {
  'in/maps/hall.map': mapText('...', '...'),
  'in/maps/yard.map': mapText('...', '.@.'),
  'in/q.csv': cellQueries('0,0,2,0', '0,0,2,1'),
  'in/roads.csv': 'from,to,time\na,b,3\n',
  'in/trips.csv': 'a,b',
  'in/h.mjs': 'export default () => () => 0;',
  'in/suite.yaml': `defaults: { moves: 4, max_expansions: 99 }
jobs:
  - { map: maps/*.map, queries: q.csv, terrain: { S: 3 } }
  - { name: "roads & [links]", map: roads.csv, queries: trips.csv, heuristic: ./h.mjs }
`,
};

test('a suite writes every report and page, and catches a closed corridor', () => {
  const here = warmFolder(files);
  here.exits(0, 'suite in/suite.yaml -o monday');
  expect(here.list('monday')).toEqual([
    'hall.csv',
    'junit.xml',
    'manifest.json',
    'report.html',
    'roads & [links].csv',
    'summary.csv',
    'summary.md',
    'yard.csv',
  ]);
  expect(answers(rowsOf(here.read('monday/hall.csv')))).toEqual([2, 3]);
  const { jobs, versions } = JSON.parse(here.read('monday/manifest.json'));
  expect([versions.node, jobs[0].options.moves, jobs[0].run.identity.inputs.map]).toEqual([
    process.version,
    4,
    createHash('sha256').update(files['in/maps/hall.map']).digest('hex'),
  ]);

  here.write('in/maps/yard.map', mapText('.@.', '.@.'));
  expect(here.exits(1, 'suite in/suite.yaml -o tuesday --baseline monday --quiet').stderr).toMatch(
    /^pathmill: yard: No query has a route: 2 unreachable\npathmill: yard: Against the baseline: 2 lost/,
  );
  expect(rowsOf(here.read('tuesday/summary.csv')).map(({ result, lost }) => `${result} ${lost}`)).toEqual([
    'passed 0',
    'failed 2',
    'passed 0',
  ]);
  expect([here.list('tuesday/changes'), here.read('tuesday/junit.xml').match(/<failure/g).length]).toEqual([
    ['yard.csv'],
    1,
  ]);
  expect(here.read('tuesday/summary.md')).toMatch(/1 of 3 jobs did not pass.*### yard.*roads &#38; &#91;links&#93;/s);
  expect(here.refusal('suite in/suite.yaml -o x --baseline monday --summary monday/hall.csv')).toMatch(/would replace/);
  expect(here.exits(1, 'suite in/suite.yaml -o x --baseline in/maps --quiet').stderr).toMatch(
    /hall: The baseline has no report/,
  );
  expect(here.refusal('suite in/suite.yaml -o monday --baseline monday/')).toMatch(/replace the baseline/);
});

test('a bad job is recorded and the rest go on, with the highest exit code', () => {
  const jobs = [
    { name: 'gone', map: 'none/*.map', queries: 'q.csv' },
    { name: 'dies', map: 'maps/hall.map', queries: 'q.csv', heuristic: './die.mjs' },
    { name: 'fine', map: 'roads.csv', queries: 'trips.csv' },
  ];
  const here = warmFolder({
    ...files,
    'in/die.mjs': 'export default () => () => process.exit(9);',
    'in/s.json': JSON.stringify({ jobs }),
  });
  here.exits(3, 'suite in/s.json -o out');
  expect(rowsOf(here.read('out/summary.csv')).map(({ exit_code }) => exit_code)).toEqual(['2', '3', '0']);
  expect(here.read('out/junit.xml')).toMatch(/errors="2"/);

  const written = () => fs.statSync(here.at('out/fine.csv')).mtimeMs;
  const first = written();
  here.exits(3, 'suite in/s.json -o out --resume');
  expect(written()).toBe(first);
  here.write('in/trips.csv', 'a,b\nb,a');
  here.exits(3, 'suite in/s.json -o out --resume');
  expect(answers(rowsOf(here.read('out/fine.csv')))).toEqual([3, 'unreachable']);
});

test.each([
  [[{ name: '../up', map: 'm' }], /plain file name/],
  [[{ name: 'Summary', map: 'm' }], /is taken/],
  [
    [
      { name: 'a', map: 'm' },
      { name: 'A', map: 'm' },
    ],
    /"A" is taken/,
  ],
  [[{ map: 'm' }, { map: 'm', movs: 4 }], /job 2: "movs" is not an option/],
  [[{ map: 'm', algorithm: 'fast' }], /job 1: --algorithm/],
  [[{ map: 'm', paths: 'please' }], /true or false/],
  [[{ map: 'm', output: '/tmp/x' }], /"output" is not an option/],
  [[{ queries: 'q' }], /no map/],
  [[{ map: 'm', command: 'study' }], /job 1: command/],
  [[{ map: 'm', command: 'reach' }], /job 1: give --within/],
  [[{ map: 'm', command: 'matrix', queries: 'q' }], /"queries" is not an option of matrix/],
  [[], /at least one job/],
])('%j is refused before any work', (jobs, message) => {
  const here = warmFolder({ 's.json': JSON.stringify({ jobs }) });
  expect(here.refusal('suite s.json -o out')).toMatch(message);
  expect(here.list()).toEqual(['s.json']);
});

test('no report replaces an input, and scenarios of one name are told apart', () => {
  const scenario = 'version 1\n0 m.map 2 1 0 0 1 0 1\n';
  const here = warmFolder({
    ...files,
    'in/s.json': '{"jobs": [{"map": "roads.csv", "queries": "trips.csv"}]}',
    'f/m.map': mapText('..'),
    'f/summary.scen': scenario,
    'f/summary.map.scen': scenario,
  });
  expect(here.refusal('suite in/s.json -o in')).toMatch(/would replace the input/);
  here.exits(0, 'suite f -o out');
  expect(here.list('out')).toEqual(expect.arrayContaining(['summary-2.csv', 'summary-3.csv']));
});

test('names and columns that look like numbers stay as they were typed', () => {
  const job = (name) => `  - { name: ${name}, map: e.csv, queries: q.csv, cost: 1.0, paths: yes }\n`;
  const here = warmFolder({
    'e.csv': 'from,to,1,1.0\na,b,3,4\n',
    'q.csv': 'a,b',
    's.yaml': `jobs:\n${['007', '1.10', '1e3', 'True'].map(job).join('')}`,
  });
  here.exits(0, 'suite s.yaml -o out');
  expect(here.list('out')).toEqual(expect.arrayContaining(['007.csv', '1.10.csv', '1e3.csv', 'True.csv']));
  expect(rowsOf(here.read('out/007.csv'))).toMatchObject([{ cost: '4', path: '["a","b"]' }]);
});

test('a job that was killed, and whose input then changed, starts afresh', async () => {
  const here = warmFolder({
    ...ring(900),
    's.yaml': 'jobs: [{ name: a, map: e.csv, queries: q.csv, heuristic: ./slow.mjs }]',
  });
  const child = here.start('suite s.yaml -o out --resume', paused(20));
  await until(() => marksOf(here.at('out/a.csv')) >= 1);
  child.kill('SIGKILL');
  await once(child, 'exit');
  here.write('q.csv', 'n1,n2');
  expect(here.exits(0, 'suite s.yaml -o out --resume').stderr).toMatch(
    /starting afresh, as the query file has changed/,
  );
  expect(answers(rowsOf(here.read('out/a.csv')))).toEqual([1.5]);
});

test('a map that has gone from a glob fails the suite, unless that is allowed', () => {
  const here = warmFolder(files);
  here.exits(0, 'suite in/suite.yaml -o monday');
  fs.rmSync(here.at('in/maps/yard.map'));
  const args = 'suite in/suite.yaml -o tuesday --baseline monday';
  expect(here.exits(1, `${args} --quiet`).stderr).toMatch(/^pathmill: yard: .*no job makes it/);
  expect(here.read('tuesday/junit.xml')).toMatch(/name="yard".*<failure/);
  expect(here.exits(0, `${args} --allow-removed`).stderr).toMatch(/no job makes any more: yard/);
});

test('jobs may be matrices, reaches and loads, and a failed one says why and shows where', () => {
  const town = (name) => dataset(`town.${name}`);
  const suite = (more) => ({
    defaults: {
      map: town('osm.gz'),
      algorithm: 'ch',
      paths: true,
      volume: 'trips',
      'max-expansion-growth': 1,
      ...more,
    },
    jobs: [
      { name: 'trips', queries: town('trips.csv') },
      { command: 'matrix', sources: town('stops.csv'), within: 900 },
      { Command: 'Reach', sources: town('stops.csv'), targets: town('homes.csv'), within: [120, 300], count: 'people' },
      { command: 'loads', queries: town('trips.csv'), output_format: 'parquet' },
    ],
  });
  const here = warmFolder({ 's.json': JSON.stringify(suite()) });
  here.exits(0, 'suite s.json -o old');
  const reports = ['town.stops-matrix.csv', 'town.stops-reach.csv', 'town.trips-loads.parquet', 'trips.csv'];
  expect(here.list('old')).toEqual(expect.arrayContaining(reports));
  const direct = `reach ${town('osm.gz')} --sources ${town('stops.csv')} --targets ${town('homes.csv')} --within 120,300 --count people`;
  expect(here.read('old/town.stops-reach.csv')).toBe(here.exits(0, direct).stdout);

  const loads = here.rows(`loads ${town('osm.gz')} ${town('trips.csv')}`).sort((a, b) => b.load - a.load);
  here.write('c.csv', ['edge,factor', ...loads.slice(0, 40).map(({ edge }) => `${edge},2`)].join('\n'));
  here.write('s.json', JSON.stringify(suite({ changes: 'c.csv', 'snap-limit': 900 })));
  const { stderr } = here.exits(1, 'suite s.json -o new --baseline old');
  expect(stderr).toMatch(/trips: Since the baseline: the file of changes, c\.csv, has changed/);
  expect(stderr).toMatch(/--snap-limit was not given and is 900/);
  expect(rowsOf(here.read('new/summary.csv')).map(({ result }) => result)).toEqual(Array(4).fill('failed'));
  expect(here.read('new/report.html').match(/<img/g)).toHaveLength(4);
  expect(here.read('new/summary.md')).toMatch(/\| \d+ to \d+ \| dearer/);
});

test('expansions are compared only between methods that count the same thing', () => {
  const here = warmFolder();
  const suite = `suite ${dataset('.')} --max-expansion-growth 5`;
  here.exits(0, `${suite} --algorithm jps -o jps`);
  expect(here.exits(0, `${suite} --baseline jps -o astar`).stderr).toMatch(/jps and astar count different things/);
  expect(here.exits(1, `${suite} --algorithm dijkstra --baseline astar -o slow`).stderr).toMatch(
    /--algorithm was "astar" and is "dijkstra"/,
  );
});

test('a failed job names the streets that it used, and that are now gone or one-way', () => {
  const edges = (...rows) => ['id,from,to,cost,directed', 'ring,a,c,50,false', 'quay,b,d,50,false', ...rows].join('\n');
  const jobs = [
    { name: 'routes', edges: true },
    { name: 'traffic', command: 'loads' },
  ];
  const here = warmFolder({
    'e.csv': edges('bridge,a,b,1,false', 'lane,b,c,1,false', 'unused,a,d,900,false'),
    'q.csv': 'start,goal\na,c\nc,a\nb,c\n',
    's.json': JSON.stringify({ defaults: { map: 'e.csv', queries: 'q.csv' }, jobs }),
  });
  here.exits(0, 'suite s.json -o old');
  here.write('e.csv', edges('lane,b,c,1,true'));
  expect(
    here.exits(1, 'suite s.json -o new --baseline old').stderr.match(/\w+: Since the baseline: the edge.*/g),
  ).toEqual([
    'routes: Since the baseline: the edge "bridge", which carried 2 trip(s), is now gone or closed',
    'traffic: Since the baseline: the edge "lane", which carried 3 trip(s), is now one-way',
    'traffic: Since the baseline: the edge "bridge", which carried 2 trip(s), is now gone or closed',
  ]);
});
