import { InputError, quote, wholeInRange } from '../../base/errors.js';
import type { RouteMap } from '../../map/map.js';
import type { IndexParts } from '../index-parts.js';
import type { Estimate } from '../search.js';
import { type Embedding, embeddingEstimate } from './fastmap.js';
import {
  GEOMETRIC_NAMES,
  type Geometric,
  type GeometricName,
  geometricEstimate,
  prepareGeometric,
  tightestGeometric,
} from './geometric.js';
import { type Landmarks, landmarkEstimate } from './landmarks.js';
import {
  functionEstimate,
  type HeuristicFunction,
  isModulePath,
  moduleEstimate,
  prepareModule,
  type UserModule,
} from './module.js';

/** A heuristic as plain data, from which each thread makes its own `Estimate`. Only a caller's `own` cannot leave its thread. */
export type Heuristic = {
  name: string;
  /** Known to be consistent, and so admissible. */
  consistent: boolean;
} & (
  | { geometric: Geometric; landmarks?: Landmarks; embedding?: Embedding }
  | { module: UserModule }
  | { own: HeuristicFunction }
  | { largestOf: Heuristic[] }
);

export const HEURISTIC_FORMS = `${GEOMETRIC_NAMES.join(', ')}, landmarks[:K[:random]], fastmap[:K], or the path of a module`;
const DEFAULT_COUNTS = { landmarks: 16, fastmap: 10 };

/** Checks a name as far as it can be without a map, and returns the way to prepare it. */
export function heuristicNamed(
  name: string | string[] | HeuristicFunction | undefined,
): (index: IndexParts) => Promise<Heuristic> {
  if (Array.isArray(name)) return largestOf(name);
  const wrap = (geometric: Geometric): Heuristic => ({
    name: geometric.name,
    consistent: geometric.admissible,
    geometric,
  });
  if (name === undefined) return async ({ map }) => wrap(tightestGeometric(map));
  if (typeof name === 'function') return async () => ({ name: name.name || 'function', consistent: false, own: name });
  if (GEOMETRIC_NAMES.includes(name as GeometricName))
    return async ({ map }) => wrap(prepareGeometric(map, name as GeometricName));
  if (isModulePath(name))
    return async ({ map }) => {
      const module = await prepareModule(map, name);
      return { name, consistent: module.consistent, module };
    };

  const match = /^(?:landmarks(?::(\d+))?(:random)?|fastmap(?::(\d+))?)$/.exec(name);
  if (!match) throw new InputError(`a heuristic must be ${HEURISTIC_FORMS}, not ${quote(String(name))}`);
  const kind = name.startsWith('fastmap') ? 'fastmap' : 'landmarks';
  const given = Number(match[1] ?? match[3] ?? DEFAULT_COUNTS[kind]);
  const count = wholeInRange(`the number of ${kind === 'fastmap' ? 'axes' : kind}`, given, 1, 1024);
  return async (index) => ({
    name,
    consistent: true,
    geometric: tightestGeometric(index.map),
    ...(kind === 'fastmap'
      ? { embedding: await index.embedding(count) }
      : { landmarks: await index.landmarks(count, match[2] !== undefined) }),
  });
}

export function nameOfHeuristic(names: string | string[]): string {
  return Array.isArray(names) ? `max(${names.join(', ')})` : names;
}

function largestOf(names: string[]): (index: IndexParts) => Promise<Heuristic> {
  if (names.length === 0) throw new InputError('the list of heuristics is empty');
  const steps = names.map(heuristicNamed);
  return async (index) => {
    const parts: Heuristic[] = [];
    for (const prepare of steps) parts.push(await prepare(index));
    return { name: nameOfHeuristic(names), consistent: parts.every(({ consistent }) => consistent), largestOf: parts };
  };
}

/** `landmarks:2..32` stands for 2, 4, 8, 16 and 32 of them. Any other name stands for itself. */
export function namesInRange(name: string): string[] {
  const [, kind, first, last, rest] = /^(landmarks|fastmap):(\d+)\.\.(\d+)(.*)$/.exec(name) ?? [];
  if (!kind) return [name];
  if (!(Number(first) >= 1 && Number(first) <= Number(last)))
    throw new InputError(`the range ${quote(name)} must rise from 1 or more`);
  const counts = [Number(first)];
  while (counts[0] < Math.min(Number(last), 2 ** 20)) counts.unshift(Math.min(Number(last), 2 * counts[0]));
  return counts.reverse().map((count) => `${kind}:${count}${rest}`);
}

function largestEstimate(parts: Estimate[]): Estimate {
  const largest = parts.reduce((one, other) => (node, goal) => Math.max(one(node, goal), other(node, goal)));
  return Object.assign((node: number, goal: number) => largest(node, goal), {
    isCostly: true,
    isPerGoal: parts.some(({ isPerGoal }) => isPerGoal),
    mayBeRounded: parts.some(({ mayBeRounded }) => mayBeRounded),
    forget() {
      for (const part of parts) part.forget?.();
    },
  });
}

export async function estimateFor(map: RouteMap, heuristic: Heuristic): Promise<Estimate> {
  if ('largestOf' in heuristic)
    return largestEstimate(await Promise.all(heuristic.largestOf.map((part) => estimateFor(map, part))));
  if ('module' in heuristic) return moduleEstimate(map, heuristic.module);
  if ('own' in heuristic) return functionEstimate(map, heuristic.own);
  const geometric = geometricEstimate(map, heuristic.geometric);
  const { embedding, landmarks } = heuristic;
  const tabulated = embedding
    ? embeddingEstimate(embedding, geometric)
    : landmarks && landmarkEstimate(landmarks, geometric);
  return tabulated ? Object.assign(tabulated, { isCostly: true }) : geometric;
}

/** The geometric heuristic, if that is all that `heuristic` is. */
export function onlyGeometric(heuristic: Heuristic): Geometric | undefined {
  return 'geometric' in heuristic && !heuristic.landmarks && !heuristic.embedding ? heuristic.geometric : undefined;
}
