import { path, text } from '../../base/option.js';
import { QUERY_OPTIONS } from '../../formats/options.js';
import { MAP_GROUPS, output } from '../../pipeline/options.js';
import { memory, SEARCH_OPTIONS } from '../../routing/options.js';

export const DRAW_GROUPS = {
  Picture: {
    start: text("x,y or a node's id. Write a negative x as --start=-1.5,2"),
    goal: text('The same for the goal'),
    report: path('A report to draw over the map: routes, loads, a field, or areas as GeoJSON'),
    points: path('A table of points to mark, such as the stops of a report'),
    output: output('A .png file gets a picture (default: text on standard output, for a small grid)'),
  },
  Search: { ...SEARCH_OPTIONS, memory },
  ...MAP_GROUPS,
  Input: { ...MAP_GROUPS.Input, columns: QUERY_OPTIONS.columns },
};
