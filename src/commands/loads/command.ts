import { counted, figure, labelled } from '../../base/wording.js';
import type { Command } from '../command.js';
import {
  describeCost,
  describeMethod,
  describePoints,
  describeStatuses,
  describeTime,
  failuresOf,
} from '../summary.js';
import type { LoadsOptions } from './loads.js';
import { LOADS_GROUPS } from './options.js';

export const loadsCommand: Command<LoadsOptions> = {
  usage: 'loads <map> [queries]',
  description: 'Add up the trips over each edge, if each takes its cheapest route',
  positionals: { map: 'A grid or a graph, or a .scen file', queries: 'A table of starts and goals' },
  groups: LOADS_GROUPS,
  common: ['output', 'volume', 'algorithm', 'profile', 'cost', 'nodes', 'index', 'changes'],
  examples: [
    ['loads city.osm.pbf commutes.csv --volume trips -o loads.geojson', 'The traffic on each street, by direction'],
  ],
  async perform(options) {
    const summary = await (await import('./loads.js')).loads(options);
    const { volume, loads } = summary;
    const lines = labelled({
      trips: describeStatuses(summary.queries, summary),
      volume: `${figure(volume.total)}, of which ${figure(volume.unrouted)} with no route`,
      loads: `${counted(loads.rows, 'row')}, the greatest ${figure(loads.max)}`,
      cost: describeCost(summary),
      ...describePoints(summary),
      ...describeMethod(summary),
      time: describeTime(summary, summary.queriesPerSecond, 'trips'),
    });
    return {
      summary,
      lines,
      failures: [...failuresOf(summary.references, 'their reference'), ...failuresOf(summary.verified, "Dijkstra's")],
    };
  },
};
