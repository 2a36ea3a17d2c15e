// The part of a customizable contraction hierarchy that holds for any costs: Dibbelt, Strasser and Wagner, 2016. Its
// shortcuts are laid out as the dense fronts of Duff and Reid, "The Multifrontal Solution of Indefinite Sparse Symmetric
// Linear Equations", 1983.

import { sharedCopy } from '../../base/arrays.js';
import type { Adjacency } from '../../map/network.js';
import { FORWARD } from '../search.js';
import { type Separators, sizeOf } from './separators.js';

/**
 * The *boundary* of a cell in one direction: forward, the states outside it that its arcs lead to, and backward, those whose
 * arcs lead in. A separator's *front* is its own states, and then its cell's boundary. A *position* is a place in that list.
 */
export interface Boundaries {
  /** The boundary of x is the items from `first[x]` up to `first[x + 1]`. */
  first: Int32Array;
  /** Each item's position in the front of its separator's parent. */
  position: Uint16Array;
  /** For each state in turn, the separator and the position at which a sweep starts from it. -1 if no arc enters it. */
  starts: Int32Array;
}

/**
 * A separator's *shortcuts* are a matrix, with a row for each position of its backward front and a column for each of its
 * forward one. Each is the cheapest way between those two states through the separator's cell.
 */
export interface Dissection extends Separators {
  /** By direction. */
  boundaries: Boundaries[];
  /** Each arc belongs to the lower separator of its ends. Those of x are `arcs[firstArc[x]]` up to `arcs[firstArc[x + 1]]`. */
  firstArc: Int32Array;
  arcs: Int32Array;
  /** For each of `arcs`, its place in that separator's matrix. */
  slots: Int32Array;
  /** Shortcuts are numbered by separator and by place, after the graph's arcs. */
  firstShortcut: Int32Array;
  /** Ascending, the separators whose cells are *regions*: cells that part the whole graph, but for the separators above them. */
  regions: Int32Array;
}

/** So that a position fits 16 bits, and a front a few hundred megabytes. */
export const LARGEST_FRONT = 8192;

/** How many doubles a row of so many takes. The kernels read them in pairs. */
export function padded(length: number): number {
  return (length + 1) & ~1;
}

export function lengthOf({ first }: Boundaries, separator: number): number {
  return first[separator + 1] - first[separator];
}

/** The length of a row of a separator's shortcuts. */
export function widthOf(dissection: Dissection, separator: number): number {
  return padded(sizeOf(dissection, separator) + lengthOf(dissection.boundaries[FORWARD], separator));
}

/** The shortcut from one of a separator's own states to a position of its front, or backward the other way. */
export function shortcutAt(
  dissection: Dissection,
  direction: number,
  separator: number,
  own: number,
  other: number,
): number {
  const width = widthOf(dissection, separator);
  return dissection.firstShortcut[separator] + (direction === FORWARD ? own * width + other : other * width + own);
}

/** The dissection of `whole`, for a graph that has its nodes and only some of its arcs. */
export function withoutClosedArcs(dissection: Dissection, whole: Adjacency, graph: Adjacency): Dissection {
  const closedCount = whole.head.length - graph.head.length;
  if (closedCount === 0) return dissection;
  const numberOf = new Int32Array(whole.head.length);
  for (let node = 0; node + 1 < whole.firstOut.length; node++)
    for (let arc = whole.firstOut[node], open = graph.firstOut[node]; arc < whole.firstOut[node + 1]; arc++)
      numberOf[arc] = open < graph.firstOut[node + 1] && graph.head[open] === whole.head[arc] ? open++ : -1;
  const [firstArc, arcs, slots, firstShortcut] = [
    dissection.firstArc,
    dissection.arcs,
    dissection.slots,
    dissection.firstShortcut,
  ].map((array) => sharedCopy(array));
  let count = 0;
  for (let separator = 0; separator + 1 < firstArc.length; separator++) {
    for (let i = dissection.firstArc[separator]; i < dissection.firstArc[separator + 1]; i++) {
      if (numberOf[arcs[i]] < 0) continue;
      slots[count] = slots[i];
      arcs[count++] = numberOf[arcs[i]];
    }
    firstArc[separator + 1] = count;
  }
  for (let separator = 0; separator < firstShortcut.length; separator++) firstShortcut[separator] -= closedCount;
  return { ...dissection, firstArc, arcs, slots, firstShortcut };
}
