import { INDEX_SETTINGS, LIMIT_SETTINGS, ROW_SETTINGS, SEARCH_SETTINGS } from '../jobs/settings.js';
import type { SuiteOptions } from '../jobs/suite/suite.js';
import { aligned, duration } from '../report/wording.js';
import { type Command, MAP_GROUPS, REDIS_SETTINGS, RESUMABLE_SETTINGS } from './command.js';

const { index: _, ...indexSettings } = INDEX_SETTINGS;

export const suiteCommand: Command<SuiteOptions> = {
  usage: 'suite <suite>',
  description: 'Run many maps and query sets, and compare them with a baseline',
  positionals: { suite: 'A folder of .scen files, or a YAML or JSON file of jobs' },
  required: ['output'],
  groups: {
    Suite: {
      output: ['path', 'The folder for the reports'],
      baseline: ['path', "An earlier suite's folder. A job fails if its routes have changed"],
      'allow-removed': ['flag', 'Pass even if the baseline has reports that no job makes any more'],
      ...LIMIT_SETTINGS,
      resume: RESUMABLE_SETTINGS.resume,
      'maps-in-memory': ['number', 'How many jobs may be under way at once (default 4)'],
    },
    'Defaults for every job': { ...SEARCH_SETTINGS, ...indexSettings, ...ROW_SETTINGS },
    ...MAP_GROUPS,
    General: REDIS_SETTINGS,
  },
  examples: [['suite nightly.yaml -o tonight --baseline accepted --resume', 'One exit code, and tonight/report.html']],

  async perform(options) {
    const [{ suite }, { headline, jobTable }] = await Promise.all([
      import('../jobs/suite/suite.js'),
      import('../report/suite.js'),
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
