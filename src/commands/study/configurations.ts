import { basename, dirname } from 'node:path';
import { InputError, quote, within } from '../../base/errors.js';
import { type Given, text } from '../../base/option.js';
import { isRecord } from '../../formats/json.js';
import { readSettings } from '../../formats/yaml.js';
import type { RouteMap } from '../../map/map.js';
import { settingsOf } from '../../pipeline/settings.js';
import type { Configuration } from '../../report/study/results.js';
import { checkSearchOptions, SEARCH_OPTIONS, type SearchOptions } from '../../routing/options.js';
import { ALGORITHMS, type AlgorithmName } from '../../search/algorithms.js';
import { tightestGeometric } from '../../search/heuristics/geometric.js';
import { modulePathOf } from '../../search/heuristics/module.js';
import type { STUDY_GROUPS } from './options.js';

type Lists = Given<typeof STUDY_GROUPS.Study> & Rules;

/** `rules` are its own, and beat the study's. */
export type Named = Configuration & { algorithm: AlgorithmName; rules?: Rules };
export type Rules = Pick<SearchOptions, 'tieBreak' | 'reopen' | 'priority' | 'bpmx' | 'maxExpansions'>;

/** Without lists, the map's own heuristic beside `zero`. Else every combination, but once only where an algorithm has no use for a heuristic or a weight. */
export function configurationsOf(lists: Lists, map: RouteMap): Named[] {
  const { weights = [1], algorithms = ['astar'] } = lists;
  const heuristics = lists.heuristics ?? [
    tightestGeometric(map).name,
    ...(lists.weights || lists.algorithms ? [] : ['zero']),
  ];
  const plain = (name: string): string => {
    const path = modulePathOf(name) ?? name;
    return basename(path) + name.slice(path.length);
  };
  const short = (name: string): string =>
    heuristics.some((other) => other !== name && plain(other) === plain(name)) ? name : plain(name);
  const all = algorithms.flatMap((algorithm) => {
    const { takes, countsNodes } = ALGORITHMS[algorithm];
    return (takes.includes('heuristic') ? heuristics : ['zero']).flatMap((heuristic) =>
      (takes.includes('weight') ? weights : [1]).map((weight) => {
        const words = [
          algorithms.length > 1 || !takes.includes('heuristic') ? algorithm : '',
          [
            takes.includes('heuristic') && short(heuristic),
            takes.includes('priority') && lists.priority && plain(lists.priority),
            takes.includes('bpmx') && lists.bpmx && 'BPMX',
          ]
            .filter(Boolean)
            .join(' '),
          weight === 1 ? '' : `×${weight}`,
        ];
        const [family, label] = [words.slice(0, 2), words].map((some) => some.filter(Boolean).join(' '));
        return { algorithm, heuristic, weight, countsNodes, label, family };
      }),
    );
  });
  if (all.length === 0) throw new InputError('a study needs at least one configuration');
  return [...new Map(all.map((configuration) => [configuration.label, configuration])).values()];
}

export type Listed = SearchOptions & { name: string };

/** A list of named searches. A study's manifest has one too. */
export async function readConfigurations(path: string, encoding?: string): Promise<Listed[]> {
  return readSettings(
    path,
    16,
    (root) => {
      const entries = isRecord(root) ? root.configurations : root;
      if (!Array.isArray(entries) || entries.length === 0)
        throw new InputError('expected a list of at least one configuration');
      const names = new Set<string>();
      return entries.map((entry, i) =>
        within(`configuration ${i + 1}`, () => {
          if (!isRecord(entry)) throw new InputError('expected keys such as name, heuristic and weight');
          const own = settingsOf(entry, { name: text(''), ...SEARCH_OPTIONS }, dirname(path), 'a search') as Listed;
          checkSearchOptions(own);
          if (own.algorithm === 'auto') throw new InputError('a study needs a named algorithm, not auto');
          if (own.name === undefined) throw new InputError('it has no name');
          if (names.size === names.add(own.name).size) throw new InputError(`the name ${quote(own.name)} is taken`);
          return own;
        }),
      );
    },
    encoding,
  );
}

/** Configurations that differ only in their weight are one family, which goes by the name of its first. */
export function listedConfigurations(listed: Listed[], map: RouteMap): Named[] {
  const families = new Map<string, string>();
  return listed.map(({ name, algorithm: given = 'astar', heuristic: named, weight = 1, ...rules }) => {
    const algorithm = given as AlgorithmName;
    const { takes, countsNodes } = ALGORITHMS[algorithm];
    const heuristic = takes.includes('heuristic') ? (named ?? tightestGeometric(map).name) : 'zero';
    const key = JSON.stringify([algorithm, heuristic, Object.entries(rules).sort()]);
    const family = families.get(key) ?? name;
    families.set(key, family);
    return {
      algorithm,
      heuristic,
      weight: takes.includes('weight') ? weight : 1,
      countsNodes,
      label: name,
      family,
      rules,
    };
  });
}
