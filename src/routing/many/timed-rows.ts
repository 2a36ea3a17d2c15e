import type { Graph } from '../../map/roads/graph.js';
import { seedsMayConnect } from '../../map/status.js';
import { EarliestArrival } from '../../search/earliest-arrival.js';
import type { MatrixEnds, OneToManySearch } from './ends.js';
import { SideSeeds } from './ends.js';

/** A tree from each source at its departure, which grows only as far as the last of the targets. */
export function earliestArrivals(ends: MatrixEnds): OneToManySearch {
  const [from, to] = [new SideSeeds(ends, 'sources'), new SideSeeds(ends, 'targets')];
  const { space, connector } = from;
  const search = new EarliestArrival(ends.map as Graph, connector);
  const route = space.route(connector);
  return (source, _end, { costs, sums }) => {
    costs.fill(Infinity);
    if (from.of(source).spot.node < 0) return;
    search.begin(from.spot);
    for (let i = 0; i < costs.length; i++) {
      if (to.of(i).spot.node >= 0) costs[i] = search.secondsTo(to.spot, seedsMayConnect(space, from, to));
      if (costs[i] === Infinity || !sums.some(Boolean)) continue;
      search.trace(to.spot, route);
      for (const [m, own] of sums.entries()) if (own) own[i] = route.sum(space.measures[m]);
    }
  };
}
