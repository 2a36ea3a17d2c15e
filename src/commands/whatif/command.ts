import { aligned, counted, duration, figure, labelled } from '../../base/wording.js';
import type { Command } from '../command.js';
import { describeMethod, describePoints, describeStatuses } from '../summary.js';
import { WHATIF_GROUPS } from './options.js';
import type { WhatifOptions } from './whatif.js';

export const whatifCommand: Command<WhatifOptions> = {
  usage: 'whatif <map> [queries]',
  description: 'Run the same trips under many closures or new costs, and say what changes',
  positionals: {
    map: 'A grid or a graph, or a .scen file',
    queries: 'A table of starts and goals. For the trips between some stops, give --sources instead',
  },
  required: ['output'],
  groups: WHATIF_GROUPS,
  common: ['output', 'changes', 'eachEdge', 'sources', 'targets', 'volume', 'profile', 'cost', 'nodes', 'index'],
  examples: [
    ['whatif city.osm.pbf trips.csv --changes closures.csv --volume trips -o out', 'What each closure costs'],
    [
      'whatif city.osm.pbf --sources stops.csv --each-edge -o out',
      'Which street, if closed, hurts the trips between stops most',
    ],
  ],

  async perform(options) {
    const [{ whatif }, { rankingTable }] = await Promise.all([import('./whatif.js'), import('../../report/whatif.js')]);
    const summary = await whatif(options);
    const { scenarios, effective, rows, searched, worst, costliest, scope, costUnit, seconds } = summary;
    const lines = [
      ...(worst.length > 0 ? aligned(rankingTable(worst.slice(0, 10), costUnit), 2) : []),
      ...(costliest.length > 0
        ? ['', 'By extra cost alone:', ...aligned(rankingTable(costliest.slice(0, 5), costUnit), 2), '']
        : []),
      ...labelled({
        trips: describeStatuses(summary.trips, summary),
        scenarios: `${figure(scenarios)}, of which ${figure(effective)} change a trip${scope ? `. ${scope}` : ''}`,
        changes: `${counted(rows, 'row')}, from ${counted(searched, 'search', 'searches')}`,
        ...describePoints(summary),
        ...describeMethod(summary),
        time: `${duration(seconds.total)}. See ${options.output.replace(/\/$/, '')}/report.html`,
      }),
    ];
    return { summary, lines };
  },
};
