import { MOST_MEMORY, PAGE_BYTES } from '../../base/wasm-memory.js';
import { IndexTooLarge } from '../build-context.js';
import { host } from '../host.js';
import { LARGEST_FRONT, padded } from './dissection.js';

/** The functions of `min-plus.as.ts`, which describes them. */
interface Kernels {
  usePicked(address: number): void;
  fill(row: number, length: number): void;
  dot(a: number, b: number, length: number): number;
  leastDifference(a: number, b: number, length: number): number;
  multiply(out: number, vector: number, matrix: number, rows: number, width: number, bound: number): void;
  scatter(out: number, vector: number, positions: number, length: number): void;
  eliminate(matrix: number, own: number, rows: number, width: number, witnesses: number): void;
}

let code: WebAssembly.Module | undefined;

/** One thread's way into a memory that threads share. An address is an index of `values`. */
export class MinPlus {
  readonly kernels: Kernels;
  /** Replaced when the memory grows. An older one still shows all that it did. */
  values: Float64Array;
  private next = 0;
  private end = 0;

  constructor(readonly memory: WebAssembly.Memory) {
    code ??= new WebAssembly.Module(host.kernel?.('min-plus') as BufferSource);
    const { exports } = new WebAssembly.Instance(code, { env: { memory } });
    this.kernels = { ...exports } as unknown as Kernels;
    this.values = new Float64Array(memory.buffer);
    this.kernels.usePicked(this.allocate(2 * LARGEST_FRONT + 2));
  }

  /** Room that no other thread has. Growing a memory is atomic, so the new pages are this thread's own. */
  allocate(length: number): number {
    if (this.next + length > this.end) {
      const pages = Math.ceil((8 * length) / PAGE_BYTES) + Math.min(256, this.values.length >> 17);
      if (8 * this.values.length + pages * PAGE_BYTES > MOST_MEMORY) throw new IndexTooLarge(MOST_MEMORY);
      this.next = (this.memory.grow(pages) * PAGE_BYTES) / 8;
      this.end = this.next + (pages * PAGE_BYTES) / 8;
      this.values = new Float64Array(this.memory.buffer);
    }
    this.next += padded(length);
    return this.next - padded(length);
  }
}

/** The first i for which `values[a + i * step] + values[b + i]` is least. */
export function leastSum(values: Float64Array, a: number, step: number, b: number, length: number): number {
  let best = 0;
  let least = Infinity;
  for (let i = 0; i < length; i++) {
    const sum = values[a + i * step] + values[b + i];
    if (sum >= least) continue;
    least = sum;
    best = i;
  }
  return best;
}
