// Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011, and "Improving Jump Point Search", 2014.

import { IntList, lastAtMost } from '../../map/arrays.js';
import type { Grid } from '../../map/grid.js';
import type { RouteMap } from '../../map/map.js';
import { DIAGONAL, isDefaultMovement, STRAIGHT } from '../../map/moves.js';
import { MinHeap } from '../heap.js';
import { NodeStates } from '../node-states.js';
import type { Outcome, Search } from '../search.js';
import { betweenSingleSeeds } from '../search.js';
import { Seeds } from '../seeds.js';
import { canonicalSteps } from './canonical.js';
import type { JumpGraph } from './jump-graph.js';
import { JumpScanner } from './jumps.js';
import { CanonicalSegment } from './segment.js';

// The flags of a subgoal's mark.
const ARRIVAL = 3;
const CLOSED = 4;
/** What a diagonal step saves over two straight ones. */
const SAVING = 2 * STRAIGHT - DIAGONAL;

export function suitsJps(map: RouteMap): map is Grid {
  return map.kind === 'grid' && !map.cost && isDefaultMovement(map);
}

/**
 * Jump point search with stored jumps (JPS+): A* over only those cells where a canonical route can be forced to turn.
 * The cells at which a diagonal sends out straight jumps never enter the open list.
 */
export function jumpPointSearch(grid: Grid, graph: JumpGraph, maxExpansions: number, needsPath: boolean): Search {
  return betweenSingleSeeds(new JumpPointSearch(grid, graph, maxExpansions, needsPath));
}

class JumpPointSearch {
  /** The search's nodes are the subgoals, and then these two. */
  private readonly startNode: number;
  private readonly goalNode: number;
  private readonly nodes: NodeStates;
  private readonly open = new MinHeap();
  private readonly scanner: JumpScanner;
  private readonly found = new Seeds();
  private readonly segment: CanonicalSegment;
  private readonly canonical: Uint8Array;
  private readonly waypoints = new IntList();
  /** How many free cells lie straight on from the goal, in each direction. */
  private readonly room = new Int32Array(4);

  constructor(
    private readonly grid: Grid,
    private readonly graph: JumpGraph,
    private readonly maxExpansions: number,
    private readonly needsPath: boolean,
  ) {
    this.startNode = graph.cells.length;
    this.goalNode = this.startNode + 1;
    this.nodes = new NodeStates(this.goalNode + 1, true, false);
    this.scanner = new JumpScanner(grid, graph.jumpDistances);
    this.segment = new CanonicalSegment(grid);
    this.canonical = canonicalSteps(grid);
  }

  search(start: number, goal: number, outcome: Outcome): void {
    const { nodes, open, grid, found, room, startNode, goalNode } = this;
    const { cells, points, firstOut } = this.graph;
    const goalY = (goal / grid.width) | 0;
    const goalX = (goal - goalY * grid.width) | 0;
    this.measureRoom(goal);
    nodes.begin(found.only(startNode));
    const { g, state, stamp } = nodes;
    open.clear();
    open.push(start === goal ? goalNode : startNode, 0);
    g[2 * goalNode] = start === goal ? 0 : Infinity;
    state[4 * goalNode + 2] = stamp;
    state[4 * goalNode + 3] = startNode;
    let expanded = 0;
    let generated = 1;

    while (open.size > 0) {
      const node = open.pop();
      const mark = state[4 * node + 2];
      if (mark & CLOSED) continue;
      if (node === goalNode) {
        this.finish(start, goal, outcome);
        break;
      }
      outcome.gaveUp = expanded >= this.maxExpansions;
      if (outcome.gaveUp) break;
      expanded++;
      outcome.expandedNodes?.push(cells[node] ?? start);
      state[4 * node + 2] = mark | CLOSED;

      let { head, length } = this.graph;
      let arc = 0;
      let end = 0;
      let scanned = true;
      if (node === startNode) {
        this.scanner.scan(start, found);
        for (; end < found.count; end++)
          found.nodes[end] = 4 * lastAtMost(cells, found.nodes[end] >> 3) + (found.nodes[end] & ARRIVAL);
        head = found.nodes;
        length = found.offsets;
      } else {
        arc = firstOut[4 * node + (mark & ARRIVAL)];
        end = firstOut[4 * node + (mark & ARRIVAL) + 1];
        // The goal is no jump point. A segment to it ends with a straight run, so scan again only if that run is free.
        const dx = (points[2 * node] - goalX) | 0;
        const dy = (points[2 * node + 1] - goalY) | 0;
        const lean = (Math.abs(dx) - Math.abs(dy)) | 0;
        scanned = lean > 0 ? lean <= room[dx > 0 ? 0 : 2] : 0 - lean <= room[dy > 0 ? 1 : 3];
        if (scanned)
          this.scanner.scan(cells[node], found, this.canonical[((mark & ARRIVAL) << 8) | grid.neighbours[cells[node]]]);
      }
      for (; arc < end; arc++) {
        const next = head[arc] >> 2;
        const offer = g[2 * node] + length[arc];
        if (state[4 * next + 2] >= stamp && offer >= g[2 * next]) continue;
        g[2 * next] = offer;
        state[4 * next + 2] = stamp | (head[arc] & ARRIVAL);
        state[4 * next + 3] = node;
        const dx = Math.abs(points[2 * next] - goalX);
        const dy = Math.abs(points[2 * next + 1] - goalY);
        open.push(next, offer + (dx + dy) * STRAIGHT - Math.min(dx, dy) * SAVING);
        generated++;
      }
      if (scanned && this.offerGoal(node, goal)) generated++;
    }
    outcome.expanded = expanded;
    outcome.generated = generated;
  }

  /** Whether the scan from `node` passed over the goal, by a cheaper route than any so far. */
  private offerGoal(node: number, goal: number): boolean {
    const { g, state } = this.nodes;
    const offer = g[2 * node] + (this.scanner.segmentTo(goal)?.length() ?? Infinity);
    if (offer >= g[2 * this.goalNode]) return false;
    g[2 * this.goalNode] = offer;
    state[4 * this.goalNode + 3] = node;
    this.open.push(this.goalNode, offer);
    return true;
  }

  private measureRoom(goal: number): void {
    const { jumpDistances } = this.graph;
    for (let direction = 0; direction < 4; direction++) {
      let steps = 0;
      let jump = jumpDistances[8 * goal + direction];
      for (; jump > 0; jump = jumpDistances[8 * (goal + steps * this.segment.offset[direction]) + direction])
        steps += jump;
      this.room[direction] = steps - jump;
    }
  }

  private finish(start: number, goal: number, outcome: Outcome): void {
    const { waypoints, nodes } = this;
    outcome.cost = (nodes.g[2 * this.goalNode] / STRAIGHT) * this.grid.minCost;
    if (!this.needsPath) return;
    waypoints.length = 0;
    nodes.traceBack(this.goalNode, waypoints);
    const { items, length } = waypoints;
    for (let i = 1; i < length - 1; i++) items[i] = this.graph.cells[items[i]];
    items[0] = goal;
    items[length - 1] = start;
    this.segment.fillIn(waypoints.view().reverse(), outcome.path);
  }
}
