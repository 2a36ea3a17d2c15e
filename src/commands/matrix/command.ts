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
import type { MatrixOptions } from './matrix.js';
import { MATRIX_GROUPS } from './options.js';

export const matrixCommand: Command<MatrixOptions> = {
  usage: 'matrix <map>',
  description: 'Find the cost from every source to every target',
  positionals: { map: 'A grid or a graph' },
  groups: MATRIX_GROUPS,
  common: [
    'output',
    'sources',
    'targets',
    'wide',
    'within',
    'nearest',
    'paths',
    'profile',
    'cost',
    'sum',
    'nodes',
    'index',
    'speeds',
    'round',
    'fill',
  ],
  examples: [
    ['matrix roads.geojson --sources depots.csv --targets customers.csv --wide -o metres.csv', 'A row for each depot'],
    [
      'matrix city.osm.pbf --sources homes.csv --targets clinics.csv --nearest 3 --within 900',
      'Up to three clinics for each home',
    ],
    [
      'matrix city.osm.pbf --sources stops.csv --sum metres --wide -o solver.json',
      'Times and lengths for a vehicle-routing solver',
    ],
    ['matrix edges.csv -o all-pairs.csv.gz', 'Every node to every node'],
  ],

  async perform(options) {
    const { matrix } = await import('./matrix.js');
    const summary = await matrix(options);
    const pairs = Object.values(summary.statuses).reduce((sum, count) => sum + count);
    const lines = labelled({
      pairs: describeStatuses(pairs, summary),
      cost: describeCost(summary),
      ...describePoints(summary),
      ...describeMethod(summary),
      time: describeTime(summary, pairs / summary.seconds.queries, 'pairs'),
    });
    return { summary, lines, failures: failuresOf(summary.verified, "Dijkstra's") };
  },
};
