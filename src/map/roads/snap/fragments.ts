import { shared, sharedCopy } from '../../../base/arrays.js';
import { FROM_CORE, spreadCoreFlags, TO_CORE } from '../../islands.js';
import { groupBy } from '../../network.js';
import { AT_NODE, type Spot } from '../../spot.js';
import type { Streets } from '../edge-table.js';
import { type Graph, lineOf } from '../graph.js';

/** A strongly connected part with fewer vertices than this is a fragment, unless it is the largest that holds an edge. */
const LEAST_VERTICES = 1000;

/** A route can lead from here to a part that is no fragment, or from such a part to here. */
export const LEADS_OUT = TO_CORE;
export const LEADS_IN = FROM_CORE;

/** `LEADS_OUT` and `LEADS_IN` for the spots at each node, and for those along each street. Where no part holds an edge, all have both. */
export interface Fragments {
  ofNode: Uint8Array;
  ofStreet: Uint8Array;
  /** The same for each strongly connected component. */
  ofPart: Uint8Array;
}

/** Whether a route that has `spot` in this role can join it only to fragments. */
export function isConfined({ ofNode, ofStreet }: Fragments, { node, street }: Spot, role: number): boolean {
  return node >= 0 && ((street === AT_NODE ? ofNode[node] : ofStreet[street]) & role) === 0;
}

export function labelFragments(graph: Graph, streets: Streets): Fragments {
  const { reach, turns, nodeCount } = graph;
  const { component } = reach;
  const { table, forward, backward } = streets;
  const { members } = groupBy(component, reach.island.length);
  const arrival = turns?.arrival ?? table.head;
  /** The nodes from which a route can enter `row` are `from[firstEntry(row)]` up to `from[firstEntry(row + 1)]`. */
  const from = turns?.from ?? table.tail;
  const firstEntry = (row: number): number => (turns ? turns.firstTurn[row] : row);
  const partHolding = (row: number): number => {
    for (let at = firstEntry(row); row >= 0 && at < firstEntry(row + 1); at++)
      if (component[from[at]] === component[arrival[row]]) return component[arrival[row]];
    return -1;
  };

  const nodeCounts = countNodes(graph, members);
  const vertices = new Int32Array(nodeCounts.length);
  const addStreet = (part: number, street: number): void => {
    vertices[part] ||= nodeCounts[part];
    if (table.shapes && vertices[part] < LEAST_VERTICES)
      vertices[part] += lineOf(graph, table, forward[street]).length / 2 - 2;
  };
  for (let street = 0; street < forward.length; street++) {
    // Turn rules can put the two directions of a street into different parts.
    const one = partHolding(forward[street]);
    const other = partHolding(backward[street]);
    if (one >= 0) addStreet(one, street);
    if (other >= 0 && other !== one) addStreet(other, street);
  }
  const most = vertices.reduce((a, b) => Math.max(a, b));
  const flags = new Uint8Array(vertices.length);
  for (let part = 0; part < flags.length; part++)
    if (vertices[part] >= Math.min(most, LEAST_VERTICES)) flags[part] = LEADS_OUT | LEADS_IN;
  spreadCoreFlags(graph, component, members, flags);

  const [ofNode, ofStreet] = [shared(Uint8Array, nodeCount), shared(Uint8Array, forward.length)];
  for (let node = 0; node < nodeCount; node++) {
    ofNode[node] |= flags[component[node]];
    if (turns) ofNode[turns.original[node]] |= flags[component[node]] & LEADS_IN;
  }
  for (const rows of [forward, backward]) {
    for (let street = 0; street < rows.length; street++) {
      const row = rows[street];
      if (row < 0) continue;
      ofStreet[street] |= flags[component[arrival[row]]] & LEADS_OUT;
      for (let at = firstEntry(row); at < firstEntry(row + 1); at++)
        ofStreet[street] |= flags[component[from[at]]] & LEADS_IN;
    }
  }
  return { ofNode, ofStreet, ofPart: sharedCopy(flags) };
}

/** How many of the input's nodes each component has a state of. `members` are the states, sorted by component. */
function countNodes({ reach, turns, nodeCount }: Graph, members: Int32Array): Int32Array {
  const counts = new Int32Array(reach.island.length);
  const lastPart = new Int32Array(nodeCount).fill(-1);
  for (let i = 0; i < members.length; i++) {
    const part = reach.component[members[i]];
    const node = turns ? turns.original[members[i]] : members[i];
    if (lastPart[node] !== part) counts[part]++;
    lastPart[node] = part;
  }
  return counts;
}
