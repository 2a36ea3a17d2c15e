import { AllPairs } from '../../routing/many/all-pairs.js';
import type { Bounds, Matches } from '../../routing/many/matches.js';
import { type NearMethod, NearSearch } from '../../routing/many/near.js';
import type { OneToMany } from '../../routing/many/rows.js';
import { firstWatched, type SourcesReply, type SourcesWorkload } from './sources.js';

export interface NearWorkload extends SourcesWorkload {
  method: NearMethod | OneToMany;
  bounds: Bounds;
}

/** Returns the function that gives a source's matches, and for a watched source reports the last. */
export function finderFor({
  ends,
  method,
  bounds,
  watched,
}: NearWorkload): (source: number, end: number, reply: SourcesReply) => Matches {
  const search = method.name === 'near' ? new NearSearch(ends, method, bounds) : new AllPairs(ends, method);
  return (source, end, reply) => {
    const matches = search instanceof NearSearch ? search.find(source) : search.match(source, end, bounds);
    const { order, targets, costs } = matches;
    if (order.length > 0 && watched[firstWatched(watched, source)] === source) {
      const last = order.items[order.length - 1];
      reply.watched.push([source, targets.items[last], costs.items[last]]);
    }
    return matches;
  };
}
