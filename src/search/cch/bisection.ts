// Inertial flow: Schild and Sommer, "On Balanced Separators in Road Networks", 2015. The axes here come from counting edges
// to four far vertices of the cell, so a graph needs no coordinates.

import type { CellGraph } from './min-cut.js';
import { MinCut } from './min-cut.js';

/** All its arrays are shared. Threads work on separate cells, and so on separate ranges of them. */
export interface BisectionWorkload extends CellGraph {
  kind: 'bisection';
  /** The cluster that each vertex is. Vertices are renumbered at every cut. */
  clusterAt: Int32Array;
  /** Where each cell is cut, in preorder. A cell of n vertices and all within it take n - 1 places. */
  cuts: Int32Array;
  mostEdges: number;
}

export interface Cell {
  from: number;
  to: number;
  /** The cell's place in `cuts`. */
  slot: number;
  /** Whether it is to be cut down to single vertices, or only once. */
  isWhole: boolean;
}

/** A cell with fewer vertices is cut along one axis, and not four. */
const LEAST_FOR_FOUR_AXES = 24;

class Bisection {
  private readonly cut: MinCut;
  /** The numbers of edges from each of the four far vertices. */
  private readonly hops: Int32Array[];
  private readonly order: Int32Array;
  private readonly rank: Int32Array;
  private readonly counts: Int32Array;
  private readonly copy: CellGraph & { clusterAt: Int32Array };

  constructor(private readonly cells: BisectionWorkload) {
    const count = cells.end.length;
    const vertices = (): Int32Array => new Int32Array(count);
    this.cut = new MinCut(cells, cells.mostEdges);
    this.hops = [vertices(), vertices(), vertices(), vertices()];
    [this.order, this.rank] = [vertices(), vertices()];
    this.counts = new Int32Array(4 * count + 2);
    const [head, capacity] = [new Int32Array(cells.head.length), new Int32Array(cells.head.length)];
    this.copy = { first: vertices(), end: vertices(), clusterAt: vertices(), head, capacity };
  }

  /** Returns false if some cell has no cut of `mostEdges` or fewer. */
  answer({ from, to, slot, isWhole }: Cell): boolean {
    return this.dissect(from, to, slot, isWhole);
  }

  private dissect(from: number, to: number, slot: number, isWhole: boolean): boolean {
    if (to - from === 1) return true;
    if (to - from > 2 && !this.findCut(from, to)) return false;
    const middle = to - from > 2 ? this.separate(from, to) : from + 1;
    this.cells.cuts[slot] = middle;
    return (
      !isWhole || (this.dissect(from, middle, slot + 1, true) && this.dissect(middle, to, slot + middle - from, true))
    );
  }

  private findCut(from: number, to: number): boolean {
    const { cut, order } = this;
    const [a, b, c, d] = this.hops;
    a.fill(-1, from, to);
    if (this.explore(from, a, from) < to) {
      this.cutBetweenIslands(from, to);
      return true;
    }
    cut.score = Infinity;
    this.measureFrom(order[to - 1], b, from, to);
    if (to - from < LEAST_FOR_FOUR_AXES) this.tryAxis(from, to, 1, 0);
    else {
      // Each of the other two is as far as can be from those before it.
      d.fill(0, from, to);
      this.measureFrom(this.furthest(from, to, d), c, from, to);
      this.measureFrom(this.furthest(from, to, c), d, from, to);
      this.tryAxis(from, to, 1, 0);
      this.tryAxis(from, to, 0, 1);
      this.tryAxis(from, to, 1, 1);
      this.tryAxis(from, to, 1, -1);
    }
    return cut.score < Infinity;
  }

  private measureFrom(source: number, hops: Int32Array, from: number, to: number): void {
    for (let vertex = from; vertex < to; vertex++) hops[vertex] = -1;
    this.explore(source, hops, from);
  }

  /** A breadth-first search of the vertices whose `hops` are -1. It lists them in `order` from `at` on, and returns the end. */
  private explore(source: number, hops: Int32Array, at: number): number {
    const { first, end, head } = this.cells;
    const { order } = this;
    let listed = at + 1;
    order[at] = source;
    hops[source] = 0;
    for (let i = at; i < listed; i++) {
      const vertex = order[i];
      for (let edge = first[vertex], last = end[vertex]; edge < last; edge++) {
        if (hops[head[edge]] >= 0) continue;
        hops[head[edge]] = hops[vertex] + 1;
        order[listed++] = head[edge];
      }
    }
    return listed;
  }

  private furthest(from: number, to: number, third: Int32Array): number {
    const [a, b] = this.hops;
    let best = from;
    let most = -1;
    for (let vertex = from; vertex < to; vertex++) {
      const distance = Math.min(a[vertex], b[vertex]) + third[vertex];
      if (distance <= most) continue;
      most = distance;
      best = vertex;
    }
    return best;
  }

  /** Sorts the cell along a direction by counting, and cuts across that. */
  private tryAxis(from: number, to: number, along: number, across: number): void {
    const { order, rank, counts } = this;
    const [a, b, c, d] = this.hops;
    let least = 0;
    let most = 0;
    for (let vertex = from; vertex < to; vertex++) {
      const key = along * (a[vertex] - b[vertex]) + across * (c[vertex] - d[vertex]);
      rank[vertex] = key;
      if (key < least) least = key;
      if (key > most) most = key;
    }
    for (let key = 0; key <= most - least + 1; key++) counts[key] = 0;
    for (let vertex = from; vertex < to; vertex++) counts[rank[vertex] - least + 1]++;
    for (let key = 0; key < most - least; key++) counts[key + 1] += counts[key];
    for (let vertex = from; vertex < to; vertex++) {
      rank[vertex] = from + counts[rank[vertex] - least]++;
      order[rank[vertex]] = vertex;
    }
    this.cut.tryOrder(from, to, order, rank);
  }

  /** Islands go to the first side until it has half the vertices. The last one never does. */
  private cutBetweenIslands(from: number, to: number): void {
    const { order } = this;
    const [hops] = this.hops;
    hops.fill(-1, from, to);
    let taken = from;
    for (let vertex = from; 2 * taken < from + to; vertex++) {
      if (hops[vertex] >= 0) continue;
      const listed = this.explore(vertex, hops, taken);
      if (listed === to) break;
      taken = listed;
    }
    this.cut.side.fill(0, from, to);
    for (let i = from; i < taken; i++) this.cut.side[order[i]] = 1;
    for (let vertex = from; vertex < to; vertex++) order[vertex] = vertex;
  }

  /**
   * Renumbers the cell so that the first side comes first, and drops the edges that are cut. Each side stays in `order`, so its
   * first vertex lies at its rim. Returns where the second side starts.
   */
  private separate(from: number, to: number): number {
    const { cells, copy, order, rank: numberOf } = this;
    const { side } = this.cut;
    let middle = from;
    for (let vertex = from; vertex < to; vertex++) middle += side[vertex];
    const [vertexAt] = this.hops;
    for (let i = from, low = from, high = middle; i < to; i++) {
      numberOf[order[i]] = side[order[i]] === 1 ? low++ : high++;
      vertexAt[numberOf[order[i]]] = order[i];
    }

    const firstEdge = cells.first[from];
    let used = firstEdge;
    for (let place = from; place < to; place++) {
      const vertex = vertexAt[place];
      copy.clusterAt[place] = cells.clusterAt[vertex];
      copy.first[place] = used;
      for (let edge = cells.first[vertex], last = cells.end[vertex]; edge < last; edge++) {
        if (side[cells.head[edge]] !== side[vertex]) continue;
        copy.head[used] = numberOf[cells.head[edge]];
        copy.capacity[used++] = cells.capacity[edge];
      }
      copy.end[place] = used;
    }
    for (let place = from; place < to; place++) {
      cells.clusterAt[place] = copy.clusterAt[place];
      cells.first[place] = copy.first[place];
      cells.end[place] = copy.end[place];
    }
    for (let edge = firstEdge; edge < used; edge++) {
      cells.head[edge] = copy.head[edge];
      cells.capacity[edge] = copy.capacity[edge];
    }
    return middle;
  }
}

/**
 * The first cell is the largest, so V8 would compile each function before it has seen its end, and then fall back from that
 * code in thousands of later calls. A small graph first shows it every branch.
 */
export function bisectionOf(workload: BisectionWorkload): Bisection {
  const [count, steps] = [300, [-17, -1, 1, 17]];
  const first = new Int32Array(count + 1).map((_, vertex) => vertex * steps.length);
  const head = new Int32Array(first[count]).map((_, edge) => ((edge >> 2) + steps[edge & 3] + count) % count);
  const [clusterAt, cuts, capacity] = [count, count, head.length].map((length) => new Int32Array(length).fill(1));
  const small = { ...workload, first, end: first.slice(1), head, capacity, clusterAt, cuts, mostEdges: count };
  new Bisection(small).answer({ from: 0, to: count, slot: 0, isWhole: true });
  return new Bisection(workload);
}

export const bisectionKind = { attach: async (workload: BisectionWorkload) => bisectionOf(workload) };
