import type { Grid } from './grid.js';
import type { RouteMap } from './map.js';
import { legalSteps, STEP_LENGTH, stepOffsets } from './moves.js';
import type { Network } from './network.js';

/**
 * A cursor over the arcs that leave a node, which lets one search loop serve grids and graphs:
 *
 *     for (let arc = arcs.open(node), end = arcs.end; arc < end; arc++) visit(arcs.head[arc], arcs.weight[arc]);
 */
export interface Successors {
  readonly head: Int32Array;
  readonly weight: Float64Array;
  end: number;
  open(node: number): number;
}

export function successorsOf(map: RouteMap | Network): Successors {
  return 'firstOut' in map ? new NetworkSuccessors(map) : new GridSuccessors(map);
}

class NetworkSuccessors implements Successors {
  readonly head: Int32Array;
  readonly weight: Float64Array;
  end = 0;
  private readonly firstOut: Int32Array;

  constructor({ firstOut, head, weight }: Network) {
    this.firstOut = firstOut;
    this.head = head;
    this.weight = weight;
  }

  open(node: number): number {
    this.end = this.firstOut[node + 1];
    return this.firstOut[node];
  }
}

class GridSuccessors implements Successors {
  readonly head = new Int32Array(8);
  readonly weight = new Float64Array(8);
  end = 0;
  private readonly legal: Uint8Array;
  private readonly offset: Int32Array;

  constructor(private readonly grid: Grid) {
    this.legal = legalSteps(grid);
    this.offset = stepOffsets(grid.width);
  }

  open(cell: number): number {
    const { cost, minCost, neighbours } = this.grid;
    let count = 0;
    for (let steps = this.legal[neighbours[cell]]; steps !== 0; steps &= steps - 1) {
      const direction = 31 - Math.clz32(steps & -steps);
      const next = cell + this.offset[direction];
      this.head[count] = next;
      this.weight[count++] = STEP_LENGTH[direction] * (cost ? (cost[cell] + cost[next]) / 2 : minCost);
    }
    this.end = count;
    return 0;
  }
}
