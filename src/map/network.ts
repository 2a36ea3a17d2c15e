import { lastAtMost, shared } from '../base/arrays.js';

/**
 * Who points at whom: the arcs that leave `node` are `firstOut[node]` up to, but not including, `firstOut[node + 1]`.
 */
export interface Adjacency {
  firstOut: Int32Array;
  head: Int32Array;
}

/** A weighted digraph in compressed sparse rows, without loops or parallel arcs. No weight is negative. */
export interface Network extends Adjacency {
  nodeCount: number;
  weight: Float64Array;
}

/** Counting sort's first half: where each key's group starts, and last where they all end. */
export function groupStarts(keys: Int32Array, keyCount: number): Int32Array {
  const first = shared(Int32Array, keyCount + 1);
  for (let i = 0; i < keys.length; i++) first[keys[i] + 1]++;
  for (let key = 0; key < keyCount; key++) first[key + 1] += first[key];
  return first;
}

/** A counting sort: the indices with key k are `members[first[k]]` up to `members[first[k + 1]]`, ascending. */
export function groupBy(keys: Int32Array, keyCount: number): { first: Int32Array; members: Int32Array } {
  const first = groupStarts(keys, keyCount);
  const next = first.slice();
  const members = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) members[next[keys[i]]++] = i;
  return { first, members };
}

/** The same nodes with every arc turned round. Each node's arcs come out sorted by head. */
export function reversed({ nodeCount, firstOut, head, weight }: Network): Network {
  const firstIn = groupStarts(head, nodeCount);
  const next = firstIn.slice();
  const tail = shared(Int32Array, head.length);
  const weightIn = shared(Float64Array, head.length);
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const slot = next[head[arc]]++;
      tail[slot] = node;
      weightIn[slot] = weight[arc];
    }
  }
  return { nodeCount, firstOut: firstIn, head: tail, weight: weightIn };
}

/** The arc from `from` to `to`. If there is none the result is another arc, so check its head. Each node's arcs must be sorted by head. */
export function findArc({ firstOut, head }: Adjacency, from: number, to: number): number {
  return lastAtMost(head, to, firstOut[from], firstOut[from + 1]);
}

/** The network with every arc turned round, which is `network` itself if each arc has an equal one back. */
export function backward(network: Network): Network {
  const { nodeCount, firstOut, head, weight } = network;
  for (let node = 0; node < nodeCount; node++) {
    for (let arc = firstOut[node]; arc < firstOut[node + 1]; arc++) {
      const back = findArc(network, head[arc], node);
      if (back === firstOut[head[arc] + 1] || head[back] !== node || weight[back] !== weight[arc])
        return reversed(network);
    }
  }
  return network;
}

export function costAlong(network: Network, path: Int32Array): number {
  let sum = 0;
  for (let i = 1; i < path.length; i++) sum += network.weight[findArc(network, path[i - 1], path[i])];
  return sum;
}

/** No step costs less than `least`, and no route without a loop much more than `total`. */
export interface StepCosts {
  least: number;
  total: number;
}

export function stepCostsOf(costs: Float64Array): StepCosts {
  let [least, total] = [Infinity, 0];
  for (let i = 0; i < costs.length; i++) {
    total += costs[i];
    if (costs[i] < least) least = costs[i];
  }
  return { least, total };
}
