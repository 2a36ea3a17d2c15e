import { quote } from '../../base/errors.js';
import { figure, labelled } from '../../base/wording.js';
import { formatNumber } from '../../formats/number-text.js';
import type { Command } from '../command.js';
import type { AuditOptions, AuditSummary } from './audit.js';
import { AUDIT_GROUPS } from './options.js';
import type { Counterexample, Verdict } from './worker.js';

export const auditCommand: Command<AuditOptions> = {
  usage: 'audit <map>',
  description: 'Check that a heuristic is admissible and consistent on a map',
  positionals: { map: 'A grid or a graph' },
  printsText: true,
  groups: AUDIT_GROUPS,
  common: ['output', 'heuristic', 'goals', 'seed', 'moves', 'nodes'],
  examples: [
    ['audit maze.map --heuristic ./mine.mjs', 'Exits 1, with counterexamples, if it overestimates or is inconsistent'],
  ],

  async perform(options) {
    const summary = await (await import('./audit.js')).audit(options);
    return {
      summary,
      text: describe(summary),
      exitCode: summary.admissibility.failed + summary.consistency.failed > 0 ? 1 : 0,
    };
  },
};

function describe({ heuristic, goals, possibleGoals, admissibility, consistency, accuracy }: AuditSummary): string[] {
  const sampled = goals < possibleGoals;
  const verdict = ({ checked, failed }: Verdict, things: string): string =>
    failed > 0
      ? `NO: ${figure(failed)} of ${figure(checked)} ${things} fail`
      : `yes${sampled ? ', on this sample' : ''}: all ${figure(checked)} ${things} pass`;
  const number = (value: number): string => formatNumber(value) || String(value);
  const lead = ({ goal, node, h }: Counterexample): string => `toward ${quote(goal)}, h(${quote(node)}) = ${number(h)}`;
  const [over, jump] = [admissibility.worst, consistency.worst];
  return labelled({
    heuristic,
    goals: sampled
      ? `a sample of ${figure(goals)} out of ${figure(possibleGoals)}, so a pass is no proof. --goals checks more`
      : `all ${figure(goals)}`,
    admissible: verdict(admissibility, 'estimates'),
    'worst overestimate': over && `${lead(over)}, but the true cost is ${number(over.bound)}`,
    consistent: verdict(consistency, 'steps'),
    'worst inconsistency':
      jump &&
      `${lead(jump)}, but the step to ${quote(jump.next ?? '')} costs ${number(jump.step ?? 0)} and h there is ${number(jump.bound - (jump.step ?? 0))}`,
    'mean accuracy': Number.isNaN(accuracy) ? undefined : `h is ${(100 * accuracy).toFixed(1)}% of the true cost`,
  });
}
