import { InputError, quote } from '../../base/errors.js';
import type { Metric, Topology } from './graph.js';
import { findPotentials, reducedCosts } from './reweighting.js';

/** The metric that gives each arc its `cost`, reweighted if any is negative. `nameOf` gives a node's id. */
export function deriveMetric(topology: Topology, cost: Float64Array, nameOf: (node: number) => string): Metric {
  let [integral, negative] = [true, false];
  for (let arc = 0; arc < cost.length; arc++) {
    integral &&= Number.isInteger(cost[arc]);
    negative ||= cost[arc] < 0;
  }
  if (!negative) return { weight: cost, integral };

  const network = { ...topology, weight: cost };
  const found = findPotentials(network, integral);
  if ('cycle' in found) throw negativeCycle(found.cycle.map(nameOf));
  const { potential } = found;
  const sizes = cost
    .map(Math.abs)
    .filter((size) => size > 0)
    .sort();
  const deepest = -potential.reduce((least, value) => Math.min(least, value));
  if (deepest > (integral ? 2 ** 52 : 1e8 * sizes[sizes.length >> 1]))
    throw new InputError(`a route that costs ${-deepest} is too far below the usual cost for the others to stay exact`);
  return { weight: reducedCosts(network, potential), integral, reweighting: { cost, potential } };
}

export function negativeCycle(ids: string[]): InputError {
  const named = ids.slice(0, 50).map(quote);
  if (ids.length > named.length) named.push(`${ids.length - named.length} more`);
  return new InputError(`a negative cycle leaves no route cheapest: ${[...named, named[0]].join(' -> ')}`);
}
