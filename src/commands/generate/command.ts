import { counted } from '../../base/wording.js';
import type { Command } from '../command.js';
import type { GenerateOptions } from './generate.js';
import { GENERATE_GROUPS } from './options.js';

export const generateCommand: Command<GenerateOptions> = {
  usage: 'generate <map>',
  description: 'Write seeded, solvable queries for a map',
  positionals: { map: 'A grid or a graph' },
  required: ['count'],
  groups: GENERATE_GROUPS,
  common: ['output', 'count', 'seed', 'by', 'buckets', 'scen'],
  examples: [
    ['generate roads.gr --count 10000 -o queries.csv', 'Random pairs that have a route'],
    ['generate maze.map --count 500 --by length -o maze.map.scen', 'A scenario with short and long routes alike'],
  ],

  async perform(options) {
    const summary = await (await import('./generate.js')).generate(options);
    return { summary, lines: [`${counted(summary.queries, 'query', 'queries')} from seed ${summary.seed}`] };
  },
};
