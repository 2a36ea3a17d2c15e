// Most of OpenStreetMap's nodes only give a street its shape. They are left out of the graph that is searched, and a
// route to or from one is a route to a spot on its edge.

import { type IntList, lastAtMost, shared } from '../../base/arrays.js';
import type { Ids } from '../../base/ids.js';
import { AT_NODE, type Spot } from '../spot.js';
import type { EdgeTable, InnerNodes, Shapes } from './edge-table.js';
import type { Graph } from './graph.js';
import { SAME_SHARE } from './segments.js';
import { findStreets } from './snap/streets.js';

type Table = EdgeTable & { edge: Int32Array; shapes: Shapes };

export function withStreets(graph: Graph, ids: Ids, share: Float64Array): InnerNodes {
  const { edge, shapes } = graph.edges as Table;
  const streets = findStreets(graph, true);
  const streetOf = shared(Int32Array, shapes.first.length);
  for (let street = 0; street < streets.forward.length; street++) streetOf[edge[streets.forward[street]] >> 1] = street;
  return { ids, share, streets, streetOf };
}

/** The edge that an inner node lies on. */
export function edgeOfInner({ first }: Shapes, index: number): number {
  return lastAtMost(first, index);
}

/** An edge with inner nodes has one row or two, side by side. `edge` is that column of the table. */
export function rowsOfEdge(edge: Int32Array, wanted: number): Int32Array {
  const last = lastAtMost(edge, 2 * wanted + 1);
  return Int32Array.of(last - 1, last).filter((row) => row >= 0 && edge[row] >> 1 === wanted);
}

export function spotOfInner(graph: Graph, place: number, spot: Spot): Spot {
  const { share, streets, streetOf } = graph.inner as InnerNodes;
  const { tail, head, edge, shapes } = graph.edges as Table;
  const index = place - graph.nodeCount;
  const street = streetOf[edgeOfInner(shapes, index)];
  const row = streets.forward[street];
  const along = edge[row] & 1 ? 1 - share[index] : share[index];
  spot.atNode(along > 0.5 ? head[row] : tail[row]);
  spot.street = street;
  spot.share = along;
  return spot;
}

/** The inner node that a spot is at, or else its nearer end. */
export function placeOfSpot(graph: Graph, { node, street, share }: Spot): number {
  if (!graph.inner || street === AT_NODE) return node;
  const { edge, shapes } = graph.edges as Table;
  const directed = edge[graph.inner.streets.forward[street]];
  const along = directed & 1 ? 1 - share : share;
  for (let index = shapes.first[directed >> 1]; index < shapes.first[(directed >> 1) + 1]; index++)
    if (Math.abs(graph.inner.share[index] - along) <= SAME_SHARE) return graph.nodeCount + index;
  return node;
}

/** Appends the inner nodes between two shares of a row, in the row's direction. */
export function listInnerNodes(graph: Graph, row: number, from: number, to: number, places: IntList): void {
  const { share } = graph.inner as InnerNodes;
  const { edge, shapes } = graph.edges as Table;
  const isBackward = (edge[row] & 1) === 1;
  const first = shapes.first[edge[row] >> 1];
  const end = shapes.first[(edge[row] >> 1) + 1];
  for (let i = first; i < end; i++) {
    const index = isBackward ? first + end - 1 - i : i;
    const along = isBackward ? 1 - share[index] : share[index];
    if (along >= from - SAME_SHARE && along <= to + SAME_SHARE) places.push(graph.nodeCount + index);
  }
}
