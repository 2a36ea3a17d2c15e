import { CHUNK_LIMIT, type Reply } from '../../batch/in-order.js';
import type { Handler, Workload, WorkloadKind } from '../../batch/workers.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import { successorsOf } from '../../map/successors.js';
import { estimateFor, type Heuristic } from '../../search/heuristics/heuristic.js';
import { TOLERANCE } from '../../search/search.js';
import { ShortestPathTree } from '../../search/tree.js';

export interface AuditWorkload extends Workload<Int32Array, AuditReply> {
  kind: 'audit';
  map: RouteMap;
  heuristic: Heuristic;
}

/** `h` at `node` is above `bound`. A summary gives nodes as ids, or cells as `x,y`. */
export interface Counterexample<Node = string> {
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

interface AuditReply extends Reply {
  admissibility: Verdict<number>;
  consistency: Verdict<number>;
  /** The sum of h / true cost, and how many had a cost above 0. */
  accuracy: { sum: number; count: number };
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

export function keepWorse(verdict: Verdict<number>, found?: Counterexample<number>): void {
  const { worst } = verdict;
  if (found && (!worst || found.h - found.bound > worst.h - worst.bound)) verdict.worst = found;
}

export const auditKind: WorkloadKind<AuditWorkload, Int32Array, AuditReply> = { attach };

/** A chunk is a list of goals. For each, every node and arc on the goal's island is checked. */
async function attach({ map, heuristic }: AuditWorkload): Promise<Handler<Int32Array, AuditReply>> {
  const estimate = await estimateFor(map, heuristic);
  const tree = new ShortestPathTree(spaceOf(map).backward());
  const arcs = successorsOf(map);
  const h = new Float64Array(map.nodeCount);

  function check(goal: number, { admissibility, consistency, accuracy }: AuditReply): void {
    const counts = (node: number): boolean => spaceOf(map).islandOf(node) === spaceOf(map).islandOf(goal);
    tree.reset(goal);
    for (let node = 0; node < map.nodeCount; node++) if (counts(node)) h[node] = estimate(node, goal);
    for (let node = 0; node < map.nodeCount; node++) {
      if (!counts(node)) continue;
      const cost = tree.distanceTo(node);
      admissibility.checked++;
      if (h[node] > cost * (1 + TOLERANCE)) {
        admissibility.failed++;
        keepWorse(admissibility, { goal, node, h: h[node], bound: cost });
      }
      if (cost > 0 && cost < Infinity && h[node] < Infinity) {
        accuracy.sum += h[node] / cost;
        accuracy.count++;
      }
      for (let arc = arcs.open(node), end = arcs.end; arc < end; arc++) {
        const bound = arcs.weight[arc] + h[arcs.head[arc]];
        consistency.checked++;
        if (h[node] <= bound * (1 + TOLERANCE)) continue;
        consistency.failed++;
        keepWorse(consistency, { goal, node, h: h[node], bound, next: arcs.head[arc], step: arcs.weight[arc] });
      }
    }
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
