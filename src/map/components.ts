// Tarjan, "Depth-First Search and Linear Graph Algorithms", 1972.
import { shared } from '../base/arrays.js';
import type { Adjacency } from './network.js';

export interface Components {
  count: number;
  component: Int32Array;
  /** The nodes, sorted by component. */
  members: Int32Array;
  /** When the depth-first search first met each node. */
  preorder: Int32Array;
}

/** Tarjan's strongly connected components, with explicit stacks because a road can be millions of nodes deep. */
export function strongComponents({ firstOut, head }: Adjacency): Components {
  const nodeCount = firstOut.length - 1;
  const component = shared(Int32Array, nodeCount).fill(-1);
  const preorder = shared(Int32Array, nodeCount).fill(-1);
  // Finished nodes fill this from the front, and Tarjan's stack of unfinished ones grows from the back.
  const members = new Int32Array(nodeCount);
  const [stack, nextArc, low] = [0, 1, 2].map(() => new Int32Array(nodeCount));
  let [count, met, finished, top, depth] = [0, 0, 0, nodeCount, -1];

  const enter = (node: number): void => {
    stack[++depth] = members[--top] = node;
    nextArc[depth] = firstOut[node];
    low[depth] = preorder[node] = met++;
  };
  for (let root = 0; root < nodeCount; root++) {
    if (preorder[root] < 0) enter(root);
    while (depth >= 0) {
      const node = stack[depth];
      if (nextArc[depth] < firstOut[node + 1]) {
        const next = head[nextArc[depth]++];
        if (preorder[next] < 0) enter(next);
        else if (component[next] < 0) low[depth] = Math.min(low[depth], preorder[next]);
        continue;
      }
      if (low[depth] === preorder[node]) {
        while (component[node] < 0) {
          component[members[top]] = count;
          members[finished++] = members[top++];
        }
        count++;
      } else low[depth - 1] = Math.min(low[depth - 1], low[depth]);
      depth--;
    }
  }
  return { count, component, members, preorder };
}
