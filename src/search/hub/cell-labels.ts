// Hub labels for every cell of a uniform grid. A cell is a node below the whole hierarchy, whose arcs lead to the subgoals
// that it is directly joined to, or at any angle to the corners that it sees.

import { bytesIn } from '../../base/arrays.js';
import { spread } from '../../base/random.js';
import type { AnyAngle } from '../../map/any-angle/any-angle.js';
import type { Grid } from '../../map/grid/grid.js';
import { Seeds } from '../../map/seeds.js';
import { type BuildContext, checkFits } from '../build-context.js';
import { cornerScanner } from '../ch/search-graph.js';
import type { JumpDistances } from '../grid/jump-distances.js';
import { distancesToSubgoals, SubgoalScanner } from '../grid/subgoals.js';
import { LabelList, type Labels } from './label-list.js';
import {
  checkRoom,
  entryBytes,
  fillLabels,
  fillRange,
  type LabelRange,
  reserveLabels,
  trimLabels,
} from './label-store.js';
import type { HubLabels } from './labeller.js';

export interface CellLabels {
  ofSubgoals: HubLabels;
  ofCells: Labels;
  /** Absent at any angle. */
  toSubgoals?: JumpDistances;
}

interface CellWorkload extends CellLabels {
  kind: 'cells';
  grid: Grid | AnyAngle;
}

const SAMPLES = 256;
const LEAST_PIECE = 512;
/** Returns the function that makes the labels of the cells from `from` up to `to`. */
function cellLabeller(workload: Omit<CellWorkload, 'ofCells'>): (from: number, to: number) => Required<Labels> {
  const { grid, ofSubgoals, toSubgoals } = workload;
  const { forward, hierarchy } = ofSubgoals;
  const { vertexOf } = hierarchy;
  const scanner = grid.kind === 'grid' ? new SubgoalScanner(grid, vertexOf, toSubgoals) : cornerScanner(grid, vertexOf);
  const seeds = new Seeds();
  const list = new LabelList(hierarchy.up.nodeCount, hierarchy.slack);
  return (from, to) => {
    for (let cell = from; cell < to; cell++) {
      if (grid.island[cell] === 0) seeds.count = 0;
      else if (vertexOf[cell] >= 0) seeds.only(vertexOf[cell]);
      else scanner.scan(cell, seeds);
      const { count } = seeds;
      for (let i = 0; i < count; i++) list.inherit(forward, seeds.nodes[i], seeds.offsets[i]);
      // No way to a corner in sight is shorter than the straight one.
      for (let i = 0; i < count && !toSubgoals; i++) list.keep(seeds.nodes[i]);
      list.endLabel(forward);
    }
    return list.take();
  };
}

function workloadOf(grid: Grid | AnyAngle, ofSubgoals: HubLabels): Omit<CellWorkload, 'ofCells'> {
  return { kind: 'cells', grid, ofSubgoals, toSubgoals: grid.kind === 'grid' ? distancesToSubgoals(grid) : undefined };
}

/** How many entries the labels of all cells have, from a sample. */
function entryCount(cellCount: number, labelsOf: ReturnType<typeof cellLabeller>): number {
  let entries = 0;
  for (let i = 0; i < SAMPLES; i++) entries += labelsOf(spread(i, cellCount), spread(i, cellCount) + 1).hub.length;
  return (entries * cellCount) / SAMPLES;
}

export function meanCellLabel(map: AnyAngle, ofCorners: HubLabels): number {
  return entryCount(map.grid.nodeCount, cellLabeller(workloadOf(map, ofCorners))) / Math.max(1, map.grid.freeCount);
}

export async function buildCellLabels(
  grid: Grid | AnyAngle,
  ofSubgoals: HubLabels,
  hasRoutes: boolean,
  context: BuildContext,
): Promise<CellLabels> {
  const nodeCount = grid.width * grid.height;
  const workload = workloadOf(grid, ofSubgoals);
  const here = cellLabeller(workload);
  const fixed = bytesIn([ofSubgoals, workload.toSubgoals]);
  const parts = { isShort: false, hasRoutes };
  const estimate = 4 * nodeCount + entryBytes(parts) * entryCount(nodeCount, here);
  checkFits(context, fixed + estimate);
  const ofCells = reserveLabels(nodeCount, parts, Math.min(context.memory - fixed, 16 * estimate + 2 ** 28));
  const shared: CellWorkload = { ...workload, ofCells };
  const threads =
    context.threadCount > 1 && estimate > 2 ** 22 ? await context.share<LabelRange, void>(shared) : undefined;
  // Neighbouring rows take about as long as each other, so threads seldom wait.
  const piece = grid.width * Math.ceil(LEAST_PIECE / grid.width);
  const step = piece * (threads ? 16 * context.threadCount : 1);
  try {
    for (let from = 0; from < nodeCount; from += step) {
      await context.tick('cells labelled', from, nodeCount);
      const range = { from, to: Math.min(nodeCount, from + step), piece };
      await fillRange(range, (own) => fillLabels(ofCells, own, here), threads, context.threadCount);
      checkRoom(ofCells, range, (bytes) => fixed + bytes);
    }
  } finally {
    threads?.close();
  }
  trimLabels(ofCells);
  return { ofSubgoals, ofCells, toSubgoals: workload.toSubgoals };
}

export const cellsKind = {
  async attach(workload: CellWorkload) {
    const labelsOf = cellLabeller(workload);
    return { answer: (range: LabelRange) => fillLabels(workload.ofCells, range, labelsOf) };
  },
};
