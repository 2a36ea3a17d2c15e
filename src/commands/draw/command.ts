import { counted, figure } from '../../base/wording.js';
import type { Command } from '../command.js';
import type { DrawOptions } from './draw.js';
import { DRAW_GROUPS } from './options.js';

export const drawCommand: Command<DrawOptions> = {
  usage: 'draw <map>',
  description: 'Draw a map with a search on it, or with a report',
  positionals: { map: 'A grid, or a graph with coordinates' },
  groups: DRAW_GROUPS,
  common: ['output', 'start', 'goal', 'report', 'points', 'zoom', 'algorithm', 'heuristic', 'profile', 'nodes'],
  examples: [
    ['draw maze.map --start 1,1 --goal 90,70 --heuristic landmarks -o route.png', 'See what a heuristic expands'],
    ['draw city.osm.pbf --report loads.csv -o loads.png', 'Routes, loads, a field or areas, with a legend'],
    ['draw city.osm.pbf --report areas.geojson --points stops.csv -o areas.png', 'Isochrones, with their stops marked'],
  ],

  async perform(options) {
    const [{ draw }, { TEXT_KEY }] = await Promise.all([import('./draw.js'), import('../../report/picture/text.js')]);
    const summary = await draw(options);
    const { route, text } = summary;
    const result =
      route &&
      `${route.status}${route.cost === undefined ? '' : `, cost ${figure(route.cost)}`}, ${counted(route.expanded, 'expansion')}`;
    return { summary, lines: [...(text ? [TEXT_KEY] : []), ...(result ? [result] : [])] };
  },
};
