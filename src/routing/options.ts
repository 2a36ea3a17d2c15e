import { InputError, oneOf, quote } from '../base/errors.js';
import {
  choice,
  flag,
  type Given,
  integer,
  number,
  type Option,
  path,
  resolve,
  text,
  withDefault,
} from '../base/option.js';
import { ALGORITHMS, type AlgorithmName } from '../search/algorithms.js';
import { TIE_BREAKS } from '../search/astar/open-list.js';
import { PRIORITIES } from '../search/astar/priority.js';
import { HEURISTIC_FORMS, heuristicNamed } from '../search/heuristics/heuristic.js';
import { isModulePath, modulePathOf } from '../search/heuristics/module.js';

const ALGORITHM_NAMES = [...Object.keys(ALGORITHMS), 'auto'] as (AlgorithmName | 'auto')[];

/** A module counts by its content and its parameters. */
function withoutModulePath(name: string): string | undefined {
  return isModulePath(name) ? name.slice(modulePathOf(name)?.length) || undefined : name;
}

export const SEARCH_OPTIONS = {
  algorithm: choice(ALGORITHM_NAMES, `${ALGORITHM_NAMES.join(', ')} (default astar, and for a matrix auto)`),
  heuristic: {
    ...text(
      `${HEURISTIC_FORMS} in JavaScript or TypeScript: export default (map) => (node, goal) => number (default: the tightest that is admissible)`,
      heuristicNamed,
    ),
    identity: withoutModulePath,
  } satisfies Option<string>,
  weight: withDefault(
    1,
    number('A* orders nodes by g + weight * h. A cost is then at most weight times the least', 0, 1e9),
  ),
  priority: {
    ...text(
      'How A* spends its --weight: linear (default), xdp, xup, pwxd, or the path of a module',
      (name) => isModulePath(name) || oneOf('--priority', name, Object.keys(PRIORITIES)),
    ),
    identity: withoutModulePath,
  } satisfies Option<string>,
  bpmx: flag('A* repairs an inconsistent heuristic as it goes, on a map whose steps all go both ways'),
  tieBreak: choice(
    TIE_BREAKS,
    'goal or start: of nodes with equal f, expand first the one with the larger or the smaller g',
  ),
  reopen: {
    ...flag('A* expands a node again if it finds a cheaper route (default: yes, unless a --weight has no need of it)'),
    // Up to a weight of 1, reopening is the default.
    identity: (reopen, { weight }) => (reopen && !(Number(weight) > 1) ? undefined : reopen),
  } satisfies Option<boolean>,
  maxExpansions: integer('Give a query the status "limit" after this many expansions', 0),
};

/** What a report says of each route beside its cost. */
export const PATH_OPTIONS = {
  paths: flag('Add a column with every cell or node of each route'),
  edges: flag('Add a column with the id of every edge of each route'),
};

export type SearchOptions = Given<typeof SEARCH_OPTIONS & typeof PATH_OPTIONS>;

/** What a job needs of each route for its own use. A `packed` path may keep the shortcuts of a hierarchy. */
export interface PathNeeds {
  trace?: 'whole' | 'packed';
}

/** Finds the faults that need no map to be seen. */
export function checkSearchOptions(options: SearchOptions): void {
  const {
    algorithm,
    maxExpansions,
    weight,
    priority = 'linear',
  } = resolve({ ...SEARCH_OPTIONS, ...PATH_OPTIONS }, options);
  const bounded = algorithm === 'focal' ? algorithm : priority !== 'linear' && !isModulePath(priority) && priority;
  if (bounded && weight < 1) throw new InputError(`${bounded} needs a --weight of at least 1`);
  if (algorithm === 'auto' && maxExpansions !== undefined)
    throw new InputError('--max-expansions needs a named --algorithm, since each counts expansions in its own way');
}

/** Bytes from megabytes, or from text such as `512MB` or `8GiB`. */
export function parseSize(size: number | string): number {
  const [, amount, unit = 'm', binary] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(i)?)?b?$/i.exec(String(size)) ?? [];
  const power = /\d ?b$/i.test(String(size)) ? 0 : 'kmgt'.indexOf(unit.toLowerCase()) + 1;
  if (Number(amount) > 0) return Number(amount) * (binary ? 1024 : 1000) ** power;
  throw new InputError(`--memory must be a size such as 512MB or 8GB, not ${quote(String(size))}`);
}

export const memory = withDefault<number | string>('4GB', {
  syntax: 'text',
  help: 'The most that an index may take, such as 512MB. A bare number is megabytes',
  check(_, size: number | string) {
    parseSize(size);
    return size;
  },
  // The limit decides what `auto` picks, how much of a hierarchy is tabulated, and which hours get a metric of their own.
  identity: (size, { algorithm, speeds }) =>
    algorithm === 'auto' || algorithm === 'ch' || (algorithm === 'cch' && speeds !== undefined) ? size : undefined,
});

export const INDEX_OPTIONS = {
  index: {
    ...path('Keep the preprocessing, and a network imported from an extract, in this file for later runs'),
    // `auto` counts a kept index as free.
    identity: (_, { algorithm }) => (algorithm === 'auto' ? 'given' : undefined),
  } satisfies Option<string>,
  memory,
};

export type IndexOptions = Given<typeof INDEX_OPTIONS>;

/** The bytes that an index may take. */
export function memoryOf(options: Pick<IndexOptions, 'memory'>): number {
  return parseSize(options.memory ?? memory.default);
}
