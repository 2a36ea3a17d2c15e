// Most nodes of a road graph only shape a street. A search that jumps from junction to junction visits a quarter as many.

import { IntList, joinArrays, lastAtMost, shared, sharedCopy } from '../base/arrays.js';
import { findArc, type Network } from '../map/network.js';

/**
 * A *chain* is a longest run of nodes that have one way on. It leads from a junction, its tail, to its head, and perhaps back.
 * Nodes have new numbers here: the junctions come first, so that a search finds them close together, and then each chain's in turn.
 */
export interface Chains {
  numberOf: Int32Array;
  /** The graph in which each arc from a junction leads on to the next. The arcs of the other nodes are as they were. */
  jumps: Network;
  /** By arc: twice the chain that it jumps, plus 1 if it starts from the head. -1 if it jumps none. */
  jumped: Int32Array;
  /** Chain c has the nodes from `first[c]` up to `first[c + 1]`. */
  first: Int32Array;
  /** The tail and the head of each chain in turn. */
  ends: Int32Array;
  /** For each node in turn, the cost from its chain's tail and from its head, or Infinity. */
  fromEnds: Float64Array;
}

/** Each node's arcs must be sorted by head. */
export function findChains(graph: Network): Chains {
  const { nodeCount, firstOut, head, weight } = graph;
  const { nodeAt, first } = numberNodes(graph);
  const numberOf = shared(Int32Array, nodeCount);
  for (let number = 0; number < nodeCount; number++) numberOf[nodeAt[number]] = number;
  const jumps = { nodeCount, firstOut: sharedCopy(firstOut), head: sharedCopy(head), weight: sharedCopy(weight) };
  const [jumped, ends] = [head.length, 2 * first.length].map((length) => shared(Int32Array, length).fill(-1));
  const fromEnds = shared(Float64Array, 2 * nodeCount).fill(Infinity);
  for (let number = 0, jump = 0; number < nodeCount; jumps.firstOut[++number] = jump) {
    for (let start = firstOut[nodeAt[number]]; start < firstOut[nodeAt[number] + 1]; start++, jump++) {
      const chain =
        number < first[0] && numberOf[head[start]] >= first[0] ? lastAtMost(first, numberOf[head[start]]) : -1;
      const isBack = +(ends[2 * chain] >= 0);
      let [arc, tail, cost] = [start, nodeAt[number], weight[start]];
      for (; chain >= 0 && numberOf[head[arc]] >= first[0]; cost += weight[arc]) {
        fromEnds[2 * numberOf[head[arc]] + isBack] = cost;
        [arc, tail] = [onward(graph, tail, head[arc]), head[arc]];
      }
      jumps.head[jump] = numberOf[head[arc]];
      jumps.weight[jump] = cost;
      if (chain >= 0) jumped[jump] = 2 * chain + isBack;
      if (chain >= 0 && !isBack) ends.set([number, jumps.head[jump]], 2 * chain);
    }
  }
  return { numberOf, jumps, jumped, first, ends, fromEnds };
}

/** The arc by which a route from `tail` leaves a node of a chain. */
function onward({ firstOut, head }: Network, tail: number, node: number): number {
  return firstOut[node] + +(head[firstOut[node]] === tail);
}

/** A ring without any junction is no chain. Its nodes count as junctions. */
function numberNodes(graph: Network): { nodeAt: Int32Array; first: Int32Array } {
  const { nodeCount, firstOut, head } = graph;
  const [isInner, isListed] = [innerNodes(graph), new Uint8Array(nodeCount)];
  const [starts, members] = [new IntList(), new IntList()];
  for (let junction = 0; junction < nodeCount; junction++) {
    for (let arc = firstOut[junction]; arc < firstOut[junction + 1] && !isInner[junction]; arc++) {
      if (!isInner[head[arc]] || isListed[head[arc]]) continue;
      starts.push(members.length);
      for (
        let tail = junction, node = head[arc];
        isInner[node];
        [tail, node] = [node, head[onward(graph, tail, node)]]
      ) {
        members.push(node);
        isListed[node] = 1;
      }
    }
  }
  starts.push(members.length);
  const junctions = new Int32Array(nodeCount).map((_, node) => node).filter((node) => !isListed[node]);
  return {
    nodeAt: joinArrays([junctions, members.view()]),
    first: sharedCopy(starts.view().map((start) => junctions.length + start)),
  };
}

/** 1 for a node with two neighbours, which has an arc from one and to the other, or arcs both ways with both. */
function innerNodes(graph: Network): Uint8Array {
  const { nodeCount, firstOut, head } = graph;
  const entries = new Int32Array(nodeCount);
  for (let arc = 0; arc < head.length; arc++) entries[head[arc]]++;
  const leadsBack = (arc: number, node: number): boolean =>
    firstOut[head[arc]] < firstOut[head[arc] + 1] && head[findArc(graph, head[arc], node)] === node;
  return new Uint8Array(nodeCount).map((_, node) => {
    const arc = firstOut[node];
    if (entries[node] !== firstOut[node + 1] - arc) return 0;
    return +(entries[node] === 1
      ? !leadsBack(arc, node)
      : entries[node] === 2 && leadsBack(arc, node) && leadsBack(arc + 1, node));
  });
}
