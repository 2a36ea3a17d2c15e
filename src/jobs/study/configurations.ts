import { basename } from 'node:path';
import { InputError } from '../../errors.js';
import type { RouteMap } from '../../map/map.js';
import type { Given } from '../../option.js';
import type { Configuration } from '../../report/study/results.js';
import { ALGORITHMS, type AlgorithmName } from '../../search/algorithms.js';
import { tightestGeometric } from '../../search/heuristics/geometric.js';
import type { STUDY_GROUPS } from '../options.js';

type Lists = Given<typeof STUDY_GROUPS.Study>;

export type Named = Configuration & { algorithm: AlgorithmName };

/** Without lists, the map's own heuristic beside `zero`. Else every combination, but once only where an algorithm has no use for a heuristic or a weight. */
export function configurationsOf(lists: Lists, map: RouteMap): Named[] {
  const { weights = [1], algorithms = ['astar'] } = lists;
  const heuristics = lists.heuristics ?? [
    tightestGeometric(map).name,
    ...(lists.weights || lists.algorithms ? [] : ['zero']),
  ];
  const short = (name: string): string =>
    heuristics.some((other) => other !== name && basename(other) === basename(name)) ? name : basename(name);
  const all = algorithms.flatMap((algorithm) => {
    const { takes, countsNodes } = ALGORITHMS[algorithm];
    return (takes.includes('heuristic') ? heuristics : ['zero']).flatMap((heuristic) =>
      (takes.includes('weight') ? weights : [1]).map((weight) => {
        const words = [
          algorithms.length > 1 || !takes.includes('heuristic') ? algorithm : '',
          takes.includes('heuristic') ? short(heuristic) : '',
          weight === 1 ? '' : `×${weight}`,
        ];
        return { algorithm, heuristic, weight, countsNodes, label: words.filter(Boolean).join(' ') };
      }),
    );
  });
  if (all.length === 0) throw new InputError('a study needs at least one configuration');
  return [...new Map(all.map((configuration) => [configuration.label, configuration])).values()];
}
