import { QUERY_OPTIONS, TRIP_OPTIONS, VOLUME_OPTIONS } from '../../formats/options.js';
import { MAP_GROUPS, outputFormat, REDIS_OPTIONS, REPORT_GROUPS, report, resume } from '../../pipeline/options.js';
import { SEARCH_OPTIONS } from '../../routing/options.js';

export const LOADS_GROUPS = {
  Report: { ...VOLUME_OPTIONS, output: report, outputFormat, resume },
  Trips: TRIP_OPTIONS,
  Search: {
    ...REPORT_GROUPS.Search,
    algorithm: { ...SEARCH_OPTIONS.algorithm, help: SEARCH_OPTIONS.algorithm.help.replace(/\(.*/, '(default auto)') },
  },
  ...MAP_GROUPS,
  Input: { ...MAP_GROUPS.Input, columns: QUERY_OPTIONS.columns },
  General: REDIS_OPTIONS,
};
