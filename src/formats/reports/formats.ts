import { csv } from './csv.js';
import type { ReportFormat } from './format.js';

export const REPORT_FORMATS = { csv } satisfies Record<string, ReportFormat>;
export type ReportFormatName = keyof typeof REPORT_FORMATS;
