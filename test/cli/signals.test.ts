import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { ring, until } from '../support/slow.js';

/** Makes every write to a file hang, as on a slow disk. */
const SLOW_DISK = `import fs from 'node:fs/promises';
const file = await fs.open('e.csv');
Object.getPrototypeOf(file).appendFile = () => fs.writeFile('ready', '').then(() => new Promise(() => setInterval(() => {}, 99)));
await file.close();`;

async function interrupted(here, args, signal, env = {}) {
  const child = here.start(args, { env: { ...process.env, ...env } });
  const exit = once(child, 'exit');
  await until(() => here.list().includes('ready'));
  child.kill(signal);
  return Promise.race([exit, setTimeout(20_000, ['still running'])]);
}

test('an interrupted index leaves no partial file, and that of a killed one goes with the next run', async () => {
  const here = folder({ ...ring(3), 'disk.mjs': SLOW_DISK });
  const args = 'run e.csv q.csv --algorithm ch --index i';
  const partials = () => here.list().filter((name) => name.endsWith('.partial'));
  const env = { NODE_OPTIONS: '--import ./disk.mjs' };
  expect([await interrupted(here, args, 'SIGINT', env), partials()]).toEqual([[130, null], []]);
  here.shell('rm ready');
  await interrupted(here, args, 'SIGKILL', env);
  expect(partials()).toHaveLength(1);
  here.exits(0, args);
  expect([partials(), here.list().includes('i')]).toEqual([[], true]);
});

const SPIN = "import fs from 'node:fs'; const spin = () => { fs.writeFileSync('ready', ''); for (;;); };";

test.each([
  ['run e.csv q.csv', 'export const precompute = spin; export default () => () => 0;'],
  ['run e.csv q.csv', 'export default () => spin;'],
  ['draw e.csv --start n0 --goal n5', 'export default () => spin;'],
])('SIGINT ends "%s" while a module never returns: %s', async (args, code) => {
  const here = folder({ ...ring(1), 'h.mjs': SPIN + code });
  expect([
    [130, null],
    [null, 'SIGINT'],
  ]).toContainEqual(await interrupted(here, `${args} --heuristic ./h.mjs`, 'SIGINT'));
});
