// Nested dissection: George, "Nested Dissection of a Regular Finite Element Mesh", 1973.

import { shared, sharedCopy } from '../../base/arrays.js';
import type { Graph } from '../../map/roads/graph.js';
import type { BuildContext } from '../build-context.js';
import { type BisectionWorkload, bisectionOf, type Cell } from './bisection.js';
import { coarsen, type JunctionTree } from './coarsen.js';

/** With fewer clusters, starting threads takes longer than they save. */
const LEAST_SHARED = 50_000;
/** A cell of up to this many clusters is one task. */
const PIECE = 8192;

/**
 * Cuts the junctions in two, and each part again, down to single ones. The tree is the same on any number of threads.
 * Undefined if some cut would have more than `mostEdges`.
 */
export async function orderJunctions(
  map: Graph,
  mostEdges: number,
  context: BuildContext,
): Promise<JunctionTree | undefined> {
  const { graph, tree, nodeOf } = await coarsen(map, context.tick);
  const count = graph.first.length - 1;
  const [clusterAt, cuts] = [shared(Int32Array, count), shared(Int32Array, count)];
  for (let vertex = 0; vertex < count; vertex++) clusterAt[vertex] = vertex;
  const [first, end, head, capacity] = [graph.first, graph.first.subarray(1), graph.head, graph.capacity].map((array) =>
    sharedCopy(array),
  );
  const workload: BisectionWorkload = { kind: 'bisection', first, end, head, capacity, clusterAt, cuts, mostEdges };
  const threads =
    context.threadCount > 1 && count >= LEAST_SHARED ? await context.share<Cell, boolean>(workload) : undefined;
  const here = threads ? undefined : bisectionOf(workload);

  let done = 0;
  let isPossible = true;
  async function dissect(from: number, to: number, slot: number): Promise<void> {
    await context.tick('junctions ordered', done, count);
    const cell = { from, to, slot, isWhole: to - from <= PIECE };
    if (isPossible && !(here ? here.answer(cell) : await threads?.run(cell))) isPossible = false;
    if (cell.isWhole) done += to - from;
    if (cell.isWhole || !isPossible) return;
    const middle = cuts[slot];
    const halves = [() => dissect(from, middle, slot + 1), () => dissect(middle, to, slot + middle - from)];
    if (threads) await Promise.all(halves.map((half) => half()));
    else for (const half of halves) await half();
  }
  await dissect(0, count, 0).finally(() => threads?.close());
  if (!isPossible) return undefined;

  const join = (from: number, to: number, slot: number): number =>
    to - from === 1
      ? nodeOf[clusterAt[from]]
      : tree.join(join(from, cuts[slot], slot + 1), join(cuts[slot], to, slot + cuts[slot] - from));
  join(0, count, 0);
  return tree;
}
