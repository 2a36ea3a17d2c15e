import { lastAtMost, shared } from '../../base/arrays.js';
import { InputError } from '../../base/errors.js';
import type { SparseValues } from '../../base/sparse-values.js';
import { MOST_MEMORY, reserveMemory } from '../../base/wasm-memory.js';
import type { Network } from '../../map/network.js';
import { host } from '../host.js';
import type { Hierarchy } from './hierarchy.js';

/**
 * The part of a hierarchy from which some targets can be reached by descending, numbered from the top (RPHAST).
 * Its last nodes are the targets, in order. Each node's arcs are those that come down to it.
 */
export interface Selection extends Network {
  /** The vertex of each node but the targets, ascending. */
  vertices: Int32Array;
  /** Further values for each arc, to be summed along the shortest routes. */
  carried: Float64Array[];
}

/** `ends` lists each target's ways in from the hierarchy: a vertex as the head, and the length from there.
 * Each of `values` has a number for every downward arc, and for every arc of `ends`. */
export function select(
  { down, levelStarts }: Pick<Hierarchy, 'down' | 'levelStarts'>,
  ends: Network,
  values: Record<'down' | 'ends', Float64Array>[] = [],
): Selection {
  const chosen = new Uint8Array(down.nodeCount);
  for (const vertex of ends.head) chosen[vertex] = 1;
  // An upward search settles the whole core, so the core's own arcs are not needed.
  const endOf = (vertex: number): number => down.firstOut[vertex < levelStarts[1] ? vertex : vertex + 1];
  let [count, arcCount] = [0, ends.head.length];
  for (let vertex = down.nodeCount - 1; vertex >= 0; vertex--) {
    if (!chosen[vertex]) continue;
    count++;
    for (let arc = down.firstOut[vertex]; arc < endOf(vertex); arc++, arcCount++) chosen[down.head[arc]] = 1;
  }

  const nodeCount = count + ends.nodeCount;
  const [vertices, firstOut, head] = [count, nodeCount + 1, arcCount].map((length) => shared(Int32Array, length));
  const weight = shared(Float64Array, arcCount);
  const carried = values.map(() => shared(Float64Array, arcCount));
  const numberOf = new Int32Array(down.nodeCount);
  let node = 0;
  const append = (source: Network, from: number, to: number): void => {
    let slot = firstOut[node];
    for (let arc = from; arc < to; arc++, slot++) {
      head[slot] = numberOf[source.head[arc]];
      weight[slot] = source.weight[arc];
      for (let m = 0; m < values.length; m++)
        carried[m][slot] = (source === ends ? values[m].ends : values[m].down)[arc];
    }
    firstOut[++node] = slot;
  };
  for (let vertex = 0; vertex < down.nodeCount; vertex++) {
    if (!chosen[vertex]) continue;
    vertices[node] = vertex;
    numberOf[vertex] = node;
    append(down, down.firstOut[vertex], endOf(vertex));
  }
  for (let target = 0; target < ends.nodeCount; target++)
    append(ends, ends.firstOut[target], ends.firstOut[target + 1]);
  return { nodeCount, firstOut, head, weight, vertices, carried };
}

/** One sweep serves this many sources, which share the cost of reading each arc. */
export const LANES = 8;

/** Distances from a few sources to all of a selection's targets, by one pass down it. */
export class Rphast {
  /** At `[node * LANES + lane]`. */
  private readonly distance: Float64Array;

  /** The sums of the carried values, laid out in the same way. */
  private readonly sums: Float64Array;
  /** Carries the seeds down to every node. */
  readonly run: () => void;

  /** WebAssembly reads only its own memory, so the selection is copied there. The distances are larger anyway. */
  constructor(
    private readonly selection: Selection,
    values?: Float64Array,
  ) {
    const { nodeCount, firstOut, head, weight } = selection;
    const sumsAt = 8 * LANES * nodeCount;
    const valuesAt = values ? 2 * sumsAt : sumsAt;
    const weightAt = valuesAt + (values?.byteLength ?? 0);
    const headAt = weightAt + weight.byteLength;
    const firstOutAt = headAt + head.byteLength;
    const bytes = firstOutAt + firstOut.byteLength;
    if (bytes > MOST_MEMORY)
      throw new InputError('these targets need a sweep of more than 4 GiB. Split them into several matrices');
    const memory = reserveMemory(bytes, false);
    new Float64Array(memory.buffer, weightAt, weight.length).set(weight);
    new Int32Array(memory.buffer, headAt, head.length).set(head);
    new Int32Array(memory.buffer, firstOutAt, firstOut.length).set(firstOut);
    this.distance = new Float64Array(memory.buffer, 0, LANES * nodeCount);
    this.sums = new Float64Array(memory.buffer, sumsAt, values ? LANES * nodeCount : 0);
    if (values) new Float64Array(memory.buffer, valuesAt, values.length).set(values);
    const code = new WebAssembly.Module(host.kernel?.('rphast') as BufferSource);
    const { exports } = new WebAssembly.Instance(code, { env: { memory } });
    const sweep = exports[values ? 'sweepCarrying' : 'sweep'] as (...addresses: number[]) => void;
    this.run = () => sweep(nodeCount, firstOutAt, headAt, weightAt, 0, valuesAt, sumsAt);
  }

  clear(): void {
    this.distance.fill(Infinity);
  }

  /** Starts a lane from what a finished upward search has reached. */
  seed(
    lane: number,
    { nodes: reached, values: distance }: SparseValues,
    carried?: { at(vertex: number): number },
  ): void {
    const { vertices } = this.selection;
    for (let i = 0; i < reached.length; i++) {
      const vertex = reached.items[i];
      const low = lastAtMost(vertices, vertex);
      if (vertices[low] !== vertex) continue;
      this.distance[LANES * low + lane] = distance[vertex];
      if (carried) this.sums[LANES * low + lane] = carried.at(vertex);
    }
  }

  /** Copies a lane's distance to each target into `row`. */
  read(lane: number, row: Float64Array): void {
    this.copyLane(this.distance, lane, row);
  }

  readCarried(lane: number, row: Float64Array): void {
    this.copyLane(this.sums, lane, row);
  }

  private copyLane(lanes: Float64Array, lane: number, row: Float64Array): void {
    for (let target = 0, at = LANES * this.selection.vertices.length + lane; target < row.length; target++, at += LANES)
      row[target] = lanes[at];
  }
}
