// The part of contraction that threads share: each takes nodes of a round, and finds their priorities and shortcuts.
import { IntList } from '../../base/arrays.js';
import type { Arcs } from './arc-lists.js';
import { WitnessSearch } from './witness.js';

/** The arcs that a witness search may look at for each target: to find a priority, and to contract. */
const EFFORT = { priority: 20, contracting: 400 };
/** A node with more pairs of arcs than this is never contracted. */
export const MAX_PAIRS = 400 ** 2;

/** All its arrays are shared. But for `members` and `taken`, they are by node. */
export interface ContractionWorkload {
  kind: 'contraction';
  slack: number;
  contracted: Uint8Array;
  /** The most arcs on any upward path to it. */
  level: Int32Array;
  priority: Float64Array;
  /** Whether a neighbour has gone since its priority was found. */
  outdated: Uint8Array;
  /** The nodes of the round, and each one's place among them from 1. */
  members: Int32Array;
  turn: Int32Array;
  /** How many of the members threads have taken. */
  taken: Int32Array;
}

export interface Round {
  outgoing: Arcs;
  /** The same object on a symmetric graph. */
  incoming: Arcs;
  count: number;
  /** A member whose priority proves higher than this is not contracted yet. */
  threshold: number;
}

export interface RoundReply {
  work: number;
  /** For each member that is to be contracted: its place, how many numbers follow, and the pairs of slots of its shortcuts. */
  shortcuts: Int32Array;
}

/** What it finds for a member depends on the round alone, and not on which thread takes which. */
export class RoundWorker {
  private readonly witness: WitnessSearch;
  private readonly found = new IntList();

  constructor(private readonly workload: ContractionWorkload) {
    this.witness = new WitnessSearch(workload.contracted, workload.turn, workload.slack);
  }

  answer({ outgoing, incoming, count, threshold }: Round): RoundReply {
    const { witness, found } = this;
    const { members, taken, priority, outdated } = this.workload;
    // A round of no members, which only starts a thread, then takes none from another round.
    const step = Math.ceil(count / 256);
    witness.work = found.length = 0;
    for (let from = Atomics.add(taken, 0, step); from < count; from = Atomics.add(taken, 0, step)) {
      for (let place = from; place < Math.min(count, from + step); place++) {
        const node = members[place];
        if (outdated[node]) priority[node] = this.priorityOf(outgoing, incoming, node);
        if (priority[node] > threshold || incoming.size[node] * outgoing.size[node] > MAX_PAIRS) continue;
        if (!outdated[node] || witness.gaveUp)
          witness.findShortcuts(outgoing, incoming, node, EFFORT.contracting * outgoing.size[node]);
        found.push(place);
        found.push(witness.shortcuts.length);
        for (let i = 0; i < witness.shortcuts.length; i++) found.push(witness.shortcuts.items[i]);
      }
    }
    return { work: witness.work, shortcuts: found.view().slice() };
  }

  /** Low for a node that is low in the hierarchy so far, and adds few arcs and hops for those that it removes. */
  private priorityOf(outgoing: Arcs, incoming: Arcs, node: number): number {
    const pairs = incoming.size[node] * outgoing.size[node];
    this.witness.work += 16;
    if (pairs > MAX_PAIRS) return pairs;
    // Most nodes lie on a chain, where a witness is too rare to change the order.
    this.witness.findShortcuts(outgoing, incoming, node, pairs <= 4 ? 0 : EFFORT.priority * outgoing.size[node]);
    const { items, length } = this.witness.shortcuts;
    let addedHops = 0;
    for (let i = 0; i < length; i += 2) addedHops += incoming.hops[items[i]] + outgoing.hops[items[i + 1]];
    const removed = outgoing.size[node] + (outgoing === incoming ? 0 : incoming.size[node]);
    const removedHops = hopsAt(outgoing, node) + (outgoing === incoming ? 0 : hopsAt(incoming, node));
    return this.workload.level[node] + length / 2 / (removed + 1) + addedHops / (removedHops + 1);
  }
}

function hopsAt({ first, size, hops }: Arcs, node: number): number {
  let sum = 0;
  for (let arc = first[node]; arc < first[node] + size[node]; arc++) sum += hops[arc];
  return sum;
}

export const contractionKind = { attach: async (workload: ContractionWorkload) => new RoundWorker(workload) };
