// From a tree over the junctions to a tree of separators over the states. For turns, see Buchhold, Wagner, Zeitz and
// Zündorf, "Customizable Contraction Hierarchies with Turn Costs", 2020.

import { IntList, shared, sharedCopy } from '../../base/arrays.js';
import { inSlices, type Tick } from '../../base/progress.js';
import { groupBy } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import type { JunctionTree } from './coarsen.js';

/**
 * Sets of states in a tree, such that every arc joins a separator to itself or to an ancestor. A separator and all below it
 * are its *cell*. They are numbered in postorder, so the cell of x is the separators from `firstBelow[x]` to x.
 */
export interface Separators {
  /** -1 for the root. */
  parent: Int32Array;
  firstBelow: Int32Array;
  /** Separator x has `firstState[x + 1] - firstState[x]` states. */
  firstState: Int32Array;
}

/**
 * A separator takes in a child if they have at most this many states together. Fewer levels make a query quicker, and the
 * index larger, which counts for more on a large graph.
 */
function mostMerged(stateCount: number): number {
  return stateCount > 2 ** 22 ? 8 : 16;
}
const MOST_CHILDREN = 8;

export function sizeOf({ firstState }: Separators, separator: number): number {
  return firstState[separator + 1] - firstState[separator];
}

export function statesInCell({ firstState, firstBelow }: Separators, separator: number): number {
  return firstState[separator + 1] - firstState[firstBelow[separator]];
}

export function childrenOf({ firstBelow }: Separators, separator: number): number[] {
  const children: number[] = [];
  for (let child = separator - 1; child >= firstBelow[separator]; child = firstBelow[child] - 1) children.push(child);
  return children;
}

export interface Placement extends Separators {
  /** By state. One that no arc enters is in no separator, and has -1. */
  separatorOf: Int32Array;
  /** The separators' states in turn. */
  states: Int32Array;
  /** By state, the lowest separator whose cell holds its junction. */
  lowestOf: Int32Array;
}

export async function placeStates(graph: Graph, tree: JunctionTree, tick: Tick): Promise<Placement> {
  const nodeOf = await liftStates(graph, tree, tick);
  const { parent, firstBelow, separatorOfNode } = mergeSmall(tree, nodeOf);
  const count = parent.length;
  const [separatorOf, lowestOf] = [nodeOf, new Int32Array(nodeOf.length)];
  for (let state = 0; state < nodeOf.length; state++) {
    separatorOf[state] = nodeOf[state] < 0 ? count : separatorOfNode[nodeOf[state]];
    lowestOf[state] = separatorOfNode[tree.junctionOf[state]];
  }
  const { first, members } = groupBy(separatorOf, count + 1);
  for (let i = first[count]; i < members.length; i++) separatorOf[members[i]] = -1;
  return { parent, firstBelow, firstState: sharedCopy(first, count + 1), separatorOf, states: members, lowestOf };
}

/** Each state's node in the tree. One end of every arc is lifted to where the tree parts their junctions, or higher. */
async function liftStates(graph: Graph, { parent, junctionOf }: JunctionTree, tick: Tick): Promise<Int32Array> {
  const { nodeCount, firstOut, head, turns } = graph;
  const [NONE, SEVERAL] = [-1, -2];
  const comesFrom = new Int32Array(nodeCount).fill(NONE);
  await inSlices(tick, 'states placed', nodeCount, (from, to) => {
    for (let state = from; state < to; state++) {
      for (let arc = firstOut[state]; arc < firstOut[state + 1]; arc++) {
        const known = comesFrom[head[arc]];
        comesFrom[head[arc]] = known === NONE || known === junctionOf[state] ? junctionOf[state] : SEVERAL;
      }
    }
  });

  // With turns, a state that is entered by one street stands for that street, and is lifted with it.
  const nodeOf = new Int32Array(nodeCount);
  const isOnStreet = (state: number): boolean => turns !== undefined && comesFrom[state] >= 0;
  await inSlices(tick, 'states placed', nodeCount, (from, to) => {
    for (let state = from; state < to; state++) {
      const junction = junctionOf[state];
      if (comesFrom[state] === NONE) nodeOf[state] = NONE;
      else if (!isOnStreet(state) || comesFrom[state] === junction) nodeOf[state] = junction;
      else nodeOf[state] = parent[parting(parent, junction, comesFrom[state]) >> 1];
    }
  });

  const [nodes, ends] = [new IntList(), new IntList()];
  await inSlices(tick, 'states placed', nodeCount, (from, to) => {
    for (let state = from; state < to; state++) {
      for (let arc = firstOut[state]; arc < firstOut[state + 1] && nodeOf[state] !== NONE; arc++) {
        if (isOnStreet(head[arc]) || junctionOf[state] === junctionOf[head[arc]]) continue;
        const parted = parting(parent, junctionOf[state], junctionOf[head[arc]]);
        nodes.push(parent[parted >> 1]);
        ends.push(parted & 1 ? head[arc] : state);
        ends.push(parted & 1 ? state : head[arc]);
      }
    }
  });
  coverArcs(groupBy(nodes.view(), parent.length), ends.items, nodeOf);
  return nodeOf;
}

/** Twice the lower child of the node at which two junctions part, plus 1 if that child holds `other`. */
function parting(parent: Int32Array, one: number, other: number): number {
  let a = one;
  let b = other;
  while (parent[a] !== parent[b]) {
    if (parent[a] < parent[b]) a = parent[a];
    else b = parent[b];
  }
  return a <= b ? 2 * a : 2 * b + 1;
}

/** From the highest cut down, lifts that end of each arc which has more arcs in the cut, or else its first end. */
function coverArcs({ first, members }: ReturnType<typeof groupBy>, ends: Int32Array, nodeOf: Int32Array): void {
  const degree = new Int32Array(nodeOf.length);
  for (let node = first.length - 2; node >= 0; node--) {
    for (let i = first[node]; i < first[node + 1]; i++) {
      degree[ends[2 * members[i]]]++;
      degree[ends[2 * members[i] + 1]]++;
    }
    for (let i = first[node]; i < first[node + 1]; i++) {
      const one = ends[2 * members[i]];
      const other = ends[2 * members[i] + 1];
      if (nodeOf[one] < node && nodeOf[other] < node) nodeOf[degree[one] >= degree[other] ? one : other] = node;
    }
    for (let i = first[node]; i < first[node + 1]; i++)
      degree[ends[2 * members[i]]] = degree[ends[2 * members[i] + 1]] = 0;
  }
}

/** Merges the tree's nodes into separators from the leaves up, and numbers those in postorder. */
function mergeSmall(
  { parent: above, count: nodeCount }: JunctionTree,
  nodeOf: Int32Array,
): Omit<Separators, 'firstState'> & { separatorOfNode: Int32Array } {
  const [states, children, below] = [0, 1, 2].map(() => new Int32Array(nodeCount));
  const isMerged = new Uint8Array(nodeCount);
  for (let state = 0; state < nodeOf.length; state++) if (nodeOf[state] >= 0) states[nodeOf[state]]++;
  for (let node = 0; node < nodeCount - 1; node++) {
    const next = above[node];
    const fits = states[node] === 0 || states[node] + states[next] <= mostMerged(nodeOf.length);
    isMerged[node] = Number(fits && children[node] + children[next] < MOST_CHILDREN);
    if (isMerged[node]) states[next] += states[node];
    children[next] += isMerged[node] ? children[node] : 1;
    below[next] += below[node] + 1 - isMerged[node];
  }

  const count = below[nodeCount - 1] + 1;
  const [parent, firstBelow] = [shared(Int32Array, count), shared(Int32Array, count)];
  const separatorOfNode = new Int32Array(nodeCount);
  /** By separator, the number that its next child takes. */
  const nextChild = new Int32Array(count);
  for (let node = nodeCount - 1; node >= 0; node--) {
    const owner = node === nodeCount - 1 ? -1 : separatorOfNode[above[node]];
    const separator = isMerged[node] ? owner : owner < 0 ? count - 1 : nextChild[owner];
    separatorOfNode[node] = separator;
    if (isMerged[node]) continue;
    parent[separator] = owner;
    firstBelow[separator] = separator - below[node];
    nextChild[separator] = separator - 1;
    if (owner >= 0) nextChild[owner] = firstBelow[separator] - 1;
  }
  return { parent, firstBelow, separatorOfNode };
}
