import { IntList } from '../../map/arrays.js';
import type { Grid } from '../../map/grid.js';
import type { RouteMap } from '../../map/map.js';
import { DIAGONAL, isDefaultMovement, STRAIGHT } from '../../map/moves.js';
import { Access } from '../access.js';
import { MinHeap } from '../heap.js';
import { NodeStates } from '../node-states.js';
import type { Outcome, Search } from '../search.js';
import { canonicalSteps } from './canonical.js';
import { JumpScanner } from './jumps.js';
import { Leg } from './leg.js';
import type { Rays } from './rays.js';

// The flags of a cell's mark.
const ARRIVAL = 7;
const CLOSED = 8;

export function suitsJps(map: RouteMap): map is Grid {
  return map.kind === 'grid' && !map.cost && isDefaultMovement(map);
}

/**
 * Jump point search with stored jumps (JPS+): A* over only those cells where a canonical route can be forced to turn.
 * The cells at which a diagonal sends out straight jumps never enter the open list.
 */
export function jumpPointSearch(grid: Grid, rays: Rays, maxExpansions: number, needsPath: boolean): Search {
  const searcher = new JumpPointSearch(grid, rays, maxExpansions, needsPath);
  return (start, goal, outcome) => searcher.search(start, goal, outcome);
}

class JumpPointSearch {
  private readonly nodes: NodeStates;
  private readonly open = new MinHeap();
  private readonly leg: Leg;
  private readonly scanner: JumpScanner;
  private readonly found = new Access();
  private readonly canonical: Uint8Array;
  private readonly waypoints = new IntList();
  private goalX = 0;
  private goalY = 0;
  private generated = 0;

  constructor(
    private readonly grid: Grid,
    rays: Rays,
    private readonly maxExpansions: number,
    private readonly needsPath: boolean,
  ) {
    this.nodes = new NodeStates(grid, false);
    this.leg = new Leg(grid);
    this.scanner = new JumpScanner(grid, rays);
    this.canonical = canonicalSteps(grid);
  }

  search(start: number, goal: number, outcome: Outcome): void {
    const { nodes, open, grid } = this;
    const { state } = nodes;
    this.goalY = (goal / grid.width) | 0;
    this.goalX = goal - this.goalY * grid.width;
    this.generated = 1;
    nodes.begin(start);
    open.clear();
    open.push(start, 0);
    while (open.size > 0) {
      const cell = open.pop();
      const mark = state[4 * cell + 2];
      if (mark & CLOSED) continue;
      if (cell === goal) {
        this.finish(start, goal, outcome);
        break;
      }
      outcome.gaveUp = outcome.expanded >= this.maxExpansions;
      if (outcome.gaveUp) break;
      outcome.expanded++;
      outcome.trail?.push(cell);
      state[4 * cell + 2] = mark | CLOSED;
      this.expand(
        cell,
        goal,
        cell === start ? undefined : this.canonical[((mark & ARRIVAL) << 8) | grid.neighbours[cell]],
      );
    }
    outcome.generated = this.generated;
  }

  private expand(cell: number, goal: number, steps?: number): void {
    const { found, open } = this;
    const { g, state, stamp } = this.nodes;
    const { width } = this.grid;
    this.scanner.scan(cell, found, steps);
    // The goal is no jump point, so ask whether the scan passed over it.
    const last = this.scanner.legTo(goal);
    if (last) found.add(goal << 3, last.firstSteps, last.secondSteps);
    for (let i = 0; i < found.count; i++) {
      const next = found.nodes[i] >> 3;
      const offer = g[2 * cell] + found.costs[i];
      if (state[4 * next + 2] >= stamp && offer >= g[2 * next]) continue;
      g[2 * next] = offer;
      state[4 * next + 2] = stamp | (found.nodes[i] & ARRIVAL);
      state[4 * next + 3] = cell;
      const y = (next / width) | 0;
      const dx = Math.abs(next - y * width - this.goalX);
      const dy = Math.abs(y - this.goalY);
      open.push(next, offer + (dx + dy) * STRAIGHT + Math.min(dx, dy) * (DIAGONAL - 2 * STRAIGHT));
      this.generated++;
    }
  }

  private finish(start: number, goal: number, outcome: Outcome): void {
    outcome.cost = (this.nodes.g[2 * goal] / STRAIGHT) * this.grid.minCost;
    if (!this.needsPath) return;
    this.waypoints.length = 0;
    this.nodes.traceBack(goal, start, this.waypoints);
    this.leg.fillIn(this.waypoints.view().reverse(), outcome.path);
  }
}
