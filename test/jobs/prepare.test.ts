import fs from 'node:fs';
import { expect, test } from 'vitest';
import { seededRandom } from '../../dist/src/base/random.js';
import { createPlanner, loadMap, run } from '../../dist/src/index.js';
import { IndexParts } from '../../dist/src/search/index-parts.js';
import { answers, cellQueries, dataset, mapText, rowsOf, warmFolder } from '../support/folder.js';
import { drawn } from '../support/oracle.js';

const small = { 'm.map': mapText('.@.', '.@.', '...'), 'q.csv': cellQueries('0,0,2,0') };

async function runIn(here, options) {
  const notes = [];
  const index = options.index && here.at(options.index);
  const summary = await run({
    map: here.at('m.map'),
    queries: here.at('q.csv'),
    output: here.at('r.csv'),
    onNote: (note) => notes.push(note),
    ...options,
    index,
  });
  return { ...summary, notes: notes.join('\n'), costs: answers(rowsOf(here.read('r.csv'))) };
}

test.each(['i.index', 'i.gz'])('%s is reused, added to, and rebuilt when it is stale or damaged', async (index) => {
  const here = warmFolder(small);
  const hub = { algorithm: 'hub', index };
  expect((await runIn(here, { algorithm: 'ch', index })).index.built).toContain('hierarchy');
  expect(await runIn(here, hub)).toMatchObject({ index: { built: ['labels'] }, notes: '', costs: [6] });
  expect(await runIn(here, hub)).toMatchObject({ index: { built: [] }, costs: [6] });
  expect(await runIn(here, { ...hub, corners: 'one' })).toMatchObject({
    notes: expect.stringMatching(/other rules, so it was rebuilt/),
    costs: [expect.closeTo(2 + 2 * Math.SQRT2)],
  });
  await runIn(here, hub);
  const sound = fs.readFileSync(here.at(index));
  for (const bytes of index.endsWith('gz')
    ? []
    : [sound.subarray(0, -20), sound.subarray(0, 30), sound.with(-30, sound.at(-30) ^ 1)]) {
    here.write(index, bytes);
    expect(await runIn(here, hub)).toMatchObject({ notes: expect.stringMatching(/damaged/), costs: [6] });
    expect(fs.readFileSync(here.at(index)).equals(sound)).toBe(true);
  }
});

test('a file that is not an index is never replaced', async () => {
  const here = warmFolder({ ...small, 'notes.txt': 'keep me' });
  await expect(runIn(here, { algorithm: 'ch', index: 'notes.txt' })).rejects.toThrow(/not a pathmill index/);
  await expect(runIn(here, { algorithm: 'ch', index: 'r.csv' })).rejects.toThrow(/would replace/);
  expect(here.list()).toEqual(['m.map', 'notes.txt', 'q.csv']);
  expect(here.read('notes.txt')).toBe('keep me');
});

function clutter(side, count, start) {
  const random = seededRandom(3);
  const rows = Array.from({ length: side }, () =>
    Array.from({ length: side }, () => (random(8) === 0 ? '@' : '.')).join(''),
  );
  const queries = Array.from({ length: count }, () => [
    start ?? [random(side), random(side)],
    random(side),
    random(side),
  ]);
  return { 'm.map': mapText(...rows), 'q.csv': `sx,sy,gx,gy\n${queries.join('\n')}` };
}

test('an index does not depend on the number of workers', async () => {
  const here = warmFolder(clutter(190, 10));
  const { index } = await runIn(here, { algorithm: 'hub', index: 'one', workers: 1 });
  await runIn(here, { algorithm: 'hub', index: 'three', workers: 3 });
  expect(index.bytes).toBeGreaterThan(2 ** 23);
  expect(fs.readFileSync(here.at('one')).equals(fs.readFileSync(here.at('three')))).toBe(true);
});

test('past --memory a named method is refused with advice, and auto picks another', async () => {
  const here = warmFolder(clutter(60, 10));
  await expect(runIn(here, { algorithm: 'hub', memory: '0.4MB' })).rejects.toThrow(
    /would take about \d+ kB.*allows 400 kB.*--algorithm ch/,
  );
  await expect(runIn(here, { algorithm: 'ch', memory: '1kB' })).rejects.toThrow(/--algorithm astar/);
  await expect(runIn(here, { memory: 'lots' })).rejects.toThrow(/--memory must be/);
  expect(await runIn(here, { algorithm: 'auto', index: 'i', memory: 0.4 })).toMatchObject({
    algorithm: 'ch',
    reason: expect.stringMatching(/hub would not fit/),
  });
  expect((await createPlanner(drawn(['.#.', '...']), { algorithm: 'auto', memory: '10B' })).algorithm).toBe('astar');
});

test.each([
  ['a few queries', 'astar', clutter(60, 5)],
  ['one start', 'tree', clutter(150, 3000, [2, 0])],
  ['many queries', 'hub-cells', { ...clutter(129, 150_000), 'm.map': fs.readFileSync(dataset('maze.map')) }],
])('auto answers %s by %s, and Dijkstra agrees', async (_, algorithm, files) =>
  expect(await runIn(warmFolder(files), { algorithm: 'auto', verify: 5 })).toMatchObject({
    algorithm,
    optimal: true,
    verified: { checked: 5, wrong: 0 },
  }),
);

test('auto indexes a graph without full trials only if its trips are long', async () => {
  const random = seededRandom(1);
  const trips = (goalOf) =>
    Array.from({ length: 300_000 }, () => random(3000)).map((start) => `${start},${goalOf(start)}`);
  const edges = Array.from({ length: 3000 }, (_, i) => `${i},${(i + 1) % 3000},1`);
  const reasonFor = async (goalOf) => {
    const here = warmFolder({
      'e.csv': `from,to,cost\n${edges.join('\n')}`,
      'q.csv': `start,goal\n${trips(goalOf).join('\n')}`,
    });
    const summary = await runIn(here, { map: here.at('e.csv'), algorithm: 'auto', verify: 5 });
    expect(summary.verified).toMatchObject({ checked: 5, wrong: 0 });
    return `${summary.algorithm}: ${summary.reason}`;
  };
  expect(await reasonFor(() => random(3000))).toMatch(/^(?:c?ch|hub): /);
  expect(await reasonFor((start) => (start + 1) % 3000)).toMatch(/^astar: /);
});

test('--verify exits 1 on a difference', () => {
  const { stderr } = warmFolder().exits(1, [
    'run',
    dataset('maze.map.scen'),
    '--algorithm',
    'greedy',
    '--verify',
    50,
    '--quiet',
  ]);
  expect(stderr).toMatch(/of 50 costs differ from Dijkstra's\n.*but Dijkstra says/);
});

test('labels are the same bytes on any number of threads', async () => {
  const here = warmFolder(clutter(160, 50));
  const options = { algorithm: 'hub-cells', verify: 50 };
  for (const workers of [1, 3])
    expect((await runIn(here, { ...options, workers, index: `${workers}` })).verified.wrong).toBe(0);
  const [alone, shared] = [1, 3].map((workers) => fs.readFileSync(here.at(`${workers}`)));
  expect([alone.length > 2 ** 24, alone.equals(shared)]).toEqual([true, true]);
});

test('a build can be aborted', async () => {
  const controller = new AbortController();
  const here = warmFolder(clutter(300, 1));
  await expect(
    runIn(here, { algorithm: 'ch', index: 'i', signal: controller.signal, onProgress: () => controller.abort() }),
  ).rejects.toThrow(/abort/);
  expect(here.list()).not.toContain('i');
});

test('a label build without threads looks for a signal every few nodes', async () => {
  const map = await loadMap(warmFolder(clutter(120, 0)).at('m.map'));
  const done = [0];
  const tick = async (unit, count) => void (unit === 'nodes labelled' && done.push(count));
  await new IndexParts(map, { memory: Infinity, workBudget: Infinity, threadCount: 1, tick }).labels();
  expect(done.at(-1)).toBeGreaterThan(2000);
  expect(Math.max(...done.slice(1).map((count, i) => count - done[i]))).toBeLessThanOrEqual(16);
});

test('an index or a summary that cannot be written is found before the build', async () => {
  const here = warmFolder(clutter(300, 1));
  // Root may write anywhere, but not under a name that leaves no room for the draft's ending.
  const name = 'i'.repeat(250);
  const onProgress = () => expect.fail('the build began');
  await expect(runIn(here, { algorithm: 'ch', index: name, onProgress })).rejects.toThrow(/cannot write .*iii/);
  await expect(runIn(here, { algorithm: 'ch', otherOutputs: [here.at(name)], onProgress })).rejects.toThrow(
    /cannot write .*iii/,
  );
});

test.each(['jps', 'ch'])('the estimate in a refusal of %s does not follow --memory', async (algorithm) => {
  const here = warmFolder(clutter(400, 1));
  const refusals = ['4.5MB', '5.5MB'].map((memory) =>
    runIn(here, { algorithm, memory, output: here.at(memory) }).catch(({ message }) => message),
  );
  const [one, other] = (await Promise.all(refusals)).map((message) => Number(/about ([\d.]+) MB/.exec(message)[1]));
  expect([one, one > 6]).toEqual([other, true]);
});
