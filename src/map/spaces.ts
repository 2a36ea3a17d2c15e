import { GridSpace } from './grid/space.js';
import type { RouteMap } from './map.js';
import { RoadSpace } from './roads/space.js';
import type { Space } from './space.js';

const spaces = new WeakMap<RouteMap, Space>();

/** This thread's view of a map. A loop should ask once, and keep it. */
export function spaceOf(map: RouteMap): Space {
  let space = spaces.get(map);
  if (!space) {
    space = map.kind === 'grid' ? new GridSpace(map) : new RoadSpace(map);
    spaces.set(map, space);
  }
  return space;
}
