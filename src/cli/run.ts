import type { RunOptions, RunSummary } from '../jobs/run/run.js';
import type { Check } from '../jobs/run/tally.js';
import { ROW_SETTINGS, SEARCH_SETTINGS } from '../jobs/settings.js';
import { counted, duration, figure, labelled } from '../report/wording.js';
import { type Command, MAP_GROUPS, REPORT_SETTINGS, WORKER_SETTINGS } from './command.js';

export const runCommand: Command<Omit<RunOptions, 'output'> & { output?: string }> = {
  usage: 'run <map> [queries]',
  description: 'Plan a route for each query, and report one row for each',
  positionals: {
    map: 'A grid or a graph, or a .scen file, which names its own map',
    queries: 'A table of starts and goals, or a .scen or .p2p file',
  },
  groups: {
    Report: { ...REPORT_SETTINGS, ...ROW_SETTINGS },
    Search: SEARCH_SETTINGS,
    ...MAP_GROUPS,
    General: WORKER_SETTINGS,
  },
  examples: [
    ['run maze.map.scen -o routes.csv', 'A MovingAI scenario, checked against its published lengths'],
    ['run edges.csv trips.csv --nodes nodes.csv --cost seconds --paths', 'The fastest routes on roads, node by node'],
    ['run floor.csv picks.csv --cells walls --moves 4', 'A grid of 0 and 1, without diagonal steps'],
  ],

  async perform(options) {
    const { run } = await import('../jobs/run/run.js');
    const summary = await run({ ...options, output: options.output ?? process.stdout });
    return { summary, lines: describe(summary), failures: failuresOf(summary.references, 'their reference') };
  },
};

function describe(summary: RunSummary): string[] {
  const { statuses, cost, expanded, references, seconds } = summary;
  const method = [
    summary.algorithm,
    summary.heuristic === 'zero' ? '' : `${summary.heuristic} heuristic`,
    summary.weight === 1 ? '' : `weight ${summary.weight}`,
  ];
  return labelled({
    queries: [
      figure(summary.queries),
      Object.entries(statuses)
        .flatMap(([status, count]) => (count > 0 ? [`${figure(count)} ${status}`] : []))
        .join(', '),
    ]
      .filter(Boolean)
      .join(': '),
    cost: cost && `min ${figure(cost.min)}, mean ${figure(cost.mean)}, max ${figure(cost.max)}`,
    expanded: `mean ${figure(expanded.mean)}, max ${figure(expanded.max)}, total ${figure(expanded.total)}`,
    method: `${method.filter(Boolean).join(', ')}. Costs are ${summary.optimal ? '' : 'not '}guaranteed optimal`,
    references:
      references.checked > 0
        ? `${figure(references.checked - references.wrong)} of ${figure(references.checked)} agree`
        : undefined,
    time: `${duration(seconds.total)}: ${duration(seconds.load)} to load, then ${figure(summary.queriesPerSecond)} queries per second on ${counted(summary.workers, 'worker')}`,
  });
}

function failuresOf({ checked, wrong, examples }: Check, against: string): string[] {
  if (wrong === 0) return [];
  return [
    `pathmill: ${figure(wrong)} of ${counted(checked, 'cost')} differ from ${against}`,
    ...examples.map((example) => `  ${example}`),
  ];
}
