import { integer } from '../../base/option.js';
import { MAP_GROUPS, report, seed } from '../../pipeline/options.js';
import { memory, SEARCH_OPTIONS } from '../../routing/options.js';

export const AUDIT_GROUPS = {
  Audit: {
    heuristic: SEARCH_OPTIONS.heuristic,
    goals: integer('How many goals to check (default: all on a small map)', 1),
    seed: seed('The seed of the sample of goals'),
    memory,
    output: report,
  },
  ...MAP_GROUPS,
};
