import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { dataset, folder, root } from '../support/folder.js';
import { marksOf, paused, ring, until } from '../support/slow.js';

const RUN = 'run e.csv q.csv --heuristic ./slow.mjs --paths';

/** Starts a slow run, and ends it by `signal` once its checkpoint has so many marks. Returns the exit code. */
async function interrupt(here, marks, signal = 'SIGKILL') {
  const child = here.start(`${RUN} -o r.csv --workers 2`, paused(20));
  const exit = once(child, 'exit');
  await until(() => marksOf(here.at('r.csv')) >= marks);
  child.kill(signal);
  return (await exit)[0];
}

test.each([
  ['rubbish after the rows', 'partial', (bytes) => Buffer.concat([bytes, Buffer.from('9,half a r')]), /resuming after/],
  ['rows cut short', 'partial', (bytes) => bytes.subarray(0, -9), /torn tail.*resuming after/s],
  ['a changed byte', 'partial', (bytes) => bytes.with(70, 0), /torn tail/],
  ['a mark cut short', 'checkpoint', (bytes) => bytes.subarray(0, -9), /resuming after/],
  ['no identity', 'checkpoint', (bytes) => bytes.subarray(0, 25), /checkpoint is damaged/],
])('a resume survives %s', async (_, suffix, damage, note) => {
  const here = folder(ring(900));
  await interrupt(here, 2);
  here.write(`r.csv.${suffix}`, damage(fs.readFileSync(here.at(`r.csv.${suffix}`))));
  expect(here.exits(0, `${RUN} -o r.csv --resume --summary s.json`).stderr).toMatch(note);
  expect([here.read('r.csv') === here.warmly(RUN).stdout, JSON.parse(here.read('s.json')).statuses.ok]).toEqual([
    true,
    900,
  ]);
});

test('a checkpoint of format 1 still resumes', () => {
  const stored = (name) => [name, fs.readFileSync(path.join(root, 'test/stored', name))];
  const here = folder({
    ...ring(900),
    ...Object.fromEntries(['format-1.csv.partial', 'format-1.csv.checkpoint'].map(stored)),
  });
  expect(here.exits(0, `${RUN} -o format-1.csv --resume`).stderr).toMatch(/resuming after/);
  expect(here.read('format-1.csv')).toBe(here.warmly(RUN).stdout);
});

test('a resume with other inputs or options is refused, and keeps the checkpoint', async () => {
  const here = folder({ ...ring(900), 'r.csv': 'old' });
  expect(await interrupt(here, 1, 'SIGTERM')).toBe(143);
  expect(here.refusal(`${RUN} -o r.csv --resume --weight 2`)).toMatch(/--weight was not given and is 2/);
  here.write('q2.csv', `${here.read('q.csv')}\nn1,n2`);
  expect(here.refusal(`${RUN.replace('q.csv', 'q2.csv')} -o r.csv --resume`)).toMatch(/the query file has changed/);
  expect(here.read('r.csv')).toBe('old');
  expect(here.exits(0, `${RUN} -o r.csv --resume --weight 1 --verify 3`).stderr).toMatch(/resuming after/);
});

test('two live runs cannot write one report', async () => {
  const here = folder(ring(900));
  here.start(`${RUN} -o r.csv`, paused(100));
  await until(() => marksOf(here.at('r.csv')) >= 0);
  expect(here.refusal(`${RUN} -o r.csv --resume`)).toMatch(/another run, process \d+, is writing r.csv/);
  expect(here.list()).toContain('r.csv.partial');
});

test('a lock is dead if its process id now belongs to another process', () => {
  const here = folder(ring(5));
  here.write(
    'steal.mjs',
    "import fs from 'node:fs'; fs.copyFileSync('r.csv.lock', 'copy'); export default () => () => 0;",
  );
  here.exits(0, 'run e.csv q.csv --heuristic ./steal.mjs -o r.csv');
  here.write('r.csv.lock', JSON.stringify({ ...JSON.parse(here.read('copy')), pid: process.pid }));
  here.exits(process.platform === 'linux' ? 0 : 2, `${RUN} -o r.csv`);
});

test('a worker that dies once costs nothing, and one that keeps dying names the query', () => {
  const die = (condition) =>
    `import fs from 'node:fs'; export default (map) => (node, goal) => (${condition} ? process.exit(9) : 0);`;
  const here = folder({
    ...ring(200),
    'once.mjs': die("map.id(goal) === 'n7' && !fs.existsSync('died') && !fs.writeFileSync('died', '')"),
    'always.mjs': die("map.id(goal) === 'n7'"),
  });
  expect(here.exits(0, 'run e.csv q.csv --heuristic ./once.mjs --paths').stdout).toBe(here.warmly(RUN).stdout);
  const { stderr } = here.exits(3, 'run e.csv q.csv --heuristic ./always.mjs -o r.csv');
  expect([stderr, here.list().includes('died'), here.list().includes('r.csv')]).toEqual([
    expect.stringMatching(/died 3 times on query \d+ \(n\d+,n7\)/),
    true,
    false,
  ]);
});

test('a file that cannot grow exits 3, and keeps the old report and the checkpoint', () => {
  const here = folder({ 'r.csv': 'old' });
  const run = `pathmill run ${dataset('maze.map.scen')} --paths`;
  const { status, stderr } = here.shell(`ulimit -f 500; ${run} -o r.csv`);
  expect([status, stderr, here.read('r.csv'), here.list()]).toEqual([
    3,
    expect.stringMatching(/cannot write r.csv/),
    'old',
    ['r.csv', 'r.csv.checkpoint', 'r.csv.partial'],
  ]);
  expect(here.shell(`${run} -o r.csv --resume && ${run} | cmp - r.csv`).status).toBe(0);
});

test('a closed pipe ends quietly, and a stalled reader stops the run', () => {
  const here = folder(ring(400_000));
  expect(here.shell('set -o pipefail; pathmill run e.csv q.csv | head -1')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(/^id,/),
  });
  const stalled = here.shell(
    'mkfifo in; (cat q.csv > in && touch fed) & pathmill run e.csv in | (sleep 4; ls; cat > /dev/null)',
  );
  expect([stalled.stdout.includes('fed'), here.list().includes('fed')]).toEqual([false, true]);
});

test('a report is written and resumed where an open file cannot be truncated, as on Windows', async () => {
  const here = folder({
    ...ring(900),
    'windows.mjs': `import fs from 'node:fs/promises'; import { syncBuiltinESMExports } from 'node:module';
      const { open } = fs;
      fs.open = async (path, flags, mode) => Object.assign(await open(path, flags, mode),
        flags === 'a' && { truncate: () => Promise.reject(new Error('EPERM: operation not permitted, ftruncate')) });
      syncBuiltinESMExports();`,
  });
  const options = { env: { ...process.env, NODE_OPTIONS: '--import ./windows.mjs' } };
  here.exits(0, `${RUN} -o whole.csv`, options);
  await interrupt(here, 1);
  expect(here.exits(0, `${RUN} -o r.csv --resume`, options).stderr).toMatch(/resuming after/);
  expect(here.read('r.csv')).toBe(here.read('whole.csv'));
});

test.skipIf(process.platform !== 'linux')('under ulimit -v the message names the limit, and its advice works', () => {
  const here = folder(ring(3));
  const line = 'ulimit -v 6000000; pathmill run e.csv q.csv --algorithm ch';
  expect(here.shell(line)).toMatchObject({ status: 3, stderr: expect.stringMatching(/WebAssembly.*ulimit -v/) });
  expect(here.shell(`export NODE_OPTIONS=--disable-wasm-trap-handler; ${line}`).status).toBe(0);
});
