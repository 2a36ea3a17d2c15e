import { bytesIn } from '../../base/arrays.js';
import { quote } from '../../base/errors.js';
import type { Target } from '../../formats/output.js';
import { named } from '../../formats/own-files.js';
import type { ReportFormatName } from '../../formats/reports/names.js';
import { reportFormatOf } from '../../formats/reports/names.js';
import { spaceOf } from '../../map/spaces.js';
import { JobContext } from '../../pipeline/context.js';
import { type InputOptions, loadInputs } from '../../pipeline/inputs.js';
import { factsOf, type GraphFacts, type GridFacts } from '../../report/facts.js';
import { ALGORITHMS } from '../../search/algorithms.js';
import { tightestGeometric } from '../../search/heuristics/geometric.js';
import { writeNetwork } from './network.js';
import { writesNetwork } from './options.js';

/** The map, and the options with which to read it. `output` gets the network, if its name or `outputFormat` gives a format. */
export type InspectOptions = Omit<InputOptions, 'queries' | 'heuristic' | 'priority'> & {
  output?: Target;
  outputFormat?: ReportFormatName;
};

/** What was understood of a map: its size, its islands, its default heuristic and the memory that it needs. */
export type Inspection = (GridFacts | GraphFacts) & {
  file: string;
  format: string;
  facts: Record<string, string>;
  heuristic: { name: string; scale: number; limitingEdge?: string };
  /** In bytes: the shared map, and the most that each worker's search can touch. */
  memory: { map: number; perWorker: number; workers: number };
};

/** Says what was understood of a map. */
export async function inspect(options: InspectOptions): Promise<Inspection> {
  const { output, outputFormat } = options;
  const target = output !== undefined && writesNetwork(options) ? named(output) : undefined;
  const format = target && reportFormatOf(output, outputFormat);
  const loaded = await loadInputs({ ...options, ...(target && { edges: true, needsMetres: true }) }, [target]);
  const { map, title, facts = {}, files } = loaded;
  if (target && format) await new JobContext(options).use((context) => writeNetwork(context, loaded, target, format));
  const heuristic = tightestGeometric(map);
  const { name, scale, limitingArc } = heuristic;
  const limitingEdge = limitingArc?.map((node) => quote(String(spaceOf(map).placeOf(node)))).join(' -> ');
  const perWorker = ALGORITHMS.astar.scratchBytes * map.nodeCount;
  const context = new JobContext(options);
  context.expectScratch(perWorker);
  return {
    file: files[0],
    format: title,
    facts,
    ...factsOf(map),
    heuristic: { name, scale, limitingEdge },
    memory: { map: bytesIn([map, heuristic]), perWorker, workers: context.threadCount },
  };
}
