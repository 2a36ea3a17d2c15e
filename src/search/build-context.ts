import { InputError } from '../base/errors.js';
import type { Tick } from '../base/progress.js';

/** What building an index needs from whoever asked for it. */
export interface BuildContext {
  /** The bytes that an index may take. */
  memory: number;
  /** The arcs that contraction may look at before it throws `OverBudget`. */
  workBudget: number;
  tick: Tick;
  /** How many threads `share` has. */
  threadCount: number;
  /** Readies worker threads for pieces of `workload`, whose arrays they share. */
  share<Input, Reply>(workload: { kind: string }): Promise<{ run(input: Input): Promise<Reply>; close(): void }>;
}

export class IndexTooLarge extends InputError {
  /** The part of the index that `bytes` is an estimate of, with those that it is built on. */
  part?: string;

  constructor(readonly bytes: number) {
    super('the index would not fit --memory');
  }
}

export class OverBudget extends Error {}

export function checkFits({ memory }: BuildContext, bytes: number): void {
  if (bytes > memory) throw new IndexTooLarge(bytes);
}

/** The sum of `sizeOf` over the numbers below `count`, estimated from an even sample of them. */
export function estimateTotal(count: number, sizeOf: (item: number) => number, mostSamples = 4096): number {
  const samples = Math.min(count, mostSamples);
  let sum = 0;
  for (let i = 0; i < samples; i++) sum += sizeOf(Math.floor(((i + 0.5) * count) / samples));
  return samples > 0 ? (sum * count) / samples : 0;
}

export function onOneThread(memory: number, tick: Tick = async () => {}): BuildContext {
  return {
    memory,
    workBudget: Infinity,
    threadCount: 1,
    tick,
    share: () => Promise.reject(new Error('there is one thread')),
  };
}
