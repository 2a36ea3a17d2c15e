// Johnson, "Efficient Algorithms for Shortest Paths in Sparse Networks", 1977. Subtree disassembly: Cherkassky and
// Goldberg, "Negative-Cycle Detection Algorithms", 1999.
import { shared } from '../../base/arrays.js';
import type { Network } from '../network.js';

/**
 * Johnson's potentials for a network whose weights may be negative, or else a negative cycle.
 *
 * This is Bellman-Ford from a virtual source, with Tarjan's subtree disassembly: when a node improves, its
 * descendants in the shortest-path tree are out of date, so they leave the tree and are not scanned. If the node
 * that improved it is among them, the tree path between the two closes a negative cycle.
 */
export function findPotentials(
  { nodeCount, firstOut, head, weight }: Network,
  integral: boolean,
): { potential: Float64Array } | { cycle: number[] } {
  // A cycle such as 0.3 - 0.1 - 0.2 is negative only by rounding.
  const noise = integral ? 0 : 1e-14;
  const source = nodeCount;
  const potential = shared(Float64Array, nodeCount);
  const parent = new Int32Array(nodeCount).fill(source);
  // The tree is a ring of its nodes in preorder, with their depths. Depth 0 is the source, or out of the tree.
  const depth = new Int32Array(nodeCount + 1).fill(1, 0, nodeCount);
  const after = depth.map((_, node) => (node + 1) % (nodeCount + 1));
  const before = depth.map((_, node) => (node + nodeCount) % (nodeCount + 1));
  const queue = parent.map((_, node) => node);
  const queued = new Uint8Array(nodeCount).fill(1);

  for (let front = 0, waiting = nodeCount; waiting > 0; ) {
    const node = queue[front];
    front = (front + 1) % nodeCount;
    waiting--;
    queued[node] = 0;
    if (depth[node] === 0) continue;
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const next = head[arc];
      const offer = potential[node] + weight[arc];
      // A node out of the tree must get back in, even if its ancestor's gain is lost in rounding on the way down.
      const margin = noise * (Math.abs(potential[node]) + Math.abs(weight[arc]));
      if (depth[next] > 0 ? offer >= potential[next] - margin : offer > potential[next]) continue;
      if (depth[next] > 0) {
        let rest = after[next];
        for (; depth[rest] > depth[next]; rest = after[rest]) {
          if (rest === node) return { cycle: treePath(parent, next, node) };
          depth[rest] = 0;
        }
        after[before[next]] = rest;
        before[rest] = before[next];
      }
      potential[next] = offer;
      parent[next] = node;
      depth[next] = depth[node] + 1;
      after[next] = after[node];
      before[next] = node;
      before[after[node]] = next;
      after[node] = next;
      if (queued[next] === 0) queue[(front + waiting++) % nodeCount] = next;
      queued[next] = 1;
    }
  }
  return { potential };
}

function treePath(parent: Int32Array, ancestor: number, descendant: number): number[] {
  const path = [descendant];
  while (path[path.length - 1] !== ancestor) path.push(parent[path[path.length - 1]]);
  return path.reverse();
}

/** Weights that are never negative and rank the routes between any two nodes as the original ones do. */
export function reducedCosts({ nodeCount, firstOut, head, weight }: Network, potential: Float64Array): Float64Array {
  const reduced = shared(Float64Array, weight.length);
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      reduced[arc] = Math.max(0, weight[arc] + (potential[node] - potential[head[arc]]));
    }
  }
  return reduced;
}
