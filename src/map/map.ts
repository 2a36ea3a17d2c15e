import type { AnyAngle } from './any-angle/any-angle.js';
import type { Floor, Grid } from './grid/grid.js';
import type { Lattice } from './lattice/lattice.js';
import type { Network } from './network.js';
import type { GridRules } from './options.js';
import type { Graph } from './roads/graph.js';

/** What routes are planned on. It is plain data, so a thread that receives it shares its arrays. `spaceOf` gives its behaviour. */
export type RouteMap = GridMap | Graph;

/** A map of cells, under any rules of movement. */
export type GridMap = Grid | Lattice | AnyAngle;

/** A map whose arcs are listed. */
export type Digraph = Graph | Lattice;

/** What a search can run on. */
export type Searchable = Grid | AnyAngle | Network;

export function isDigraph(map: RouteMap): map is Digraph {
  return 'firstOut' in map;
}

export function floorsOf(map: GridMap): Floor[] {
  return map.kind === 'lattice' ? map.floors : [{ name: '0', grid: map.kind === 'grid' ? map : map.grid, first: 0 }];
}

export type Moves = NonNullable<GridRules['moves']>;

/** Whether it is a plain grid whose free cells all cost the same, on which a search can jump between corners. */
export function isUniformGrid(map: RouteMap): map is Grid & { cost: undefined } {
  return map.kind === 'grid' && !map.cost;
}
