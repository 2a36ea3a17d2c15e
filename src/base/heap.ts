import { withRoom } from './arrays.js';

/**
 * A binary min-heap of nodes. It has no decrease-key: push the node again, and skip the stale entry when it surfaces.
 * That spares a position per node, and the cache miss of updating it at every swap.
 */
export class MinHeap {
  size = 0;
  /** Entries start at 1, and the slot after the last holds Infinity, so a missing right child never wins. */
  private keys = new Float64Array(1024).fill(-Infinity, 0, 1);
  private nodes = new Int32Array(1024);
  /** The key that `insert` will take. */
  incoming = NaN;

  clear(): void {
    this.size = 0;
  }

  /** Only while the heap is not empty. */
  minKey(): number {
    return this.keys[1];
  }

  peek(): number {
    return this.nodes[1];
  }

  /**
   * V8 allocates a number to pass it to a call that it does not inline. It inlines one this small wherever the call
   * looked frequent while it warmed up. A caller that cannot count on that takes the two steps itself.
   */
  push(node: number, key: number): void {
    this.incoming = key;
    this.insert(node);
  }

  insert(node: number): void {
    const key = this.incoming;
    let slot = ++this.size;
    if (slot + 1 === this.keys.length) this.grow();
    const { keys, nodes } = this;
    while (keys[slot >> 1] >= key) {
      keys[slot] = keys[slot >> 1];
      nodes[slot] = nodes[slot >> 1];
      slot >>= 1;
    }
    keys[slot] = key;
    nodes[slot] = node;
  }

  /** Sinks the hole to the bottom without a branch to mispredict, then lets the last entry rise from there. */
  pop(): number {
    const { keys, nodes } = this;
    const top = nodes[1];
    const last = this.size--;
    const key = keys[last];
    keys[last] = Infinity;
    let slot = 1;
    for (let child = 2; child < last; child = slot << 1) {
      child += +(keys[child + 1] < keys[child]);
      keys[slot] = keys[child];
      nodes[slot] = nodes[child];
      slot = child;
    }
    while (keys[slot >> 1] > key) {
      keys[slot] = keys[slot >> 1];
      nodes[slot] = nodes[slot >> 1];
      slot >>= 1;
    }
    keys[slot] = key;
    nodes[slot] = nodes[last];
    return top;
  }

  private grow(): void {
    this.keys = withRoom(this.keys, this.size + 2);
    this.nodes = withRoom(this.nodes, this.size + 2);
  }
}
