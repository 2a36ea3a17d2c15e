import { aligned } from '../../base/wording.js';
import type { DiffOptions } from '../../pipeline/compare/diff.js';
import { DIFF_GROUPS } from '../../pipeline/options.js';
import { describeComparison, passes, worstTable } from '../../report/changes.js';
import type { Command } from '../command.js';

export const diffCommand: Command<DiffOptions> = {
  usage: 'diff <old> <new>',
  description: 'Say what changed between two reports',
  positionals: { old: 'The earlier report', new: 'The later one' },
  groups: DIFF_GROUPS,
  examples: [['diff monday.csv tuesday.csv -o changes.csv', 'Exits 1 if a route was lost, gained or changed its cost']],

  async perform(options) {
    const { diff } = await import('../../pipeline/compare/diff.js');
    const summary = await diff({ ...options, output: typeof options.output === 'string' ? options.output : undefined });
    const text = [describeComparison(summary), ...(summary.worst.length > 0 ? aligned(worstTable(summary), 3) : [])];
    return { summary, text, exitCode: passes(summary) ? 0 : 1 };
  },
};
