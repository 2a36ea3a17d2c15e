import type { GenerateOptions } from '../jobs/generate/generate.js';
import { counted } from '../report/wording.js';
import { type Command, MAP_GROUPS, REPORT_SETTINGS } from './command.js';

export const generateCommand: Command<GenerateOptions> = {
  usage: 'generate <map>',
  description: 'Write seeded, solvable queries for a map',
  positionals: { map: 'A grid or a graph' },
  required: ['count'],
  groups: {
    Queries: {
      count: ['number', 'How many'],
      seed: ['number', 'The same seed gives the same queries (default 1)'],
      by: [
        'text',
        'uniform (default); length, for as many in each range of cost; or rank, for Dijkstra ranks 2, 4, 8 ...',
      ],
      buckets: ['number', 'How many ranges of cost --by length has (default 10)'],
      scen: ['flag', 'Write a MovingAI scenario with true lengths, as -o FILE.scen does too'],
      ...REPORT_SETTINGS,
    },
    ...MAP_GROUPS,
  },
  examples: [
    ['generate roads.gr --count 10000 -o queries.csv', 'Random pairs that have a route'],
    ['generate maze.map --count 500 --by length -o maze.map.scen', 'A scenario with short and long routes alike'],
  ],

  async perform(options) {
    const summary = await (await import('../jobs/generate/generate.js')).generate(options);
    return { summary, lines: [`${counted(summary.queries, 'query', 'queries')} from seed ${summary.seed}`] };
  },
};
