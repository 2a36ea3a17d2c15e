import pLimit from 'p-limit';

/** What every chunk of one batch has in common. Plain data, whose large arrays are shared. */
export interface Workload<Input = unknown, Reply = unknown> {
  /** Selects the code that answers its chunks. */
  kind: string;
  /** Never set. It carries the types of a chunk and of its reply. */
  types?: { input: Input; reply: Reply };
}

/** The code that workers run for one kind of workload. */
export interface WorkloadKind<J extends Workload = Workload, Input = unknown, Reply = unknown> {
  /** Makes this thread's scratch for the workload. */
  attach(workload: J): Promise<Handler<Input, Reply>>;
  /** Throws unless a workload, or a chunk of it, that came from another machine is sound. Without them a kind stays local. */
  validate?(workload: J): void;
  validateInput?(workload: J, input: Input): void;
}

export interface Handler<Input = unknown, Reply = unknown> {
  /** A thread is given no other chunk until this is done. */
  answer(input: Input): Reply | Promise<Reply>;
}

/** A workload that workers are ready for. They keep their scratch for it until it is closed. */
export interface Session<Input, Reply> {
  /** Rejects with `WorkerDied` if trying again could help. */
  run(input: Input, signal?: AbortSignal): Promise<Reply>;
  close(): void;
}

/** Whatever runs chunks: this machine's threads, or other machines'. */
export interface Workers {
  /** How many chunks can run at once. */
  readonly count: number;
  /** How long a chunk should take, if a round trip costs more than it does to a thread. */
  readonly chunkMs?: number;
  open<Input, Reply>(workload: Workload<Input, Reply>): Promise<Session<Input, Reply>>;
  close(): Promise<void>;
}

export class WorkerDied extends Error {}

/** The message to a thread. */
export interface Task {
  id: number;
  workload: Workload;
  input: unknown;
  /** The ids of all open workloads, so that the thread can let go of the others. */
  open: number[];
}

/** Piscina strips a thrown error of its class, so expected failures come back as data. */
export type TaskResult = { reply: unknown } | { fault: 'input' | 'run'; message: string };

/** The heuristic modules that a workload names, wherever in it they are. */
export function modulesIn(value: unknown): { path: string; hash: string; url: string; loaded?: object }[] {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [];
  return Object.entries(value).flatMap(([key, part]) => (key === 'module' ? [part] : modulesIn(part)));
}

/** Answers chunks of these kinds on the calling thread. */
export function inlineWorkers(kinds: Record<string, WorkloadKind>): Workers {
  return {
    count: 1,
    async open<Input, Reply>(workload: Workload<Input, Reply>) {
      const handler = (await kinds[workload.kind].attach(workload)) as Handler<Input, Reply>;
      // As on a thread, a chunk waits until the one before it is done.
      const inTurn = pLimit(1);
      return { run: (input: Input) => inTurn(() => handler.answer(input)), close: () => {} };
    },
    close: async () => {},
  };
}
