import { InputError, quote } from '../../base/errors.js';
import { path, table, text } from '../../base/option.js';
import { END_OPTIONS, QUERY_OPTIONS } from '../../formats/options.js';
import { plainNumber } from '../../formats/table/numbers.js';
import { MAP_GROUPS, output } from '../../pipeline/options.js';
import { memory, SEARCH_OPTIONS } from '../../routing/options.js';

/** The x and y of two opposite corners. */
export function parseBox(box: string): number[] {
  const numbers = box.split(',').map((part) => plainNumber(part.trim()));
  if (numbers.length === 4 && numbers.every(Number.isFinite) && numbers[0] !== numbers[2] && numbers[1] !== numbers[3])
    return numbers;
  throw new InputError(`--zoom is route, or a box such as 7.41,43.72,7.43,43.74, not ${quote(box)}`);
}

export const DRAW_GROUPS = {
  Picture: {
    start: text("x,y or a node's id. Write a negative x as --start=-1.5,2"),
    goal: text('The same for the goal'),
    report: path('A report to draw over the map: routes, loads, a field, or areas as GeoJSON'),
    points: table('A table of points to mark, such as the stops of a report'),
    zoom: text(
      'Show only a part of the map: route, or the box west,south,east,north. Write a negative one as --zoom=-1.5,2,-1.4,2.1',
      (zoom) => zoom === 'route' || parseBox(zoom),
    ),
    ...END_OPTIONS,
    output: output('A .png file gets a picture (default: text on standard output, for a small grid)'),
  },
  Search: { ...SEARCH_OPTIONS, memory },
  ...MAP_GROUPS,
  Input: { ...MAP_GROUPS.Input, columns: QUERY_OPTIONS.columns },
};
