// Dibbelt, Strasser and Wagner, "Customizable Contraction Hierarchies", 2016.
import { IntList, shared, sharedCopy } from '../../base/arrays.js';
import { findArc, groupBy, groupStarts } from '../../map/network.js';
import { type Graph, rowCosts } from '../../map/roads/graph.js';
import { type Links, linksOf } from '../../map/roads/links.js';
import type { ChordalGraph } from './elimination.js';

/** A chordal graph with a map's costs. Each arc has two *slots*: its own number going up, and that plus the number of arcs going down. */
export interface CustomizableHierarchy extends ChordalGraph {
  /** By slot: the cheapest way between its ends through lower vertices. */
  weight: Float64Array;
  links: Pick<Links, 'row' | 'extra'>;
  /** Each link's slot, or the number of slots for a loop. */
  slotOf: Int32Array;
  /** Slot s has the links `inSlot[firstInSlot[s]]` up to `inSlot[firstInSlot[s + 1]]`. */
  firstInSlot: Int32Array;
  inSlot: Int32Array;
  /** Row r has the links from `firstOfRow[r]` up to `firstOfRow[r + 1]`. */
  firstOfRow: Int32Array;
}

/** Costs must not be negative. */
export function customize(graph: Graph, chordal: ChordalGraph): CustomizableHierarchy {
  const { tail, head, row, extra } = linksOf(graph);
  const { vertexOf } = chordal;
  const arcCount = chordal.head.length;
  const slotOf = shared(Int32Array, row.length);
  for (let link = 0; link < row.length; link++) {
    const from = vertexOf[tail[link]];
    const to = vertexOf[head[link]];
    slotOf[link] =
      from === to ? 2 * arcCount : from < to ? findArc(chordal, from, to) : arcCount + findArc(chordal, to, from);
  }
  const { first, members } = groupBy(slotOf, 2 * arcCount + 1);
  const costs = rowCosts(graph);
  const hierarchy = {
    ...chordal,
    weight: shared(Float64Array, 2 * arcCount),
    links: { row, extra },
    slotOf,
    firstInSlot: first,
    inSlot: sharedCopy(members),
    firstOfRow: groupStarts(row, costs.length),
  };
  const customization = new Customization(hierarchy, costs, hierarchy.weight);
  customization.markAll();
  customization.update();
  return hierarchy;
}

/** Keeps `weight` true to the costs of the rows, by redoing only the vertices that a change can reach. */
export class Customization {
  /** The slots that the last update changed. */
  readonly changed = new IntList();
  private readonly isStale: Uint8Array;
  /** By vertex: the best ways up to it from the vertex in hand, and down from it. */
  private readonly up: Float64Array;
  private readonly down: Float64Array;

  constructor(
    private readonly hierarchy: CustomizableHierarchy,
    private readonly costs: Float64Array,
    private readonly weight: Float64Array,
  ) {
    this.isStale = new Uint8Array(hierarchy.vertexOf.length);
    [this.up, this.down] = [0, 1].map(() => new Float64Array(hierarchy.vertexOf.length));
  }

  markAll(): void {
    this.isStale.fill(1);
  }

  markRow(row: number): void {
    const { firstOfRow, slotOf, tail } = this.hierarchy;
    for (let link = firstOfRow[row]; link < firstOfRow[row + 1]; link++)
      if (slotOf[link] < 2 * tail.length) this.isStale[tail[slotOf[link] % tail.length]] = 1;
  }

  update(): void {
    const { isStale } = this;
    this.changed.length = 0;
    for (let vertex = isStale.indexOf(1); vertex >= 0; vertex = isStale.indexOf(1, vertex)) this.updateVertex(vertex);
  }

  /** Each of its arcs costs as its cheapest link, or as the way round a *lower triangle*: down to a vertex, and up again. */
  private updateVertex(vertex: number): void {
    const { weight, up, down, isStale, changed, costs } = this;
    const { firstOut, head, tail, firstIn, arcIn, firstInSlot, inSlot, links } = this.hierarchy;
    const arcCount = head.length;
    const first = firstOut[vertex];
    const end = firstOut[vertex + 1];
    isStale[vertex] = 0;
    for (let side = 0; side < 2; side++) {
      const best = side === 0 ? up : down;
      for (let arc = first, slot = first + side * arcCount; arc < end; arc++, slot++) {
        let least = Infinity;
        for (let i = firstInSlot[slot]; i < firstInSlot[slot + 1]; i++)
          least = Math.min(least, costs[links.row[inSlot[i]]] + (links.extra ? links.extra[inSlot[i]] : 0));
        best[head[arc]] = least;
      }
    }
    for (let i = firstIn[vertex]; i < firstIn[vertex + 1]; i++) {
      const lower = arcIn[i];
      const rise = weight[lower];
      const descent = weight[arcCount + lower];
      for (let arc = lower + 1, last = firstOut[tail[lower] + 1]; arc < last; arc++) {
        const other = head[arc];
        if (descent + weight[arc] < up[other]) up[other] = descent + weight[arc];
        if (weight[arcCount + arc] + rise < down[other]) down[other] = weight[arcCount + arc] + rise;
      }
    }
    let highest = -1;
    for (let arc = first; arc < end; arc++) {
      if (up[head[arc]] !== weight[arc]) {
        weight[arc] = up[head[arc]];
        changed.push(arc);
        highest = arc;
      }
      if (down[head[arc]] !== weight[arcCount + arc]) {
        weight[arcCount + arc] = down[head[arc]];
        changed.push(arcCount + arc);
        highest = arc;
      }
    }
    // An arc is a side of a lower triangle for those between its head and each other head, which belong to the lower of the two.
    for (let arc = first; arc <= highest; arc++) isStale[head[arc]] = 1;
  }
}

/**
 * Moves the flow on each slot down to the rows that it stands for. `flows` is by *part*: the rows, and then the slots.
 * Returns each part that got a flow, and beside it the part that it came from.
 */
export function spreadFlows(
  hierarchy: CustomizableHierarchy,
  costs: Float64Array,
  flows: Float64Array,
): { parts: Int32Array; wholes: Int32Array } {
  const { firstOut, head, tail, firstIn, arcIn, firstInSlot, inSlot, links, weight } = hierarchy;
  const arcCount = head.length;
  const ofSlot = flows.subarray(costs.length);
  const [parts, wholes] = [new IntList(), new IntList()];
  const pass = (slot: number, part: number): void => {
    flows[part] += ofSlot[slot];
    parts.push(part);
    wholes.push(costs.length + slot);
  };
  const spread = (arc: number, isDown: boolean): void => {
    const slot = isDown ? arcCount + arc : arc;
    for (let i = firstInSlot[slot]; i < firstInSlot[slot + 1]; i++) {
      const row = links.row[inSlot[i]];
      if (costs[row] + (links.extra?.[inSlot[i]] ?? 0) !== weight[slot]) continue;
      pass(slot, row);
      return;
    }
    for (let i = firstIn[tail[arc]]; i < firstIn[tail[arc] + 1]; i++) {
      const near = arcIn[i];
      const far = findArc({ firstOut, head }, tail[near], head[arc]);
      const [descent, rise] = isDown ? [arcCount + far, near] : [arcCount + near, far];
      if (head[far] !== head[arc] || weight[descent] + weight[rise] !== weight[slot]) continue;
      pass(slot, costs.length + descent);
      pass(slot, costs.length + rise);
      return;
    }
  };
  for (let arc = arcCount - 1; arc >= 0; arc--) {
    if (ofSlot[arc] > 0) spread(arc, false);
    if (ofSlot[arcCount + arc] > 0) spread(arc, true);
  }
  return { parts: parts.view(), wholes: wholes.view() };
}
