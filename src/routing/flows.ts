// The loads of many routes. A route adds its volume to *slots*: the map's steps, and then the arcs of a hierarchy, up and down.
// A shortcut is split only once, at the end.

import type { FloatList, IntList } from '../base/arrays.js';
import { InputError } from '../base/errors.js';
import { findArc } from '../map/network.js';
import { type Graph, rowCosts } from '../map/roads/graph.js';
import { spaceOf } from '../map/spaces.js';
import type { Plan } from '../search/algorithms.js';
import type { Hierarchy } from '../search/ch/hierarchy.js';
import { spreadShortcuts } from '../search/ch/shortcuts.js';
import type { Router } from './router.js';

/** A grid has eight for each cell. */
const MOST_STEPS = 2 ** 29;

function hierarchyOf({ isPacked, index }: Plan): Hierarchy | undefined {
  return isPacked ? (index as { hierarchy: Hierarchy }).hierarchy : undefined;
}

export function slotCount(plan: Plan): number {
  const { stepCount } = spaceOf(plan.map);
  if (stepCount > MOST_STEPS) throw new InputError('loads are limited to grids of 2^26 cells');
  const hierarchy = hierarchyOf(plan);
  return stepCount + (hierarchy ? hierarchy.up.head.length + hierarchy.down.head.length : 0);
}

/** Returns the function that lists the slots of the router's last route, and what `volume` adds to each. */
export function flowLister(router: Router, slots: IntList, amounts: FloatList): (volume: number) => void {
  const { plan, outcome } = router;
  const hierarchy = hierarchyOf(plan);
  const firstUp = router.space.stepCount;
  return (volume) => {
    router.last.listSteps(volume, slots, amounts);
    if (!hierarchy || !outcome.isPacked) return;
    const { up, down, vertexOf } = hierarchy;
    const { items, length } = outcome.path;
    for (let i = 1; i < length; i++) {
      const from = vertexOf[items[i - 1]];
      const to = vertexOf[items[i]];
      slots.push(firstUp + (to < from ? findArc(up, from, to) : up.head.length + findArc(down, to, from)));
      amounts.push(volume);
    }
  };
}

/** The load of each row or step, once every route has been added to `totals`, which this uses up. */
export function finalLoads(plan: Plan, totals: Float64Array): Float64Array {
  const hierarchy = hierarchyOf(plan);
  if (!hierarchy) return totals;
  // Only a graph's paths are packed.
  const map = plan.map as Graph;
  const firstUp = rowCosts(map).length;
  const firstDown = firstUp + hierarchy.up.head.length;
  spreadShortcuts(
    map,
    hierarchy,
    { up: totals.subarray(firstUp, firstDown), down: totals.subarray(firstDown) },
    (arc, flow) => {
      totals[map.edges?.rowOfArc[arc] ?? arc] += flow;
    },
  );
  return totals.subarray(0, firstUp);
}
