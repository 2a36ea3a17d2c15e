// The elimination tree query of Dibbelt, Strasser and Wagner, "Customizable Contraction Hierarchies", 2016.
import type { IntList } from '../../base/arrays.js';
import type { Seeds } from '../../map/seeds.js';
import { AncestorSearch } from './ancestor-search.js';
import type { ChordalGraph } from './elimination.js';
import type { TopDistances } from './top-distances.js';

export class CchQuery {
  private readonly forward: AncestorSearch;
  private readonly backward: AncestorSearch;
  private meeting = 0;

  /** `weight` is by slot. */
  constructor(
    private readonly graph: ChordalGraph,
    weight: Float64Array,
  ) {
    this.forward = new AncestorSearch(graph, weight);
    this.backward = new AncestorSearch(graph, weight.subarray(graph.head.length));
  }

  /** `top` must be for the same weights. A route that is found with it cannot be traced. */
  costBetween(from: Seeds, to: Seeds, top?: TopDistances): number {
    const { forward, backward } = this;
    forward.search(from, top);
    backward.search(to, top);
    let best = Infinity;
    for (let i = 0; i < forward.ancestors.length; i++) {
      const vertex = forward.ancestors.items[i];
      if (forward.distance[vertex] + backward.distance[vertex] >= best) continue;
      best = forward.distance[vertex] + backward.distance[vertex];
      this.meeting = vertex;
    }
    return top ? Math.min(best, this.costByTable(top)) : best;
  }

  /** Appends the slots of the last route, each plus `base`, and returns the vertices of the two seeds that it joins. */
  trace(slots: IntList, base: number): [start: number, goal: number] {
    return [
      this.forward.trace(this.meeting, slots, base),
      this.backward.trace(this.meeting, slots, base + this.graph.head.length),
    ];
  }

  private costByTable({ size, placeOf, table }: TopDistances): number {
    const { forward, backward } = this;
    const { items: entries, length: entryCount } = backward.exits;
    let best = Infinity;
    for (let i = 0; i < forward.exits.length; i++) {
      const toExit = forward.distance[forward.exits.items[i]];
      if (toExit >= best) continue;
      for (let j = 0, row = placeOf[forward.exits.items[i]] * size; j < entryCount; j++) {
        const length = toExit + table[row + placeOf[entries[j]]] + backward.distance[entries[j]];
        if (length < best) best = length;
      }
    }
    return best;
  }
}
