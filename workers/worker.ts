import type { Job, Task, TaskResult } from '../src/batch/workers.js';
import { InputError, messageOf } from '../src/errors.js';
import { reserveStdout } from '../src/stdout.js';

type Answer = (input: never) => unknown;

/** Each kind of job loads only its own code. */
const KINDS: Record<string, () => Promise<(job: never) => Promise<Answer>>> = {
  routes: async () => (await import('../src/jobs/run/answer.js')).answerRoutes,
  matrix: async () => (await import('../src/jobs/matrix/answer.js')).answerMatrix,
  audit: async () => (await import('../src/jobs/audit/answer.js')).answerAudit,
  labels: async () => (await import('../src/search/hub/labeller.js')).labeller,
};

reserveStdout();

const attached = new Map<number, Promise<Answer>>();

async function attach(job: Job): Promise<Answer> {
  return (await KINDS[job.kind]())(job as never);
}

/** Piscina's entry point. A job's first chunk attaches this thread to its shared arrays, and the rest reuse that. */
export default async function answerChunk({ id, job, input, open }: Task): Promise<TaskResult> {
  for (const known of attached.keys()) if (!open.includes(known)) attached.delete(known);
  const answer = attached.get(id) ?? attach(job);
  attached.set(id, answer);
  try {
    return { reply: (await answer)(input as never) };
  } catch (error) {
    return { fault: error instanceof InputError ? 'input' : 'run', message: messageOf(error) };
  }
}
