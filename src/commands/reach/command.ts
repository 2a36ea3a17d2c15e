import { labelled } from '../../base/wording.js';
import type { Command } from '../command.js';
import { describeMethod, describePoints, describeStatuses, describeTime, failuresOf } from '../summary.js';
import { REACH_GROUPS } from './options.js';
import type { ReachOptions } from './reach.js';

export const reachCommand: Command<ReachOptions> = {
  usage: 'reach <map>',
  description: 'Count what lies within each limit of each source, or find its isochrones',
  positionals: { map: 'A grid or a graph' },
  required: ['within'],
  groups: REACH_GROUPS,
  common: ['output', 'sources', 'within', 'targets', 'count', 'inbound', 'margin', 'profile', 'cost', 'nodes', 'index'],
  examples: [
    [
      'reach city.osm.pbf --sources homes.csv --targets firms.csv --count jobs --within 900,1800',
      'Jobs within 15 and 30 minutes',
    ],
    ['reach city.osm.pbf --profile foot --sources stops.csv --within 300,600 -o areas.geojson', 'Walking isochrones'],
  ],
  async perform(options) {
    const summary = await (await import('./reach.js')).reach(options);
    const lines = labelled({
      sources: describeStatuses(summary.sources, summary),
      ...describePoints(summary),
      ...describeMethod(summary),
      time: describeTime(summary, summary.sources / summary.seconds.queries, 'sources'),
    });
    return { summary, lines, failures: failuresOf(summary.verified, "Dijkstra's") };
  },
};
