import { labelled } from '../../base/wording.js';
import type { Command } from '../command.js';
import {
  describeCost,
  describeMethod,
  describePoints,
  describeStatuses,
  describeTime,
  failuresOf,
} from '../summary.js';
import { FIELD_GROUPS, type FieldOptions } from './options.js';

export const fieldCommand: Command<FieldOptions> = {
  usage: 'field <map>',
  description: 'Find the nearest target, its cost and the next step, from every node or cell',
  positionals: { map: 'A grid or a graph' },
  required: ['targets'],
  groups: FIELD_GROUPS,
  common: ['output', 'targets', 'profile', 'cost', 'sum', 'nodes', 'moves', 'terrain'],
  examples: [
    ['field level.map --targets exits.csv -o flow.csv', 'A flow field for a game'],
    ['field city.osm.pbf --targets depots.csv -o catchments.geojson', 'The depot that serves each node'],
  ],
  async perform(options) {
    const summary = await (await import('./field.js')).field(options);
    const rows = summary.statuses.ok + summary.statuses.unreachable;
    const lines = labelled({
      places: describeStatuses(rows, summary),
      cost: describeCost(summary),
      ...describePoints(summary),
      ...describeMethod(summary),
      time: describeTime(summary, rows / (summary.seconds.prepare + summary.seconds.queries), 'places'),
    });
    return { summary, lines, failures: failuresOf(summary.verified, "Dijkstra's") };
  },
};
