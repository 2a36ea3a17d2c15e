import { choice, list, path, text } from '../../base/option.js';
import { SET_OPTIONS } from '../../pipeline/benchmark-set.js';
import type { InputOptions } from '../../pipeline/inputs.js';
import {
  type OptionsOf,
  outputFormat,
  REDIS_OPTIONS,
  ROW_OPTIONS,
  resume,
  seed,
  TABLE_GROUPS,
} from '../../pipeline/options.js';
import { memory, SEARCH_OPTIONS } from '../../routing/options.js';
import { ALGORITHMS, type AlgorithmName } from '../../search/algorithms.js';
import { heuristicNamed, namesInRange } from '../../search/heuristics/heuristic.js';

const { algorithm: _, heuristic, weight, ...SEARCH_RULES } = SEARCH_OPTIONS;

export const heuristicOrRange = { ...heuristic, ...text('', (name) => namesInRange(name).map(heuristicNamed)) };

export const STUDY_GROUPS = {
  Study: {
    heuristics: list(
      {
        ...heuristicOrRange,
        help: 'Names as for "run --heuristic", or ranges such as landmarks:2..32, separated by commas. The first is the baseline. A .mjs or .ts module has: export default (map) => (node, goal) => number, with map.x(node) and map.y(node)',
      },
      ',',
    ),
    weights: list({ ...weight, help: 'Weights of h, separated by commas (default 1)' }, ','),
    algorithms: list(
      choice(Object.keys(ALGORITHMS) as AlgorithmName[], 'Algorithms, separated by commas (default astar)'),
      ',',
    ),
    configurations: path('A YAML list in place of those three. Each item has a name and any options of a search'),
    ...SET_OPTIONS,
    seed: seed('The seed of the sample and of the bootstrap'),
  },
  Report: {
    output: path('The folder for runs.csv, summary.csv, table.tex, manifest.json, report.html and charts/'),
    outputFormat: { ...outputFormat, help: 'The format of the runs (default csv)' },
    resume,
    ...ROW_OPTIONS,
  },
  Search: { ...SEARCH_RULES, memory },
  ...TABLE_GROUPS,
  General: REDIS_OPTIONS,
};

/** `map` may also be a folder of `.scen` files, and both it and `queries` may be lists. */
export type StudyOptions = OptionsOf<typeof STUDY_GROUPS> &
  Omit<InputOptions, 'map' | 'queries'> & {
    map: InputOptions['map'] | string[];
    queries?: string | string[];
    output: string;
  };

/** Unlike a run, a study has a tie rule by default, so that its counts are the textbook's. */
export const STUDY_TIE_BREAK = 'goal';
