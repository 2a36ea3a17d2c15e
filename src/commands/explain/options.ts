import { number, text } from '../../base/option.js';
import { END_OPTIONS, PLACES_OPTIONS, QUERY_OPTIONS } from '../../formats/options.js';
import { MAP_GROUPS, outputFormat, report, round } from '../../pipeline/options.js';
import { INDEX_OPTIONS } from '../../routing/options.js';

export const EXPLAIN_GROUPS = {
  Trip: {
    start: text(
      "x,y, which on an extract is lon,lat, or a node's id, or a name in --places. Write a negative x as --start=-1.5,2",
    ),
    goal: text('The same for the goal'),
    startHeading: number('The direction in which the route leaves, in degrees clockwise from north', 0, 360),
    goalHeading: number('The direction in which it arrives', 0, 360),
    ...END_OPTIONS,
    ...PLACES_OPTIONS,
    columns: {
      ...QUERY_OPTIONS.columns,
      help: 'Names the columns of --places by their roles, as in id=stop,lon=E,lat=N',
    },
  },
  Report: { output: report, outputFormat, round },
  Search: INDEX_OPTIONS,
  ...MAP_GROUPS,
};
