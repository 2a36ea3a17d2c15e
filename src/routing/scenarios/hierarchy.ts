import { IntList, shared, sharedCopy } from '../../base/arrays.js';
import { findArc, groupBy, groupStarts } from '../../map/network.js';
import { type Graph, rowCosts } from '../../map/roads/graph.js';
import { type Links, linksOf } from '../../map/roads/links.js';
import type { Cch } from '../../search/cch/hierarchy.js';
import { Shortcuts } from '../../search/cch/shortcuts.js';

/** A hierarchy of the unchanged map, and the way from a row of its edge table to the arcs that a change of it can reach. */
export interface ScenarioHierarchy extends Cch {
  links: Pick<Links, 'row' | 'extra'>;
  /** Row r has the links from `firstOfRow[r]` up to `firstOfRow[r + 1]`. */
  firstOfRow: Int32Array;
  /** Each link's arc. For a loop or a closed row it is the number of arcs. */
  arcOf: Int32Array;
  /** The links of which each arc is the cheapest. */
  ofArc: ReturnType<typeof groupBy>;
  /** By arc, or -1 if it belongs to none. */
  separatorOf: Int32Array;
}

export function forScenarios(graph: Graph, cch: Cch): ScenarioHierarchy {
  const { tail, head, row, extra } = linksOf(graph);
  const { firstArc, arcs } = cch.dissection;
  const arcCount = graph.head.length;
  const arcOf = shared(Int32Array, row.length);
  const costs = rowCosts(graph);
  for (let link = 0; link < row.length; link++)
    arcOf[link] =
      tail[link] === head[link] || costs[row[link]] === Infinity ? arcCount : findArc(graph, tail[link], head[link]);
  const separatorOf = shared(Int32Array, arcCount).fill(-1);
  for (let separator = 0; separator + 1 < firstArc.length; separator++)
    for (let i = firstArc[separator]; i < firstArc[separator + 1]; i++) separatorOf[arcs[i]] = separator;
  const { first, members } = groupBy(arcOf, arcCount + 1);
  const firstOfRow = groupStarts(row, rowCosts(graph).length);
  return {
    ...cch,
    links: { row, extra },
    firstOfRow,
    arcOf,
    ofArc: { first, members: sharedCopy(members) },
    separatorOf,
  };
}

/**
 * Moves the flow on each shortcut down to the rows that it stands for. `flows` is by part. Returns each part that got a flow, and
 * beside it the part that it came from.
 */
export function spreadFlows(graph: Graph, cch: Cch, flows: Float64Array): { parts: Int32Array; wholes: Int32Array } {
  const rowCount = rowCosts(graph).length;
  const [parts, wholes] = [new IntList(), new IntList()];
  new Shortcuts(cch).spread(flows.subarray(rowCount), (part, whole) => {
    parts.push(rowCount + part);
    wholes.push(rowCount + whole);
  });
  for (let arc = 0; arc < graph.head.length; arc++) {
    if (flows[rowCount + arc] === 0) continue;
    const row = graph.edges?.rowOfArc[arc] ?? arc;
    flows[row] += flows[rowCount + arc];
    parts.push(row);
    wholes.push(rowCount + arc);
  }
  return { parts: parts.view(), wholes: wholes.view() };
}
