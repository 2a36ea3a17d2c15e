import { shared, withRoom } from '../../map/arrays.js';
import type { Grid } from '../../map/grid.js';
import { isWall, mayConnect, OFF_MAP, type RouteMap } from '../../map/map.js';
import type { Network } from '../../map/network.js';
import { ConnectPhase, scaleOf } from '../ch/connect.js';
import type { Hierarchy } from '../ch/hierarchy.js';
import { LANES, Rphast, type Selection, select } from '../ch/rphast.js';
import { UpwardSearch } from '../ch/upward-search.js';
import { SubgoalScanner } from '../grid/subgoals.js';
import { Seeds } from '../seeds.js';
import { ShortestPathTree } from '../tree.js';

/** A many-to-many method, as plain data. */
export type RowMethod =
  | { name: 'sweep'; hierarchy: Hierarchy; selection: Selection; selectionMs: number }
  | { name: 'source trees' }
  | { name: 'target trees'; backward: Grid | Network };

export interface MatrixEnds {
  map: RouteMap;
  sources: Int32Array;
  targets: Int32Array;
}

/**
 * Fills `row` with the cost from one source to each target, Infinity where there is no route. Entries for an end that
 * is not open mean nothing. Sources come in ascending order, and those up to `end` are likely to follow.
 */
type RowSearch = (source: number, end: number, row: Float64Array) => void;

function isOpen(map: RouteMap, node: number): boolean {
  return node !== OFF_MAP && !isWall(map, node);
}

/** Finds, once for all sources, the part of the hierarchy that leads down to the targets. */
export function rphastMethod({ map, targets }: MatrixEnds, hierarchy: Hierarchy): RowMethod {
  const began = performance.now();
  // A source's jump points can reach a target by any of its corners, and not only by its own jump points.
  const scanner =
    map.kind === 'grid' && hierarchy.jumpDistances ? new SubgoalScanner(map, hierarchy.vertexOf) : undefined;
  const seeds = new Seeds();
  const firstOut = shared(Int32Array, targets.length + 1);
  let head = new Int32Array(0);
  let weight = new Float64Array(0);
  for (const [i, target] of targets.entries()) {
    if (!isOpen(map, target)) seeds.count = 0;
    else if (hierarchy.vertexOf[target] >= 0) seeds.only(hierarchy.vertexOf[target]);
    else scanner?.scan(target, seeds);
    firstOut[i + 1] = firstOut[i] + seeds.count;
    head = withRoom(head, firstOut[i + 1]);
    weight = withRoom(weight, firstOut[i + 1]);
    head.set(seeds.nodes.subarray(0, seeds.count), firstOut[i]);
    weight.set(seeds.offsets.subarray(0, seeds.count), firstOut[i]);
  }
  const ends = { nodeCount: targets.length, firstOut, head: head.subarray(0, firstOut[targets.length]), weight };
  const selection = select(hierarchy, ends);
  return { name: 'sweep', hierarchy, selection, selectionMs: performance.now() - began };
}

export function rowSearch(ends: MatrixEnds, method: RowMethod): RowSearch {
  if (method.name === 'sweep') return rphastRows(ends, method.hierarchy, method.selection);
  const { map, sources, targets } = ends;
  if (method.name === 'source trees') {
    const tree = new ShortestPathTree(map);
    return (source, _end, row) => distances(map, tree, sources[source], targets, row, false);
  }
  const tree = new ShortestPathTree(method.backward);
  const columns = Array.from(targets, (target) =>
    distances(map, tree, target, sources, new Float64Array(sources.length), true),
  );
  return (source, _end, row) => {
    for (let target = 0; target < row.length; target++) row[target] = columns[target][source];
  };
}

/** The tree grows only as far as the furthest of `others`. */
function distances(
  map: RouteMap,
  tree: ShortestPathTree,
  root: number,
  others: Int32Array,
  into: Float64Array,
  backward: boolean,
): Float64Array {
  if (!isOpen(map, root)) return into;
  tree.reset(root);
  for (let i = 0; i < others.length; i++) {
    const joined =
      isOpen(map, others[i]) && (backward ? mayConnect(map, others[i], root) : mayConnect(map, root, others[i]));
    into[i] = joined ? tree.distanceTo(others[i]) : Infinity;
  }
  return into;
}

function rphastRows({ map, sources, targets }: MatrixEnds, hierarchy: Hierarchy, selection: Selection): RowSearch {
  const sweep = new Rphast(selection);
  const search = new UpwardSearch(hierarchy.up, hierarchy.down);
  const connections = Array.from({ length: LANES }, () => new ConnectPhase(map, hierarchy));
  const { unit, stepCost } = scaleOf(map);
  /** The sources that the last sweep was for. */
  let [first, last] = [0, -1];
  return (source, end, row) => {
    if (source < first || source > last) {
      [first, last] = [source, Math.min(end, source + LANES) - 1];
      sweep.clear();
      for (let lane = 0; first + lane <= last; lane++) {
        if (isOpen(map, sources[first + lane]))
          sweep.seed(lane, search.runAll(connections[lane].connect(new Seeds().only(sources[first + lane]))));
      }
      sweep.run();
    }
    sweep.read(source - first, row);
    if (map.kind === 'graph' || !isOpen(map, sources[source])) return;
    for (let i = 0; i < row.length; i++) {
      const length =
        targets[i] === OFF_MAP ? Infinity : Math.min(row[i], connections[source - first].directPath(targets[i]));
      row[i] = (length / unit) * stepCost;
    }
  };
}
