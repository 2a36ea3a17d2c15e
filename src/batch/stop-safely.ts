// Node 20 forgets a thread's isolate before V8 has stopped compiling for it in the background. If that compiler then asks for a
// marking task, Node aborts the whole process. V8 asks for none while this flag is off, and marks on allocation instead.

import { createRequire } from 'node:module';
import type * as v8 from 'node:v8';

let stopping = 0;

function allowMarkingTasks(isAllowed: boolean): void {
  const { setFlagsFromString }: typeof v8 = createRequire(import.meta.url)('node:v8');
  setFlagsFromString(isAllowed ? '--incremental-marking-task' : '--no-incremental-marking-task');
}

/** Runs `stop`, which ends some threads. The flag belongs to the whole process, so it is off for no longer than that. */
export async function stopSafely(stop: () => Promise<void>): Promise<void> {
  if (stopping++ === 0) allowMarkingTasks(false);
  try {
    await stop();
  } finally {
    if (--stopping === 0) allowMarkingTasks(true);
  }
}

const atExit = (): void => allowMarkingTasks(false);

/** For threads that are still there when the process ends. */
export function stopSafelyAtExit(): void {
  process.off('exit', atExit).on('exit', atExit);
}
