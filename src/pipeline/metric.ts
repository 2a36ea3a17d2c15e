// What a user's files change of a map once it is read: its speeds, then the areas to avoid, then the changes.

import { FloatList } from '../base/arrays.js';
import { InputError, located } from '../base/errors.js';
import type { ProgressOptions } from '../base/progress.js';
import type { LoadedMap } from '../formats/maps/read-map.js';
import { IN_SECONDS, TIME_NAMES } from '../formats/network/columns.js';
import type { MapOptions, MetricOptions } from '../formats/options.js';
import { parseDeparture } from '../formats/table/clock.js';
import { addChange, type Changes } from '../map/changes.js';
import type { RouteMap } from '../map/map.js';
import { type Graph, metresOfRows } from '../map/roads/graph.js';
import { spaceOf } from '../map/spaces.js';
import { blockingIfLarge } from '../system/interrupts.js';

type Options = MapOptions & MetricOptions & ProgressOptions & { changes?: string };

/** By the role that each has in a checkpoint. */
export function metricFilesOf({ speeds, avoid, changes }: Options): Record<string, string> {
  const files = Object.entries({ 'file of speeds': speeds, 'file of areas': avoid, 'file of changes': changes });
  return Object.fromEntries(files.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

export async function withMetric<Loaded extends LoadedMap>(loaded: Loaded, options: Options): Promise<Loaded> {
  const { speeds, speedColumn, avoid, changes, depart, lenient = [] } = options;
  if (speeds === undefined && speedColumn !== undefined && !lenient.includes('speedColumn'))
    throw new InputError('--speed-column names a column of --speeds, so give those too');
  let { map } = loaded;
  if (map.kind === 'graph') {
    if (options.needsMetres) map = withSecondsMarked(map, loaded, options);
    if (speeds !== undefined) map = await atSpeeds(map, loaded, speeds, options);
  } else if (speeds !== undefined && !lenient.includes('speeds'))
    throw new InputError('--speeds is for the edges of a graph. A grid takes its costs from --terrain or --changes');
  if (depart !== undefined && !spaceOf(map).timetable && !lenient.includes('depart'))
    options.onNote?.('--depart changes nothing, since no speed here depends on the time of day');
  if (avoid !== undefined) map = await changed(map, avoid, await closuresIn(avoid, map, options));
  if (changes !== undefined)
    map = await changed(map, changes, await (await import('../formats/changes.js')).readChanges(changes, map, options));
  const files = metricFilesOf(options);
  return {
    ...loaded,
    map,
    altered: loaded.altered || Object.keys(files).length > 0,
    companions: { ...loaded.companions, ...files },
  };
}

function changed(map: RouteMap, path: string, changes: Changes): Promise<RouteMap> {
  return blockingIfLarge(4 * map.nodeCount, () => spaceOf(map).withChanges(changes)).catch((error) => {
    throw located(error, path);
  });
}

async function closuresIn(path: string, map: RouteMap, options: Options): Promise<Changes> {
  const space = spaceOf(map);
  if (!space.hasCoordinates) throw new InputError("--avoid needs the nodes' coordinates. Give them with --nodes");
  const area = await (await import('../formats/areas.js')).readArea(path, map, options);
  const changes = new FloatList();
  if (area)
    await blockingIfLarge(4 * map.nodeCount, () =>
      space.partsIn(area, (part) => addChange(changes, part, Infinity, false)),
    );
  if (changes.length === 0) options.onNote?.(`${path}: no polygon touches the map, so nothing is closed`);
  return changes.view();
}

/** Marks the measures that are times of travel. */
function withSecondsMarked(graph: Graph, { isImported }: LoadedMap, { profile }: MapOptions): Graph {
  const isSeconds = (name: string): boolean =>
    IN_SECONDS.test(name) || (Boolean(isImported || profile) && TIME_NAMES.includes(name.toLowerCase()));
  return {
    ...graph,
    measures: graph.measures.map((measure) => ({
      ...measure,
      isSeconds: measure.isSeconds || isSeconds(measure.name),
    })),
  };
}

async function atSpeeds(graph: Graph, loaded: LoadedMap, path: string, options: Options): Promise<Graph> {
  const [{ readSpeeds }, { withSpeeds }] = await Promise.all([
    import('../formats/speeds.js'),
    import('../map/roads/speeds.js'),
  ]);

  const [metres, isCostSeconds] = [metresOfRows(graph), loaded.costUnit === 'seconds'];
  if (!isCostSeconds) {
    if (!graph.inner && !options.profile && !graph.measures.some(({ isSeconds }) => isSeconds))
      throw new InputError(
        '--speeds needs costs in seconds. Give --profile, or a --cost whose column is named seconds',
      );
    options.onNote?.(`${path}: the cost is no time, so only a speed of 0 changes it`);
  }
  if (!metres) throw new InputError('--speeds needs the length of each edge: its line, or a column named metres');
  const { speeds, starts } = await readSpeeds(path, graph, options);
  const instead = 'Choose one of its columns with --speed-column';
  if (starts && !options.takesDeparture)
    throw InputError.of(
      path,
      `it has speeds by the time of day, which only run, matrix, reach, loads, explain and draw can follow from a departure. ${instead}`,
    );
  if (starts && (!isCostSeconds || graph.reweighting))
    throw InputError.of(path, `its speeds by the time of day need a cost that is the seconds of travel. ${instead}`);
  const depart = options.depart === undefined ? NaN : parseDeparture('--depart', options.depart);
  const periods = starts && { starts, depart };
  return blockingIfLarge(8 * graph.nodeCount, () => withSpeeds(graph, speeds, { metres, isCostSeconds, periods }));
}
