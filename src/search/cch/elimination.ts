// Dibbelt, Strasser and Wagner, "Customizable Contraction Hierarchies", 2016. The order is by least degree (Tinney and
// Walker, 1967), which on a city's roads takes a small part of the time of a nested dissection.

import { IntList, shared, sharedCopy } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import { type Adjacency, findArc, groupBy } from '../../map/network.js';
import { type BuildContext, checkFits, OverBudget } from '../build-context.js';

/**
 * A hierarchy that holds for any costs: a graph without directions, and every shortcut that removing its nodes in turn
 * could need. Vertices are numbered in such an order. Each has its arcs to higher ones, sorted by head, and those heads form a
 * clique. The first is its parent in the *elimination tree*, and the others are ancestors.
 */
export interface ChordalGraph extends Adjacency {
  vertexOf: Int32Array;
  /** The arcs into vertex v are `arcIn[firstIn[v]]` up to `arcIn[firstIn[v + 1]]`, sorted by tail. */
  firstIn: Int32Array;
  arcIn: Int32Array;
  tail: Int32Array;
}

/** What a level of the elimination tree counts for beside a neighbour. It keeps the tree shallow. */
const LEVEL_WEIGHT = 0.02;
/** With the weights of two threads. */
const BYTES_PER_ARC = 150;

/** Throws `OverBudget` once it has looked at more neighbours than the context allows. */
export async function eliminate(graph: Adjacency, context: BuildContext): Promise<ChordalGraph> {
  const elimination = new Elimination(graph);
  const { order, heads, ends } = elimination;
  const nodeCount = graph.firstOut.length - 1;
  while (order.length < nodeCount) {
    await context.tick('nodes ordered', order.length, nodeCount);
    elimination.removeSome();
    checkFits(context, BYTES_PER_ARC * heads.length);
    if (elimination.work > context.workBudget) throw new OverBudget();
  }
  const vertexOf = postorder(elimination);
  const [firstOut, head, tail] = [nodeCount + 1, heads.length, heads.length].map((length) =>
    shared(Int32Array, length),
  );
  for (let i = 0; i < nodeCount; i++) firstOut[vertexOf[order.items[i]] + 1] = ends.items[i + 1] - ends.items[i];
  for (let vertex = 0; vertex < nodeCount; vertex++) firstOut[vertex + 1] += firstOut[vertex];
  for (let i = 0; i < nodeCount; i++) {
    const vertex = vertexOf[order.items[i]];
    for (let at = ends.items[i], arc = firstOut[vertex]; at < ends.items[i + 1]; at++, arc++) {
      const next = vertexOf[heads.items[at]];
      let place = arc;
      for (; place > firstOut[vertex] && head[place - 1] > next; place--) head[place] = head[place - 1];
      head[place] = next;
      tail[arc] = vertex;
    }
  }
  const { first: firstIn, members } = groupBy(head, nodeCount);
  return { firstOut, head, tail, vertexOf, firstIn, arcIn: sharedCopy(members) };
}

/** Any order that puts children before their parents gives the same arcs. This one keeps ancestors close in memory. */
function postorder({ order, heads, ends }: Elimination): Int32Array {
  const count = order.length;
  const rank = new Int32Array(count);
  for (let i = 0; i < count; i++) rank[order.items[i]] = i;
  // By rank. The roots have one parent more, above all.
  const [parent, size, below] = [count, 1, count].map((value) => new Int32Array(count + 1).fill(value));
  for (let i = 0; i < count; i++) {
    for (let at = ends.items[i]; at < ends.items[i + 1]; at++) parent[i] = Math.min(parent[i], rank[heads.items[at]]);
    size[parent[i]] += size[i];
  }
  const vertexOf = shared(Int32Array, count);
  for (let i = count - 1; i >= 0; i--) {
    vertexOf[order.items[i]] = below[i] = below[parent[i]] - 1;
    below[parent[i]] -= size[i];
  }
  return vertexOf;
}

class Elimination {
  readonly order = new IntList();
  /** The neighbours that each node had when it was removed, and where each node's end. */
  readonly heads = new IntList();
  readonly ends = new IntList();
  work = 0;
  private readonly neighbours: (number[] | undefined)[];
  private readonly level: Int32Array;
  private readonly seenBy: Int32Array;
  private readonly queue = new MinHeap();

  constructor({ firstOut, head }: Adjacency) {
    const nodeCount = firstOut.length - 1;
    const lists = Array.from({ length: nodeCount }, (): number[] => []);
    for (let node = 0; node < nodeCount; node++) {
      for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
        const next = head[arc];
        if (
          next < node &&
          head[findArc({ firstOut, head }, next, node)] === node &&
          firstOut[next] < firstOut[next + 1]
        )
          continue;
        lists[node].push(next);
        lists[next].push(node);
      }
    }
    this.neighbours = lists;
    this.level = new Int32Array(nodeCount);
    this.seenBy = new Int32Array(nodeCount).fill(-1);
    this.ends.push(0);
    for (let node = 0; node < nodeCount; node++) this.queue.push(node, lists[node].length);
  }

  removeSome(): void {
    const { queue, neighbours, level } = this;
    for (const until = this.work + 1e7; queue.size > 0 && this.work < until; ) {
      const key = queue.minKey();
      const node = queue.pop();
      const own = neighbours[node];
      if (own && key === own.length + LEVEL_WEIGHT * level[node]) this.remove(node, own);
    }
  }

  /** Joins its neighbours to each other. */
  private remove(node: number, own: number[]): void {
    const { neighbours, level, seenBy } = this;
    neighbours[node] = undefined;
    this.order.push(node);
    for (const next of own) {
      const theirs = neighbours[next] as number[];
      const before = theirs.length + LEVEL_WEIGHT * level[next];
      theirs[theirs.indexOf(node)] = theirs[theirs.length - 1];
      theirs.pop();
      seenBy[next] = next;
      // An old mark is still true, as two nodes stay neighbours until one is removed.
      for (let i = 0; i < theirs.length; i++) seenBy[theirs[i]] = next;
      for (let i = 0; i < own.length; i++) if (seenBy[own[i]] !== next) theirs.push(own[i]);
      level[next] = Math.max(level[next], level[node] + 1);
      const key = theirs.length + LEVEL_WEIGHT * level[next];
      if (key !== before) this.queue.push(next, key);
      this.work += 20 + theirs.length + own.length;
      this.heads.push(next);
    }
    this.ends.push(this.heads.length);
  }
}
