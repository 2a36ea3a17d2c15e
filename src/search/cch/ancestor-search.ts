// The elimination tree search of Dibbelt, Strasser and Wagner, "Customizable Contraction Hierarchies", 2016.
import { IntList } from '../../base/arrays.js';
import { findArc } from '../../map/network.js';
import type { Seeds } from '../../map/seeds.js';
import type { ChordalGraph } from './elimination.js';
import type { TopDistances } from './top-distances.js';

/** All that an upward search can reach are the ancestors of its seeds, so it needs no queue. */
export class AncestorSearch {
  readonly distance: Float64Array;
  /** Each before its parent, if read from the end. */
  readonly ancestors = new IntList();
  /** The top vertices that were reached. They are not among the `ancestors`. */
  readonly exits = new IntList();
  private readonly isListed: Uint8Array;

  /** `weight` is that of the graph's arcs in one direction. */
  constructor(
    private readonly graph: ChordalGraph,
    private readonly weight: Float64Array,
  ) {
    this.distance = new Float64Array(graph.vertexOf.length).fill(Infinity);
    this.isListed = new Uint8Array(graph.vertexOf.length);
  }

  /** The search goes no further than the vertices of `top`. */
  search({ count, nodes, offsets }: Seeds, top?: TopDistances): void {
    const { distance, ancestors, weight } = this;
    const { vertexOf, firstOut, head } = this.graph;
    this.clear(ancestors);
    this.clear(this.exits);
    for (let i = 0; i < count; i++) {
      distance[vertexOf[nodes[i]]] = offsets[i];
      this.listAncestors(vertexOf[nodes[i]], top);
    }
    for (let i = ancestors.length - 1; i >= 0; i--) {
      const vertex = ancestors.items[i];
      const own = distance[vertex];
      if (own === Infinity) continue;
      for (let arc = firstOut[vertex], end = firstOut[vertex + 1]; arc < end; arc++) {
        const offer = own + weight[arc];
        if (offer < distance[head[arc]]) distance[head[arc]] = offer;
      }
    }
  }

  /** Appends each arc on the way down from `top`, plus `base`, and returns the vertex of the seed where that ends. */
  trace(top: number, arcs: IntList, base: number): number {
    const { distance, ancestors, graph, weight } = this;
    let vertex = top;
    for (let i = 0; i < ancestors.length; i++) {
      const lower = ancestors.items[i];
      if (lower >= vertex || distance[lower] > distance[vertex]) continue;
      const arc = findArc(graph, lower, vertex);
      if (graph.tail[arc] !== lower || graph.head[arc] !== vertex || distance[lower] + weight[arc] !== distance[vertex])
        continue;
      arcs.push(base + arc);
      vertex = lower;
    }
    return vertex;
  }

  private clear(vertices: IntList): void {
    for (let i = 0; i < vertices.length; i++) {
      this.distance[vertices.items[i]] = Infinity;
      this.isListed[vertices.items[i]] = 0;
    }
    vertices.length = 0;
  }

  private listAncestors(seed: number, top?: TopDistances): void {
    const { ancestors, isListed } = this;
    const { firstOut, head } = this.graph;
    const from = ancestors.length;
    let vertex = seed;
    while (isListed[vertex] === 0 && !top?.holds(vertex)) {
      isListed[vertex] = 1;
      ancestors.push(vertex);
      if (firstOut[vertex] < firstOut[vertex + 1]) vertex = head[firstOut[vertex]];
    }
    if (top?.holds(vertex)) {
      this.addExit(vertex);
      // Each head of a vertex, but for its parent, is a head of that parent too.
      if (ancestors.length > from) {
        const last = ancestors.items[ancestors.length - 1];
        for (let arc = firstOut[last]; arc < firstOut[last + 1]; arc++) this.addExit(head[arc]);
      }
    }
    ancestors.view().subarray(from).reverse();
  }

  private addExit(vertex: number): void {
    if (this.isListed[vertex] === 0) this.exits.push(vertex);
    this.isListed[vertex] = 1;
  }
}
