import { FloatList, IntList } from '../base/arrays.js';
import { InputError } from '../base/errors.js';
import { TautArcs, TreeArcs } from './any-angle/arcs.js';
import type { Grid } from './grid/grid.js';
import { DIRECTION_OF_SIGNS, legalSteps, STEP_LENGTH, stepOffsets } from './grid/moves.js';
import type { RouteMap, Searchable } from './map.js';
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
export function successorsOf(map: Searchable, canonical?: Uint8Array): Successors {
  if ('firstOut' in map) return new NetworkSuccessors(map);
  return map.kind === 'grid' ? new GridSuccessors(map, canonical) : new TautArcs(map);
}

/** The same for a search that must reach every node. It must give each node's parent, where a root is its own. */
export function treeArcsOf(map: Searchable): Successors {
  return 'kind' in map && map.kind === 'any-angle' ? new TreeArcs(map) : successorsOf(map);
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

/** A new network of the map's steps, each at the cost that `costOf` gives it. Infinity leaves a step out. */
export function networkOf(map: RouteMap, costOf = (_from: number, _to: number, cost: number): number => cost): Network {
  if (map.kind === 'any-angle')
    throw new InputError('under --moves any there is no list of steps, which this heuristic needs');
  const [arcs, heads, weights] = [successorsOf(map), new IntList(), new FloatList()];
  const most = 'head' in map ? map.head.length : map.moves * map.freeCount;
  [heads.items, weights.items] = [new Int32Array(most), new Float64Array(most)];
  const firstOut = new Int32Array(map.nodeCount + 1);
  for (let node = 0; node < map.nodeCount; firstOut[++node] = heads.length) {
    for (let arc = arcs.open(node); arc < arcs.end; arc++) {
      const cost = costOf(node, arcs.head[arc], arcs.weight[arc]);
      if (cost === Infinity) continue;
      heads.push(arcs.head[arc]);
      weights.push(cost);
    }
  }
  return { nodeCount: map.nodeCount, firstOut, head: heads.view(), weight: weights.view() };
}

/** The same steps of a uniform grid as a set of bits, for a loop that can read that. */
export class UniformSteps {
  /** By direction: what a step adds to a cell's number, and to a cost. */
  readonly offset: Int32Array;
  readonly length: Float64Array;
  /** At `[(dx + 3 * dy + 4) * 256 + free neighbours]`, for the step from the parent. */
  readonly table = new Uint8Array(9 * 256);
  readonly neighbours: Uint8Array;
  readonly width: number;

  constructor(grid: Grid, worthTrying: Uint8Array) {
    ({ neighbours: this.neighbours, width: this.width } = grid);
    this.offset = stepOffsets(grid.width);
    this.length = STEP_LENGTH.map((length) => length * grid.minCost);
    for (const [signs, arrival] of DIRECTION_OF_SIGNS.entries())
      this.table.set(
        arrival < 0 ? legalSteps(grid) : worthTrying.subarray(256 * arrival, 256 * arrival + 256),
        256 * signs,
      );
  }
}
