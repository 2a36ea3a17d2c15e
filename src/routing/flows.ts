// The loads of many routes. A route adds its volume to *slots*: the map's steps, and then the shortcuts of a hierarchy. A
// shortcut is split only once, at the end.

import type { FloatList } from '../base/arrays.js';
import { IntList } from '../base/arrays.js';
import { InputError } from '../base/errors.js';
import { Cells } from '../map/grid/cells.js';
import type { Grid } from '../map/grid/grid.js';
import { floorsOf } from '../map/map.js';
import type { Graph } from '../map/roads/graph.js';
import { spaceOf } from '../map/spaces.js';
import type { Plan } from '../search/algorithms.js';
import type { Cch } from '../search/cch/hierarchy.js';
import { Shortcuts, shortcutCount } from '../search/cch/shortcuts.js';
import type { Hierarchy } from '../search/ch/hierarchy.js';
import { spreadShortcuts } from '../search/ch/shortcuts.js';
import { CellUnpacker } from '../search/ch/unpack.js';
import type { CellLabels } from '../search/hub/cell-labels.js';
import type { HubLabels } from '../search/hub/labeller.js';
import type { Router } from './router.js';

/** The most steps that loads can count. A grid has eight for each cell. */
const MOST_STEPS = 2 ** 29;

/** How many shortcuts a plan's paths may keep, and the way to pass their flows on to a graph's arcs or a grid's steps. */
interface Splitting {
  count: number;
  spread(flows: Float64Array, add: (arc: number, flow: number) => void): void;
}

function splittingOf({ isPacked, algorithm, index, map }: Plan): Splitting | undefined {
  if (!isPacked) return undefined;
  if (algorithm === 'cch') {
    const shortcuts = new Shortcuts(index as Cch);
    return {
      count: shortcutCount(index as Cch),
      spread(flows, add) {
        shortcuts.spread(flows);
        for (let arc = 0; arc < shortcuts.arcCount; arc++) add(arc, flows[arc]);
      },
    };
  }
  const { hierarchy } = algorithm === 'hub-cells' ? (index as CellLabels).ofSubgoals : (index as HubLabels);
  const upCount = hierarchy.up.head.length;
  return {
    count: upCount + hierarchy.down.head.length,
    spread: (flows, add) =>
      map.kind === 'grid'
        ? spreadOverCells(map, hierarchy, flows, add)
        : spreadShortcuts(
            map as Graph,
            hierarchy,
            { up: flows.subarray(0, upCount), down: flows.subarray(upCount) },
            add,
          ),
  };
}

function spreadOverCells(
  grid: Grid,
  hierarchy: Hierarchy,
  flows: Float64Array,
  add: (step: number, flow: number) => void,
): void {
  const [unpacker, path, cells] = [new CellUnpacker(grid, hierarchy), new IntList(), new Cells(floorsOf(grid))];
  for (let shortcut = 0; shortcut < flows.length; shortcut++) {
    path.length = 0;
    if (flows[shortcut] !== 0) unpacker.unpack(shortcut, path);
    for (let i = 1; i < path.length; i++)
      add(8 * path.items[i - 1] + cells.directionOf(path.items[i - 1], path.items[i]), flows[shortcut]);
  }
}

export function slotCount(plan: Plan): number {
  const { stepCount } = spaceOf(plan.map);
  if (stepCount > MOST_STEPS) throw new InputError('loads are limited to grids of 2^26 cells');
  return stepCount + (splittingOf(plan)?.count ?? 0);
}

/** Lists the slots of the router's last route, and what `volume` adds to each. */
export function listFlows({ last, outcome, space }: Router, volume: number, slots: IntList, amounts: FloatList): void {
  last.listSteps(volume, slots, amounts);
  const shortcuts = outcome.packed?.shortcuts;
  for (let i = 0; shortcuts && i < shortcuts.length; i++) {
    slots.push(space.stepCount + shortcuts.items[i]);
    amounts.push(volume);
  }
}

/** The load of each row or step, once every route has been added to `totals`, which this uses up. */
export function finalLoads(plan: Plan, totals: Float64Array): Float64Array {
  const { stepCount } = spaceOf(plan.map);

  const rowOfArc = (plan.map as Graph).edges?.rowOfArc;
  splittingOf(plan)?.spread(totals.subarray(stepCount), (arc, flow) => {
    totals[rowOfArc?.[arc] ?? arc] += flow;
  });
  return totals.subarray(0, stepCount);
}
