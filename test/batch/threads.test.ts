import { expect, onTestFinished, test } from 'vitest';
import { Threads } from '../../dist/src/batch/threads.js';
import { ANSWER } from '../../dist/src/routing/answers.js';
import { makePlan } from '../../dist/src/routing/plan.js';
import { IndexParts } from '../../dist/src/search/index-parts.js';
import { folder } from '../support/folder.js';
import { drawn } from '../support/oracle.js';

test('a chunk that never ends does not hold its thread once its workload is over', async () => {
  const threads = new Threads(1);
  onTestFinished(() => threads.close());
  const open = async (options) =>
    threads.open({ kind: 'routes', plan: await makePlan('astar', new IndexParts(drawn(['...']), {}), options) });
  const ends = { length: 1, start: { nodes: Int32Array.of(0) }, goal: { nodes: Int32Array.of(2) } };
  const stuck = await open({ heuristic: folder().write('h.mjs', 'export default () => () => { for (;;); };') });
  const never = stuck.run(ends);
  stuck.close();
  await expect(never).rejects.toThrow(/abort/);
  expect((await (await open({})).run(ends)).answers[ANSWER.cost]).toBe(2);
});
