import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import type { Handler, Workload, WorkloadKind } from '../../batch/workers.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { successorsOf } from '../../map/successors.js';
import { estimateFor, type Heuristic } from '../../search/heuristics/heuristic.js';
import { FLOAT32_NOISE, isFullFloat32, TOLERANCE } from '../../search/search.js';
import { ShortestPathTree } from '../../search/tree.js';

export interface AuditWorkload extends Workload<Int32Array, AuditReply> {
  kind: 'audit';
  map: RouteMap;
  heuristic: Heuristic;
  /** Whether replies have `ratios`. */
  isDrawn?: boolean;
}

/** `h` at `node` is above `bound`. A summary gives nodes as ids, or cells as `x,y`. */
export interface Counterexample<Node = string> {
  /** Set if there are several. */
  map?: string;
  goal: Node;
  node: Node;
  h: number;
  /** The true cost to the goal, or else `step` plus h at `next`. */
  bound: number;
  next?: Node;
  step?: number;
}

export interface Verdict<Node = string> {
  checked: number;
  failed: number;
  /** The counterexample that is furthest above its bound. */
  worst?: Counterexample<Node>;
}

export interface AuditReply extends Reply {
  admissibility: Verdict<number>;
  consistency: Verdict<number>;
  /** The sum of h / true cost, and how many had a cost above 0. */
  accuracy: { sum: number; count: number };
  /** The goal toward which that mean is least. */
  weakest?: { goal: number; accuracy: number };
  /** By node, h / true cost toward the last goal. NaN where there is no route. */
  ratios?: Float64Array;
}

export function emptyAudit(): AuditReply {
  return {
    done: 0,
    ms: 0,
    admissibility: { checked: 0, failed: 0 },
    consistency: { checked: 0, failed: 0 },
    accuracy: { sum: 0, count: 0 },
  };
}

export function keepWorse<Node>(verdict: Verdict<Node>, found?: Counterexample<Node>): void {
  const { worst } = verdict;
  if (found && (!worst || found.h - found.bound > worst.h - worst.bound)) verdict.worst = found;
}

export function addAccuracy(total: AuditReply, { accuracy, weakest }: Pick<AuditReply, 'accuracy' | 'weakest'>): void {
  total.accuracy.sum += accuracy.sum;
  total.accuracy.count += accuracy.count;
  if (weakest && weakest.accuracy < (total.weakest?.accuracy ?? Infinity)) total.weakest = weakest;
}

/** A few wild overestimates must not take up a picture's whole scale. */
const MOST_DRAWN = 4;

export const auditKind: WorkloadKind<AuditWorkload, Int32Array, AuditReply> = { attach };

/** A chunk is a list of goals. For each, every node and arc on the goal's island is checked. */
async function attach({ map, heuristic, isDrawn }: AuditWorkload): Promise<Handler<Int32Array, AuditReply>> {
  const estimate = await estimateFor(map, heuristic);
  const tree = new ShortestPathTree(spaceOf(map).backward());
  const arcs = successorsOf(map);
  const h = new Float64Array(map.nodeCount);

  function check(goal: number, reply: AuditReply): void {
    const { admissibility, consistency } = reply;
    const accuracy = { sum: 0, count: 0 };
    const ratios = isDrawn ? new Float64Array(map.nodeCount).fill(NaN) : undefined;
    const counts = (node: number): boolean => spaceOf(map).islandOf(node) === spaceOf(map).islandOf(goal);
    tree.reset(goal);
    for (let node = 0; node < map.nodeCount; node++) if (counts(node)) h[node] = estimate(node, goal);
    const isNarrow = estimate.mayBeRounded && h.every((value, node) => Math.fround(value) === value || !counts(node));
    const isRounded = isNarrow && h.some((value, node) => isFullFloat32(value) && counts(node));
    const slack = 1 + TOLERANCE + (isRounded ? FLOAT32_NOISE : 0);
    for (let node = 0; node < map.nodeCount; node++) {
      if (!counts(node)) continue;
      const cost = tree.distanceTo(node);
      admissibility.checked++;
      if (h[node] > cost * slack) {
        admissibility.failed++;
        keepWorse(admissibility, { goal, node, h: h[node], bound: cost });
      }
      if (cost > 0 && cost < Infinity && h[node] < Infinity) {
        accuracy.sum += h[node] / cost;
        accuracy.count++;
      }
      if (ratios && cost < Infinity) ratios[node] = cost > 0 ? Math.min(h[node] / cost, MOST_DRAWN) : 1;
      for (let arc = arcs.open(node), end = arcs.end; arc < end; arc++) {
        const bound = arcs.weight[arc] + h[arcs.head[arc]];
        consistency.checked++;
        if (h[node] <= bound * slack) continue;
        consistency.failed++;
        keepWorse(consistency, { goal, node, h: h[node], bound, next: arcs.head[arc], step: arcs.weight[arc] });
      }
    }
    reply.ratios = ratios;
    addAccuracy(reply, {
      accuracy,
      weakest: accuracy.count > 0 ? { goal, accuracy: accuracy.sum / accuracy.count } : undefined,
    });
  }

  const answer = (goals: Int32Array): AuditReply => {
    const began = performance.now();
    const reply = emptyAudit();
    for (; reply.done < goals.length && reply.ms < CHUNK_LIMIT.ms; reply.ms = performance.now() - began)
      check(goals[reply.done++], reply);
    return reply;
  };
  return { answer };
}
