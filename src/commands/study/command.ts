import { aligned, labelled } from '../../base/wording.js';
import type { Command } from '../command.js';
import { describePoints, failuresOf } from '../summary.js';
import { STUDY_GROUPS, type StudyOptions } from './options.js';

export const studyCommand: Command<StudyOptions> = {
  usage: 'study <map> [queries..]',
  description: 'Compare heuristics, weights and algorithms on the same queries',
  positionals: {
    map: 'A grid or a graph, a .scen file, or a folder of .scen files',
    queries: 'Tables of starts and goals, or further .scen files and folders',
  },
  required: ['output'],
  groups: STUDY_GROUPS,
  common: [
    'output',
    'heuristics',
    'weights',
    'algorithms',
    'configurations',
    'maps',
    'sample',
    'seed',
    'moves',
    'cost',
    'nodes',
  ],
  examples: [
    ['study maze.map.scen --heuristics octile,landmarks,./mine.mjs -o study', 'Your heuristic against two usual ones'],
    ['study scenarios/ --weights 1,1.5,2 -o study', 'What inflating h saves and costs, by map and overall'],
    [
      'study dao/ sc1/ --maps maps/ --sample 1% --heuristics landmarks:2..32,fastmap:2..32 -o study',
      'Work against memory',
    ],
  ],

  async perform(options) {
    const [{ study }, { rankingNotes, rankingTable }] = await Promise.all([
      import('./study.js'),
      import('../../report/study/tables.js'),
    ]);
    const summary = await study(options);
    const lines = [
      ...aligned(rankingTable(summary.configurations)),
      ...rankingNotes(summary.configurations),
      ...labelled(describePoints(summary)),
      `The charts are in ${options.output.replace(/\/$/, '')}/report.html`,
    ];
    return { summary, lines, failures: failuresOf(summary.references, 'their reference') };
  },
};
