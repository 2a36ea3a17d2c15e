import type { GenerateOptions } from '../jobs/generate/generate.js';
import { GENERATE_GROUPS } from '../jobs/options.js';
import { counted } from '../report/wording.js';
import type { Command } from './command.js';

export const generateCommand: Command<GenerateOptions> = {
  usage: 'generate <map>',
  description: 'Write seeded, solvable queries for a map',
  positionals: { map: 'A grid or a graph' },
  required: ['count'],
  groups: GENERATE_GROUPS,
  examples: [
    ['generate roads.gr --count 10000 -o queries.csv', 'Random pairs that have a route'],
    ['generate maze.map --count 500 --by length -o maze.map.scen', 'A scenario with short and long routes alike'],
  ],

  async perform(options) {
    const summary = await (await import('../jobs/generate/generate.js')).generate(options);
    return { summary, lines: [`${counted(summary.queries, 'query', 'queries')} from seed ${summary.seed}`] };
  },
};
