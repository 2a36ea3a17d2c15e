import { TRIP_OPTIONS } from '../../formats/options.js';
import { REPORT_GROUPS, ROW_OPTIONS } from '../../pipeline/options.js';

export const RUN_GROUPS = {
  ...REPORT_GROUPS,
  Trips: TRIP_OPTIONS,
  Report: { ...REPORT_GROUPS.Report, ...ROW_OPTIONS },
};
