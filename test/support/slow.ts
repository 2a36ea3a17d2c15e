import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';

/** A heuristic module that waits $PAUSE milliseconds for each query, so that a run lasts as long on any machine. */
const SLOW = `const cell = new Int32Array(new SharedArrayBuffer(4));
export default () => (node, goal) => {
  if (node === goal && process.env.PAUSE) Atomics.wait(cell, 0, 0, Number(process.env.PAUSE));
  return 0;
};`;

export const paused = (milliseconds) => ({ env: { ...process.env, PAUSE: String(milliseconds) } });

/** A one-way ring of 30 nodes, and `count` queries round it. */
export const ring = (count) => ({
  'e.csv': Array.from({ length: 30 }, (_, i) => `n${i},n${(i + 1) % 30},${i + 0.5}`).join('\n'),
  'q.csv': `start,goal\n${Array.from({ length: count }, (_, i) => `n${i % 30},n${(i + 1 + (i % 29)) % 30}`).join('\n')}`,
  'slow.mjs': SLOW,
});

export async function until(condition, what = String(condition)) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await setTimeout(10))
    if (Date.now() > deadline) expect.fail(`still waiting for ${what}`);
}

/** How many marks a report's checkpoint has, or -1 if there is none. */
export function marksOf(report) {
  try {
    return fs.readFileSync(`${report}.checkpoint`, 'utf8').split('\n').length - 2;
  } catch {
    return -1;
  }
}
/** A clock that runs fast gives a short job many chunks and many marks. Start the command with `hurried` beside this file. */
export const FAST_CLOCK = {
  'clock.cjs': 'const now = performance.now.bind(performance); performance.now = () => 100 * now();',
};
export const hurried = { env: { ...process.env, NODE_OPTIONS: '--require ./clock.cjs' } };
