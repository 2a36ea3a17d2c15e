import { withoutNoise } from '../../base/double.js';
import { spaceOf } from '../../map/spaces.js';
import { AT_NODE, readSpot, Spot } from '../../map/spot.js';
import { routingInNode } from '../in-node.js';
import type { BucketMethod } from './buckets.js';
import { type MatrixEnds, type OneToManySearch, SideSeeds } from './ends.js';
import { type RphastMethod, rphastSearch } from './rphast-rows.js';
import { atSameNode } from './sites.js';
import { type TreeMethod, treeSearchToMany } from './tree-rows.js';

/** A many-to-many method, as plain data. */
export type OneToMany = RphastMethod | BucketMethod | { name: 'earliest arrivals' } | TreeMethod;

/** The costs that it gives are the input's own, and include the direct way between two spots on one street. */
export function oneToManySearch(ends: MatrixEnds, method: OneToMany): OneToManySearch {
  if (method.name === 'earliest arrivals') return routingInNode.earliestArrivals(ends);
  const search = searchBy(ends, method);
  const { map } = ends;
  const targets = ends.targets.spots;
  const [from, to] = [new SideSeeds(ends, 'sources'), new SideSeeds(ends, 'targets')];
  const goal = new Spot();
  const isReweighted = spaceOf(map).hasNegativeCosts;
  const potentials = isReweighted ? Float64Array.from(targets.node, (_, i) => to.of(i).potential) : undefined;
  return (source, end, row) => {
    const { costs, sums } = row;
    search(source, end, row);
    const { spot, potential: own, connector } = from.of(source);
    for (let i = 0; potentials && i < costs.length; i++)
      if (costs[i] < Infinity)
        costs[i] = withoutNoise(costs[i] + (potentials[i] - own), costs[i] - potentials[i] - own);
    const [sites, site] =
      spot.street === AT_NODE ? [spot.walk > 0 ? targets.node : undefined, spot.node] : [targets.street, spot.street];
    const offer = (i: number): void => {
      const direct = connector.direct(spot, readSpot(targets, i, goal));
      if (direct === Infinity || direct > costs[i]) return;
      costs[i] = direct;
      for (const [m, own] of sums.entries()) if (own) own[i] = connector.direct(spot, goal, spaceOf(map).measures[m]);
    };
    for (let i = sites?.indexOf(site) ?? -1; sites && i >= 0; i = sites.indexOf(site, i + 1)) offer(i);
    for (const i of atSameNode(spot, targets)) offer(i);
  };
}

function searchBy(ends: MatrixEnds, method: RphastMethod | BucketMethod | TreeMethod): OneToManySearch {
  if (method.name === 'rphast') return rphastSearch(ends, method);
  if (method.name !== 'buckets') return treeSearchToMany(ends, method);
  const scan = new routingInNode.BucketScan(ends, method);
  return (source, _end, row) => scan.fill(source, row);
}
