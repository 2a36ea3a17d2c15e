// Ford and Fulkerson, "Maximal Flow Through a Network", 1956, with a depth-first search that heads for the sinks.

import { IntList } from '../../base/arrays.js';
import type { CutGraph } from './coarsen.js';

/** A `CutGraph` that is being cut into cells. A cell is a range of vertices, and the edges between cells are gone. */
export interface CellGraph extends CutGraph {
  /** The edges at v now end at `end[v]`. */
  end: Int32Array;
}

/** One thread's search for the best of several cuts of a cell: few edges, between parts of even size. */
export class MinCut {
  /** 1 for the vertices on one side of the best cut. */
  readonly side: Uint8Array;
  /** The best cut's edges, over the product of the sizes of its parts. */
  score = Infinity;
  private readonly flow: Int32Array;
  private readonly flowing = new IntList();
  private readonly seen: Int32Array;
  private stamp = 0;
  private readonly stack: Int32Array;
  private readonly path: Int32Array;
  private readonly border = new IntList();
  private reached = 0;

  /** No cut has more than `mostEdges`. */
  constructor(
    private readonly cells: CellGraph,
    private readonly mostEdges: number,
  ) {
    const count = cells.end.length;
    this.side = new Uint8Array(count);
    this.flow = new Int32Array(cells.head.length);
    [this.seen, this.stack, this.path] = [0, 1, 2].map(() => new Int32Array(count + 1));
  }

  /** Cuts the first quarter of a connected cell from its last. `order` lists the cell, and `rank` is its inverse. */
  tryOrder(from: number, to: number, order: Int32Array, rank: Int32Array): void {
    const { seen, side, flow, flowing } = this;
    const size = to - from;
    const quarter = Math.max(1, size >> 2);
    const limit = Math.min(this.mostEdges, (this.score * size * size) / 4);
    this.findBorder(from, from + quarter, order, rank);
    let total = 0;
    for (let added = 1; added > 0 && total < limit; total += added)
      added = this.augment(rank, from + quarter, to - quarter);

    if (total < limit) {
      const nearSources = quarter + this.reached;
      if (this.improves(total, nearSources, size))
        for (let i = from; i < to; i++) side[order[i]] = +(i < from + quarter) | +(seen[order[i]] === this.stamp);
      // The least cut that is nearest to the sinks may be the more even.
      if (nearSources < 0.45 * size && this.improves(total, this.reachBack(order, to - quarter, to), size))
        for (let vertex = from; vertex < to; vertex++) side[vertex] = +(seen[vertex] !== this.stamp);
    }
    for (let i = 0; i < flowing.length; i++) flow[flowing.items[i]] = 0;
    flowing.length = 0;
  }

  private improves(edges: number, part: number, size: number): boolean {
    const score = edges / (part * (size - part));
    if (score >= this.score) return false;
    this.score = score;
    return true;
  }

  /** Lists the sources that have a neighbour which is none. */
  private findBorder(from: number, to: number, order: Int32Array, rank: Int32Array): void {
    const { first, end, head } = this.cells;
    this.border.length = 0;
    for (let i = from; i < to; i++) {
      let edge = first[order[i]];
      const last = end[order[i]];
      while (edge < last && rank[head[edge]] < to) edge++;
      if (edge < last) this.border.push(order[i]);
    }
  }

  /** Adds paths that share no vertex, and returns how many. If there is none, `seen` has what the sources reach. */
  private augment(rank: Int32Array, sourceEnd: number, firstSink: number): number {
    const { first, end, head, capacity } = this.cells;
    const { seen, stack, path, flow, border } = this;
    const stamp = ++this.stamp;
    let added = 0;
    let reached = 0;
    for (let i = 0; i < border.length; i++) {
      stack[0] = border.items[i];
      for (let top = 0; top >= 0; ) {
        let next = -1;
        let furthest = sourceEnd - 1;
        for (let edge = first[stack[top]], last = end[stack[top]]; edge < last; edge++) {
          const other = head[edge];
          if (rank[other] <= furthest || seen[other] === stamp || flow[edge] === capacity[edge]) continue;
          furthest = rank[other];
          next = edge;
        }
        if (next < 0) {
          top--;
          continue;
        }
        path[top] = next;
        if (furthest < firstSink) {
          stack[++top] = head[next];
          seen[head[next]] = stamp;
          reached++;
        } else {
          this.send(top);
          added++;
          top = 0;
        }
      }
    }
    this.reached = reached;
    return added;
  }

  /** Sends one unit along the path, whose last edge is at `top`. */
  private send(top: number): void {
    const { first, head } = this.cells;
    const { flow, flowing, path, stack } = this;
    for (let i = 0; i <= top; i++) {
      let back = first[head[path[i]]];
      while (head[back] !== stack[i]) back++;
      flow[path[i]]++;
      flow[back]--;
      flowing.push(path[i]);
      flowing.push(back);
    }
  }

  /** Marks the vertices from which more could flow to the sinks, and returns how many they are. */
  private reachBack(order: Int32Array, firstSink: number, to: number): number {
    const { first, end, head, capacity } = this.cells;
    const { seen, stack, flow } = this;
    const stamp = ++this.stamp;
    let count = 0;
    for (let i = firstSink; i < to; i++) {
      seen[order[i]] = stamp;
      stack[count++] = order[i];
    }
    for (let i = 0; i < count; i++) {
      for (let edge = first[stack[i]], last = end[stack[i]]; edge < last; edge++) {
        if (seen[head[edge]] === stamp || flow[edge] === -capacity[edge]) continue;
        seen[head[edge]] = stamp;
        stack[count++] = head[edge];
      }
    }
    return count;
  }
}
