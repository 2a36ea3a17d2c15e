import type { Notes, ProgressOptions } from '../base/progress.js';
import { type Transform, transformBetween, transformed } from '../formats/crs/transform.js';
import { WGS84 } from '../map/crs.js';
import type { Locator } from '../map/locator.js';
import type { SnapOptions } from '../map/options.js';
import type { Graph } from '../map/roads/graph.js';
import { mayBeDegrees, type Snapping, type ToDegrees, withStreetsFound } from '../map/roads/snap/snapping.js';
import type { Space } from '../map/space.js';
import { blockingIfLarge } from '../system/interrupts.js';

/** `known`, with a spatial index for each kind of point that `locator` expects. Undefined if it expects none. */
export function snappingFor(
  { space, pointKinds, needsStreets }: Locator,
  options: SnapOptions & ProgressOptions,
  known?: Snapping,
): Snapping | undefined {
  let snapping = known;
  for (const degrees of pointKinds) snapping = space.snapping(degrees, options, snapping, toDegreesOf(space));
  return needsStreets && space.hasIds ? withStreetsFound(space.map as Graph, snapping) : snapping;
}

export function toDegreesOf({ perDegree, map: { crs } }: Space): ToDegrees | undefined {
  if (perDegree) return (points) => points.map((value) => value / perDegree);
  if (crs?.kind !== 'projected') return undefined;
  return (points) => transformed(points, transformBetween(crs, WGS84) as Transform);
}

/** `snappingFor` in a job. Notes if x and y look like degrees. */
export async function prepareSnapping(
  locator: Locator,
  options: SnapOptions & Notes & ProgressOptions,
): Promise<Snapping | undefined> {
  const { map, space, pointKinds } = locator;
  if (pointKinds.size === 0 && !locator.needsStreets) return undefined;
  const snapping = await blockingIfLarge(12 * space.partCount, () => snappingFor(locator, options));
  if (snapping && mayBeDegrees(map as Graph, snapping))
    options.onNote?.('x and y were taken as points on a plane. If they are degrees, name the columns lon and lat');
  return snapping;
}
