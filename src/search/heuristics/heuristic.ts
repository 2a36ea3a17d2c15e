import { InputError, quote, wholeInRange } from '../../errors.js';
import type { RouteMap } from '../../map/map.js';
import type { IndexParts } from '../index-parts.js';
import type { Estimate } from '../search.js';
import {
  GEOMETRIC_NAMES,
  type Geometric,
  type GeometricName,
  geometricEstimate,
  prepareGeometric,
  tightestGeometric,
} from './geometric.js';
import { type Landmarks, landmarkEstimate } from './landmarks.js';
import { isModulePath, moduleEstimate, prepareModule, type UserModule } from './module.js';

/** A heuristic as plain data, from which each thread makes its own `Estimate`. */
export type Heuristic = {
  name: string;
  /** Known to be consistent, and so admissible. */
  consistent: boolean;
} & ({ geometric: Geometric; landmarks?: Landmarks } | { module: UserModule });

export const HEURISTIC_FORMS = `${GEOMETRIC_NAMES.join(', ')}, landmarks[:K], or the path of a module`;
const DEFAULT_LANDMARKS = 16;

/** Checks a name as far as it can be without a map, and returns the way to prepare it. */
export function heuristicNamed(name: string | undefined): (index: IndexParts) => Promise<Heuristic> {
  const wrap = (geometric: Geometric): Heuristic => ({
    name: geometric.name,
    consistent: geometric.admissible,
    geometric,
  });
  if (name === undefined) return async ({ map }) => wrap(tightestGeometric(map));
  if (GEOMETRIC_NAMES.includes(name as GeometricName))
    return async ({ map }) => wrap(prepareGeometric(map, name as GeometricName));
  if (isModulePath(name))
    return async ({ map }) => ({ name, consistent: false, module: await prepareModule(map, name) });

  const match = /^landmarks(?::(\d+))?$/.exec(name);
  if (!match) throw new InputError(`a heuristic must be ${HEURISTIC_FORMS}, not ${quote(String(name))}`);
  const count = wholeInRange('the number of landmarks', Number(match[1] ?? DEFAULT_LANDMARKS), 1, 1024);
  return async (index) => ({
    name,
    consistent: true,
    geometric: tightestGeometric(index.map),
    landmarks: await index.landmarks(count),
  });
}

export async function estimateFor(map: RouteMap, heuristic: Heuristic): Promise<Estimate> {
  if ('module' in heuristic) return moduleEstimate(map, heuristic.module);
  const geometric = geometricEstimate(map, heuristic.geometric);
  return heuristic.landmarks ? landmarkEstimate(heuristic.landmarks, geometric) : geometric;
}

/** The geometric heuristic, if that is all that `heuristic` is. */
export function onlyGeometric(heuristic: Heuristic): Geometric | undefined {
  return 'geometric' in heuristic && !heuristic.landmarks ? heuristic.geometric : undefined;
}
