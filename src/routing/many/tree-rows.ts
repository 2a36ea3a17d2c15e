import type { Searchable } from '../../map/map.js';
import { findArc } from '../../map/network.js';
import type { Graph } from '../../map/roads/graph.js';
import { spaceOf } from '../../map/spaces.js';
import { seedsMayConnect } from '../../map/status.js';
import { ShortestPathTree } from '../../search/tree.js';
import { type MatrixEnds, type OneToManySearch, SideSeeds, type TargetCosts } from './ends.js';
import { PathSums } from './path-sums.js';

/** For each of the map's measures, its sums along `tree`, which grows from `root`. */
export function sumsAlong(
  { map, arcSums }: MatrixEnds,
  tree: ShortestPathTree,
  root: SideSeeds,
  isBackward: boolean,
): PathSums[] {
  return spaceOf(map).measures.map(
    (measure, m) =>
      new PathSums(
        map.nodeCount,
        (node) => tree.parentOf(node),
        (parent, node) =>
          arcSums[m][isBackward ? findArc(map as Graph, node, parent) : findArc(map as Graph, parent, node)],
        (node) => root.measureTo(root.indexOf(node), measure),
      ),
  );
}

export type TreeMethod = { name: 'source trees' } | { name: 'target trees'; backward: Searchable };

export function treeSearchToMany(ends: MatrixEnds, method: TreeMethod): OneToManySearch {
  const { map } = ends;
  const measures = spaceOf(map).measures;
  const isBackward = method.name === 'target trees';
  const sides = [new SideSeeds(ends, 'sources'), new SideSeeds(ends, 'targets')];
  const [root, other] = isBackward ? sides.toReversed() : sides;
  const tree = new ShortestPathTree(isBackward ? method.backward : (ends.backward ?? map));
  const pathSums = sumsAlong(ends, tree, root, isBackward || ends.backward !== undefined);
  const [starts, goals] = ends.backward ? sides.toReversed() : sides;
  /** The tree grows only as far as the furthest of the other side. */
  function fill(index: number, { costs, sums }: TargetCosts): void {
    costs.fill(Infinity);
    if (root.of(index).count === 0) return;
    tree.reset(root);
    for (const along of pathSums) along.reset();
    for (let i = 0; i < costs.length; i++) {
      other.of(i);
      const seed = seedsMayConnect(root.space, starts, goals) ? tree.nearestOf(other) : -1;
      if (seed < 0) continue;
      costs[i] = tree.distanceTo(other.nodes[seed]) + other.offsets[seed];
      for (let m = 0; m < sums.length; m++) {
        const own = sums[m];
        if (own) own[i] = pathSums[m].at(other.nodes[seed]) + other.measureTo(seed, measures[m]);
      }
    }
  }
  if (!isBackward) return (source, _end, row) => fill(source, row);

  const height = ends.sources.spots.node.length;
  const columns = Array.from(ends.targets.spots.node, (_, target) => {
    const column = { costs: new Float64Array(height), sums: measures.map(() => new Float64Array(height)) };
    fill(target, column);
    return column;
  });
  return (source, _end, { costs, sums }) => {
    for (let target = 0; target < costs.length; target++) costs[target] = columns[target].costs[source];
    for (const [m, own] of sums.entries())
      for (let target = 0; own && target < own.length; target++) own[target] = columns[target].sums[m][source];
  };
}
