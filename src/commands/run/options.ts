import { REPORT_GROUPS, ROW_OPTIONS } from '../../pipeline/options.js';

export const RUN_GROUPS = { ...REPORT_GROUPS, Report: { ...REPORT_GROUPS.Report, ...ROW_OPTIONS } };
