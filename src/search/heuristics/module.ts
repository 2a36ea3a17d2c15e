import { shareAll } from '../../base/arrays.js';
import { InputError, messageOf, quote } from '../../base/errors.js';
import type { RouteMap } from '../../map/map.js';
import { spaceOf } from '../../map/spaces.js';
import type { Priority } from '../astar/priority.js';
import { host, type ModuleFile } from '../host.js';
import type { Estimate } from '../search.js';
import { type MapView, type Parameters, viewOf } from './map-view.js';

/** A module's default export. It runs once in each worker, and `tables` is what `precompute` returned. */
export type HeuristicFactory<Tables = undefined> = (map: MapView, tables: Tables) => Estimator | Promise<Estimator>;
/** `forGoal` is called again only when the goal changes, so it may do work that all nodes share. */
type Estimator = Estimate | { forGoal(goal: number): (node: number) => number };
/** In the library, in place of a module: its default export, or the estimate itself. */
export type HeuristicFunction = ((map: MapView) => Estimator | Promise<Estimator>) | Estimate;
/** A module's optional export `priority`: the f by which A* orders its open list. */
export type ModulePriority = (g: number, h: number, weight: number, parameters: Parameters) => number;

/**
 * A module's optional export `precompute`. It runs once, and the typed arrays in its result are shared by all threads.
 */
export type Precompute<Tables> = (map: MapView) => Tables | Promise<Tables>;

export interface UserModule extends ModuleFile {
  parameters: Parameters;
  tables: unknown;

  hasPriority: boolean;
  /** Whether the module claims to be consistent. */
  consistent: boolean;
}

interface Exports {
  default?: HeuristicFactory<unknown>;
  precompute?: Precompute<unknown>;
  priority?: ModulePriority;
  consistent?: unknown;
}

const EXPECTED = {
  default: 'export default (map) => (node, goal) => number',
  priority: 'export const priority = (g, h, weight) => number',
};

export function isModulePath(name: string): boolean {
  return /[/\\]|\.[cm]?[jt]s(?:$|:)/.test(name);
}

/** The file of a module, without the parameters after it. Undefined for any other name. */
export function modulePathOf(name = ''): string | undefined {
  return isModulePath(name) ? name.replace(/(?<=\.[cm]?[jt]s):.*$/s, '') : undefined;
}

function parametersOf(name: string, path: string): Parameters {
  const entries = name
    .slice(path.length)
    .split(/[:,]/)
    .slice(1)
    .map((entry) => {
      const [, key, value] = /^\s*([^=\s]+)\s*=\s*(.*?)\s*$/s.exec(entry) ?? [];
      if (!key) throw InputError.of(path, `a parameter is written as k=5, not ${quote(entry)}`);
      const isNumber = value !== '' && Number.isFinite(Number(value));
      return [key, isNumber ? Number(value) : value === 'true' || value === 'false' ? value === 'true' : value];
    });
  if (new Set(entries.map(([key]) => key)).size < entries.length)
    throw InputError.of(path, 'a parameter is given twice');
  return Object.fromEntries(entries);
}

export function identifyModule(path: string): Promise<ModuleFile> {
  return blaming(path, 'cannot be read', () => host.identifyModule(path));
}

/** `wanted` is the export that the module must have. */
export async function prepareModule(
  map: RouteMap,
  name: string,
  wanted: 'default' | 'priority' = 'default',
): Promise<UserModule> {
  const path = modulePathOf(name) ?? name;
  const parameters = parametersOf(name, path);
  if (spaceOf(map).hasNegativeCosts) throw InputError.of(path, 'a heuristic module cannot be used with negative costs');
  const module = { ...(await identifyModule(path)), parameters };
  const exports = await load(module);
  if (typeof exports[wanted] !== 'function') throw InputError.of(path, `expected: ${EXPECTED[wanted]}`);
  const precompute = wanted === 'default' ? exports.precompute : undefined;
  const compute = async (): Promise<unknown> => structuredClone(shareAll(await precompute?.(viewOf(map, module))));
  return {
    ...module,
    consistent: exports.consistent === true,
    hasPriority: typeof exports.priority === 'function',
    tables: precompute && (await blaming(path, 'precompute failed', compute, true)),
  };
}

export async function moduleEstimate(map: RouteMap, module: UserModule): Promise<Estimate> {
  const { path, tables } = module;
  const factory = (await load(module)).default as HeuristicFactory<unknown>;
  const mayBeEstimate = factory.length > 1 && tables === undefined;
  const what = mayBeEstimate ? `expected: ${EXPECTED.default}. The default export failed` : 'the default export failed';
  const made = await blaming(path, what, async () => factory(viewOf(map, module), tables));
  return checkedEstimate(map, made, path);
}

export async function functionEstimate(map: RouteMap, own: HeuristicFunction): Promise<Estimate> {
  if (spaceOf(map).hasNegativeCosts) throw new InputError('a function cannot be the heuristic with negative costs');
  const made = own.length >= 2 ? (own as Estimate) : await (own as HeuristicFactory)(viewOf(map), undefined);
  // A function without parameters that returns a number is the estimate itself, and not its factory.
  return checkedEstimate(map, typeof made === 'number' ? (own as Estimate) : made, own.name || 'heuristic');
}

export async function modulePriority(module: UserModule, weight: number): Promise<Priority> {
  const priority = (await load(module)).priority as ModulePriority;
  const fault = (g: number, h: number, what: string): InputError =>
    InputError.of(module.path, `for g ${g} and h ${h}, the priority ${what}`);
  return (g, h) => {
    if (h === Infinity) return h;
    let f: number;
    try {
      f = priority(g, h, weight, module.parameters);
    } catch (error) {
      throw fault(g, h, `threw: ${messageOf(error)}`);
    }
    if (typeof f === 'number' && f >= 0) return f;
    throw fault(g, h, `returned ${f}, and not a number from 0 up`);
  };
}

/** A goal along a street has several seeds, which a search asks about in turn. */
const GOALS_KEPT = 16;

function perGoal(estimator: Exclude<Estimator, Estimate>): Estimate {
  const known = new Map<number, (node: number) => number>();
  let [last, estimate] = [-1, (_: number): number => 0];
  const cached: Estimate = (node, goal) => {
    if (goal !== last) {
      [estimate, last] = [known.get(goal) ?? estimator.forGoal(goal), goal];
      known.delete(goal);
      if (known.set(goal, estimate).size > GOALS_KEPT) known.delete(known.keys().next().value as number);
    }
    return estimate(node);
  };
  cached.forget = (): void => {
    known.clear();
    last = -1;
  };
  return cached;
}

/** Turns the faults of a user's estimate into bad input that names the node. */
function checkedEstimate(map: RouteMap, made: Estimator, path: string): Estimate {
  if (typeof made !== 'function' && typeof made?.forGoal !== 'function')
    throw InputError.of(path, 'the default export must return a function (node, goal) => number');
  const estimate = typeof made === 'function' ? made : perGoal(made);
  const shown = (node: number): string => JSON.stringify(spaceOf(map).placeOf(node));
  const fault = (node: number, goal: number, what: string): InputError =>
    InputError.of(path, `for node ${shown(node)} and goal ${shown(goal)}, the heuristic ${what}`);

  const checked: Estimate = (node, goal) => {
    let value: number;
    try {
      value = estimate(node, goal);
    } catch (error) {
      throw fault(node, goal, `threw: ${messageOf(error)}`);
    }
    if (typeof value === 'number' && value >= 0) return value;
    const returned = typeof value === 'number' ? value : `a value of type ${typeof value}`;
    throw fault(node, goal, `returned ${returned}, and not a number from 0 up`);
  };
  return Object.assign(checked, { isPerGoal: typeof made !== 'function', mayBeRounded: true, forget: estimate.forget });
}

function load(file: ModuleFile): Promise<Exports> {
  return blaming(file.path, 'cannot be loaded', () => host.loadModule(file) as Promise<Exports>);
}

function blaming<T>(path: string, what: string, action: () => Promise<T>, holdsThread = false): Promise<T> {
  return host.runUserCode(action, holdsThread).catch((error) => {
    throw InputError.of(path, `${what}: ${messageOf(error)}`);
  });
}
