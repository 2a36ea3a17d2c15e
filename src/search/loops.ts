import type { IntList } from '../base/arrays.js';
import { withRoom } from '../base/arrays.js';
import { strongComponents } from '../map/components.js';
import type { RouteMap } from '../map/map.js';
import type { Graph } from '../map/roads/graph.js';
import { spaceOf } from '../map/spaces.js';

/** Whether some step costs nothing, or so little that it is lost in the rounding of a long route's cost. */
export function hasNegligibleSteps(map: RouteMap): boolean {
  const { least, total } = spaceOf(map).stepCosts();
  return least <= 1e-12 * total;
}

/** A tag's low part counts, and its high part has one of 32 bits for the cycles that it lies on. */
const COUNTS = 2 ** 16;

/** A tag for each arc on a cycle of such steps, and 0 for the rest. Undefined if there is none. */
export function negligibleCycles(graph: Graph): Float64Array | undefined {
  if (!hasNegligibleSteps(graph)) return undefined;
  const { nodeCount, firstOut, head, weight } = graph;
  const negligible = 1e-12 * weight.reduce((sum, cost) => sum + cost, 0);
  // Every other arc becomes a loop, which joins no two nodes.
  const heads = head.slice();
  for (let node = 0; node < nodeCount; node++)
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) if (weight[arc] > negligible) heads[arc] = node;
  const { count, component } = strongComponents({ firstOut, head: heads });
  if (count === nodeCount) return undefined;
  const tags = new Float64Array(head.length);
  for (let node = 0; node < nodeCount; node++)
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++)
      if (heads[arc] !== node && component[heads[arc]] === component[node])
        tags[arc] = 1 + COUNTS * 2 ** (component[node] % 32);
  return tags;
}

/** A loop takes two arcs with the same bit. Their sum then carries, and has fewer bits than there are tags in it. */
export function mayHaveLoop(sumOfTags: number): boolean {
  let count = sumOfTags % COUNTS;
  for (let bits = (sumOfTags / COUNTS) | 0; bits !== 0; bits &= bits - 1) count--;
  return count !== 0;
}

/** By node, its last place in the path at hand. It is never cleared, since only that path's nodes are read. */
let last = new Int32Array(0);

/** Cuts the cycles out of a path, and returns whether it had any. They arise where negligible steps join a route's parts. */
export function eraseLoops(path: IntList): boolean {
  const { items, length } = path;
  for (let i = 0; i < length; i++) {
    if (items[i] >= last.length) last = withRoom(last, items[i] + 1);
    last[items[i]] = i;
  }
  let kept = 0;
  for (let i = 0; i < length; i = last[items[kept++]] + 1) items[kept] = items[i];
  path.length = kept;
  return kept < length;
}
