// Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies: Faster and Simpler Hierarchical Routing in Road
// Networks", 2008. Independent sets in rounds: Vetter, "Parallel Time-Dependent Contraction Hierarchies", 2009.

import { IntList, shared } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import { nextTurn } from '../../base/progress.js';
import type { Network } from '../../map/network.js';
import { type BuildContext, OverBudget } from '../build-context.js';
import { ArcLists } from './arc-lists.js';
import { type ContractionWorkload, MAX_PAIRS, type Round, type RoundReply, RoundWorker } from './round.js';
import { WitnessSearch } from './witness.js';

/** A round looks at this share of the nodes that are left, and ends early at this many pairs of arcs. */
const ROUND = { share: 1 / 16, pairs: 2e5 };
/** Chains are sought until a pass removes no more than this share of the nodes. */
const LEAST_CHAIN_SHARE = 0.02;
/** Below these, starting threads or a round trip to them costs more than it saves. */
const LEAST_SHARED = { arcs: 40_000, pairs: 1000 };

export interface Contraction {
  outgoing: ArcLists;
  incoming: ArcLists;
  /** The nodes in the order of their contraction. The rest are the core, whose lists still lead to each other. */
  order: Int32Array;
  /** The most arcs on any upward path to each node. */
  level: Int32Array;
}

/**
 * Removes nodes, least important first, adding shortcuts so that distances among the rest stay the same. Each round takes
 * nodes of which no two are neighbours, so threads can share their searches. The result is the same on any number of threads.
 *
 * Some graphs have no hierarchy, and would turn into a clique. So it stops, and leaves a core, once the graph that is
 * left has far more arcs than the input, or the work passes `maxWork`.
 */
export async function contract(
  forward: Network,
  backward: Network,
  slack: number,
  maxWork: number,
  context: BuildContext,
): Promise<Contraction> {
  const contractor = new Contractor(forward, backward, slack);
  const { workload, outgoing, incoming, order } = contractor;
  const { nodeCount } = forward;
  const maxArcs = 2 * forward.head.length + 100_000;
  const here = new RoundWorker(workload);
  const threads =
    context.threadCount > 1 && forward.head.length >= LEAST_SHARED.arcs
      ? await context.share<Round, RoundReply>(workload)
      : undefined;
  // This thread works alone until another has started. One that cannot start fails the job's queries.
  let helperCount = 0;
  const idle = { outgoing: outgoing.view(), incoming: outgoing.view(), count: 0, threshold: 0 };
  threads?.run(idle).then(
    () => {
      helperCount = context.threadCount - 1;
    },
    () => {},
  );
  try {
    for (let level = 0; contractor.contractChains(level); level++)
      await context.tick('nodes contracted', order.length, nodeCount);
    while (contractor.work < maxWork && contractor.arcCount < maxArcs) {
      if (contractor.work > context.workBudget) throw new OverBudget();
      await context.tick('nodes contracted', order.length, nodeCount);
      const round = contractor.beginRound();
      if (!round) break;
      const length = Math.min(helperCount, round.count - 1, Math.floor(contractor.pairs / LEAST_SHARED.pairs));
      const others = Promise.all(Array.from({ length }, () => threads?.run(round) as Promise<RoundReply>));
      const [own, replies] = await Promise.all([
        (threads ? nextTurn() : Promise.resolve()).then(() => here.answer(round)),
        others,
      ]);
      contractor.endRound(round, [own, ...replies]);
    }
  } finally {
    threads?.close();
  }
  for (let node = 0; node < nodeCount; node++) if (!workload.contracted[node]) contractor.tidy(node);
  return { outgoing, incoming, order: order.view(), level: workload.level };
}

/** Chooses each round, and applies what the threads have found. */
class Contractor {
  readonly workload: ContractionWorkload;
  readonly outgoing: ArcLists;
  readonly incoming: ArcLists;
  readonly order = new IntList();
  /** Among the nodes that are left. */
  arcCount: number;
  /** Arcs looked at so far: a measure of time that is the same on every machine. */
  work = 0;
  /** The pairs of arcs at the members of the round. */
  pairs = 0;
  private readonly queue = new MinHeap();
  /** The nodes from this one on have no priority yet. */
  private withoutPriority = 0;
  /** Used only to list a node's pairs of arcs, never to search. */
  private readonly pairsOnly: WitnessSearch;
  private readonly passedOver = new IntList();

  constructor(forward: Network, backward: Network, slack: number) {
    const { nodeCount } = forward;
    const contracted = shared(Uint8Array, nodeCount);
    const [level, members, turn] = [0, 1, 2].map(() => shared(Int32Array, nodeCount));
    const [priority, outdated] = [shared(Float64Array, nodeCount), shared(Uint8Array, nodeCount).fill(1)];
    this.workload = {
      kind: 'contraction',
      slack,
      contracted,
      level,
      priority,
      outdated,
      members,
      turn,
      taken: shared(Int32Array, 1),
    };
    this.outgoing = new ArcLists(forward, contracted);
    this.incoming = backward === forward ? this.outgoing : new ArcLists(backward, contracted);
    this.arcCount = forward.head.length;
    this.pairsOnly = new WitnessSearch(contracted, turn, slack);
  }

  /**
   * Contracts the nodes up to this level that lie on a chain or at a dead end, as most of a road map's do. They add fewer
   * arcs than they remove, so they need no priority and no witness search. Returns whether another pass is worth it.
   */
  contractChains(highest: number): boolean {
    const { outgoing, incoming, order, pairsOnly } = this;
    const { contracted, level } = this.workload;
    const before = order.length;
    for (let node = 0; node < level.length; node++) {
      if (contracted[node] || level[node] > highest || outgoing.size[node] > 2 || incoming.size[node] > 2) continue;
      pairsOnly.findShortcuts(outgoing, incoming, node, 0);
      const { items, length } = pairsOnly.shortcuts;
      if (length <= 4) this.contract(node, items, 0, length);
    }
    return order.length - before > (level.length - before) * LEAST_CHAIN_SHARE;
  }

  /** Undefined when there is nothing more to contract. The first rounds only find priorities. */
  beginRound(): Round | undefined {
    const { queue, workload, passedOver } = this;
    let count = 0;
    this.pairs = passedOver.length = 0;
    for (; this.withoutPriority < workload.members.length && this.pairs < ROUND.pairs; this.withoutPriority++)
      if (!workload.contracted[this.withoutPriority]) this.enlist(this.withoutPriority, count++);
    const findsPriorities = count > 0;
    for (
      let left = findsPriorities ? 0 : Math.ceil(queue.size * ROUND.share);
      left > 0 && this.pairs < ROUND.pairs;
      left--
    ) {
      const node = queue.pop();
      this.tidy(node);
      if (
        this.hasMember(this.outgoing, node) ||
        (this.incoming !== this.outgoing && this.hasMember(this.incoming, node))
      )
        passedOver.push(node);
      else {
        this.enlist(node, count);
        workload.turn[node] = ++count;
      }
    }
    const threshold = findsPriorities ? -Infinity : queue.size > 0 ? queue.minKey() : Infinity;
    for (let i = 0; i < passedOver.length; i++) queue.push(passedOver.items[i], workload.priority[passedOver.items[i]]);
    Atomics.store(workload.taken, 0, 0);
    const outgoing = this.outgoing.view();
    const incoming = this.incoming === this.outgoing ? outgoing : this.incoming.view();
    return count > 0 ? { outgoing, incoming, count, threshold } : undefined;
  }

  endRound({ count, threshold }: Round, replies: RoundReply[]): void {
    const { members, turn, outdated, priority } = this.workload;
    const [replyOf, startOf] = [new Int32Array(count).fill(-1), new Int32Array(count)];
    for (const [number, { shortcuts, work }] of replies.entries()) {
      this.work += work;
      for (let at = 0; at < shortcuts.length; at += 2 + shortcuts[at + 1]) {
        replyOf[shortcuts[at]] = number;
        startOf[shortcuts[at]] = at + 2;
      }
    }
    for (let place = 0; place < count; place++) {
      const node = members[place];
      turn[node] = outdated[node] = 0;
      if (replyOf[place] >= 0) {
        const slots = replies[replyOf[place]].shortcuts;
        this.contract(node, slots, startOf[place], startOf[place] + slots[startOf[place] - 1]);
      } else if (priority[node] > threshold) this.queue.push(node, priority[node]);
    }
  }

  tidy(node: number): void {
    this.outgoing.tidy(node);
    this.incoming.tidy(node);
  }

  private enlist(node: number, place: number): void {
    const pairs = this.incoming.size[node] * this.outgoing.size[node];
    this.workload.members[place] = node;
    this.pairs += pairs > MAX_PAIRS ? 1 : pairs + 1;
  }

  private hasMember({ first, size, head }: ArcLists, node: number): boolean {
    const { turn } = this.workload;
    for (let arc = first[node], end = arc + size[node]; arc < end; arc++) if (turn[head[arc]] > 0) return true;
    return false;
  }

  /** No other member is its neighbour, so its slots are as they were when its shortcuts were found. */
  private contract(node: number, slots: Int32Array, from: number, end: number): void {
    const { outgoing, incoming } = this;
    this.workload.contracted[node] = 1;
    this.order.push(node);
    this.detach(node, outgoing, incoming);
    if (incoming !== outgoing) this.detach(node, incoming, outgoing);
    this.arcCount -= outgoing.size[node] + incoming.size[node];

    for (let i = from; i < end; i += 2) {
      const tail = incoming.head[slots[i]];
      const head = outgoing.head[slots[i + 1]];
      const weight = incoming.weight[slots[i]] + outgoing.weight[slots[i + 1]];
      const hops = incoming.hops[slots[i]] + outgoing.hops[slots[i + 1]];
      if (outgoing.offer(tail, head, weight, node, hops)) this.arcCount += outgoing === incoming ? 2 : 1;
      incoming.offer(head, tail, weight, node, hops);
    }
  }

  private detach(node: number, own: ArcLists, theirs: ArcLists): void {
    const { level, outdated } = this.workload;
    for (let arc = own.first[node], end = arc + own.size[node]; arc < end; arc++) {
      const neighbour = own.head[arc];
      theirs.remove(neighbour, node);
      level[neighbour] = Math.max(level[neighbour], level[node] + 1);
      outdated[neighbour] = 1;
    }
  }
}
