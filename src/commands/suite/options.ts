import { flag, integer, path, withDefault } from '../../base/option.js';
import { JOB_GROUPS, REDIS_OPTIONS, resume } from '../../pipeline/options.js';

export const SUITE_GROUPS = {
  Suite: {
    output: path('The folder for the reports'),
    baseline: path("An earlier suite's folder. A job fails if its routes have changed"),
    allowRemoved: flag('Pass even if the baseline has reports that no job makes any more'),
    resume,
    mapsInMemory: withDefault(4, integer('How many jobs may be under way at once', 1)),
  },
  ...JOB_GROUPS,
  General: REDIS_OPTIONS,
};
