import { gather, shared, sortByKey } from '../../base/arrays.js';
import { strongComponents } from '../components.js';
import { labelReachability } from '../islands.js';
import { type Adjacency, groupBy } from '../network.js';
import type { EdgeTable } from './edge-table.js';
import type { Topology } from './graph.js';

type Rows = Pick<EdgeTable, 'tail' | 'head' | 'cost'>;

/** The arcs that searches use, and each one's row. `rows` arrives with nodes in the order of the input, and is renumbered in place. */
export function deriveTopology(nodeCount: number, rows: Rows): { topology: Topology; rowOfArc: Int32Array } {
  const numbering = renumber(nodeCount, rows);
  const { rowOfArc, ...adjacency } = cheapestArcs(nodeCount, rows);
  return { topology: { nodeCount, ...adjacency, ...numbering }, rowOfArc };
}

/** Keeps the cheapest of parallel rows, and the first if they tie. Loops and closed rows are left out. */
export function cheapestArcs(nodeCount: number, rows: Rows): Adjacency & { rowOfArc: Int32Array } {
  const { head, cost } = rows;
  const { first: firstOut, members: rowOfArc } = groupBy(rows.tail, nodeCount);
  let kept = 0;
  for (let node = 0; node < nodeCount; node++) {
    const [from, to] = [firstOut[node], firstOut[node + 1]];
    firstOut[node] = kept;
    sortByKey(rowOfArc, from, to, head);
    for (let i = from; i < to; i++) {
      const row = rowOfArc[i];
      if (head[row] === node || cost[row] === Infinity) continue;
      if (kept === firstOut[node] || head[row] !== head[rowOfArc[kept - 1]]) rowOfArc[kept++] = row;
      else if (cost[row] < cost[rowOfArc[kept - 1]]) rowOfArc[kept - 1] = row;
    }
  }
  firstOut[nodeCount] = kept;
  const arcs = rowOfArc.subarray(0, kept);
  return { firstOut, head: gather(head, arcs), rowOfArc: arcs };
}

/** One depth-first search gives both the components and an order of nodes that is kind to the cache. */
function renumber(nodeCount: number, { tail, head }: Rows): Pick<Topology, 'nodeAt' | 'positionOf' | 'reach'> {
  const { first: firstOut, members: heads } = groupBy(tail, nodeCount);
  for (let i = 0; i < heads.length; i++) heads[i] = head[heads[i]];
  const adjacency = { firstOut, head: heads };
  const components = strongComponents(adjacency);
  const nodeAt = components.preorder;
  const positionOf = shared(Int32Array, nodeCount);
  for (let position = 0; position < nodeCount; position++) positionOf[nodeAt[position]] = position;
  for (let row = 0; row < tail.length; row++) {
    tail[row] = nodeAt[tail[row]];
    head[row] = nodeAt[head[row]];
  }
  const reach = labelReachability(adjacency, components);
  return { nodeAt, positionOf, reach: { ...reach, component: gather(reach.component, positionOf) } };
}
