import { InputError, messageOf } from '../src/base/errors.js';
import type { Handler, Task, TaskResult, Workload } from '../src/batch/workers.js';
import { attach } from '../src/commands/kinds.js';
import { kindOfSearch } from '../src/pipeline/by-trip/worker.js';
import { reserveStdout } from '../src/system/stdout.js';

reserveStdout();

type Code = typeof import('./searches.js');

const OWN: Code = { attach, InputError };
/** A loaded module is never freed. */
const MOST_COPIES = 64;
const copies = new Map<string, Code | Promise<Code>>();
const attached = new Map<number, Promise<Handler>>();

/** V8 tunes code to the calls that it has seen, so a second kind of search would run slower on the code of the first. */
function codeFor(workload: Workload): Code | Promise<Code> {
  const kind = kindOfSearch(workload);
  if (kind !== undefined && !copies.has(kind) && copies.size < MOST_COPIES)
    copies.set(kind, copies.size === 0 ? OWN : import(new URL(`searches.js#${copies.size}`, import.meta.url).href));
  return copies.get(kind ?? '') ?? OWN;
}

/** A workload's first chunk attaches this thread to its shared arrays, and the rest reuse that. */
export default async function answerChunk({ id, workload, input, open }: Task): Promise<TaskResult> {
  for (const known of attached.keys()) if (!open.includes(known)) attached.delete(known);
  const code = await codeFor(workload);
  const handler = attached.get(id) ?? code.attach(workload);
  attached.set(id, handler);
  try {
    // The reply is copied. Once a thread has handed one buffer over, V8 checks every access to a typed array there.
    return { reply: await (await handler).answer(input) };
  } catch (error) {
    return { fault: error instanceof code.InputError ? 'input' : 'run', message: messageOf(error) };
  }
}
