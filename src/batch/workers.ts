/** What every chunk of one batch has in common. Plain data, whose large arrays are shared. */
export interface Job {
  /** Selects the code that answers its chunks. */
  kind: string;
}

/** A job that workers are ready for. They keep their scratch for it until it is closed. */
export interface Session<Input, Reply> {
  /** Rejects with `WorkerDied` if trying again could help. */
  run(input: Input, signal?: AbortSignal): Promise<Reply>;
  close(): void;
}

/** Whatever runs chunks: this machine's threads, or other machines'. */
export interface Workers {
  /** How many chunks can run at once. */
  readonly count: number;
  open<Input, Reply>(job: Job): Promise<Session<Input, Reply>>;
  close(): Promise<void>;
}

export class WorkerDied extends Error {}

/** The message to a thread. */
export interface Task {
  id: number;
  job: Job;
  input: unknown;
  /** The ids of all open jobs, so that the thread can let go of the others. */
  open: number[];
}

/** Piscina strips a thrown error of its class, so expected failures come back as data. */
export type TaskResult = { reply: unknown } | { fault: 'input' | 'run'; message: string };

/** The heuristic modules that a job names, wherever in it they are. */
export function modulesIn(value: unknown): { path: string; hash: string; url: string }[] {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [];
  return Object.entries(value).flatMap(([key, part]) => (key === 'module' ? [part] : modulesIn(part)));
}
