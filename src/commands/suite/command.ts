import { aligned, duration } from '../../base/wording.js';
import type { Command } from '../command.js';
import { SUITE_GROUPS } from './options.js';
import type { SuiteOptions } from './suite.js';

export const suiteCommand: Command<SuiteOptions> = {
  usage: 'suite <suite>',
  description: 'Run many maps and query sets, and compare them with a baseline',
  positionals: {
    suite:
      "A folder of .scen files, or a YAML or JSON file of jobs, such as: jobs: [{ name: trips, map: city.osm.pbf, queries: trips.csv }]. A job's other keys are its options, and its command may be matrix, reach or loads",
  },
  required: ['output'],
  groups: SUITE_GROUPS,
  common: [
    'output',
    'baseline',
    'allowRemoved',
    'algorithm',
    'tolerance',
    'slack',
    'maxChanged',
    'minOk',
    'sameRoutes',
    'outputFormat',
  ],
  examples: [
    ['suite nightly.yaml -o accepted', 'The first night, to compare later ones with'],
    ['suite nightly.yaml -o tonight --baseline accepted --resume', 'One exit code, and tonight/report.html'],
  ],

  async perform(options) {
    const [{ suite }, { headline, jobTable }] = await Promise.all([
      import('./suite.js'),
      import('../../report/suite.js'),
    ]);
    const summary = await suite(options);
    const { jobs, exitCode, seconds } = summary;
    const lines = [
      ...aligned(jobTable(jobs).slice(0, 41), 3),
      `${headline(jobs)}, in ${duration(seconds)}. See ${options.output.replace(/\/$/, '')}/report.html`,
    ];
    return {
      summary,
      lines,
      exitCode,
      failures: jobs.flatMap(({ name, problems }) => problems.map((problem) => `pathmill: ${name}: ${problem}`)),
    };
  },
};
