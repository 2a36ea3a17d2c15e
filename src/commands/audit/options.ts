import { integer, text } from '../../base/option.js';
import { extensionOf } from '../../formats/text-file.js';
import { SET_OPTIONS } from '../../pipeline/benchmark-set.js';
import { MAP_GROUPS, report, seed } from '../../pipeline/options.js';
import { memory, SEARCH_OPTIONS } from '../../routing/options.js';

export const AUDIT_GROUPS = {
  Audit: {
    heuristic: SEARCH_OPTIONS.heuristic,
    goals: integer('How many goals to check (default: all on a small map)', 1),
    goal: text("Check only this goal: a cell's x,y or a node's id"),
    ...SET_OPTIONS,
    sample: {
      ...SET_OPTIONS.sample,
      help: "Check the goals of this many of each scenario's queries, or of a share such as 1%",
    },
    seed: seed('The seed of the sample of goals'),
    memory,
    output: {
      ...report,
      help: 'Where the verdict goes (default: standard output), or FILE.png for a picture of h over the true cost',
    },
  },
  ...MAP_GROUPS,
};

export function isPictureName(output: unknown): output is string {
  return typeof output === 'string' && extensionOf(output) === 'png';
}
