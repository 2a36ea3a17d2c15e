import { setImmediate, setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cpuQuota, defaultThreadCount } from '../../dist/src/batch/capacity.js';
import { inOrder } from '../../dist/src/batch/in-order.js';
import { WorkerDied } from '../../dist/src/batch/workers.js';
import { folder } from '../support/folder.js';
import '../support/oracle.js';

async function* numbered(lengths, onRead = () => {}) {
  let first = 0;
  for (const length of lengths) {
    onRead();
    yield { first, length };
    first += length;
  }
}

const work = (batches, solve) => ({
  batches,
  solve,
  describe: ({ first }, index) => `item ${first + index}`,
  workers: { count: 3 },
});

async function itemsOf(answers) {
  const items = [];
  for await (const { batch, from, reply } of answers)
    for (let i = 0; i < reply.done; i++) items.push(batch.first + from + i);
  return items;
}

test('every item comes out once and in order, however workers dawdle, hand back or die', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: 1, max: 90 })),
      fc.infiniteStream(fc.noBias(fc.nat(40))),
      async (lengths, rolls) => {
        const died = new Set();
        const solve = async ({ first }, from, to) => {
          const roll = rolls.next().value;
          for (let turn = 0; turn < roll % 4; turn++) await setImmediate();
          if (roll < 4 && !died.has(first + from) && died.add(first + from)) throw new WorkerDied('gone');
          return { done: Math.min(to - from, roll + 1), ms: roll };
        };
        expect(await itemsOf(inOrder(work(numbered(lengths), solve)))).toEqual([
          ...Array(lengths.reduce((a, b) => a + b, 0)).keys(),
        ]);
      },
    ),
  ));

test('hard items at the end of easy ones are shared out', async () => {
  let [running, mostWhileHard] = [0, 0];
  const solve = async (_, from, to) => {
    if (from < 9970) return { done: Math.min(to, 9970) - from, ms: 0.01 };
    mostWhileHard = Math.max(mostWhileHard, ++running);
    await setImmediate();
    running--;
    return { done: 1, ms: 100 };
  };
  await itemsOf(inOrder(work(numbered([10_000]), solve)));
  expect(mostWhileHard).toBeGreaterThanOrEqual(3);
});

test('a consumer that stalls stops the reading', async () => {
  let read = 0;
  const answers = inOrder(
    work(
      numbered(Array(1000).fill(1), () => read++),
      async () => ({ done: 1, ms: 1 }),
    ),
  );
  await answers.next();
  await setTimeout(50);
  expect(read).toBeLessThan(40);
  await answers.return();
});

test('an item that kills every worker is named', async () => {
  const solve = async (_, from, to) => {
    if (from <= 777 && to > 777) throw new WorkerDied('gone');
    return { done: to - from, ms: 0 };
  };
  await expect(itemsOf(inOrder(work(numbered([2000]), solve)))).rejects.toThrow(/died 3 times on item 777/);
});

test.each([
  [{ 'proc/self/cgroup': '0::/\n', 'sys/fs/cgroup/cpu.max': '150000 100000\n' }, 1.5],
  [
    {
      'proc/self/cgroup': '0::/a/b\n',
      'sys/fs/cgroup/a/cpu.max': '200000 100000',
      'sys/fs/cgroup/a/b/cpu.max': 'max 100000',
    },
    2,
  ],
  [
    {
      'proc/self/cgroup': '4:cpu,cpuacct:/docker/x\n',
      'sys/fs/cgroup/cpu/cpu.cfs_quota_us': '300000\n',
      'sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n',
    },
    3,
  ],
  [{ 'sys/fs/cgroup/cpu/cpu.cfs_quota_us': '-1\n', 'sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n' }, Infinity],
])('the CPU quota of %j', (files, quota) => expect(cpuQuota(folder(files).cwd)).toBe(quota));

test('threads are as few as memory demands, but at least one', () =>
  expect([defaultThreadCount(4e9, 6e9), defaultThreadCount(4e9, 1e9)]).toEqual([1, 1]));
