import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { textAt } from '../../dist/src/base/text-column.js';
import { openQueries } from '../../dist/src/formats/queries/read-queries.js';
import { createGraph, loads, run } from '../../dist/src/index.js';
import { dataset, rowsOf, warmFolder } from '../support/folder.js';

const map = createGraph({ from: [1, 2, 3], to: [2, 3, 1], cost: [1, 2, 4], edges: true });
const COUNT = 36_000;
/** Lines that a worker cannot read on its own. The later ones are faults, alone or together. */
const ODD = [
  '',
  ';;;;',
  '# a remark',
  ';1;2;5;blank id',
  'q;1;2;5;"two\nlines"',
  'q;1;2;5;5" nail',
  'q;1;2;2,5;a comma',
  'q;1;2;2.5;a point',
  'q;1;2;1.234;either',
  'q;1;;5;no goal',
  'q;1;2;5;too;wide',
  'q;1;2;5;"never closed',
];

/** What one pass from the top makes of the file: its ids, notes and total volume, or its error. */
async function inOnePass(path) {
  const source = await openQueries(path, { map }, { volume: 'trips', keep: ['note'] });
  const found = { rows: [], volume: 0 };
  try {
    for await (const { length, first, ids, copied, volumes } of source.batches) {
      for (let i = 0; i < length; i++) {
        found.rows.push(`${textAt(ids, i) || first + i + 1} ${textAt(copied[0], i)}`);
        found.volume += volumes[i];
      }
    }
    return found;
  } catch (error) {
    return { fault: error.message };
  } finally {
    source.close();
  }
}

test('workers that parse blocks give the rows and the errors of one pass from the top', async () => {
  const faults = new Set();
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat()), async (seed) => {
      const random = seededRandom(seed);
      const note = ['plain', '"a;b"', '"say ""hi"""', 'é'][random(4)];
      const lines = Array.from(
        { length: COUNT },
        (_, i) => `t${i};${1 + random(3)};${1 + random(3)};${random(9)};${note}`,
      );
      for (let odd = random(4); odd > 0; odd--) lines[17_000 + random(COUNT - 17_000)] = ODD[random(ODD.length)];
      const here = warmFolder({
        'q.csv': `Trips\n\nid;start;goal;trips;note\n${lines.join(random(2) ? '\n' : '\r\n')}`,
      });
      const options = { map, queries: here.at('q.csv'), output: here.at('out.csv'), workers: 1 + random(3) };
      const { fault, rows, volume } = await inOnePass(options.queries);
      const total = await loads({ ...options, volume: 'trips' }).then(
        (summary) => summary.volume.total,
        (error) => error.message.replace(/\nThe answers.*/, ''),
      );
      expect(total).toBe(fault ?? volume);
      faults.add(fault !== undefined);
      if (fault) return;
      await run({ ...options, keep: ['note'], verify: 20 });
      expect(
        rowsOf(here.read('out.csv'))
          .map(({ id, note }) => `${id} ${note}`)
          .join() === rows.join(),
      ).toBe(true);
    }),
    { seed: Number(process.env.SEED ?? 1959), numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true },
  );
  expect(faults.size).toBe(2);
});

test('the rows of a long plain table reach workers as text, and keep their numbers', async () => {
  const here = warmFolder({ 'q.csv': `start,goal\n${'1,2\n'.repeat(200_000)}\n${'1,9\n'.repeat(250_000)}` });
  const source = await openQueries(here.at('q.csv'), { map }, {});
  let asText = 0;
  for await (const batch of source.lazyBatches) if ('text' in batch.chunk(0, 1)[0]) asText += batch.length;
  expect(asText).toBeGreaterThan(300_000);
  const { statuses } = await run({ map, queries: here.at('q.csv'), output: here.at('out.csv'), workers: 2 });
  const rows = here.read('out.csv').trimEnd().split('\n').slice(1);
  expect([statuses.ok, rows.length, rows.findIndex((row, i) => !row.startsWith(`${i + 1},`))]).toEqual([
    200_000, 450_000, -1,
  ]);
});

test('auto does not hold the unused columns of the rows that it looks ahead at', () => {
  const here = warmFolder({
    'e.csv': 'from,to,cost\n1,2,3\n',
    'q.csv': `start,goal,note\n${'1,2,\n2,1,\n'.repeat(10_000)}${`1,2,${'x'.repeat(4000)}\n`.repeat(50_000)}`,
  });
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=140' };
  expect(here.exits(0, 'loads e.csv q.csv', { env }).stdout).toMatch(/,1,2,60000\n/);
});

test('loads keep to the method that they began with, when a bad row is mended by cutting the file short', async () => {
  const trips = fs.readFileSync(dataset('town.queries.csv'), 'utf8').trimEnd().split('\n');
  const good = `${trips[0]}\n${`${trips.slice(1).join('\n')}\n`.repeat(200)}`;
  const here = warmFolder({
    'q.csv': `${good}${trips[1]},too,wide,by,far\n${good.slice(trips[0].length + 1).repeat(9)}`,
  });
  const options = { map: dataset('town.edges.csv'), queries: here.at('q.csv'), output: here.at('out.csv') };
  await expect(loads(options)).rejects.toThrow(/are kept/);
  here.write('q.csv', good);
  expect(await loads({ ...options, resume: true })).toMatchObject({
    reason: 'the run began with it',
    queries: 100_000,
  });
  const resumed = here.read('out.csv');
  await loads(options);
  expect(resumed).toBe(here.read('out.csv'));
});
