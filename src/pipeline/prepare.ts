import { bytesIn } from '../base/arrays.js';
import { InputError } from '../base/errors.js';
import { ticker } from '../base/progress.js';
import { size } from '../base/wording.js';
import { FOR_ANOTHER_MAP, hashesOf, readIndex, writeIndex } from '../formats/index-file.js';
import { checkCanWrite } from '../formats/output.js';
import { claim } from '../formats/own-files.js';
import type { RouteMap } from '../map/map.js';
import type { Graph } from '../map/roads/graph.js';
import { type IndexOptions, memoryOf } from '../routing/options.js';
import type { PlanOptions } from '../routing/plan.js';
import { ALGORITHMS } from '../search/algorithms.js';
import { type BuildContext, IndexTooLarge } from '../search/build-context.js';
import { suitsJps } from '../search/grid/jps.js';
import { IndexParts } from '../search/index-parts.js';
import type { JobContext } from './context.js';
import type { Imported } from './imports.js';

export interface IndexSummary {
  bytes: number;
  /** The parts that had to be built. The rest came from the file. */
  built: string[];
}

export function buildContextOf(context: JobContext, memory: number): BuildContext {
  const { threadCount, options } = context;
  return {
    memory,
    workBudget: Infinity,
    threadCount,
    tick: ticker(options),
    share: (workload) => context.threads().open(workload),
  };
}

/** The parts of the file that hold for `map`. `fault` says why any others do not. */
async function storedFor(
  path: string,
  map: RouteMap,
  imported?: Imported,
): Promise<{ parts: Record<string, unknown>; fault?: string }> {
  const hashes = hashesOf(map);
  const stored = imported?.isNew === false ? imported : await readIndex(path, hashes);
  if (!('parts' in stored)) return { ...stored, parts: {} };
  const all = Object.entries(stored.parts);
  const holds = (name: string): boolean =>
    name === 'dissection'
      ? stored.hashes?.arcs === hashes.arcs
      : name === 'network' || stored.hashes?.map === hashes.map;
  const kept = all.filter(([name]) => holds(name));
  return { parts: Object.fromEntries(kept), fault: kept.length < all.length ? FOR_ANOTHER_MAP : undefined };
}

/** Runs `prepare` with the parts that `--index` holds, and saves any that it adds. */
export async function withIndex<T>(
  context: JobContext,
  map: RouteMap,
  options: IndexOptions & PlanOptions,
  prepare: (index: IndexParts) => Promise<T>,
  imported?: Imported,
): Promise<T & { index?: IndexSummary }> {
  const { onNote } = context.options;
  const { index: path, algorithm = 'auto' } = options;
  context.expectScratch(map.nodeCount * ALGORITHMS[algorithm === 'auto' ? 'ch' : algorithm].scratchBytes);
  const stored = path === undefined ? { parts: {} } : await storedFor(path, map, imported);
  // The costs of a changed map are soon given to a kept order, and so do not replace those in the file.
  const keepsFile =
    stored.fault !== undefined && 'dissection' in stored.parts && (map as Graph).unchanged !== undefined;
  // An index that has all that is needed may be read-only.
  const checkPath = path === undefined || keepsFile ? undefined : () => checkCanWrite(claim(path));
  const index = new IndexParts(map, buildContextOf(context, memoryOf(options)), stored.parts, checkPath);
  if (imported?.isNew) await index.add('network', imported.parts.network);
  try {
    const prepared = await prepare(index);
    if (Object.keys(index.parts).length > 0)
      return { ...prepared, index: { bytes: bytesIn(index.parts), built: index.built } };
    if (path !== undefined) onNote?.(`this method needs no index, so ${path} is not written`);
    return prepared as T & { index?: IndexSummary };
  } catch (error) {
    if (!(error instanceof IndexTooLarge)) throw error;
    const smaller =
      'labels' in index.parts && algorithm === 'hub-cells'
        ? 'hub'
        : 'hierarchy' in index.parts && algorithm.startsWith('hub')
          ? 'ch'
          : suitsJps(map) && 'jumps' in index.parts && algorithm !== 'jps'
            ? 'jps'
            : 'astar';
    const advice =
      options.algorithm === undefined
        ? 'Raise --memory'
        : `Raise --memory, or use --algorithm ${smaller}${smaller === 'astar' ? ' with its default heuristic' : ''} or auto`;
    const isFirstPart =
      error.part === 'jumps' ||
      (error.part === 'hierarchy' && algorithm.startsWith('hub')) ||
      (error.part === 'labels' && algorithm === 'hub-cells');
    // What cch takes is known only as it is built.
    const isLeast = error.part === 'dissection' || error.part === 'metric';
    const rest = isFirstPart ? ` for its ${error.part} alone, and more for the rest` : '';
    throw new InputError(
      `the index would take ${isLeast ? 'at least' : 'about'} ${size(error.bytes)}${rest}, and --memory allows ${size(index.context.memory)}. ${advice}`,
    );
  } finally {
    const isNew = index.built.some((part) => !keepsFile || part !== 'metric');
    if (path !== undefined && isNew && !context.options.signal?.aborted) {
      if (stored.fault) onNote?.(`${path} ${stored.fault}, so it was rebuilt`);
      await writeIndex(path, map, index.parts, context.options.signal);
    }
  }
}
