import { InputError } from '../base/errors.js';
import { kebabCase } from '../base/option.js';
import { isUniformGrid, type RouteMap } from '../map/map.js';
import { NO_EDGE_TABLE } from '../map/roads/edge-table.js';
import { spaceOf } from '../map/spaces.js';
import { ALGORITHMS, type AlgorithmName, type Plan } from '../search/algorithms.js';
import { type Heuristic, heuristicNamed } from '../search/heuristics/heuristic.js';
import { type HeuristicFunction, isModulePath, prepareModule } from '../search/heuristics/module.js';
import type { IndexParts } from '../search/index-parts.js';
import { checkSearchOptions, type PathNeeds, SEARCH_OPTIONS, type SearchOptions } from './options.js';

export type PlanOptions = Omit<SearchOptions, 'heuristic'> &
  PathNeeds & { heuristic?: string | string[] | HeuristicFunction };

/** The options that were given, and that `algorithm` has no use for. */
export function unusedOptions(algorithm: AlgorithmName | 'auto', options: PlanOptions): string[] {
  const takes: readonly string[] = algorithm === 'auto' ? [] : ALGORITHMS[algorithm].takes;
  return (['heuristic', 'weight', 'tieBreak', 'reopen', 'priority', 'bpmx'] as const)
    .filter((key) => options[key] !== undefined && !(key === 'reopen' && options.reopen) && !takes.includes(key))
    .map((key) => (key === 'reopen' ? '--no-reopen' : `--${kebabCase(key)}`));
}

/** Does whatever preprocessing `algorithm` and its heuristic need. */
export async function makePlan(algorithm: AlgorithmName, index: IndexParts, options: PlanOptions): Promise<Plan> {
  const { map } = index;
  const { takes, prepare, isOptimal } = ALGORITHMS[algorithm];
  const space = spaceOf(map);
  if (options.edges && !space.hasIds)
    throw new InputError('a grid has no edges for --edges to name. --paths lists its cells');
  if (options.edges && !space.edges?.edge) throw new InputError(NO_EDGE_TABLE);
  if (space.timetable) checkSuitsDepartures(algorithm, options);
  const heuristic = await heuristicNamed(takes.includes('heuristic') ? options.heuristic : 'zero')(index);
  const weight = takes.includes('weight') ? (options.weight ?? SEARCH_OPTIONS.weight.default) : 1;
  const priority = takes.includes('priority') ? await priorityOf(map, heuristic, options.priority) : undefined;
  checkSearchOptions({ algorithm, weight, priority: typeof priority === 'string' ? priority : undefined });
  const bpmx = takes.includes('bpmx') && options.bpmx;
  if (bpmx && spaceOf(map).backward() !== map)
    throw new InputError('--bpmx needs a map on which every step costs the same both ways');
  const needsWhole =
    options.trace === 'whole' || options.paths === true || options.edges === true || space.hasNegativeCosts;
  // Further measures, and costs before reweighting, are added up along the path.
  const needsPath = needsWhole || options.trace !== undefined || space.measures.length > 0;
  // Where the terms of a sum cancel, its rounding can be told only from all of them.
  const packs =
    algorithm === 'cch'
      ? space.hasIds && space.measures.every(({ values }) => !values.some((value) => value < 0))
      : (algorithm === 'ch' || algorithm === 'hub') && options.trace === 'packed' && space.edges !== undefined;
  // A route on a grid unpacks itself if it is asked for every cell.
  const packsCells = isUniformGrid(map) && ['ch', 'hub', 'hub-cells'].includes(algorithm);
  const needs = { needsPath, isPacked: needsPath && (packsCells || (!needsWhole && packs && !space.timetable)) };
  const settings = {
    priority,
    bpmx,
    map,
    heuristic,
    weight,
    tieBreak: options.tieBreak,
    // With a consistent heuristic, weighted A* keeps its bound without reopening (Likhachev, Gordon and Thrun, ARA*).
    reopen: options.reopen ?? !(weight > 1 && heuristic.consistent && typeof priority !== 'object'),
    maxExpansions: options.maxExpansions ?? Infinity,
    ...needs,
    index: await prepare(index, needs),
  };
  return { ...settings, algorithm, optimal: isOptimal?.(settings) ?? true };
}

function checkSuitsDepartures(algorithm: AlgorithmName, { weight = 1, priority, tieBreak, bpmx }: PlanOptions): void {
  if (!['astar', 'dijkstra', 'tree', 'cch'].includes(algorithm))
    throw new InputError(`${algorithm} cannot follow speeds by the time of day. Use auto, cch, astar or dijkstra`);
  if (weight !== 1 || priority || tieBreak || bpmx)
    throw new InputError('with speeds by the time of day, A* takes no --weight, --priority, --tie-break or --bpmx');
}

/** A heuristic module's own priority counts unless another is named. */
async function priorityOf(map: RouteMap, heuristic: Heuristic, name?: string): Promise<Plan['priority']> {
  if (name === undefined)
    return 'module' in heuristic && heuristic.module.hasPriority ? { module: heuristic.module } : undefined;
  if (isModulePath(name)) return { module: await prepareModule(map, name, 'priority') };
  return name === 'linear' ? undefined : (name as Plan['priority']);
}
