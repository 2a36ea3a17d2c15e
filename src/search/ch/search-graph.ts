import { IntList, shared, withRoom } from '../../base/arrays.js';
import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import { TautArcs } from '../../map/any-angle/arcs.js';
import type { Grid } from '../../map/grid/grid.js';
import { DIAGONAL, legalSteps, STRAIGHT, stepOffsets } from '../../map/grid/moves.js';
import type { RouteMap } from '../../map/map.js';
import { isDigraph } from '../../map/map.js';
import type { Network } from '../../map/network.js';
import { Seeds } from '../../map/seeds.js';
import { type BuildContext, checkFits, estimateTotal } from '../build-context.js';
import type { JumpDistances } from '../grid/jump-distances.js';
import { SubgoalScanner, subgoalKinds } from '../grid/subgoals.js';

/** The graph that a hierarchy is built on: a digraph itself, the subgoals or corners of a uniform grid, or another grid's free cells. */
export interface SearchGraph {
  network: Network;
  /** Whether every arc is known to have an equal one back. */
  symmetric: boolean;
  /** The map's node for each of the network's. */
  nodeAt: Int32Array;
  /** Only for subgoals: the jumps that lead from any cell to them. */
  jumpDistances?: JumpDistances;
}

/** About what a finished hierarchy takes for each node and arc of its search graph. */
const BYTES = { node: 12, arc: 32 };

/** `jumpDistances` are the jumps of a uniform grid, and absent for any other map. */
export async function searchGraphOf(
  map: RouteMap,
  jumpDistances: JumpDistances | undefined,
  context: BuildContext,
): Promise<SearchGraph> {
  const fixed = 4 * map.nodeCount + (jumpDistances?.byteLength ?? 0);
  const checkSize = (nodes: number, arcs: number): void =>
    checkFits(context, fixed + BYTES.node * nodes + BYTES.arc * arcs);
  if (isDigraph(map)) {
    checkSize(map.nodeCount, map.head.length);
    return { network: map, symmetric: false, nodeAt: new Int32Array(map.nodeCount).map((_, node) => node) };
  }
  if (map.kind === 'grid' && map.cost) checkSize(map.freeCount, (map.freeCount * map.moves) / 4);
  const { nodeAt, scanner } = map.kind === 'grid' ? amongCells(map) : amongCorners(map);
  const nodeCount = nodeAt.length;
  const firstOut = shared(Int32Array, nodeCount + 1);
  const found = new Seeds();
  const expectedArcs = estimateTotal(nodeCount, (node) => {
    scanner.scan(nodeAt[node], found);
    return found.count;
  });
  let head = new Int32Array(0);
  let weight = new Float64Array(0);
  for (let node = 0, arcs = 0; node < nodeCount; firstOut[++node] = arcs) {
    if (node % 4096 === 0) {
      checkSize(nodeCount, Math.max(arcs, expectedArcs) / 2);
      await context.tick('nodes joined', node, nodeCount);
    }
    scanner.scan(nodeAt[node], found);
    head = withRoom(head, arcs + found.count);
    weight = withRoom(weight, arcs + found.count);
    for (let i = 0; i < found.count; i++, arcs++) {
      head[arcs] = found.nodes[i];
      weight[arcs] = found.offsets[i];
    }
  }
  const arcCount = firstOut[nodeCount];
  const network = { nodeCount, firstOut, head: head.subarray(0, arcCount), weight: weight.subarray(0, arcCount) };
  return { network, symmetric: true, nodeAt, jumpDistances };
}

/** Some of a map's nodes, and the way to the arcs between them, which it gives by their numbers in that list. */
interface Subgraph {
  nodeAt: Int32Array;
  scanner: Pick<SubgoalScanner, 'scan'>;
}

function amongCells(grid: Grid): Subgraph {
  const subgoals = grid.cost ? undefined : subgoalKinds(grid);
  const cells = new IntList();
  const numberOf = new Int32Array(grid.nodeCount);
  for (let cell = 0; cell < grid.nodeCount; cell++) {
    if (subgoals ? subgoals[grid.neighbours[cell]] === 0 : grid.island[cell] === 0) continue;
    numberOf[cell] = cells.length;
    cells.push(cell);
  }
  return { nodeAt: cells.view(), scanner: subgoals ? new SubgoalScanner(grid, numberOf) : stepScanner(grid, numberOf) };
}

function amongCorners(map: AnyAngle): Subgraph {
  const first = map.grid.nodeCount;
  const numberOf = new Int32Array(map.nodeCount).map((_, node) => node - first);
  return { nodeAt: numberOf.slice(first).map((corner) => first + corner), scanner: cornerScanner(map, numberOf) };
}

/** Finds the corners that a node's taut arcs lead to, by the numbers that `numberOf` gives them. */
export function cornerScanner(map: AnyAngle, numberOf: Int32Array): Subgraph['scanner'] {
  const arcs = new TautArcs(map, 0);
  return {
    scan(node, found) {
      arcs.seed(node, found);
      for (let i = 0; i < found.count; i++) found.nodes[i] = numberOf[found.nodes[i]];
    },
  };
}

/** From a sample of the corners. */
export function visibilityGraphSize(map: AnyAngle): { nodes: number; arcs: number } {
  const [nodes, arcs] = [map.corners.length / 4, new TautArcs(map, 0)];
  return { nodes, arcs: estimateTotal(nodes, (corner) => -arcs.open(map.grid.nodeCount + corner) + arcs.end, 256) };
}

function stepScanner(grid: Grid, numberOf: Int32Array): Pick<SubgoalScanner, 'scan'> {
  const legal = legalSteps(grid);
  const offset = stepOffsets(grid.width);
  const cost = grid.cost as Float64Array;
  return {
    scan(cell, found) {
      found.count = 0;
      for (let direction = 0; direction < 8; direction++) {
        if (((legal[grid.neighbours[cell]] >> direction) & 1) === 0) continue;
        const next = cell + offset[direction];
        found.nodes[found.count] = numberOf[next];
        found.offsets[found.count++] = ((direction < 4 ? STRAIGHT : DIAGONAL) * (cost[cell] + cost[next])) / 2;
      }
    },
  };
}
