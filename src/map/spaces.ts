import { AnyAngleSpace } from './any-angle/space.js';
import type { Cells } from './grid/cells.js';
import { GridSpace } from './grid/space.js';
import { LatticeSpace } from './lattice/space.js';
import type { GridMap, RouteMap } from './map.js';
import { RoadSpace } from './roads/space.js';
import type { Space } from './space.js';

const spaces = new WeakMap<RouteMap, Space>();

function newSpace(map: RouteMap): Space {
  switch (map.kind) {
    case 'grid':
      return new GridSpace(map);
    case 'lattice':
      return new LatticeSpace(map);
    case 'any-angle':
      return new AnyAngleSpace(map);
    case 'graph':
      return new RoadSpace(map);
  }
}

/** This thread's view of a map. A loop should ask once, and keep it. */
export function spaceOf(map: RouteMap): Space {
  let space = spaces.get(map);
  if (!space) {
    space = newSpace(map);
    spaces.set(map, space);
  }
  return space;
}

export function cellsOf(map: GridMap): Cells {
  return spaceOf(map).cells as Cells;
}
