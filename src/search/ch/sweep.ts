import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { InputError, RunError } from '../../errors.js';
import { lastAtMost, shared } from '../../map/arrays.js';
import type { Network } from '../../map/network.js';
import type { Climb } from './climb.js';
import type { Hierarchy } from './hierarchy.js';

/**
 * The part of a hierarchy from which some targets can be reached by descending, numbered from the top (RPHAST).
 * Its last nodes are the targets, in order. Each node's arcs are those that come down to it.
 */
export interface Selection extends Network {
  /** The rank of each node but the targets, ascending. */
  ranks: Int32Array;
}

/** `ends` lists each target's ways in from the hierarchy: a rank as the head, and the length from there. */
export function select({ down, levelStarts }: Pick<Hierarchy, 'down' | 'levelStarts'>, ends: Network): Selection {
  const chosen = new Uint8Array(down.nodeCount);
  for (const rank of ends.head) chosen[rank] = 1;
  // A climb settles the whole core, so the core's own arcs are not needed.
  const endOf = (rank: number): number => down.firstOut[rank < levelStarts[1] ? rank : rank + 1];
  let [count, arcCount] = [0, ends.head.length];
  for (let rank = down.nodeCount - 1; rank >= 0; rank--) {
    if (!chosen[rank]) continue;
    count++;
    for (let arc = down.firstOut[rank]; arc < endOf(rank); arc++, arcCount++) chosen[down.head[arc]] = 1;
  }

  const nodeCount = count + ends.nodeCount;
  const [ranks, firstOut, head] = [count, nodeCount + 1, arcCount].map((length) => shared(Int32Array, length));
  const weight = shared(Float64Array, arcCount);
  const numberOf = new Int32Array(down.nodeCount);
  let node = 0;
  const append = (source: Network, from: number, to: number): void => {
    let slot = firstOut[node];
    for (let arc = from; arc < to; arc++, slot++) {
      head[slot] = numberOf[source.head[arc]];
      weight[slot] = source.weight[arc];
    }
    firstOut[++node] = slot;
  };
  for (let rank = 0; rank < down.nodeCount; rank++) {
    if (!chosen[rank]) continue;
    ranks[node] = rank;
    numberOf[rank] = node;
    append(down, down.firstOut[rank], endOf(rank));
  }
  for (let target = 0; target < ends.nodeCount; target++)
    append(ends, ends.firstOut[target], ends.firstOut[target + 1]);
  return { nodeCount, firstOut, head, weight, ranks };
}

/** One sweep serves this many sources, which share the cost of reading each arc. */
export const LANES = 8;

/** Distances from a few sources to all of a selection's targets, by one pass down it. */
export class Sweep {
  /** At `[node * LANES + lane]`. */
  private readonly distance: Float64Array;

  /** Carries the seeds down to every node. */
  readonly run: () => void;

  /** WebAssembly reads only its own memory, so the selection is copied there. The distances are larger anyway. */
  constructor(private readonly selection: Selection) {
    const { nodeCount, firstOut, head, weight } = selection;
    const weightAt = 8 * LANES * nodeCount;
    const headAt = weightAt + weight.byteLength;
    const firstOutAt = headAt + head.byteLength;
    const pages = Math.ceil((firstOutAt + firstOut.byteLength) / 2 ** 16);
    if (pages > 2 ** 16)
      throw new InputError('these targets need a sweep of more than 4 GiB. Split them into several matrices');
    const memory = reserveMemory(pages);
    new Float64Array(memory.buffer, weightAt, weight.length).set(weight);
    new Int32Array(memory.buffer, headAt, head.length).set(head);
    new Int32Array(memory.buffer, firstOutAt, firstOut.length).set(firstOut);
    this.distance = new Float64Array(memory.buffer, 0, LANES * nodeCount);
    const code = new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve('#sweep')));
    const sweep = new WebAssembly.Instance(code, { env: { memory } }).exports.sweep as (...values: number[]) => void;
    this.run = () => sweep(nodeCount, firstOutAt, headAt, weightAt, 0);
  }

  clear(): void {
    this.distance.fill(Infinity);
  }

  /** Starts a lane from what a finished climb has reached. */
  seed(lane: number, { reached, distance }: Climb): void {
    const { ranks } = this.selection;
    for (let i = 0; i < reached.length; i++) {
      const rank = reached.items[i];
      const low = lastAtMost(ranks, rank);
      if (ranks[low] === rank) this.distance[LANES * low + lane] = distance[rank];
    }
  }

  /** Copies a lane's distance to each target into `row`. */
  read(lane: number, row: Float64Array): void {
    const { distance } = this;
    for (let target = 0, at = LANES * this.selection.ranks.length + lane; target < row.length; target++, at += LANES)
      row[target] = distance[at];
  }
}

/** V8 reserves about 10 GB of addresses for each memory, however small, so that it need not check bounds. */
function reserveMemory(pages: number): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch (cause) {
    throw new RunError(
      'WebAssembly cannot reserve its memory, which takes 10 GB of address space for each thread. ' +
        'Raise any limit set by ulimit -v, or set NODE_OPTIONS=--disable-wasm-trap-handler',
      { cause },
    );
  }
}
