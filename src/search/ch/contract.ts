// Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies: Faster and Simpler Hierarchical Routing in Road
// Networks", 2008.
import { IntList } from '../../map/arrays.js';
import type { Network } from '../../map/network.js';
import { type BuildContext, OverBudget } from '../build-context.js';
import { MinHeap } from '../heap.js';
import { ArcLists } from './arc-lists.js';
import { WitnessSearch } from './witness.js';

/** The arcs that a witness search may look at for each target: to find a priority, and to contract. */
const EFFORT = { priority: 20, contracting: 400 };
/** A node with more pairs of arcs than this is never contracted. */
const MAX_PAIRS = 400 ** 2;

export interface Contraction {
  outgoing: ArcLists;
  incoming: ArcLists;
  /** The nodes in the order of their contraction. The rest are the core, whose lists still lead to each other. */
  order: Int32Array;
  /** The most arcs on any upward path to each node. */
  level: Int32Array;
}

/**
 * Removes nodes one by one, least important first, adding shortcuts so that distances among the rest stay the same.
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
  const { nodeCount } = forward;
  const maxArcs = 2 * forward.head.length + 100_000;
  const mayGoOn = (): boolean => {
    if (contractor.work > context.workBudget) throw new OverBudget();
    return contractor.work < maxWork && contractor.arcCount < maxArcs;
  };
  for (let node = 0; node < nodeCount && mayGoOn(); ) {
    await context.tick('nodes rated', node, nodeCount);
    node = contractor.prioritiseSome(node);
  }
  do await context.tick('nodes contracted', contractor.order.length, nodeCount);
  while (mayGoOn() && contractor.contractSome());

  const { outgoing, incoming, order, contracted } = contractor;
  for (let node = 0; node < nodeCount; node++) if (!contracted[node]) contractor.tidy(node);
  return { outgoing, incoming, order: order.view(), level: contractor.level };
}

/** The work between two looks at the limits. */
const SLICE = 1e6;

class Contractor {
  readonly outgoing: ArcLists;
  readonly incoming: ArcLists;
  readonly contracted: Uint8Array;
  readonly level: Int32Array;
  readonly order = new IntList();
  /** Among the nodes that are left. */
  arcCount: number;
  private readonly witness: WitnessSearch;
  private readonly queue = new MinHeap();
  /** Whether a neighbour has gone since its priority was found. */
  private readonly outdated: Uint8Array;

  constructor(forward: Network, backward: Network, slack: number) {
    this.contracted = new Uint8Array(forward.nodeCount);
    this.outgoing = new ArcLists(forward, this.contracted);
    this.incoming = backward === forward ? this.outgoing : new ArcLists(backward, this.contracted);
    this.witness = new WitnessSearch(this.outgoing, this.incoming, this.contracted, slack);
    this.level = new Int32Array(forward.nodeCount);
    this.outdated = new Uint8Array(forward.nodeCount);
    this.arcCount = forward.head.length;
  }

  get work(): number {
    return this.witness.work;
  }

  /** Returns the next node that needs a priority. */
  prioritiseSome(from: number): number {
    let node = from;
    for (const until = this.work + SLICE; node < this.level.length && this.work < until; node++)
      this.queue.push(node, this.priorityOf(node));
    return node;
  }

  /** False when there is nothing more to contract. Priorities are brought up to date only when a node's turn comes. */
  contractSome(): boolean {
    const { queue, outdated } = this;
    for (const until = this.work + SLICE; this.work < until; ) {
      if (queue.size === 0) return false;
      const node = queue.pop();
      if (outdated[node]) {
        const priority = this.priorityOf(node);
        if (queue.size > 0 && priority > queue.minKey()) {
          queue.push(node, priority);
          continue;
        }
      }
      if (this.pairsAt(node) <= MAX_PAIRS) this.contract(node);
    }
    return true;
  }

  tidy(node: number): void {
    this.outgoing.tidy(node);
    this.incoming.tidy(node);
  }

  private pairsAt(node: number): number {
    return this.incoming.size[node] * this.outgoing.size[node];
  }

  /** Low for a node that is low in the hierarchy so far, and adds few arcs and hops for those that it removes. */
  private priorityOf(node: number): number {
    const { outgoing, incoming } = this;
    this.tidy(node);
    this.outdated[node] = 0;
    this.witness.work += 16;
    if (this.pairsAt(node) > MAX_PAIRS) return this.pairsAt(node);
    this.witness.findShortcuts(node, EFFORT.priority * outgoing.size[node]);
    const { items, length } = this.witness.shortcuts;
    let addedHops = 0;
    for (let i = 0; i < length; i += 2) addedHops += incoming.hops[items[i]] + outgoing.hops[items[i + 1]];
    const removed = outgoing.size[node] + (outgoing === incoming ? 0 : incoming.size[node]);
    const removedHops = hopsAt(outgoing, node) + (outgoing === incoming ? 0 : hopsAt(incoming, node));
    return this.level[node] + length / 2 / (removed + 1) + addedHops / (removedHops + 1);
  }

  private contract(node: number): void {
    const { outgoing, incoming } = this;
    this.witness.findShortcuts(node, EFFORT.contracting * outgoing.size[node]);
    this.contracted[node] = 1;
    this.order.push(node);
    this.detach(node, outgoing, incoming);
    if (incoming !== outgoing) this.detach(node, incoming, outgoing);
    this.arcCount -= outgoing.size[node] + incoming.size[node];

    const { items, length } = this.witness.shortcuts;
    for (let i = 0; i < length; i += 2) {
      const tail = incoming.head[items[i]];
      const head = outgoing.head[items[i + 1]];
      const weight = incoming.weight[items[i]] + outgoing.weight[items[i + 1]];
      const hops = incoming.hops[items[i]] + outgoing.hops[items[i + 1]];
      if (outgoing.offer(tail, head, weight, node, hops)) this.arcCount += outgoing === incoming ? 2 : 1;
      incoming.offer(head, tail, weight, node, hops);
    }
  }

  private detach(node: number, own: ArcLists, theirs: ArcLists): void {
    for (let arc = own.first[node], end = arc + own.size[node]; arc < end; arc++) {
      const neighbour = own.head[arc];
      theirs.remove(neighbour, node);
      this.level[neighbour] = Math.max(this.level[neighbour], this.level[node] + 1);
      this.outdated[neighbour] = 1;
    }
  }
}

function hopsAt({ first, size, hops }: ArcLists, node: number): number {
  let sum = 0;
  for (let arc = first[node]; arc < first[node] + size[node]; arc++) sum += hops[arc];
  return sum;
}
