import { table } from '../../base/option.js';
import { type OptionsOf, outputFormat, POINT_GROUPS, report, resume, round, verify } from '../../pipeline/options.js';
import type { CommonOptions } from '../../pipeline/pipeline.js';
import type { Summary } from '../../pipeline/summary.js';
import { INDEX_OPTIONS } from '../../routing/options.js';

export const FIELD_GROUPS = {
  Field: { targets: table('A table of points: x,y or lon,lat or node, and an optional id') },
  Report: {
    output: { ...report, help: `${report.help}. On a grid, .asc, .tif, .npy and .png get the costs alone` },
    outputFormat,
    resume,
    round,
    verify,
    index: INDEX_OPTIONS.index,
  },
  ...POINT_GROUPS,
};

/** The arguments and options of `pathmill field`, in camel case. Its `--help-all` explains each. */
export type FieldOptions = OptionsOf<typeof FIELD_GROUPS> & Omit<CommonOptions, 'queries'> & { targets: string };

/** `statuses` count the nodes or cells. */
export interface FieldSummary extends Summary {
  targets: number;
}
