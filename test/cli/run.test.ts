import fs from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answers, cellQueries, dataset, mapText, root, rowsOf, warmFolder } from '../support/folder.js';
import { answersOf, expectLegal, graphProblem, graphs, gridProblem, grids, isClose } from '../support/oracle.js';

const tiny = { 'e.csv': 'from,to,cost,metres\na,b,2.5,40\n', 'q.csv': 'start,goal\na,b\n' };

function expectReport(problem, files, args) {
  const wanted = [...answersOf(problem)];
  const header = problem.map.kind === 'grid' ? 'sx,sy,gx,gy' : 'start,goal';
  const queries = [header, ...wanted.map(({ start, goal }) => [start, goal].map(problem.placeOf))].join('\n');
  const rows = warmFolder({ ...files, 'q.csv': queries }).rows(`run ${args} --paths`);
  expect(rows.map((row, i) => isClose(row.cost === '' ? Infinity : Number(row.cost), wanted[i].best))).toEqual(
    wanted.map(() => true),
  );
  for (const [i, { path, cost }] of rows.entries())
    if (path) expectLegal(problem, { path: JSON.parse(path), cost: Number(cost) }, wanted[i].start, wanted[i].goal);
}

test('the command agrees with the oracle on grids', () =>
  fc.assert(
    fc.property(grids(), (grid) => {
      const rows = Array.from({ length: grid.height }, (_, y) =>
        grid.costs.slice(y * grid.width, (y + 1) * grid.width),
      );
      expectReport(
        gridProblem(grid),
        { 'm.csv': rows.join('\n') },
        `m.csv q.csv --cells costs --moves ${grid.moves} --corners ${grid.corners}`,
      );
    }),
    { numRuns: 6 },
  ));

test('the command agrees with the oracle on graphs', () =>
  fc.assert(
    fc.property(graphs(), (graph) => {
      const files = {
        'e.csv': ['from,to,cost', ...graph.arcs.map(([a, b, cost]) => `n${a},n${b},${cost}`)].join('\n'),
        'n.csv': [
          graph.geographic ? 'id,lon,lat' : 'id,x,y',
          ...graph.points.map((point, node) => `n${node},${point}`),
        ].join('\n'),
      };
      expectReport(graphProblem(graph), files, 'e.csv q.csv --nodes n.csv');
    }),
    { numRuns: 6 },
  ));

test('any number of workers writes the same bytes, gzipped or not', () => {
  const here = warmFolder();
  const args = ['run', dataset('maze.map.scen'), '--paths', '--workers'];
  const { stdout } = here.exits(0, [...args, 1]);
  here.exits(0, [...args, 3, '-o', 'r.csv']);
  here.exits(0, [...args, 2, '-o', 'r.csv.gz']);
  expect([
    here.read('r.csv') === stdout,
    gunzipSync(fs.readFileSync(here.at('r.csv.gz'))).toString() === stdout,
  ]).toEqual([true, true]);
  expect(here.list()).toEqual(['r.csv', 'r.csv.gz']);
});

test('the columns come in their order, and the summary as JSON', () => {
  const here = warmFolder({ ...tiny, 'q.csv': 'id,start,goal,reference\n=x,a,b,2.5\n,b,a,unreachable\n' });
  const { stdout, stderr } = here.exits(0, 'run e.csv q.csv --paths --timing --sum metres --summary s.json');
  expect(stdout.replace(/,\d+\.\d,(\d*)$/gm, ',T,$1')).toBe(
    'id,start,goal,status,cost,expanded,generated,reopened,reference,path,micros,metres\n' +
      `'=x,a,b,ok,2.5,1,2,0,2.5,"[""a"",""b""]",T,40\n2,b,a,unreachable,,0,0,0,unreachable,,T,\n`,
  );
  expect(stderr).toMatch(/1 ok, 1 unreachable.*are guaranteed optimal.*queries per second/s);
  expect(JSON.parse(here.read('s.json'))).toMatchObject({
    queries: 2,
    statuses: { ok: 1, unreachable: 1 },
    cost: { mean: 2.5 },
    optimal: true,
  });
  expect(here.exits(0, 'run e.csv q.csv --quiet').stderr).toBe('');
});

test.each([
  ['2.5', 0],
  ['2.54', 1],
  ['2.50000001', 0],
  ['3', 1],
  ['unreachable', 1],
  ['0.25e1', 0],
])('the reference %s exits %i, with the whole report', (reference, code) => {
  const here = warmFolder({ ...tiny, 'q.csv': `start,goal,reference\na,b,${reference}\n` });
  expect(here.exits(code, 'run e.csv q.csv -o r.csv --quiet').stderr).toMatch(
    code ? /query 1 \(a,b\) costs 2.5/ : /^$/,
  );
  expect(answers(rowsOf(here.read('r.csv')))).toEqual([2.5]);
});

test('an inexact search is not held to references', () => {
  expect(warmFolder().exits(0, ['run', dataset('maze.map.scen'), '--algorithm', 'greedy']).stderr).toMatch(
    /not guaranteed optimal/,
  );
});

test('a node without coordinates turns the default heuristic off, and a named one is refused', () => {
  const here = warmFolder({
    'e.csv': 'x,s,1\nx,t,5\ns,m,1\nm,t,1\n',
    'n.csv': 'id,x,y\nx,1001,0\ns,1000,0\nt,1010,0\n',
    'q.csv': 'x,t\n',
  });
  expect(answers(here.rows('run e.csv q.csv --nodes n.csv'))).toEqual([3]);
  expect(here.refusal('run e.csv q.csv --nodes n.csv --heuristic euclidean')).toMatch(/"m" has none/);
});

test('marks are a query, and queries can come from a pipe', () => {
  const here = warmFolder({ ...tiny, 'm.txt': '1 2 3\n0 0 0\n' });
  expect(answers(here.rows('run m.txt --cells marked'))).toEqual([4]);
  expect(answers(rowsOf(here.shell('cat q.csv | pathmill run e.csv /dev/stdin').stdout))).toEqual([2.5]);
});

test.each(['astar', 'auto'])('%s keeps the rows before a bad one, and goes on once it is mended', (algorithm) => {
  const good = cellQueries(...Array.from({ length: 90_000 }, (_, i) => `${i % 3},0,2,0`));
  const here = warmFolder({
    'm.map': mapText('...'),
    'q.csv': `${good}0,0,x,0\n${good.slice(30)}0,0,y,0\n`,
    'r.csv': 'old',
  });
  const args = `run m.map q.csv --algorithm ${algorithm}`;
  const mend = (from, to) => here.write('q.csv', here.read('q.csv').replace(from, to));
  expect(here.refusal(`${args} -o r.csv`)).toMatch(/q\.csv, line 90002: goal_x must be a number, not "x"/);
  mend(',x,', ',1,');
  expect([/resuming after/.test(here.refusal(`${args} -o r.csv --resume`)), here.read('r.csv')]).toEqual([true, 'old']);
  mend(',y,', ',1,');
  expect(/resuming after [\d,]{6,} queries/.test(here.exits(0, `${args} -o r.csv --resume`).stderr)).toBe(true);
  expect([here.read('r.csv') === here.exits(0, args).stdout, here.list()]).toEqual([true, ['m.map', 'q.csv', 'r.csv']]);
});

test('if a row that was answered changes too, the run starts afresh', () => {
  const here = warmFolder({
    'm.map': mapText('...'),
    'q.csv': cellQueries(...Array(40_000).fill('0,0,2,0'), '0,0,x,0'),
  });
  expect(here.refusal('run m.map q.csv -o r.csv')).toMatch(/are kept.*--resume/);
  here.write('q.csv', here.read('q.csv').replace('0,0,2,0', '0,0,1,0').replace(',x,', ',1,'));
  expect(here.exits(0, 'run m.map q.csv -o r.csv --resume').stderr).toMatch(
    /starting afresh, as the query file has changed/,
  );
  expect(answers(rowsOf(here.read('r.csv'))).slice(0, 2)).toEqual([1, 2]);
});

test('a forgotten option does not cost the rows that a bad query left', () => {
  const here = warmFolder({
    'm.map': mapText('...'),
    'q.csv': cellQueries(...Array(40_000).fill('0,0,2,0'), '0,0,x,0'),
  });
  here.refusal('run m.map q.csv -o r.csv --paths');
  here.write('q.csv', here.read('q.csv').replace(',x,', ',1,'));
  expect(here.refusal('run m.map q.csv -o r.csv --resume')).toMatch(/cannot resume.*--paths/);
  expect(here.exits(0, 'run m.map q.csv -o r.csv --resume --paths').stderr).toMatch(/resuming after/);
});

test('no output replaces an input, under any name', () => {
  const files = { 'g.gr': 'a 1 2 1\n', 'g.co': 'v 1 0 0\n', 'q.csv': 'start,goal\n1,2\n' };
  const here = warmFolder(files);
  fs.symlinkSync('q.csv', here.at('soft'));
  fs.linkSync(here.at('g.gr'), here.at('hard'));
  for (const option of ['-o g.co', '-o soft', '-o hard', '--summary ./q.csv', '-o r --summary r'])
    expect(here.refusal(`run g.gr q.csv ${option}`)).toMatch(/would replace|is in the way/);
  for (const [name, content] of Object.entries(files)) expect(here.read(name)).toBe(content);
});

test.each([
  ['--workers abc', /--workers must be a number/],
  ['--workers 0', /--workers/],
  ['--max-expansions 1.5', /whole/],
  ['--weight -1', /--weight/],
  ['--algorithm bfs', /astar, dijkstra/],
  ['--wieght 2', /wieght/],
  ['--encoding klingon', /--encoding/],
  ['-o nowhere/r.csv', /folder does not exist/],
  ['-o', /o/],
])('%s is bad usage', (option, message) =>
  expect(warmFolder(tiny).refusal(`run e.csv q.csv ${option}`)).toMatch(message),
);

test('inspect says what it understood', () => {
  const here = warmFolder({
    'e.csv': 'u,v,time\na,b,10\na,b,12\nb,a,5\nb,c,9\nx,y,9\n',
    'n.csv': 'id,x,y\na,0,0\nb,30,40\nc,30,41\nx,1,1\ny,2,2\n',
  });
  const { stdout } = here.exits(0, 'inspect e.csv --nodes n.csv');
  for (const fact of [
    /edge table/,
    /cost "time"/,
    /5 nodes.*4 arcs/,
    /5 to 10/,
    /islands +2/,
    /1 node with no way out \("c"\)/,
    /parallel edges +1/,
    /times 0.1, limited by the edge "b" -> "a"/,
    /memory +\d/,
  ]) {
    expect(stdout).toMatch(fact);
  }
});

test('a flag takes yes and no as people write them, and nothing else', () => {
  const here = warmFolder({ ...tiny, 'q.csv': 'start,goal\nb,a\n' });
  const flags = [
    '--undirected=yes',
    '--undirected=1',
    '--undirected=ON',
    '--no-undirected=no',
    '--undirected=0',
    '--undirected=No',
  ];
  expect(flags.flatMap((flag) => answers(here.rows(`run e.csv q.csv ${flag}`)))).toEqual([
    2.5,
    2.5,
    2.5,
    2.5,
    'unreachable',
    'unreachable',
  ]);
  for (const flag of ['--paths=perhaps', '--quiet='])
    expect(here.refusal(`run e.csv q.csv ${flag}`)).toMatch(/must be true or false/);
});

test('nothing that a module prints reaches a report on standard output', () => {
  const noise = "console.dir({ a: 1 }); console.table([1]); console.count(); process.stdout.write('noise');";
  const here = warmFolder({ ...tiny, 'h.mjs': `${noise} export default () => () => { ${noise} return 0; };` });
  const { stdout, stderr } = here.exits(0, 'run e.csv q.csv --heuristic ./h.mjs');
  expect([stdout, stderr]).toEqual([here.exits(0, 'run e.csv q.csv').stdout, expect.stringContaining('noise')]);
});

test.each([
  ['png', fs.readFileSync(`${root}/docs/loads.png`)],
  ['xz', Buffer.from('fd377a585a000004e6d6b446', 'hex')],
  ['parquet', Buffer.from('PAR1\x15\x04\x15\x00', 'latin1')],
  ['gz', gzipSync('a,b\n')],
  ['zip', Buffer.from(`504b0304${'00'.repeat(26)}ff`, 'hex')],
])('a file of %s data is named for what it is', (kind, bytes) => {
  const here = warmFolder({ ...tiny, data: bytes });
  for (const args of ['inspect data', 'run e.csv data --encoding windows-1252'])
    expect(here.refusal(args)).toSatisfy(
      (text) => text.includes(`this is ${kind} data`) && !text.includes('--encoding'),
    );
});

test('UTF-16, and Latin-1 that starts like a signature, are still sent to --encoding', () => {
  const here = warmFolder({ wide: Buffer.from('\ufeffa,b,1\n', 'utf16le'), latin: Buffer.from('BMü,b,1\n', 'latin1') });
  for (const name of here.list()) expect(here.refusal(`inspect ${name}`)).toMatch(/--encoding/);
});

test('ids that differ by an apostrophe before a formula stay apart', () => {
  const here = warmFolder({
    ...tiny,
    'q.csv': "id,start,goal\n=a,a,b\n'=a,a,b\n''=a,a,b\n'a,a,b\n",
    'twins.csv': "=a,'=a,1\n",
  });
  here.exits(0, 'run e.csv q.csv -o r.csv');
  expect(rowsOf(here.read('r.csv')).map(({ id }) => id)).toEqual(["'=a", "''=a", "'''=a", "'a"]);
  here.exits(0, 'diff r.csv r.csv');
  expect(here.refusal('generate twins.csv --count 1')).toMatch(/another node/);
});
