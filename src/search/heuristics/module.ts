import { createHash } from 'node:crypto';
import { readFile, realpath } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../../errors.js';
import { blocking } from '../../interrupts.js';
import { shareAll } from '../../map/arrays.js';
import { placeOf, type RouteMap } from '../../map/map.js';
import type { Estimate } from '../search.js';
import { type MapView, viewOf } from './map-view.js';

/** A module's default export. It runs once in each worker, and `tables` is what `precompute` returned. */
export type HeuristicFactory<Tables = undefined> = (map: MapView, tables: Tables) => Estimate | Promise<Estimate>;

/**
 * A module's optional export `precompute`. It runs once, and the typed arrays in its result are shared by all threads.
 */
export type Precompute<Tables> = (map: MapView) => Tables | Promise<Tables>;

export interface UserModule {
  /** As the user gave it, for messages. */
  path: string;
  url: string;
  /** The SHA-256 of the file. */
  hash: string;
  tables: unknown;
}

interface Exports {
  default?: HeuristicFactory<unknown>;
  precompute?: Precompute<unknown>;
}

export function isModulePath(name: string): boolean {
  return /[/\\]|\.[cm]?[jt]s$/.test(name);
}

export async function identifyModule(path: string): Promise<Omit<UserModule, 'tables'>> {
  const hash = await blaming(path, 'cannot be read', async () =>
    createHash('sha256')
      .update(await readFile(path))
      .digest('hex'),
  );
  // Node keeps a module by its URL, so an edited file needs a new one.
  return { path, url: `${pathToFileURL(await realpath(path))}?${hash}`, hash };
}

export async function prepareModule(map: RouteMap, path: string): Promise<UserModule> {
  if (map.kind === 'graph' && map.reweighting)
    throw InputError.at(path, undefined, 'a heuristic module cannot be used with negative costs');
  const module = await identifyModule(path);
  const { precompute } = await load(module);
  return {
    ...module,
    tables:
      precompute &&
      (await blaming(path, 'precompute failed', async () =>
        structuredClone(shareAll(await blocking(() => precompute(viewOf(map))))),
      )),
  };
}

/** The module's estimate, with its faults turned into bad input that names the node. */
export async function moduleEstimate(map: RouteMap, module: UserModule): Promise<Estimate> {
  const { path, tables } = module;
  const factory = (await load(module)).default as HeuristicFactory<unknown>;
  const estimate = await blaming(path, 'the default export failed', async () => factory(viewOf(map), tables));
  if (typeof estimate !== 'function')
    throw InputError.at(path, undefined, 'the default export must return a function (node, goal) => number');
  const fault = (node: number, goal: number, what: string): InputError =>
    InputError.at(
      path,
      undefined,
      `for node ${JSON.stringify(placeOf(map, node))} and goal ${JSON.stringify(placeOf(map, goal))}, the heuristic ${what}`,
    );

  return (node, goal) => {
    let value: number;
    try {
      value = estimate(node, goal);
    } catch (error) {
      throw fault(node, goal, `threw: ${messageOf(error)}`);
    }
    if (typeof value === 'number' && value >= 0) return value;
    throw fault(
      node,
      goal,
      `returned ${typeof value === 'number' ? value : `a value of type ${typeof value}`}, and not a number from 0 up`,
    );
  };
}

async function load({ path, url }: Omit<UserModule, 'tables'>): Promise<Exports> {
  const exports = await blaming(path, 'cannot be loaded', (): Promise<Exports> => import(url));
  if (typeof exports.default === 'function') return exports;
  throw InputError.at(path, undefined, 'expected: export default (map) => (node, goal) => number');
}

async function blaming<T>(path: string, what: string, action: () => Promise<T>): Promise<T> {
  let giveUp = (): void => {};
  try {
    // With nothing else to wait for, Node would end without a word.
    return await new Promise<T>((resolve, reject) => {
      giveUp = () => reject(new Error('it waits for something that never happens'));
      process.once('beforeExit', giveUp);
      action().then(resolve, reject);
    });
  } catch (error) {
    throw InputError.at(path, undefined, `${what}: ${messageOf(error)}`);
  } finally {
    process.off('beforeExit', giveUp);
  }
}
