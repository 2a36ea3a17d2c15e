import { choice, flag, integer, withDefault } from '../../base/option.js';
import { MAP_GROUPS, outputFormat, report, seed } from '../../pipeline/options.js';

export const GENERATE_GROUPS = {
  Queries: {
    count: integer('How many', 1),
    seed: seed('The same seed gives the same queries'),
    by: withDefault(
      'uniform',
      choice(
        ['uniform', 'length', 'rank'],
        'uniform; length, for as many in each range of cost; or rank, for Dijkstra ranks 2, 4, 8 ...',
      ),
    ),
    buckets: withDefault(10, integer('How many ranges of cost --by length has', 1, 100_000)),
    scen: flag('Write a MovingAI scenario with true lengths, as -o FILE.scen does too'),
    output: report,
    outputFormat,
  },
  ...MAP_GROUPS,
};
