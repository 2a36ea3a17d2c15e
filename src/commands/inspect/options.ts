import { MAP_GROUPS, report } from '../../pipeline/options.js';

export const INSPECT_GROUPS = { Report: { output: report }, ...MAP_GROUPS };
