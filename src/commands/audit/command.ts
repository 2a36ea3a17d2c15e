import { quote } from '../../base/errors.js';
import { aligned, figure, labelled } from '../../base/wording.js';
import { formatNumber } from '../../formats/number-text.js';
import type { Command } from '../command.js';
import type { AuditOptions, AuditSummary } from './audit.js';
import { AUDIT_GROUPS, isPictureName } from './options.js';
import type { Counterexample, Verdict } from './worker.js';

export const auditCommand: Command<AuditOptions & { map: string; more?: string[] }> = {
  usage: 'audit <map> [more..]',
  description: 'Check that a heuristic is admissible and consistent on a map',
  positionals: { map: 'A grid or a graph, a .scen file, or a folder of .scen files', more: 'Further ones' },
  printsText: (output) => !isPictureName(output),
  groups: AUDIT_GROUPS,
  common: ['output', 'heuristic', 'goals', 'goal', 'maps', 'seed', 'moves', 'nodes'],
  examples: [
    ['audit maze.map --heuristic ./mine.mjs', 'Exits 1, with counterexamples, if it overestimates or is inconsistent'],
    ['audit maze.map --heuristic landmarks:4 -o weak.png', 'Where on the map it is weak, toward its worst goal'],
  ],

  async perform({ map, more = [], ...options }) {
    const summary = await (await import('./audit.js')).audit({ ...options, map: [map, ...more] });
    return {
      summary,
      text: describe(summary, options.goal !== undefined),
      exitCode: summary.admissibility.failed + summary.consistency.failed > 0 ? 1 : 0,
    };
  },
};

function describe(summary: AuditSummary, hasGoal: boolean): string[] {
  const { heuristic, goals, possibleGoals, admissibility, consistency, accuracy, maps, pictured } = summary;
  const sampled = goals < possibleGoals;
  const verdict = ({ checked, failed }: Verdict, things: string): string =>
    failed > 0
      ? `NO: ${figure(failed)} of ${figure(checked)} ${things} fail`
      : `yes${sampled ? ', on this sample' : ''}: all ${figure(checked)} ${things} pass`;
  const number = (value: number): string => formatNumber(value) || String(value);
  const lead = ({ map, goal, node, h }: Counterexample): string =>
    `${map ? `on ${map} ` : ''}toward ${quote(goal)}, h(${quote(node)}) = ${number(h)}`;
  const [over, jump] = [admissibility.worst, consistency.worst];
  const byMap = maps?.map((own) => [
    own.map,
    ...[own.goals, own.admissibility.failed, own.consistency.failed].map(figure),
    `${(100 * own.accuracy).toFixed(1)}%`,
  ]);
  const table = byMap
    ? [...aligned([['Map', 'Goals', 'Overestimates', 'Inconsistent steps', 'Accuracy'], ...byMap]), '']
    : [];
  const overall = labelled({
    heuristic,
    goals: hasGoal
      ? 'only that of --goal'
      : sampled
        ? `a sample of ${figure(goals)} out of ${figure(possibleGoals)}, so a pass is no proof. --goals checks more`
        : `all ${figure(goals)}`,
    admissible: verdict(admissibility, 'estimates'),
    'worst overestimate': over && `${lead(over)}, but the true cost is ${number(over.bound)}`,
    consistent: verdict(consistency, 'steps'),
    'worst inconsistency':
      jump &&
      `${lead(jump)}, but the step to ${quote(jump.next ?? '')} costs ${number(jump.step ?? 0)} and h there is ${number(jump.bound - (jump.step ?? 0))}`,
    'mean accuracy': Number.isNaN(accuracy) ? undefined : `h is ${(100 * accuracy).toFixed(1)}% of the true cost`,
    pictured: pictured && `the goal ${quote(pictured.goal)}${pictured.map ? ` on ${pictured.map}` : ''}`,
  });
  return [...table, ...overall];
}
