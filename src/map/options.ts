import { MAX_COST } from '../base/limits.js';
import { choice, flag, type Given, number, withDefault } from '../base/option.js';
import { HEX_LAYOUTS } from './grid/hex.js';

export const GRID_RULES = {
  moves: withDefault(
    8,
    choice([4, 6, 8, 'any'], '8, 4 for no diagonal steps, 6 for hexagons, or any for straight lines at any angle'),
  ),
  hex: withDefault(
    'odd-r',
    choice(HEX_LAYOUTS, 'Which rows of hexagons are shifted right, or columns down: odd-r, even-r, odd-q or even-q'),
  ),
  anchor: withDefault(
    'centre',
    choice(['centre', 'center', 'corner'], "Under --moves any, whether x,y is a cell's centre or its top left corner"),
  ),
  turnCost: withDefault(0, number('What a change of direction costs for each 90 degrees', 0, MAX_COST)),
  corners: withDefault(
    'never',
    choice(['never', 'one', 'always'], 'When a diagonal step may cut a corner: never, one or always'),
  ),
  clearance: withDefault(0, number('Keep this far from walls: cells, or the units of a raster or a ROS map', 0)),
  inflation: withDefault(0, number('On a ROS map, make cells dearer within this many metres of a wall', 0)),
  inflationScaling: withDefault(10, number("How fast that falls off, as Nav2's cost_scaling_factor", 0)),
};
export type GridRules = Given<typeof GRID_RULES>;

export const GRAPH_RULES = {
  undirected: flag('Every edge is two-way'),
  allowNegative: flag('Accept negative costs, if no cycle is negative. Answers stay exact'),
};
export interface GraphRules extends Given<typeof GRAPH_RULES> {
  /** Whether routes will have to name their edges, which takes memory. The default is true if the edges have ids. */
  edges?: boolean;
  /** Set if turns will be given. A loop can then be part of a cheapest route. */
  turns?: unknown;
}

export const SNAP_OPTIONS = {
  snap: withDefault(
    'connected',
    choice(
      ['connected', 'edge', 'node', 'nearest'],
      'Where a point joins the network. edge: the nearest spot on any edge. connected: the same, moved off a fragment if need be. node: the nearest node. nearest: as edge, and on a grid the nearest free cell',
    ),
  ),
  snapLimit: number(
    "How far a point may be from the network (default 500 m, or the longest edge's span, and none on a grid)",
    0,
  ),
  moveLimit: number('How much a move off a fragment may add to that distance (default: a fifth of --snap-limit)', 0),
};
export type SnapOptions = Given<typeof SNAP_OPTIONS>;
