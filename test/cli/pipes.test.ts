import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { answers, folder, rowsOf } from '../support/folder.js';
import { ring, until } from '../support/slow.js';

const tiny = { 'e.csv': 'from,to,cost\na,b,1\n', 'q.csv': 'start,goal\na,b\n' };

test('any one input can be standard input', () => {
  const here = folder({ ...tiny, 'p.csv': 'node\na\nb\n' });
  const from = (name, args) => answers(rowsOf(here.exits(0, args, { input: here.read(name) }).stdout));
  expect(from('q.csv', 'run e.csv -')).toEqual([1]);
  expect(from('e.csv', 'run - q.csv')).toEqual([1]);
  expect(from('q.csv', 'run e.csv /dev/stdin -o -')).toEqual([1]);
  expect(from('p.csv', 'matrix e.csv --sources -')).toEqual([0, 1, 'unreachable', 0]);
  expect(here.refusal('run - -')).toMatch(/only one input/);
  expect(here.shell('pathmill run e.csv - -o q.csv < q.csv').stderr).toMatch(/would replace the input/);
  expect(here.shell('pathmill run e.csv - -o r.csv < q.csv && pathmill diff - r.csv < r.csv').status).toBe(0);
  expect(JSON.parse(here.exits(0, 'run e.csv q.csv -o r.csv --summary -').stdout).queries).toBe(1);
});

test('named pipes and process substitution work both ways', () => {
  const { stdout } = folder(tiny).shell(
    'mkfifo in out; (sleep 1; cat q.csv > in) & (sleep 2; cat out) & pathmill run <(cat e.csv) in -o out; wait',
  );
  expect(answers(rowsOf(stdout))).toEqual([1]);
});

test.each([
  ['standard input', 'run e.csv -'],
  ['a pipe that nobody writes', 'run e.csv fifo'],
  ['a map that does not come', 'run fifo q.csv'],
  ['a pipe that nobody opens to read', 'run e.csv q.csv -o fifo'],
  ['a pipe whose reader has stopped', 'run e.csv q.csv -o held'],
  ['standard output', 'run e.csv q.csv'],
])('SIGTERM ends a run that waits on %s', async (_, args) => {
  const here = folder({
    ...ring(50_000),
    'ready.mjs': "setTimeout(() => fs.writeFileSync('ready', ''), 1500).unref(); import fs from 'node:fs';",
  });
  here.shell('mkfifo fifo held');
  const held = fs.openSync(here.at('held'), 'r+');
  const child = here.start(args, {
    stdio: ['pipe', held, 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '--import ./ready.mjs' },
  });
  await until(() => here.list().includes('ready'));
  child.kill('SIGTERM');
  expect(await Promise.race([once(child, 'exit'), setTimeout(20_000, ['still running'])])).toEqual([143, null]);
  fs.closeSync(held);
});

test.each([1, 50_000])('a bad row after %i good ones ends the run while the pipe is still open', async (count) => {
  const here = folder(tiny);
  const child = here.start('run e.csv -', { stdio: ['pipe', 'ignore', 'pipe'] });
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  child.stdin.write(`start,goal\n${'a,b\n'.repeat(count)}a,b,c\n`);
  expect(await Promise.race([once(child, 'close'), setTimeout(20_000, ['still running'])])).toEqual([2, null]);
  expect(said).toContain(`line ${count + 2}: `);
});

test('GeoJSON with a feature on each line may be a file on standard input', () => {
  const line = (x) =>
    JSON.stringify({
      type: 'Feature',
      properties: { cost: 2 },
      geometry: {
        type: 'LineString',
        coordinates: [
          [x, 0],
          [x + 1, 0],
        ],
      },
    });
  const here = folder({ 'lines.geojsonl': `${line(0)}\n${line(1)}\n`, 'q.csv': 'start,goal\n(0 0),(2 0)\n' });
  expect(here.shell('pathmill run - q.csv --cost cost < lines.geojsonl').stdout).toMatch(/,ok,4,/);
});
