// The loads of many routes. A route adds its volume to *slots*: the rows of a graph's edge table and then the arcs of a
// hierarchy, up and down, or the eight steps out of each cell of a grid. A shortcut is split only once, at the end.

import type { FloatList, IntList } from '../base/arrays.js';
import { InputError } from '../base/errors.js';
import { stepOffsets } from '../map/grid/moves.js';
import { findArc } from '../map/network.js';
import { rowCosts } from '../map/roads/graph.js';
import type { Plan } from '../search/algorithms.js';
import type { Hierarchy } from '../search/ch/hierarchy.js';
import { spreadShortcuts } from '../search/ch/shortcuts.js';
import type { Router } from './router.js';

const MOST_CELLS = 2 ** 26;

function hierarchyOf({ isPacked, index }: Plan): Hierarchy | undefined {
  return isPacked ? (index as { hierarchy: Hierarchy }).hierarchy : undefined;
}

export function slotCount(plan: Plan): number {
  const { map } = plan;
  if (map.kind === 'grid' && map.nodeCount > MOST_CELLS)
    throw new InputError('loads are limited to grids of 2^26 cells');
  const hierarchy = hierarchyOf(plan);
  return map.kind === 'grid'
    ? 8 * map.nodeCount
    : rowCosts(map).length + (hierarchy ? hierarchy.up.head.length + hierarchy.down.head.length : 0);
}

/** Returns the function that lists the slots of the router's last route, and what `volume` adds to each. */
export function flowLister(router: Router, slots: IntList, amounts: FloatList): (volume: number) => void {
  const { plan, outcome } = router;
  const { map } = plan;
  const add = (slot: number, amount: number): void => {
    slots.push(slot);
    amounts.push(amount);
  };
  if (map.kind === 'grid') {
    const offsets = stepOffsets(map.width);
    return (volume) => {
      const { items, length } = outcome.path;
      for (let i = 1; i < length; i++)
        add(8 * items[i - 1] + directionOf(offsets, map.width, items[i - 1], items[i]), volume);
    };
  }
  const hierarchy = hierarchyOf(plan);
  const firstUp = rowCosts(map).length;
  return (volume) => {
    const { arcs } = router;
    for (let i = 0; i < arcs.rows.length; i++) add(arcs.rows.items[i], volume * arcs.shareOf(i));
    if (!hierarchy || !outcome.isPacked) return;
    const { up, down, vertexOf } = hierarchy;
    const { items, length } = outcome.path;
    for (let i = 1; i < length; i++) {
      const from = vertexOf[items[i - 1]];
      const to = vertexOf[items[i]];
      add(firstUp + (to < from ? findArc(up, from, to) : up.head.length + findArc(down, to, from)), volume);
    }
  };
}

/** On a grid under three cells wide, two directions can have the same offset. */
function directionOf(offsets: Int32Array, width: number, from: number, to: number): number {
  const isDiagonal = from % width !== to % width && Math.floor(from / width) !== Math.floor(to / width);
  return offsets.indexOf(to - from, isDiagonal ? 4 : 0);
}

/** The load of each row or step, once every route has been added to `totals`, which this uses up. */
export function finalLoads(plan: Plan, totals: Float64Array): Float64Array {
  const { map } = plan;
  const hierarchy = hierarchyOf(plan);
  if (map.kind === 'grid' || !hierarchy) return totals;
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
