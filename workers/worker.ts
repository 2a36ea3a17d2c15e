import { InputError, messageOf } from '../src/base/errors.js';
import type { Handler, Task, TaskResult } from '../src/batch/workers.js';
import { attach } from '../src/commands/kinds.js';
import { reserveStdout } from '../src/system/stdout.js';

reserveStdout();

const attached = new Map<number, Promise<Handler>>();

/** A workload's first chunk attaches this thread to its shared arrays, and the rest reuse that. */
export default async function answerChunk({ id, workload, input, open }: Task): Promise<TaskResult> {
  for (const known of attached.keys()) if (!open.includes(known)) attached.delete(known);
  const handler = attached.get(id) ?? attach(workload);
  attached.set(id, handler);
  try {
    // The reply is copied. Once a thread has handed one buffer over, V8 checks every access to a typed array there.
    return { reply: await (await handler).answer(input) };
  } catch (error) {
    return { fault: error instanceof InputError ? 'input' : 'run', message: messageOf(error) };
  }
}
