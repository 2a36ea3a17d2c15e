import { figure, labelled } from '../../base/wording.js';
import type { RunSummary } from '../../pipeline/by-trip/routes.js';
import type { Command } from '../command.js';
import {
  describeCheck,
  describeCost,
  describeMethod,
  describePoints,
  describeStatuses,
  describeTime,
  failuresOf,
} from '../summary.js';
import { RUN_GROUPS } from './options.js';
import type { RunOptions } from './run.js';

export const runCommand: Command<RunOptions> = {
  usage: 'run <map> [queries]',
  description: 'Plan a route for each query, and report one row for each',
  positionals: {
    map: 'A grid or a graph, or a .scen file, which names its own map',
    queries: 'A table of starts and goals, or a .scen or .p2p file',
  },
  groups: RUN_GROUPS,
  common: [
    'output',
    'paths',
    'edges',
    'algorithm',
    'heuristic',
    'weight',
    'index',
    'profile',
    'cost',
    'sum',
    'nodes',
    'moves',
    'keep',
    'changes',
    'speeds',
    'tour',
  ],
  examples: [
    ['run maze.map.scen -o routes.csv', 'A MovingAI scenario, checked against its published lengths'],
    ['run edges.csv trips.csv --nodes nodes.csv --cost seconds --paths', 'The fastest routes on roads, node by node'],
    ['run roads.gr million.csv --algorithm auto -o routes.csv.gz', 'The same costs, by the quickest exact method'],
    ['run floor.csv picks.csv --cells walls --moves 4', 'A grid of 0 and 1, without diagonal steps'],
  ],

  async perform(options) {
    const { run } = await import('./run.js');
    const summary = await run(options);
    const failures = [
      ...failuresOf(summary.references, 'their reference'),
      ...(summary.references.wrong > 0
        ? ['  A reference holds only under the rules that it was made with, such as --corners, --moves or --profile']
        : []),
      ...failuresOf(summary.verified, "Dijkstra's"),
    ];
    return { summary, lines: describe(summary), failures };
  },
};

function describe(summary: RunSummary): string[] {
  const { heuristic, weight, expanded } = summary;
  return labelled({
    queries: describeStatuses(summary.queries, summary),
    cost: describeCost(summary),
    ...describePoints(summary),
    expanded: `mean ${figure(expanded.mean)}, max ${figure(expanded.max)}, total ${figure(expanded.total)}`,
    ...describeMethod(summary, [
      ...(heuristic === 'zero' ? [] : [`${heuristic} heuristic`]),
      ...(weight === 1 ? [] : [`weight ${weight}`]),
      ...(summary.priority ? [`priority ${summary.priority}`] : []),
      ...(summary.bpmx ? ['BPMX'] : []),
    ]),
    references: describeCheck(summary.references),
    time: describeTime(summary, summary.queriesPerSecond, 'queries'),
    hint: summary.hint,
  });
}
