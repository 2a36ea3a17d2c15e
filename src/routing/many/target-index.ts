import { FloatList, gather, IntList, shared, sortByKey } from '../../base/arrays.js';
import { groupBy } from '../../map/network.js';
import { spaceOf } from '../../map/spaces.js';
import { AT_NODE } from '../../map/spot.js';
import { type MatrixEnds, SideSeeds } from './ends.js';
import { groupBySite, type Sites } from './sites.js';

/** The targets' spots, by the nodes that lead to them and by their streets. */
export interface TargetIndex {
  /** Node v has the links from `first[v]` up to `first[v + 1]`, by offset and then by spot. */
  first: Int32Array;
  spot: Int32Array;
  offset: Float64Array;
  /** Each of the map's measures, by link. */
  sums: Float64Array[];
  /** The target that each spot belongs to. */
  targetOf: Int32Array;
  sites: Sites;
  /** If each target is one node of its own: by node, that target or -1. */
  targetAt?: Int32Array;
  /** How many targets are open. */
  openCount: number;
}

export function indexTargets(ends: MatrixEnds): TargetIndex {
  const { firstSpot, spots } = ends.targets;
  const seeds = new SideSeeds(ends, 'targets');
  const measures = spaceOf(ends.map).measures;
  const [nodes, spotOf, offsets, sums] = [
    new IntList(),
    new IntList(),
    new FloatList(),
    measures.map(() => new FloatList()),
  ];
  const targetOf = shared(Int32Array, spots.node.length);
  let openCount = 0;
  for (let target = 0; target + 1 < firstSpot.length; target++) {
    for (let spot = firstSpot[target]; spot < firstSpot[target + 1]; spot++) {
      targetOf[spot] = target;
      seeds.of(spot);
      for (let i = 0; i < seeds.count; i++) {
        nodes.push(seeds.nodes[i]);
        spotOf.push(spot);
        offsets.push(seeds.offsets[i]);
        for (let m = 0; m < sums.length; m++) sums[m].push(seeds.measureTo(i, measures[m]));
      }
    }
    openCount += Number(seeds.count > 0 || seeds.spot.street !== AT_NODE);
  }
  const { first, members } = groupBy(nodes.view(), ends.map.nodeCount);
  for (let node = 0; node < ends.map.nodeCount; node++) sortByKey(members, first[node], first[node + 1], offsets.items);
  const isOneToOne =
    !spots.street &&
    nodes.length === openCount &&
    first.every((link, node) => node === 0 || link - first[node - 1] <= 1);
  const targetAt = isOneToOne ? shared(Int32Array, ends.map.nodeCount).fill(-1) : undefined;
  for (let link = 0; targetAt && link < nodes.length; link++) targetAt[nodes.items[link]] = spotOf.items[link];
  return {
    targetAt,
    first,
    spot: gather(spotOf.items, members),
    offset: gather(offsets.items, members),
    sums: sums.map(({ items }) => gather(items, members)),
    targetOf,
    sites: groupBySite(spots, ends.map.nodeCount),
    openCount,
  };
}
