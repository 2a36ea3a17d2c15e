// The loop of best-first search. Its arrays are constants of one closure, which all the searches of a thread share. V8 then
// compiles their addresses into the code, and that makes the loop twice as fast.

import { UNSET_DOUBLE } from '../../base/double.js';
import { Seeds } from '../../map/seeds.js';
import type { Successors, UniformSteps } from '../../map/successors.js';
import type { BucketQueue } from '../bucket-queue.js';
import { DISTANCES } from '../heuristics/distances.js';
import { CLOSED, GOAL_SEED, NECESSARY, NodeStates, WAS_EXPANDED } from '../node-states.js';
import { type Estimate, FLOAT32_NOISE, isFullFloat32, Outcome, ROUNDING, TOLERANCE } from '../search.js';
import { FocalList } from './focal.js';
import { createOpenList, TIED } from './open-list.js';
import type { Pathmax } from './pathmax.js';
import type { Priority } from './priority.js';

/** What stays the same from one query of a search to the next. */
export interface Settings {
  arcs: Successors;
  /** Takes the place of `arcs` on a uniform grid. */
  uniform?: UniformSteps;
  /** Whether a cell's parent makes some of its steps needless, beyond those that improve nothing. */
  prunes: boolean;
  /** Takes the place of the open list that has a stated order. */
  queue?: BucketQueue | FocalList;
  pathmax?: Pathmax;
  priority?: Priority;
  weight: number;
  /** 1 if ties go to the larger g, and -1 if to the smaller. */
  sign: number;
  perUnit: number;
  isIntegral: boolean;
  reopen: boolean;
  maxExpansions: number;
  mayBeRounded: boolean;
  virtualGoal: number;
}

export interface Expansion {
  /** Leaves the counters in `outcome`, and any path from its goal back. */
  search(settings: Settings, estimate: Estimate, start: Seeds, goal: Seeds, outcome: Outcome): void;
  isBusy(): boolean;
  /** One with its own arrays, and so many times the room in its open list. */
  another(factor: number): Expansion;
}

/** The shared loop has room for a grid of 1,024 cells a side. Memory that no search touches is never taken. */
const SHARED_NODES = 2 ** 20 + 1;
let shared: Expansion | undefined;

export function expansionFor(nodeCount: number): Expansion {
  if (nodeCount > SHARED_NODES) return createExpansion(nodeCount, nodeCount >> 2);
  shared ??= createExpansion(SHARED_NODES, SHARED_NODES >> 2);
  return shared;
}

const [GOING, ARRIVED, ENDED] = [0, 1, 2];
/** What the estimates of a query have been so far: all short enough to be exact, all float32, or not. */
const [SHORT, ROUNDED, WIDE] = [0, 1, 2];

function isSum({ queue, priority, weight }: Settings): boolean {
  return !queue && !priority && weight === 1;
}

function createExpansion(nodeCount: number, capacity: number): Expansion {
  const nodes = new NodeStates(nodeCount);
  const { g, state } = nodes;
  const estimates = new Float64Array(nodeCount);
  const open = createOpenList(capacity, state);
  const { state: list, bucketOf, insert, pop } = open;
  // Copies of what `UniformSteps` has. V8 keeps an array of 64 bytes or fewer where it may move.
  const [offset, length, table] = [new Int32Array(32), new Float64Array(32), new Uint8Array(9 * 256)];
  const counts = { expanded: 0, generated: 0, reopened: 0, necessary: 0 };
  const now = {
    settings: undefined as unknown as Settings,
    estimate: DISTANCES.zero as Estimate,
    outcome: new Outcome(),
    goalSeeds: new Seeds(),
    goal: 0,
    // Copies of the settings that each expansion reads, which V8 then need not check. `width` is 0 unless the grid is uniform.
    arcs: undefined as unknown as Successors,
    neighbours: new Uint8Array(0) as Uint8Array,
    queue: undefined as Settings['queue'],
    priority: undefined as Settings['priority'],
    weight: UNSET_DOUBLE,
    sign: UNSET_DOUBLE,
    width: 0,
    prunes: false,
    precision: WIDE,
    /** Nodes whose f is below this are necessary. */
    bound: UNSET_DOUBLE,
    /** Whether `estimates` has that of each node that has been reached. */
    remembers: false,
    /** Whether each expansion needs `mayExpand`. */
    isWatched: false,
    isBusy: false,
  };

  /**
   * One expansion a call: V8 may keep a long loop in the slower code with which it replaces a running function. It can do
   * that for good to a short loop too, unless the loop lies within another. The tests here are explicit, since asking whether
   * a value is truthy takes five comparisons.
   */
  function expandNext(): number {
    for (;;) {
      const { queue } = now;
      const node = queue === undefined ? pop() : queue.size > 0 ? queue.pop() : -1;
      if (node < 0) return ENDED;
      // Invariant: a node's newest entry in the open list is its best, so an entry for a closed node is stale.
      if (state[(node << 2) | 2] & CLOSED) continue;
      if (node === now.goal) return ARRIVED;
      if (now.isWatched === true && !mayExpand(node)) return now.outcome.gaveUp ? ENDED : GOING;
      const mark = state[(node << 2) | 2];
      const necessary = queue === undefined ? +(list.lastF < now.bound) * NECESSARY : 0;
      counts.expanded++;
      counts.reopened += (mark & WAS_EXPANDED) >> 1;
      counts.necessary += (necessary & ~mark) >> 2;
      state[(node << 2) | 2] = mark | necessary | CLOSED | WAS_EXPANDED;
      if (mark & GOAL_SEED) offerGoal(node);

      const cost = g[node << 1];
      // Nothing can then seem to improve it.
      if (nodes.toReopen === 0) g[node << 1] = -1;
      const { stamp } = nodes;
      const { arcs, neighbours, width } = now;
      // On a uniform grid the arcs are the bits of a set of steps, which spares listing them.
      let steps = 0;
      let arc = 0;
      let end = 0;
      if (width === 0) {
        arc = arcs.open(node, state[(node << 2) | 3]);
        end = arcs.end;
      } else {
        const step = now.prunes === true ? (node - state[(node << 2) | 3]) | 0 : 0;
        steps = table[((step - Math.imul(+(step > 1) - +(step < -1), width - 3) + 4) << 8) | neighbours[node]];
        const above = (node - width) | 0;
        const below = (node + width) | 0;
        // Which neighbours it improves is random, so this finds them without a branch.
        if (above > 0 && ((below + 1) | 0) < nodeCount) {
          const straight = (cost + length[0]) * (1 + ROUNDING / 2);
          const diagonal = (cost + length[4]) * (1 + ROUNDING / 2);
          steps &=
            +(straight < g[(node + 1) << 1]) |
            +(state[((node + 1) << 2) | 2] < stamp) |
            ((+(straight < g[below << 1]) | +(state[(below << 2) | 2] < stamp)) << 1) |
            ((+(straight < g[(node - 1) << 1]) | +(state[((node - 1) << 2) | 2] < stamp)) << 2) |
            ((+(straight < g[above << 1]) | +(state[(above << 2) | 2] < stamp)) << 3) |
            ((+(diagonal < g[(below + 1) << 1]) | +(state[((below + 1) << 2) | 2] < stamp)) << 4) |
            ((+(diagonal < g[(below - 1) << 1]) | +(state[((below - 1) << 2) | 2] < stamp)) << 5) |
            ((+(diagonal < g[(above - 1) << 1]) | +(state[((above - 1) << 2) | 2] < stamp)) << 6) |
            ((+(diagonal < g[(above + 1) << 1]) | +(state[((above + 1) << 2) | 2] < stamp)) << 7);
        }
      }
      for (; steps !== 0 || arc < end; arc = (arc + 1) | 0) {
        const step = (31 ^ Math.clz32(steps & (0 - steps))) & 7;
        const next = steps !== 0 ? (node + offset[step]) | 0 : arcs.head[arc];
        const gNext = cost + (steps !== 0 ? length[step] : arcs.weight[arc]);
        steps &= steps - 1;
        // Below 0 for a node that has not been reached, and otherwise its flags.
        const age = (state[(next << 2) | 2] - stamp) | 0;
        const flags = age & ~(age >> 31);
        if ((+(age >= 0) & +(gNext >= g[next << 1] * nodes.toImprove)) !== 0) continue;
        if (flags & CLOSED && (gNext >= g[next << 1] * nodes.toReopen || isNoise(next, gNext))) continue;
        g[next << 1] = gNext;
        state[(next << 2) | 2] = stamp | (flags & ~CLOSED);
        state[(next << 2) | 3] = node;
        let h = now.remembers === true ? estimates[next] : 0;
        if (now.remembers === false || age < 0) h = now.estimate(next, now.goal);
        if (now.remembers === true) estimates[next] = h;
        let f = now.priority === undefined ? gNext + now.weight * h : now.priority(gNext, h);
        if (now.precision !== WIDE) {
          judgePrecision(h);
          // A child whose f is its parent's but for the rounding to float32 gets that very f.
          if (now.precision === ROUNDED && Math.abs(f - list.lastF) <= Math.min(FLOAT32_NOISE * f, list.widest))
            f = list.lastF;
        }
        if (queue === undefined) {
          list.f = f;
          list.g = now.sign * gNext;
          insert(next, bucketOf(f));
        } else {
          queue.incoming = f;
          queue.insert(next);
        }
        counts.generated++;
      }
      return GOING;
    }
  }

  function priorityOf(cost: number, h: number): number {
    const { priority, weight } = now.settings;
    return priority ? priority(cost, h) : cost + weight * h;
  }

  function push(node: number, f: number): void {
    const { queue, sign } = now.settings;
    list.f = f;
    list.g = sign * g[2 * node];
    if (!queue) insert(node, bucketOf(f));
    else {
      queue.incoming = f;
      queue.insert(node);
    }
  }

  function judgePrecision(h: number): void {
    if (Math.fround(h) !== h) now.precision = WIDE;
    else if (isFullFloat32(h)) now.precision = ROUNDED;
    list.share = now.precision === ROUNDED ? FLOAT32_NOISE : TIED;
    now.bound = boundOnF();
  }

  /** Whether only the rounding of the estimates let a node be closed before this route to it was found. */
  function isNoise(node: number, cost: number): boolean {
    if (now.precision !== ROUNDED) return false;
    return g[2 * node] - cost <= Math.min(FLOAT32_NOISE * (cost + now.estimate(node, now.goal)), list.widest);
  }

  /** A node whose h was raised while it waited goes back. Any other passes its h on. */
  function isRaised(pathmax: Pathmax, node: number): boolean {
    const f = priorityOf(g[2 * node], now.estimate(node, now.goal));
    const goesBack = f > list.lastF * (1 + Math.max(TOLERANCE, list.share));
    goesBack ? push(node, f) : pathmax.propagate(node, now.goal);
    return goesBack;
  }

  /** Does all that only some searches need before an expansion. */
  function mayExpand(node: number): boolean {
    const { outcome, settings } = now;
    if (settings.pathmax && isRaised(settings.pathmax, node)) return false;
    outcome.gaveUp = counts.expanded >= settings.maxExpansions;
    if (outcome.gaveUp) return false;
    outcome.expandedNodes?.push(node);
    const isOpen = outcome.bound > 0 && !isSum(settings) && !(state[(node << 2) | 2] & NECESSARY);
    if (isOpen && g[2 * node] + now.estimate(node, now.goal) < boundOnSum()) {
      state[(node << 2) | 2] |= NECESSARY;
      counts.necessary++;
    }
    return true;
  }

  /** An expansion is necessary if its g + h is below this. */
  function boundOnSum(): number {
    const { count, offsets } = now.goalSeeds;
    return now.outcome.bound * (now.precision === ROUNDED ? 1 - FLOAT32_NOISE : 1) - (count === 1 ? offsets[0] : 0);
  }

  /** Where f is g + h, this spares a call to what may be a slow heuristic. */
  function boundOnF(): number {
    return isSum(now.settings) ? boundOnSum() : -1;
  }

  function offerGoal(seed: number): void {
    const { goal, goalSeeds } = now;
    const cost = g[2 * seed] + goalSeeds.offsetOf(seed);
    if (cost >= g[2 * goal]) return;
    g[2 * goal] = cost;
    state[4 * goal + 3] = seed;
    push(goal, priorityOf(cost, 0));
    counts.generated++;
  }

  function adopt(settings: Settings): void {
    const { arcs, uniform, queue, priority, weight, sign, prunes } = settings;
    Object.assign(now, { settings, arcs, queue, priority, weight, sign, prunes, width: (uniform?.width ?? 0) | 0 });
    if (!uniform) return;
    now.neighbours = uniform.neighbours;
    offset.set(uniform.offset);
    length.set(uniform.length);
    table.set(uniform.table);
  }

  function begin(start: Seeds): void {
    const { settings, goalSeeds, outcome } = now;
    const { queue, virtualGoal, isIntegral } = settings;
    nodes.begin(start, isIntegral, settings.reopen);
    // A single seed's offset is the same for every route, so it is left out of f.
    now.goal = goalSeeds.count === 1 ? goalSeeds.nodes[0] : virtualGoal;
    for (let i = 0; i < goalSeeds.count && now.goal === virtualGoal; i++) nodes.flag(goalSeeds.nodes[i], GOAL_SEED);
    nodes.flag(virtualGoal, 0);
    now.precision = settings.mayBeRounded ? SHORT : WIDE;
    now.remembers = now.estimate.isCostly === true;
    now.bound = boundOnF();
    now.isWatched =
      Boolean(settings.pathmax ?? outcome.expandedNodes) ||
      settings.maxExpansions < Infinity ||
      (outcome.bound > 0 && !isSum(settings));
    list.lastF = UNSET_DOUBLE;
    list.share = TIED;
    list.perUnit = settings.perUnit;
    // Whole costs stay exact however large they are.
    list.widest = isIntegral ? 0.01 : 1e200;
    queue ? queue.clear(nodes) : open.clear();
    const isKeyed = start.count > 1 || !queue || queue instanceof FocalList;
    for (let i = 0; i < start.count; i++) {
      const h = isKeyed || now.remembers ? now.estimate(start.nodes[i], now.goal) : 0;
      if (now.remembers) estimates[start.nodes[i]] = h;
      push(start.nodes[i], isKeyed ? priorityOf(start.offsets[i], h) : 0);
    }
    counts.expanded = counts.reopened = counts.necessary = 0;
    counts.generated = start.count;
  }

  return {
    search(settings, estimate, start, goalSeeds, outcome) {
      if (settings !== now.settings) adopt(settings);
      now.estimate = estimate;
      now.goalSeeds = goalSeeds;
      now.outcome = outcome;
      now.isBusy = true;
      try {
        begin(start);
        let status = GOING;
        while (status === GOING) status = expandNext();
        outcome.expanded = counts.expanded;
        outcome.generated = counts.generated;
        outcome.reopened = counts.reopened;
        outcome.necessary = counts.necessary;
        if (status === ARRIVED)
          nodes.traceBack(goalSeeds.count === 1 ? now.goal : state[4 * now.goal + 3], outcome.path);
      } finally {
        now.isBusy = false;
        // An estimate's tables may be large, and must not outlive their search.
        now.estimate = DISTANCES.zero;
      }
    },
    isBusy: () => now.isBusy,
    another: (factor) => createExpansion(nodeCount, factor * capacity),
  };
}
