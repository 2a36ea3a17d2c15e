import { IntList, joinArrays } from '../../base/arrays.js';
import type { Grid } from '../../map/grid/grid.js';
import type { RouteMap } from '../../map/map.js';
import type { Graph } from '../../map/roads/graph.js';
import type { Seeds } from '../../map/seeds.js';
import { eraseLoops, hasNegligibleSteps, mayHaveLoop, negligibleCycles } from '../loops.js';
import type { Outcome, Search } from '../search.js';
import { ConnectPhase, scaleOf } from './connect.js';
import type { Hierarchy } from './hierarchy.js';
import { sumShortcuts } from './shortcuts.js';
import { CellUnpacker, Unpacker } from './unpack.js';

/** Finds the cheapest way across a hierarchy, between the nodes where a query's ends join it. */
export interface HierarchyQuery {
  /** Sets the counters, and the cost as a length in the hierarchy. */
  meet(from: Seeds, to: Seeds, outcome: Outcome): void;
  /** Appends the nodes of the route that `meet` has just found. */
  trace(from: Seeds, to: Seeds, vertices: IntList): void;
}

/**
 * Completes a `HierarchyQuery` to a search of the map.
 *
 * On a uniform grid, some cheapest route is canonical from the start: it is one segment, or reaches one of the start's jump
 * points. The rest of it can be taken as canonical from the goal: one segment, or through one of the goal's jump points.
 */
export function hierarchySearch(
  map: RouteMap,
  hierarchy: Hierarchy,
  query: HierarchyQuery,
  needsPath: boolean,
  isPacked = false,
): Search {
  const [from, to] = [new ConnectPhase(map, hierarchy), new ConnectPhase(map, hierarchy)];
  const unpacker = hierarchy.jumpDistances ? new CellUnpacker(map as Grid, hierarchy) : new Unpacker(hierarchy);
  const hasFreeArcs = needsPath && hasNegligibleSteps(map);
  const { unit, stepCost } = scaleOf(map);
  const vertices = new IntList();

  const cycles = isPacked && map.kind === 'graph' ? negligibleCycles(map) : undefined;
  const onCycles = cycles && joinArrays(Object.values(sumShortcuts(map as Graph, hierarchy, cycles)));
  return (start, goal, outcome) => {
    vertices.length = 0;
    outcome.cost = from.connect(start).directPath(goal.nodes[0]);
    if (outcome.cost === Infinity) {
      query.meet(from, to.connect(goal), outcome);
      for (let i = 0; i < from.count && hierarchy.jumpDistances; i++) {
        const length = from.offsets[i] + to.directPath(hierarchy.nodeAt[from.nodes[i]]);
        if (length >= outcome.cost) continue;
        outcome.cost = length;
        vertices.length = 0;
        vertices.push(from.nodes[i]);
      }
      if (outcome.cost === Infinity) return;
      if (needsPath && vertices.length === 0) query.trace(from, to, vertices);
    }
    outcome.cost = (outcome.cost / unit) * stepCost;
    if (!needsPath) return;

    if (isPacked) unpacker.pack(start.nodes[0], vertices, goal.nodes[0], outcome);
    // A route may have a loop that costs nothing, which only unpacking removes.
    if (isPacked && !(onCycles && mayHaveLoop(sumAlong(unpacker.shortcuts, onCycles)))) return;
    outcome.packed = undefined;
    outcome.path.length = 0;
    unpacker.expandShortcuts(vertices, outcome.path);
    if ((hasFreeArcs && eraseLoops(outcome.path)) || !isPacked) return;
    outcome.path.length = 0;
    unpacker.pack(start.nodes[0], vertices, goal.nodes[0], outcome);
  };
}

function sumAlong({ items, length }: IntList, values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += values[items[i]];
  return sum;
}
