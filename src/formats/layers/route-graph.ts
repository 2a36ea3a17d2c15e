// Nav2's route graphs: GeoJSON with a point for each node, and for each one-way edge a feature that names its two nodes.

import { InputError } from '../../base/errors.js';
import { distanceBetween, type Position } from '../../map/lines.js';
import { pointIn } from '../geometry.js';
import { isRecord } from '../json.js';
import { truthOf } from '../truth.js';

type Root = { features: { properties?: Record<string, unknown>; geometry?: unknown }[] };

export function isRouteGraph(root: unknown): root is Root {
  const isEdge = (feature: unknown): boolean =>
    isRecord(feature) &&
    isRecord(feature.properties) &&
    'startid' in feature.properties &&
    'endid' in feature.properties;
  if (!isRecord(root) || !Array.isArray(root.features) || !root.features.every(isRecord)) return false;
  return root.features.some(isEdge) && root.features.some(({ geometry }) => pointIn(geometry));
}

/**
 * Its edges as lines that name their ends. As in Nav2, each is straight whatever line it has, its coordinates are metres
 * whatever the file's `crs` says, and its cost counts only if it is not `overridable`.
 */
export function asLines({ features }: Root): object {
  const nodes = new Map(
    features.flatMap(({ properties, geometry }) =>
      pointIn(geometry) ? [[String(properties?.id), pointIn(geometry) as Position]] : [],
    ),
  );
  const edges = features.flatMap(({ properties = {}, geometry }) => {
    if (pointIn(geometry) || properties?.startid === undefined) return [];
    const [start, end] = [properties.startid, properties.endid].map((id) => {
      const node = nodes.get(String(id));
      if (node) return node;
      throw new InputError(`the edge ${properties.id} names the node ${id}, which is not in the file`);
    });
    const isFixed = truthOf(String(properties.overridable)) === false && properties.cost !== undefined;
    const own = { [ROUTE_COST]: isFixed ? properties.cost : distanceBetween(start, end, false), directed: true };
    const line = { type: 'LineString', coordinates: [start, end] };
    return [{ type: 'Feature', properties: { ...properties, ...own }, geometry: line }];
  });
  return { crs: { properties: { name: 'local' } }, features: edges };
}

/** The column with what an edge costs in Nav2. */
export const ROUTE_COST = 'route cost';
