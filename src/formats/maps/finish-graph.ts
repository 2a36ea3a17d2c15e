import { InputError, quote } from '../../base/errors.js';
import type { ProgressOptions } from '../../base/progress.js';
import { reporter } from '../../base/progress.js';
import { describeCrs } from '../../map/crs.js';
import { type Graph, nodeId } from '../../map/roads/graph.js';
import type { GraphBuilder } from '../../map/roads/graph-builder.js';
import { fitDegrees } from '../../map/sphere.js';
import { blockingIfLarge } from '../../system/interrupts.js';
import { crsOfMap } from '../crs/read-crs.js';
import type { MapOptions } from '../options.js';
import { floorParts } from '../options.js';
import { isProfilePath } from '../osm/profile-names.js';
import type { MapReading } from './format.js';
import { readNodes } from './nodes.js';
import { readTurns } from './turns.js';

/** The unit of the 9th DIMACS challenge's coordinates. */
const MICRODEGREES = 1e6;

/** Builds a graph whose edges have been read, with the files that go with it. */
export async function finishGraph(
  builder: GraphBuilder,
  options: MapOptions & ProgressOptions,
  given: Record<string, string> = {},
): Promise<MapReading> {
  const { nodes: path, turns } = options;
  const known = builder.ids.count;
  if (!builder.crs) builder.useCrs(crsOfMap(undefined, options));
  const nodes = path === undefined ? undefined : await readNodes(path, builder, options);
  const facts = {
    ...given,
    ...(nodes && { coordinates: nodes.title }),
    ...(builder.crs && { system: describeCrs(builder.crs) }),
  };
  if (turns !== undefined) await readTurns(turns, builder, options, facts);
  const map = await blockingIfLarge(builder.rowCount * (builder.turnRules.length > 0 ? 24 : 2), () =>
    builder.build(reporter(options)),
  );
  if (nodes?.isDimacs && !map.crs && map.points && mayBeMicrodegrees(map.points)) map.perDegree = MICRODEGREES;
  if (map.points || nodes) checkPlaced(map, known, options);
  return { map, facts, costUnit: builder.costUnit, companions: companionsOf(options) };
}

/** The files beside its own that a graph is made from. */
export function companionsOf({ nodes, turns, profile, links, floor = [] }: MapOptions): Record<string, string> {
  const files = {
    "map's second file": nodes,
    'file of turns': turns,
    'file of links': links,
    ...Object.fromEntries(floor.map(floorParts).map(([name, path]) => [`floor ${name}`, path])),
    profile: isProfilePath(profile) ? profile : undefined,
  };
  return Object.fromEntries(Object.entries(files).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** Notes which of the input's first `known` nodes have no coordinates. Throws if the file of nodes matches none. */
function checkPlaced(map: Graph, known: number, { nodes: path, onNote }: MapOptions): void {
  const unplaced = map.nodeAt.subarray(0, known).filter((node) => Number.isNaN(map.points?.[2 * node] ?? NaN));
  if (unplaced.length === 0) return;
  const cause = `no coordinates for ${unplaced.length} of the edges' ${known} nodes, such as ${quote(nodeId(map, unplaced[0]))}`;
  if (path !== undefined && unplaced.length === known && map.ids.count > known)
    throw InputError.of(path, `${cause}. Its own ids are like ${quote(nodeId(map, map.nodeAt[known]))}`);
  onNote?.(
    path === undefined ? `${cause}. Their edges have no lines, so points cannot join them` : `${path}: ${cause}`,
  );
}

/** Whether the coordinates may be millionths of a degree. A map within a degree of 0, 0 is more likely planar. */
function mayBeMicrodegrees(points: Float64Array): boolean {
  return fitDegrees(points, MICRODEGREES) && points.some((value) => Math.abs(value) > MICRODEGREES);
}
