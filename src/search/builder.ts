import { InputError } from '../errors.js';

/** What building an index needs from whoever asked for it. */
export interface Builder {
  /** The bytes that an index may take. */
  memory: number;
  /** The arcs that contraction may look at before it throws `NotWorthIt`. */
  patience: number;
  /** Reports progress and lets other work in. Rejects if the job has been aborted. */
  tick(unit: string, done: number, total: number): Promise<void>;
  /** How many threads `share` has. */
  lanes: number;
  /** Readies worker threads for pieces of `job`, whose arrays they share. */
  share<Input, Reply>(job: { kind: string }): Promise<{ run(input: Input): Promise<Reply>; close(): void }>;
}

export class IndexTooLarge extends InputError {
  constructor(readonly bytes: number) {
    super('the index would not fit --memory');
  }
}

export class NotWorthIt extends Error {}

export function checkFits({ memory }: Builder, bytes: number): void {
  if (bytes > memory) throw new IndexTooLarge(bytes);
}
