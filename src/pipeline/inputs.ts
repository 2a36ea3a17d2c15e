import { InputError } from '../base/errors.js';
import type { Given } from '../base/option.js';
import { writeIndex } from '../formats/index-file.js';
import { companionsOf } from '../formats/maps/finish-graph.js';
import { checkMapOptions, type LoadedMap, readMap } from '../formats/maps/read-map.js';
import type { MetricOptions } from '../formats/options.js';
import { GRAPH_OPTIONS, GRID_OPTIONS, type MapOptions, type METRIC_OPTIONS } from '../formats/options.js';
import { checkCanWrite, type Target } from '../formats/output.js';
import { checkOutputs } from '../formats/output-paths.js';
import { isScenario } from '../formats/queries/scenario.js';
import { findScenarioMap, stemOf } from '../formats/queries/scenario-files.js';
import type { RouteMap } from '../map/map.js';
import { withSnapping } from '../map/movement.js';
import type { SnapOptions } from '../map/options.js';
import { NO_EDGE_TABLE } from '../map/roads/edge-table.js';
import type { Graph } from '../map/roads/graph.js';
import { spaceOf } from '../map/spaces.js';
import type { IndexOptions } from '../routing/options.js';
import { modulePathOf } from '../search/heuristics/module.js';
import { JobContext, type JobOptions } from './context.js';
import { type Imported, loadOrImport } from './imports.js';
import { metricFilesOf, withMetric } from './metric.js';
import { buildContextOf } from './prepare.js';

export interface InputOptions extends MapOptions, MetricOptions, SnapOptions, JobOptions {
  /** The map's path, or that of a `.scen` file, which names its own map. The library also takes a map itself. */
  map: string | RouteMap;
  heuristic?: string;
  priority?: string;
  queries?: string;
  index?: string;
  changes?: string;
}

export type Inputs = LoadedMap & { queries?: string; imported?: Imported; isInMemory?: boolean };

/** Reads the map, having made sure that none of `outputs` is an input. Says where the queries are. */
export async function loadInputs(
  options: InputOptions,
  outputs: (Target | undefined)[],
  inputs: (string | undefined)[] = [],
): Promise<Inputs> {
  checkMapOptions(options);
  const { changes, map } = options;
  const isPath = typeof map === 'string';
  const scenarioAlone = isPath && options.queries === undefined && isScenario({ path: map, head: '' });
  const queries = scenarioAlone ? map : options.queries;
  const path = scenarioAlone ? await findScenarioMap(map, options) : isPath ? map : undefined;
  const written = [...outputs, ...(options.otherOutputs ?? [])];
  const modules = [options.heuristic, options.priority].map((name) => modulePathOf(name));
  checkOutputs(written, [
    path,
    queries,
    ...Object.values(metricFilesOf(options)),
    ...modules,
    ...Object.values(companionsOf(options)),
    ...inputs,
  ]);
  for (const other of options.otherOutputs ?? []) if (other !== undefined) await checkCanWrite(other);
  const reading = withNeeds({ ...options, edges: options.edges ?? false });
  const loaded =
    path === undefined
      ? inMemory(map as RouteMap, options)
      : await loadOrImport(path, reading, (given) => loadMap(path, given));
  checkOutputs(written, loaded.files);
  if (changes !== undefined) noteTwins(loaded.map, options);
  const changed = await withMetric(loaded, reading);
  if (path !== undefined) changed.map.name = stemOf(path);
  return { ...changed, map: withSnapping(changed.map, options), queries };
}

/** Speeds and changes need more of a map than a search does. */
function withNeeds<Options extends Omit<InputOptions, 'map'>>(options: Options): Options {
  const { edges, needsMetres, changes, speeds } = options;
  return {
    ...options,
    edges: (changes ?? speeds) !== undefined || edges,
    needsMetres: needsMetres || speeds !== undefined,
  };
}

/** Under `--undirected`, a table with a row for each direction has every street twice. */
export function noteTwins(map: RouteMap, { undirected, onNote }: MapOptions): void {
  if (undirected && map.kind === 'graph' && 2 * map.dropped.parallel >= map.head.length)
    onNote?.(
      'most streets are two edges here, and closing one by its id leaves the other open. Leave out --undirected, or close from and to',
    );
}

function inMemory(map: RouteMap, options: MapOptions): Inputs {
  if (typeof map?.nodeCount !== 'number')
    throw new InputError('map must be a path, or a map from loadMap, createGrid or createGraph');
  const { measures, hasIds, edges } = spaceOf(map);
  const has = (name: string): boolean => measures.some((measure) => measure.name === name);
  const given: MapOptions = { ...options, sum: options.sum?.every(has) ? undefined : options.sum };
  const stray = Object.keys({ ...GRID_OPTIONS, ...GRAPH_OPTIONS }).find(
    (name) => given[name as keyof MapOptions] !== undefined,
  );
  if (stray) throw new InputError(`the map is made already, so give ${stray} to the function that makes it`);
  if (options.edges && hasIds && !edges?.edge) throw new InputError(NO_EDGE_TABLE);
  return {
    map,
    title: 'map in memory',
    files: ['the map in memory'],
    companions: {},
    costUnit: (map as Graph).costUnit,
    isInMemory: true,
  };
}

/** The threads of an import end with it, and so free their memory. */
export function loadMap(path: string, options: MapOptions & JobOptions = {}): Promise<LoadedMap> {
  const { workers, signal, onProgress } = options;
  return new JobContext({ workers, signal, onProgress }).use((context) =>
    readMap(path, options, buildContextOf(context, 0)),
  );
}

/**
 * Reads a map in any format that the command reads, into memory that threads can share. Its `kind` is `graph`, `grid`, `lattice` or `any-angle`.
 * With `index`, an extract is kept in that file, and a later call does not parse it again.
 */
export async function loadKeptMap(
  path: string,
  options: MapOptions & JobOptions & Pick<IndexOptions, 'index'> & Given<typeof METRIC_OPTIONS> = {},
): Promise<RouteMap> {
  const { index, signal } = options;
  checkOutputs([index], [path, options.speeds, options.avoid, ...Object.values(companionsOf(options))]);
  const reading = withNeeds({ ...options, changes: undefined, depart: undefined });
  const { imported, ...loaded } = await loadOrImport(path, reading, (given) => loadMap(path, given));
  if (index !== undefined && imported?.isNew) await writeIndex(index, loaded.map, imported.parts, signal);
  // A later job cannot tell which measures are seconds.
  const { map, costUnit } = await withMetric(loaded, { ...reading, needsMetres: true });
  return Object.assign(map, { name: stemOf(path) }, costUnit && { costUnit });
}
