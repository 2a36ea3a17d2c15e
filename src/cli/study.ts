import { InputError, quote } from '../errors.js';
import { plainNumber } from '../formats/table/numbers.js';
import { INDEX_SETTINGS, ROW_SETTINGS, SEARCH_SETTINGS } from '../jobs/settings.js';
import type { StudyOptions } from '../jobs/study/study.js';
import { aligned } from '../report/wording.js';
import { type Command, MAP_GROUPS, REDIS_SETTINGS } from './command.js';
import { failuresOf } from './summary.js';

type Lists = 'heuristics' | 'weights' | 'algorithms';

const { algorithm: _algorithm, heuristic: _heuristic, weight: _weight, ...rules } = SEARCH_SETTINGS;

export const studyCommand: Command<Omit<StudyOptions, Lists> & Partial<Record<Lists, string[]>>> = {
  usage: 'study <map> [queries]',
  description: 'Compare heuristics, weights and algorithms on the same queries',
  positionals: {
    map: 'A grid or a graph, a .scen file, or a folder of .scen files',
    queries: 'A table of starts and goals',
  },
  required: ['output'],
  groups: {
    Study: {
      heuristics: ['list', 'Names and module paths, separated by commas. The first configuration is the baseline'],
      weights: ['list', 'Weights of h, separated by commas (default 1)'],
      algorithms: ['list', 'Algorithms, separated by commas (default astar)'],
      seed: ['number', 'Of the bootstrap (default 1)'],
    },
    Report: { output: ['path', 'The folder for runs.csv, summary.csv, report.html and charts/'], ...ROW_SETTINGS },
    Search: { ...rules, memory: INDEX_SETTINGS.memory },
    ...MAP_GROUPS,
    General: REDIS_SETTINGS,
  },
  examples: [
    ['study maze.map.scen --heuristics octile,landmarks,./mine.mjs -o study', 'Your heuristic against two usual ones'],
    ['study scenarios/ --weights 1,1.5,2 -o study', 'What inflating h saves and costs, by map and overall'],
  ],

  async perform(options) {
    const [{ study }, { rankingTable }] = await Promise.all([
      import('../jobs/study/study.js'),
      import('../report/study/tables.js'),
    ]);
    const [heuristics, weights, algorithms] = [options.heuristics, options.weights, options.algorithms].map((list) =>
      list?.flatMap((part) => part.split(',').map((item) => item.trim())),
    );
    const summary = await study({
      ...options,
      heuristics,
      weights: weights?.map(weightOf),
      algorithms: algorithms as StudyOptions['algorithms'],
    });
    const lines = [
      ...aligned(rankingTable(summary.configurations)),
      `The charts are in ${options.output.replace(/\/$/, '')}/report.html`,
    ];
    return { summary, lines, failures: failuresOf(summary.references, 'their reference') };
  },
};

function weightOf(text: string): number {
  if (Number.isNaN(plainNumber(text))) throw new InputError(`--weights must be numbers, not ${quote(text)}`);
  return Number(text);
}
