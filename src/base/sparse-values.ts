import { IntList } from './arrays.js';

/** A number for each node, which takes as long to clear as there are nodes that have one. */
export class SparseValues {
  readonly values: Float64Array;
  /** The nodes that have a value, in the order in which they got it. */
  readonly nodes = new IntList();

  constructor(
    nodeCount: number,
    private readonly unset = Infinity,
  ) {
    this.values = new Float64Array(nodeCount);
    // Memory that is never written is never taken.
    if (unset !== 0) this.values.fill(unset);
  }

  set(node: number, value: number): void {
    if (this.values[node] === this.unset) this.nodes.push(node);
    this.values[node] = value;
  }

  clear(): void {
    const { values, nodes, unset } = this;
    for (let i = 0; i < nodes.length; i++) values[nodes.items[i]] = unset;
    nodes.length = 0;
  }
}
