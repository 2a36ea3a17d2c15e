import { shared } from '../arrays.js';
import type { Graph } from '../graph.js';
import { lineOf } from '../lines.js';
import { groupBy } from '../network.js';
import type { Streets } from './streets.js';

/** A strongly connected part with fewer vertices than this is a fragment, unless it is the largest that holds an edge. */
const LEAST_VERTICES = 1000;

/** A route can lead from here to a part that is no fragment, or from such a part to here. */
export const LEADS_OUT = 1;
export const LEADS_IN = 2;

/** Those two flags for each strongly connected component. Where no part holds an edge, all have both. */
export function labelFragments(graph: Graph, { table, forward }: Streets): Uint8Array {
  const { component, island } = graph.reach;
  const { first, members } = groupBy(component, island.length);
  const vertices = new Int32Array(island.length);
  for (let street = 0; street < forward.length; street++) {
    const row = forward[street];
    const part = component[table.tail[row]];
    if (part !== component[table.head[row]]) continue;
    vertices[part] ||= first[part + 1] - first[part];
    if (table.shapes) vertices[part] += lineOf(graph, table, row).length / 2 - 2;
  }
  const most = vertices.reduce((a, b) => Math.max(a, b));
  const flags = shared(Uint8Array, island.length);
  for (let part = 0; part < flags.length; part++)
    if (vertices[part] >= Math.min(most, LEAST_VERTICES)) flags[part] = LEADS_OUT | LEADS_IN;

  // An arc never leads to a higher component, so one pass in each direction is enough.
  const { firstOut, head } = graph;
  for (let i = 0; i < members.length; i++) {
    for (let arc = firstOut[members[i]]; arc < firstOut[members[i] + 1]; arc++)
      flags[component[members[i]]] |= flags[component[head[arc]]] & LEADS_OUT;
  }
  for (let i = members.length - 1; i >= 0; i--) {
    for (let arc = firstOut[members[i]]; arc < firstOut[members[i] + 1]; arc++)
      flags[component[head[arc]]] |= flags[component[members[i]]] & LEADS_IN;
  }
  return flags;
}
