// Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011, and "Improving Jump Point Search", 2014.

import { IntList, reverse } from '../../base/arrays.js';
import { MinHeap } from '../../base/heap.js';
import type { Grid } from '../../map/grid/grid.js';
import { DIAGONAL, isDefaultMovement, STRAIGHT } from '../../map/grid/moves.js';
import { isUniformGrid, type RouteMap } from '../../map/map.js';
import { groupStarts } from '../../map/network.js';
import { Seeds } from '../../map/seeds.js';
import { CLOSED, NodeStates } from '../node-states.js';
import { betweenSingleSeeds, type Outcome, type Search } from '../search.js';
import type { JumpGraph } from './jump-graph.js';
import { JumpScanner } from './jumps.js';
import { CanonicalSegment } from './segment.js';

/** The bits of a jump point that give its direction of arrival. A subgoal's mark has them above `CLOSED`. */
const ARRIVAL = 3;
/** What a diagonal step saves over two straight ones. */
const SAVING = 2 * STRAIGHT - DIAGONAL;

export function suitsJps(map: RouteMap): map is Grid {
  return isUniformGrid(map) && isDefaultMovement(map);
}

/**
 * Jump point search with stored jumps (JPS+): A* over only those cells where a canonical route can be forced to turn.
 * The cells at which a diagonal sends out straight jumps never enter the open list.
 */
export function jumpPointSearch(grid: Grid, graph: JumpGraph, maxExpansions: number, needsPath: boolean): Search {
  return betweenSingleSeeds(new JumpPointSearch(grid, graph, maxExpansions, needsPath));
}

class JumpPointSearch {
  /** The search's nodes are the subgoals, and then the start. */
  private readonly startNode: number;
  private readonly nodes: NodeStates;
  private readonly open = new MinHeap();
  private readonly scanner: JumpScanner;
  private readonly found = new Seeds();
  private readonly segment: CanonicalSegment;
  private readonly waypoints = new IntList();
  /** How many steps can be taken from the goal in each straight direction. */
  private readonly goalRoom = new Int32Array(4);
  /** The same from each subgoal along each diagonal, or -1 until it is needed. */
  private readonly diagonalRoom: Int32Array;
  /** For each block of 64 cells, how many subgoals come before it. */
  private readonly blockStarts: Int32Array;

  constructor(
    private readonly grid: Grid,
    private readonly graph: JumpGraph,
    private readonly maxExpansions: number,
    private readonly needsPath: boolean,
  ) {
    this.startNode = graph.cells.length;
    this.nodes = new NodeStates(this.startNode + 1);
    this.scanner = new JumpScanner(grid, graph.jumpDistances);
    this.segment = new CanonicalSegment(grid);
    this.diagonalRoom = new Int32Array(4 * graph.cells.length).fill(-1);
    this.blockStarts = groupStarts(
      graph.cells.map((cell) => cell >> 6),
      (grid.nodeCount >> 6) + 1,
    );
  }

  search(start: number, goal: number, outcome: Outcome): void {
    const { nodes, segment, found, goalRoom, startNode } = this;
    for (let direction = 0; direction < 4; direction++) goalRoom[direction] = this.roomFrom(goal, direction);
    nodes.begin(found.only(startNode), true, false);
    outcome.generated = 1;
    let last = startNode;
    if (start !== goal) {
      outcome.gaveUp = this.maxExpansions < 1;
      if (outcome.gaveUp) return;
      outcome.expanded = 1;
      outcome.expandedNodes?.push(start);
      segment.between(start, goal);
      const isDirect =
        segment.secondSteps <= goalRoom[segment.secondDirection ^ 2] &&
        segment.firstSteps <= this.roomFrom(start, segment.firstDirection);
      if (!isDirect) last = this.searchSubgoals(start, goal, outcome);
      if (last < 0) return;
      outcome.generated++;
    }
    const rest = segment.between(last === startNode ? start : this.graph.cells[last], goal).length();
    outcome.cost = ((nodes.g[2 * last] + rest) / STRAIGHT) * this.grid.minCost;
    if (this.needsPath) this.trace(start, last, goal, outcome.path);
  }

  /**
   * Returns the first expanded subgoal whose canonical segment to the goal is open, or -1. That segment costs exactly its
   * heuristic, so no route is cheaper.
   */
  private searchSubgoals(start: number, goal: number, outcome: Outcome): number {
    const { open, found, goalRoom, maxExpansions } = this;
    const { cells, points, firstOut } = this.graph;
    const { g, state, stamp } = this.nodes;
    const { expandedNodes } = outcome;
    const goalY = (goal / this.grid.width) | 0;
    const goalX = (goal - goalY * this.grid.width) | 0;
    this.connect(start);
    open.clear();
    let head: Int32Array = found.nodes;
    let length: Float64Array = found.offsets;
    let node = this.startNode;
    let expanded = 1;
    let generated = 1;
    let gaveUp = false;

    for (let arc = 0, end = found.count; ; ) {
      // A successor that no open node beats is often the next to expand, so one such waits outside the heap.
      let best = -1;
      let least = Infinity;
      for (const base = g[2 * node]; arc < end; arc++) {
        const next = head[arc] >> 2;
        const offer = base + length[arc];
        if (state[4 * next + 2] >= stamp && offer >= g[2 * next]) continue;
        g[2 * next] = offer;
        state[4 * next + 2] = stamp | ((head[arc] & ARRIVAL) << 1);
        state[4 * next + 3] = node;
        const dx = magnitude(points[2 * next] - goalX);
        const dy = magnitude(points[2 * next + 1] - goalY);
        const f = offer + (dx + dy) * STRAIGHT - ((dx + dy - magnitude(dx - dy)) >> 1) * SAVING;
        if (best < 0 && (open.size === 0 || f <= open.minKey())) {
          best = next;
          least = f;
        } else open.push(next, f);
        generated++;
      }
      node = best;
      if (best >= 0 && open.size > 0 && open.minKey() < least) {
        open.push(best, least);
        node = -1;
      }
      if (node < 0 && this.nodes.skipClosed(open) < Infinity) node = open.pop();
      gaveUp = node >= 0 && expanded >= maxExpansions;
      if (node < 0 || gaveUp) break;
      expanded++;
      expandedNodes?.push(cells[node]);
      const mark = state[4 * node + 2];
      state[4 * node + 2] = mark | CLOSED;

      // The segment ends with a straight run of `lean` steps: across if that is positive, and otherwise down or up.
      const dx = (points[2 * node] - goalX) | 0;
      const dy = (points[2 * node + 1] - goalY) | 0;
      const lean = (magnitude(dx) - magnitude(dy)) | 0;
      const isStraightOpen = +(lean <= goalRoom[(dx >> 31) & 2]) & +(0 - lean <= goalRoom[((dy >> 31) & 2) | 1]);
      if (isStraightOpen && this.isDiagonalOpen(node, goal)) break;
      head = this.graph.head;
      length = this.graph.length;
      const jumpPoint = 4 * node + ((mark >> 1) & ARRIVAL);
      arc = firstOut[jumpPoint];
      end = firstOut[jumpPoint + 1];
    }
    outcome.expanded = expanded;
    outcome.generated = generated;
    outcome.gaveUp = gaveUp;
    return gaveUp ? -1 : node;
  }

  /** Finds the start's successors, numbered as the jump graph's are. */
  private connect(start: number): void {
    const { found, blockStarts } = this;
    const { cells } = this.graph;
    this.scanner.scan(start, found);
    for (let i = 0; i < found.count; i++) {
      const cell = found.nodes[i] >> 3;
      let subgoal = blockStarts[cell >> 6];
      while (cells[subgoal] !== cell) subgoal++;
      found.nodes[i] = 4 * subgoal + (found.nodes[i] & ARRIVAL);
    }
  }

  private isDiagonalOpen(subgoal: number, goal: number): boolean {
    const cell = this.graph.cells[subgoal];
    const { firstDirection, firstSteps } = this.segment.between(cell, goal);
    const slot = 4 * subgoal + firstDirection - 4;
    if (this.diagonalRoom[slot] < 0) this.diagonalRoom[slot] = this.roomFrom(cell, firstDirection);
    return firstSteps <= this.diagonalRoom[slot];
  }

  private roomFrom(cell: number, direction: number): number {
    const { jumpDistances } = this.graph;
    const offset = this.segment.offset[direction];
    let steps = 0;
    let jump = jumpDistances[8 * cell + direction];
    for (; jump > 0; jump = jumpDistances[8 * (cell + Math.imul(steps, offset)) + direction]) steps += jump;
    return steps - jump;
  }

  private trace(start: number, last: number, goal: number, path: IntList): void {
    const { waypoints } = this;
    waypoints.length = 0;
    waypoints.push(goal);
    this.nodes.traceBack(last, waypoints);
    const { items, length } = waypoints;
    for (let i = 1; i < length - 1; i++) items[i] = this.graph.cells[items[i]];
    items[length - 1] = start;
    reverse(waypoints, 0);
    this.segment.fillIn(waypoints, path);
  }
}

/** `Math.abs` of a whole number, without its branch, which a search would mispredict. */
function magnitude(value: number): number {
  const sign = value >> 31;
  return ((value ^ sign) - sign) | 0;
}
