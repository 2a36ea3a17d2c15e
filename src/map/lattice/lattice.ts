// A grid as a digraph, for hexagons, links, floors and turn costs. With turn costs it is a state lattice: Pivtoraiko, Knepper and
// Kelly, "Differentially Constrained Mobile Robot Motion Planning in State Lattices", 2009.

import { FloatList, IntList, partitionPoint, shared } from '../../base/arrays.js';
import { checkSize } from '../../base/limits.js';
import { strongComponents } from '../components.js';
import { Cells } from '../grid/cells.js';
import type { Floor, OnCells } from '../grid/grid.js';
import type { HexLayout } from '../grid/hex.js';
import { DX, DY, legalSteps, STEP_LENGTH } from '../grid/moves.js';
import type { Reachability } from '../islands.js';
import { labelReachability } from '../islands.js';
import type { Network } from '../network.js';

/** Steps between cells whose costs the user has set, sorted by their two cells. Infinity closes one. */
export interface CellLinks {
  from: Int32Array;
  to: Int32Array;
  cost: Float64Array;
}

export interface LatticeRules extends Pick<OnCells, 'snapLimit'> {
  hex?: HexLayout;
  /** For each 90 degrees. */
  turnCost: number;
  links: CellLinks;
}

export interface Lattice extends OnCells, Network, LatticeRules {
  kind: 'lattice';
  floors: Floor[];
  reach: Reachability;
  /** Whether every cost is a whole number. */
  integral: boolean;
  /**
   * Present with turn costs. A free cell then has a *state* for each of its `count` directions, clockwise from north. The first is
   * the cell itself, and the others follow from its `second` on.
   */
  turns?: { count: number; original: Int32Array; second: Int32Array };
}

/** Clockwise from north. */
const SQUARE_DIRECTIONS = { 4: [3, 0, 1, 2], 8: [3, 7, 0, 4, 1, 5, 2, 6] };

export function stateOf({ turns }: Pick<Lattice, 'turns'>, cell: number, heading: number): number {
  return turns && heading > 0 ? turns.second[cell] + heading - 1 : cell;
}

/**
 * A state steps straight ahead, or turns on the spot to the next direction on either side. So it has three arcs, and a wider
 * turn is several narrow ones. A link that is no step has no direction: it leads from every state to every state.
 */
export function buildLattice(floors: Floor[], rules: LatticeRules): Lattice {
  const { hex, turnCost, links, snapLimit } = rules;
  const cells = new Cells(floors, hex);
  const [{ grid: ground }] = floors;
  const headings = hex ? 6 : ground.moves;
  const turns = turnCost > 0 ? statesOf(cells, headings) : undefined;
  const nodeCount = turns?.original.length ?? cells.count;
  const free = floors.reduce((sum, { grid }) => sum + grid.freeCount, 0);
  const mostArcs = (turns ? 3 : 1) * headings * free + (turns ? headings ** 2 : 1) * links.from.length;
  checkSize('arcs', mostArcs);
  const [firstOut, head, weight] = [
    shared(Int32Array, nodeCount + 1),
    shared(Int32Array, mostArcs),
    shared(Float64Array, mostArcs),
  ];
  const steps = new Steps(cells, links, headings);
  const lattice = { turns };
  let used = 0;
  /** Keeps the node's arcs sorted by head. */
  const add = (node: number, to: number, cost: number): void => {
    let at = used++;
    for (; at > firstOut[node] && head[at - 1] > to; at--) {
      head[at] = head[at - 1];
      weight[at] = weight[at - 1];
    }
    head[at] = to;
    weight[at] = cost;
  };
  for (let node = 0; node < nodeCount; firstOut[++node] = used) {
    const cell = turns ? turns.original[node] : node;
    if (cells.costOf(cell) === 0) continue;
    const { to, cost } = steps.from(cell);
    const facing = node === cell || !turns ? 0 : node - turns.second[cell] + 1;
    for (let i = 0; i < to.length; i++) {
      if (cost.items[i] === Infinity || (turns && i < headings && i !== facing)) continue;
      if (i < headings || !turns) add(node, stateOf(lattice, to.items[i], i), cost.items[i]);
      else
        for (let heading = 0; heading < headings; heading++)
          add(node, stateOf(lattice, to.items[i], heading), cost.items[i]);
    }
    for (let side = -1; turns && side <= 1; side += 2)
      add(node, stateOf(lattice, cell, (facing + side + headings) % headings), (4 * turnCost) / headings);
  }
  const network = { nodeCount, firstOut, head: head.subarray(0, used), weight: weight.subarray(0, used) };
  const reach = labelReachability(network, strongComponents(network));
  const { width, height, crs } = ground;
  const integral = network.weight.every((cost) => Number.isInteger(cost));
  return {
    kind: 'lattice',
    width,
    height,
    crs,
    snapLimit,
    floors,
    hex,
    turnCost,
    links,
    turns,
    ...network,
    reach,
    integral,
  };
}

function statesOf(cells: Cells, count: number): Lattice['turns'] {
  const second = shared(Int32Array, cells.count);
  let total = cells.count;
  for (let cell = 0; cell < cells.count; cell++) {
    second[cell] = total;
    if (cells.costOf(cell) > 0) total += count - 1;
  }
  checkSize('nodes', total);
  const original = shared(Int32Array, total);
  for (let cell = 0; cell < cells.count; cell++) {
    original[cell] = cell;
    original.fill(cell, second[cell], second[cell + 1] ?? total);
  }
  return { count, original, second };
}

/** The ways out of one cell after another: a step for each heading, whose cost may be Infinity, and then its other links. */
class Steps {
  readonly to = new IntList();
  readonly cost = new FloatList();
  private readonly legal: Uint8Array;
  private cell = -1;

  constructor(
    private readonly cells: Cells,
    private readonly links: CellLinks,
    private readonly headings: number,
  ) {
    this.legal = legalSteps(cells.floors[0].grid);
  }

  from(cell: number): this {
    if (cell === this.cell) return this;
    this.cell = cell;
    const { cells, links, headings, to, cost } = this;
    const { grid, first } = cells.floorOf(cell);
    const own = cell - first;
    const directions =
      cells.hexagons?.directionsAt(own % grid.width, Math.floor(own / grid.width)) ?? SQUARE_DIRECTIONS[grid.moves];
    to.length = cost.length = 0;
    for (let heading = 0; heading < headings; heading++) {
      const direction = directions[heading];
      const next = own + DX[direction] + DY[direction] * grid.width;
      const isOpen = (this.legal[grid.neighbours[own]] >> direction) & 1;
      const mean = grid.cost && isOpen ? (grid.cost[own] + grid.cost[next]) / 2 : grid.minCost;
      to.push(first + next);
      cost.push(isOpen ? mean * (cells.hexagons ? 1 : STEP_LENGTH[direction]) : Infinity);
    }
    for (let link = firstLink(links, cell, 0); links.from[link] === cell; link++) {
      if (cells.costOf(links.to[link]) === 0) continue;
      const heading = directions.indexOf(cells.directionOf(cell, links.to[link]));
      if (heading >= 0) cost.items[heading] = links.cost[link];
      else {
        to.push(links.to[link]);
        cost.push(links.cost[link]);
      }
    }
    return this;
  }
}

/** The first link that does not come before one between these cells. */
export function firstLink({ from, to }: CellLinks, tail: number, head: number): number {
  return from.length && partitionPoint(0, from.length, (link) => (from[link] - tail || to[link] - head) < 0);
}
