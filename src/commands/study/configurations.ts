import { basename, dirname } from 'node:path';
import { InputError, quote, within } from '../../base/errors.js';
import { checkOptions, type Given, list, text } from '../../base/option.js';
import { isRecord } from '../../formats/json.js';
import { readSettings } from '../../formats/yaml.js';
import type { RouteMap } from '../../map/map.js';
import { settingsOf } from '../../pipeline/settings.js';
import type { Configuration } from '../../report/study/results.js';
import { checkSearchOptions, SEARCH_OPTIONS, type SearchOptions } from '../../routing/options.js';
import { ALGORITHMS, type AlgorithmName } from '../../search/algorithms.js';
import { tightestGeometric } from '../../search/heuristics/geometric.js';
import { nameOfHeuristic, namesInRange } from '../../search/heuristics/heuristic.js';
import { modulePathOf } from '../../search/heuristics/module.js';
import { heuristicOrRange, type STUDY_GROUPS } from './options.js';

type Lists = Given<typeof STUDY_GROUPS.Study> & Rules;

/** `rules` are its own, and beat the study's. */
export type Named = Configuration & { algorithm: AlgorithmName; rules?: Rules; largestOf?: string[] };
export type Rules = Pick<SearchOptions, 'tieBreak' | 'reopen' | 'priority' | 'bpmx' | 'maxExpansions'>;

/** Without lists, the map's own heuristic beside `zero`. Else every combination, but once only where an algorithm has no use for a heuristic or a weight. */
export function configurationsOf(lists: Lists, map: RouteMap): Named[] {
  const { weights = [1], algorithms = ['astar'] } = lists;
  const heuristics = lists.heuristics?.flatMap(namesInRange) ?? [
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

/** A configuration from a file. With several heuristics, the largest value counts. */
export type Listed = Omit<SearchOptions, 'heuristic'> & { name: string; heuristic?: string[] };

const LISTED_OPTIONS = { name: text(''), ...SEARCH_OPTIONS, heuristic: list(heuristicOrRange) };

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
      return entries.flatMap((entry, i) =>
        within(`configuration ${i + 1}`, () => {
          if (!isRecord(entry)) throw new InputError('expected keys such as name, heuristic and weight');
          const own = settingsOf(entry, LISTED_OPTIONS, dirname(path), 'a search') as Listed;
          checkOptions(LISTED_OPTIONS, own);
          checkSearchOptions({ ...own, heuristic: undefined });
          if (own.heuristic?.length === 0) throw new InputError('its list of heuristics is empty');
          if (own.algorithm === 'auto') throw new InputError('a study needs a named algorithm, not auto');
          if (own.name === undefined) throw new InputError('it has no name');
          const all = withRangesSpelledOut(own);
          for (const { name } of all)
            if (names.size === names.add(name).size) throw new InputError(`the name ${quote(name)} is taken`);
          return all;
        }),
      );
    },
    encoding,
  );
}

/** One for each count of its range, which is added to its name. Several ranges rise together. */
function withRangesSpelledOut(listed: Listed): Listed[] {
  const parts = listed.heuristic?.map(namesInRange) ?? [];
  const ranges = parts.filter((names) => names.length > 1);
  if (ranges.some(({ length }) => length !== ranges[0].length)) throw new InputError('its ranges differ in length');
  if (ranges.length === 0) return [{ ...listed, heuristic: listed.heuristic && parts.flat() }];
  return ranges[0].map((name, i) => ({
    ...listed,
    name: `${listed.name} ${name.split(':')[1]}`,
    heuristic: parts.map((names) => names[i] ?? names[0]),
  }));
}

/** Configurations that differ only in their weight are one family, which goes by the name of its first. */
export function listedConfigurations(listed: Listed[], map: RouteMap): Named[] {
  const families = new Map<string, string>();
  return listed.map(({ name, algorithm: given = 'astar', heuristic: named, weight = 1, ...rules }) => {
    const algorithm = given as AlgorithmName;
    const { takes, countsNodes } = ALGORITHMS[algorithm];
    const parts = takes.includes('heuristic') ? (named ?? [tightestGeometric(map).name]) : ['zero'];
    const largestOf = parts.length > 1 ? parts : undefined;
    const heuristic = nameOfHeuristic(largestOf ?? parts[0]);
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
      largestOf,
    };
  });
}
