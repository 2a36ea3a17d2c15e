// Checks on what comes through Redis, so that a malformed workload is refused and does not hang a thread.

import { isDeepStrictEqual } from 'node:util';
import type { TextColumn } from '../base/text-column.js';
import { buildAnyAngle } from '../map/any-angle/any-angle.js';
import type { RouteMap } from '../map/map.js';
import { AT_DEGREES, MISSING, type Places } from '../map/places.js';
import { spaceOf } from '../map/spaces.js';
import { ALGORITHMS, type Plan } from '../search/algorithms.js';

export function expectSound(sound: unknown, what: string): asserts sound {
  if (!sound) throw new Error(`${what} is malformed`);
}

export function areNodes(values: unknown, least: number, end: number): values is Int32Array {
  return values instanceof Int32Array && values.every((node) => node >= least && node < end);
}

export function validatePlan(plan: Plan, map: RouteMap): void {
  expectSound(Object.hasOwn(ALGORITHMS, plan.algorithm) && plan.map === map, 'the plan');
}

export function validateMap(map: RouteMap): void {
  expectSound(isSound(map), 'the map');
}

function isSound(map: RouteMap): boolean {
  if (map.kind === 'any-angle') {
    const { runs, firstRun, corners } = buildAnyAngle(map.grid, map.inset);
    return isSound(map.grid) && isDeepStrictEqual([runs, firstRun, corners], [map.runs, map.firstRun, map.corners]);
  }
  if (map.kind === 'grid') {
    const sized = [map.neighbours, map.island, map.cost ?? map.island].every((array) => array.length === map.nodeCount);
    return sized && map.width * map.height === map.nodeCount && map.minCost > 0;
  }
  const { firstOut, head, weight, nodeCount } = map;
  const rowsAscend =
    firstOut.length === nodeCount + 1 && firstOut.every((first, node) => first >= (firstOut[node - 1] ?? 0));
  return (
    rowsAscend &&
    firstOut[nodeCount] === head.length &&
    areNodes(head, 0, nodeCount) &&
    weight.length === head.length &&
    weight.every((cost) => cost >= 0)
  );
}

export function validatePlaces({ nodes, points }: Places, length: number, map: RouteMap): void {
  const hasPoints = points?.length === 2 * length;
  expectSound(
    areNodes(nodes, hasPoints ? AT_DEGREES : MISSING, spaceOf(map).placeCount) && nodes.length === length,
    'the list of queries',
  );
}

export function validateTexts({ bytes, offsets }: TextColumn, length: number): void {
  const ascend = offsets.every((offset, i) => offset >= (offsets[i - 1] ?? 0) && offset <= bytes.length);
  expectSound(offsets.length === length + 1 && ascend, 'a column of text');
}
