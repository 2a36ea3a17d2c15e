import type { Grid } from './grid/grid.js';
import type { Graph } from './roads/graph.js';

/** What routes are planned on. It is plain data, so a thread that receives it shares its arrays. `spaceOf` gives its behaviour. */
export type RouteMap = Grid | Graph;
