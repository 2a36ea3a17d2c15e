import { IntList } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import { SparseValues } from '../../base/sparse-values.js';
import type { Seeds } from '../../map/seeds.js';
import type { Side } from './hierarchy.js';

/** Dijkstra's algorithm up one side of a hierarchy. */
export class UpwardSearch {
  readonly reached: SparseValues;
  /** The values of `reached`. */
  readonly distance: Float64Array;
  readonly open = new MinHeap();
  /** The nodes reached above the ceiling. */
  readonly exits = new IntList();
  expanded = 0;
  generated = 0;
  /** -1 at a seed. */
  readonly parent: Int32Array;
  private ceiling = 0;

  constructor(
    private readonly side: Side,
    private readonly other: Side,
  ) {
    this.reached = new SparseValues(side.nodeCount);
    this.distance = this.reached.values;
    this.parent = new Int32Array(side.nodeCount);
  }

  /** Vertices with a number below `ceiling` are reached, but not expanded. */
  begin({ count, nodes, offsets }: Seeds, ceiling: number): void {
    const { reached, open } = this;
    reached.clear();
    this.exits.length = 0;
    this.ceiling = ceiling;
    open.clear();
    for (let i = 0; i < count; i++) {
      reached.set(nodes[i], offsets[i]);
      this.parent[nodes[i]] = -1;
      if (nodes[i] < ceiling) this.exits.push(nodes[i]);
      else open.push(nodes[i], offsets[i]);
    }
    this.expanded = 0;
    this.generated = count;
  }

  /** Takes the nearest open node, and returns it if it was expanded, else -1. */
  step(): number {
    const { distance, open } = this;
    const key = open.minKey();
    const node = open.pop();
    if (key > distance[node]) return -1;
    // Stall on demand: if coming down from a higher node is cheaper, no cheapest route goes up through this one.
    const { other } = this;
    for (let arc = other.firstOut[node], end = other.firstOut[node + 1]; arc < end; arc++) {
      if (distance[other.head[arc]] + other.weight[arc] < key) return -1;
    }
    const { firstOut, head, weight } = this.side;
    for (let arc = firstOut[node], end = firstOut[node + 1]; arc < end; arc++) {
      const next = head[arc];
      const offer = key + weight[arc];
      const known = distance[next];
      if (offer >= known) continue;
      this.reached.set(next, offer);
      this.parent[next] = node;
      if (next >= this.ceiling) open.push(next, offer);
      else if (known === Infinity) this.exits.push(next);
      this.generated++;
    }
    this.expanded++;
    return node;
  }

  runAll(from: Seeds): this {
    this.begin(from, 0);
    while (this.open.size > 0) this.step();
    return this;
  }

  /** Appends the ancestors of `node`, nearest first. */
  traceBack(node: number, vertices: IntList): void {
    for (let step = this.parent[node]; step >= 0; step = this.parent[step]) vertices.push(step);
  }
}
