import type { AnyAngle } from '../map/any-angle/any-angle.js';
import { straightCost } from '../map/any-angle/any-angle.js';
import { TautArcs } from '../map/any-angle/arcs.js';
import { Seeds } from '../map/seeds.js';
import type { Search } from './search.js';

/** Makes a search among the corners one between cells: a route is straight, or leads from a corner that its start sees. */
export function throughCorners(map: AnyAngle, search: Search): Search {
  const [sight, from, to] = [new TautArcs(map, 0), new Seeds(), new Seeds()];
  return (start, goal, outcome) => {
    const first = start.nodes[0];
    const last = goal.nodes[0];
    const { path } = outcome;
    if (sight.sees(first, last)) outcome.cost = straightCost(map, first, last);
    else {
      from.end = first;
      to.end = last;
      search(sight.seed(first, from), sight.seed(last, to), outcome);
      if (outcome.cost === Infinity) return;
    }
    path.push(first);
    path.items.copyWithin(1, 0, path.length - 1);
    path.items[0] = first;
    if (last !== first) path.push(last);
  };
}
