import { FloatList } from '../../base/arrays.js';
import { addChange } from '../../map/changes.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import type { Scenarios } from './scenarios.js';

/** One closure for each of the `most` busiest streets or cells, the busiest first. `loads` is by row or cell. */
export function closures(map: RouteMap, loads: Float64Array, most: number): Scenarios {
  const { loads: totals, nameOf, partsOf } = spaceOf(map).closures(loads);
  const order = new Int32Array(totals.length)
    .map((_, item) => item)
    .filter((item) => totals[item] > 0)
    .sort((a, b) => totals[b] - totals[a] || a - b);
  return {
    count: Math.min(most, order.length),
    leftOut: Math.max(0, order.length - most),
    nameOf: (scenario) => nameOf(order[scenario]),
    async changesOf(scenario) {
      const changes = new FloatList();
      for (const place of partsOf(order[scenario])) addChange(changes, place, Infinity, false);
      return changes.view().slice();
    },
  };
}
