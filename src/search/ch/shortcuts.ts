// A shortcut stands for two arcs that are both stored at its middle node, which has a higher number than either end.
import { shared } from '../../base/arrays.js';
import { findArc } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import type { Hierarchy } from './hierarchy.js';

/** A number for each arc of a hierarchy, in its direction of travel. */
export interface ByShortcut {
  up: Float64Array;
  down: Float64Array;
}

/** The sum along each arc of the hierarchy, of a value for each arc of the graph. */
export function sumShortcuts(graph: Graph, hierarchy: Hierarchy, ofArcs: Float64Array): ByShortcut {
  const sums = {
    up: shared(Float64Array, hierarchy.up.head.length),
    down: shared(Float64Array, hierarchy.down.head.length),
  };
  for (let vertex = hierarchy.nodeAt.length - 1; vertex >= 0; vertex--) {
    forEachArcAt(graph, hierarchy, vertex, sums, (own, arc, first, second) => {
      own[arc] = second < 0 ? ofArcs[first] : sums.down[first] + sums.up[second];
    });
  }
  return sums;
}

/** Passes the flow on each shortcut on to its halves, until all of it is on the graph's own arcs. */
export function spreadShortcuts(
  graph: Graph,
  hierarchy: Hierarchy,
  flows: ByShortcut,
  add: (arc: number, flow: number) => void,
): void {
  for (let vertex = 0; vertex < hierarchy.nodeAt.length; vertex++) {
    forEachArcAt(graph, hierarchy, vertex, flows, (own, arc, first, second) => {
      if (own[arc] === 0) return;
      if (second < 0) add(first, own[arc]);
      else {
        flows.down[first] += own[arc];
        flows.up[second] += own[arc];
      }
    });
  }
}

/** A shortcut goes down its `first` half and up its `second`. Any other arc is the graph's arc `first`, and `second` is -1. */
function forEachArcAt(
  graph: Graph,
  { up, down, nodeAt }: Hierarchy,
  vertex: number,
  values: ByShortcut,
  visit: (own: Float64Array, arc: number, first: number, second: number) => void,
): void {
  for (let isUp = 0; isUp < 2; isUp++) {
    const { firstOut, head, middle } = isUp ? up : down;
    const own = isUp ? values.up : values.down;
    for (let arc = firstOut[vertex]; arc < firstOut[vertex + 1]; arc++) {
      const from = isUp ? vertex : head[arc];
      const to = isUp ? head[arc] : vertex;
      if (middle[arc] < 0) visit(own, arc, findArc(graph, nodeAt[from], nodeAt[to]), -1);
      else visit(own, arc, findArc(down, middle[arc], from), findArc(up, middle[arc], to));
    }
  }
}
