import { counted, figure } from '../../base/wording.js';
import type { Command } from '../command.js';
import type { ExplainOptions } from './explain.js';
import { EXPLAIN_GROUPS } from './options.js';

export const explainCommand: Command<ExplainOptions> = {
  usage: 'explain <map>',
  description: 'Show one route edge by edge, or say why there is none',
  positionals: { map: 'A grid or a graph' },
  required: ['start', 'goal'],
  groups: EXPLAIN_GROUPS,
  common: [
    'output',
    'start',
    'goal',
    'places',
    'speeds',
    'depart',
    'approach',
    'profile',
    'cost',
    'nodes',
    'index',
    'round',
  ],
  examples: [
    [
      'explain city.osm.pbf --start 7.42,43.73 --goal 7.43,43.74 --round 1',
      'Each street with its speed, and each turn',
    ],
    [
      'explain city.osm.pbf --places stops.csv --start depot --goal school -o route.geojson',
      'The same between two stops, as lines',
    ],
  ],

  async perform(options) {
    const summary = await (await import('./explain.js')).explain(options);
    const { status, cost, costUnit, edges, ends, reasons } = summary;
    const result =
      cost === undefined
        ? `no route: ${status}`
        : `cost ${figure(cost)}${costUnit ? ` ${costUnit}` : ''}, over ${counted(edges, 'edge')}`;
    return {
      summary,
      lines: cost === undefined ? [] : [...ends, result],
      failures: cost === undefined ? [...ends, result, ...reasons] : [],
      exitCode: 0,
    };
  },
};
