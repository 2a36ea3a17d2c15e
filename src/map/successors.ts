import type { Grid } from './grid.js';
import type { RouteMap } from './map.js';
import { DIRECTION_OF_SIGNS, legalSteps, STEP_LENGTH, stepOffsets } from './moves.js';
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
  /** `parent` is how the search got here, if it is one that may prune. */
  open(node: number, parent?: number): number;
}

/**
 * `canonical` has the steps worth trying after each arrival, which hold wherever a cell's neighbours all cost as it
 * does.
 */
export function successorsOf(map: RouteMap | Network, canonical?: Uint8Array): Successors {
  return 'firstOut' in map ? new NetworkSuccessors(map) : new GridSuccessors(map, canonical);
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

  constructor(
    private readonly grid: Grid,
    private readonly canonical?: Uint8Array,
  ) {
    this.legal = legalSteps(grid);
    this.offset = stepOffsets(grid.width);
  }

  open(cell: number, parent = cell): number {
    const { cost, minCost, neighbours, even, width } = this.grid;
    let steps = this.legal[neighbours[cell]];
    if (this.canonical && parent !== cell && even?.[cell] !== 0) {
      const step = cell - parent;
      const dy = +(step > 1) - +(step < -1);
      steps = this.canonical[(DIRECTION_OF_SIGNS[step - dy * (width - 3) + 4] << 8) | neighbours[cell]];
    }
    let count = 0;
    for (; steps !== 0; steps &= steps - 1) {
      const direction = 31 - Math.clz32(steps & -steps);
      const next = cell + this.offset[direction];
      this.head[count] = next;
      this.weight[count++] = STEP_LENGTH[direction] * (cost ? (cost[cell] + cost[next]) / 2 : minCost);
    }
    this.end = count;
    return 0;
  }
}
