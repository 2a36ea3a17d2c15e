import { isReportName } from '../../formats/reports/names.js';
import { MAP_GROUPS, output, outputFormat } from '../../pipeline/options.js';

export const INSPECT_GROUPS = {
  Report: {
    output: output(
      'A name such as network.csv or network.geojson gets the network as it was read, and one such as facts.txt the text',
    ),
    outputFormat: { ...outputFormat, help: 'Write the network in this format' },
  },
  ...MAP_GROUPS,
};

export function writesNetwork(options: { output?: unknown; outputFormat?: string }): boolean {
  return options.outputFormat !== undefined || (typeof options.output === 'string' && isReportName(options.output));
}
