import { FloatList, IntList, shared } from '../../base/arrays.js';
import { isDigraph } from '../../map/map.js';
import { findArc } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import { ConnectPhase, scaleOf } from '../../search/ch/connect.js';
import type { Hierarchy } from '../../search/ch/hierarchy.js';
import { LANES, Rphast, type Selection, select } from '../../search/ch/rphast.js';
import { sumShortcuts } from '../../search/ch/shortcuts.js';
import { UpwardSearch } from '../../search/ch/upward-search.js';
import { SubgoalScanner } from '../../search/grid/subgoals.js';
import { type MatrixEnds, type OneToManySearch, SideSeeds } from './ends.js';
import { PathSums } from './path-sums.js';

export interface RphastMethod {
  name: 'rphast';
  hierarchy: Hierarchy;
  selection: Selection;
  /** Each of the map's measures, by upward arc. */
  upSums: Float64Array[];
  selectionMs: number;
}

/** Finds, once for all sources, the part of the hierarchy that leads down to the targets. */
export function rphastMethod(ends: MatrixEnds, hierarchy: Hierarchy): RphastMethod {
  const began = performance.now();
  const { map } = ends;
  const { vertexOf } = hierarchy;
  const measures = spaceOf(map).measures;
  // A source's jump points can reach a target by any of its subgoals, and not only by its own jump points.
  const scanner = map.kind === 'grid' && hierarchy.jumpDistances ? new SubgoalScanner(map, vertexOf) : undefined;
  const corners = new ConnectPhase(map, hierarchy);
  const seeds = new SideSeeds(ends, 'targets');
  const nodeCount = ends.targets.spots.node.length;
  const [firstOut, head, weight] = [shared(Int32Array, nodeCount + 1), new IntList(), new FloatList()];
  const links = measures.map(() => new FloatList());
  for (let target = 0; target < nodeCount; target++) {
    const isVertex = seeds.of(target).count === 0 || vertexOf[seeds.nodes[0]] >= 0;
    if (!isVertex) scanner ? scanner.scan(seeds.nodes[0], seeds) : seeds.copy(corners.connect(seeds));
    for (let i = 0; i < seeds.count; i++) {
      head.push(isVertex ? vertexOf[seeds.nodes[i]] : seeds.nodes[i]);
      weight.push(seeds.offsets[i]);
      for (let m = 0; m < links.length; m++) links[m].push(seeds.measureTo(i, measures[m]));
    }
    firstOut[target + 1] = head.length;
  }
  const sums = ends.arcSums.map((ofArcs) => sumShortcuts(map as Graph, hierarchy, ofArcs));
  const carried = sums.map(({ down }, m) => ({ down, ends: links[m].items }));
  const selection = select(hierarchy, { nodeCount, firstOut, head: head.view(), weight: weight.view() }, carried);
  return {
    name: 'rphast',
    hierarchy,
    selection,
    upSums: sums.map(({ up }) => up),
    selectionMs: performance.now() - began,
  };
}

export function rphastSearch(ends: MatrixEnds, { hierarchy, selection, upSums }: RphastMethod): OneToManySearch {
  const { map } = ends;
  const { up, down, nodeAt } = hierarchy;
  const targets = ends.targets.spots.node;
  const seeds = new SideSeeds(ends, 'sources');
  const upward = new UpwardSearch(up, down);
  const pathSums = spaceOf(map).measures.map(
    (measure, m) =>
      new PathSums(
        up.nodeCount,
        (vertex) => upward.parent[vertex],
        (parent, vertex) => upSums[m][findArc(up, parent, vertex)],
        (vertex) => seeds.measureTo(seeds.indexOf(nodeAt[vertex]), measure),
      ),
  );
  const connections = Array.from({ length: LANES }, () => new ConnectPhase(map, hierarchy));
  const { unit, stepCost } = scaleOf(map);
  /** By the measure that it carries plus 1, each sweep and the sources that it was last run for. */
  const sweeps: { rphast: Rphast; first: number; end: number }[] = [];

  function sweepFor(source: number, end: number, measure: number): (typeof sweeps)[number] {
    sweeps[measure + 1] ??= { rphast: new Rphast(selection, selection.carried[measure]), first: 0, end: 0 };
    const sweep = sweeps[measure + 1];
    if (source >= sweep.first && source < sweep.end) return sweep;
    [sweep.first, sweep.end] = [source, Math.min(end, source + LANES)];
    sweep.rphast.clear();
    for (let lane = 0; source + lane < sweep.end; lane++) {
      if (seeds.of(source + lane).count === 0) continue;
      pathSums[measure]?.reset();
      sweep.rphast.seed(lane, upward.runAll(connections[lane].connect(seeds)).reached, pathSums[measure]);
    }
    sweep.rphast.run();
    return sweep;
  }

  return (source, end, { costs, sums }) => {
    for (const [m, own] of sums.entries()) {
      if (!own) continue;
      const { rphast, first } = sweepFor(source, end, m);
      rphast.readCarried(source - first, own);
    }
    const { rphast, first } = sweepFor(source, end, sums.findIndex(Boolean));
    rphast.read(source - first, costs);
    if (isDigraph(map) || seeds.of(source).count === 0) return;
    for (let i = 0; i < costs.length; i++) {
      const length = targets[i] < 0 ? Infinity : Math.min(costs[i], connections[source - first].directPath(targets[i]));
      costs[i] = (length / unit) * stepCost;
    }
  };
}
