import { InputError } from '../../errors.js';
import { Locator } from '../../map/locator.js';
import { placeOf } from '../../map/map.js';
import { isDefaultMovement } from '../../map/moves.js';
import type { SnapOptions } from '../../map/options.js';
import type { LoadedMap } from '../maps/read-map.js';
import type { TextOptions } from '../options.js';
import { TextFile } from '../text-file.js';
import { isP2p, readP2p } from './p2p.js';
import { type QueryBatch, QueryList, type QueryStream } from './query-list.js';
import { readQueryTable } from './query-table.js';
import { isScenario, readScenario } from './scenario.js';

export type QueryOptions = TextOptions & SnapOptions;

export interface QuerySource extends QueryStream {
  /** How many queries there are: an estimate until the last has been read, and NaN from a pipe. */
  expected(): number;
  /** The lines of the file that hold all the batches so far. */
  linesRead(): number;
  close(): void;
}

/** Starts to read the queries at `path`, or without one the query that the map's marks give. */
export async function openQueries(
  path: string | undefined,
  loaded: LoadedMap,
  options: QueryOptions,
): Promise<QuerySource> {
  if (path === undefined) return { ...markedQuery(loaded), expected: () => 1, linesRead: () => 0, close: () => {} };
  const locator = new Locator(loaded.map, options.snapLimit);
  const file = await TextFile.open(path, options.encoding, (start) => hasFirstRow(start, locator, loaded, options));
  try {
    const { extraColumns, batches } = streamOf(file, locator, loaded, options);
    let [count, finished] = [0, false];
    async function* counted(): AsyncGenerator<QueryBatch> {
      for await (const batch of batches) {
        count += batch.length;
        yield batch;
      }
      finished = true;
      const diagnosis = locator.diagnosis();
      if (diagnosis) options.onNote?.(`${path}: ${diagnosis}`);
    }
    return {
      extraColumns,
      batches: counted(),
      expected: () => (finished ? count : Math.round(count / file.progress)),
      linesRead: () => file.linesRead,
      close: () => file.close(),
    };
  } catch (error) {
    file.close();
    throw error;
  }
}

function streamOf(file: TextFile, locator: Locator, { map, altered }: LoadedMap, options: QueryOptions): QueryStream {
  if (isP2p(file)) return readP2p(file, locator);
  if (!isScenario(file)) return readQueryTable(file, locator, options);
  return readScenario(
    file,
    locator,
    map.kind === 'grid' && isDefaultMovement(map) && map.minCost === 1 && !map.cost && !altered,
  );
}

/** Whether the lines so far show the format and a row, so that a bad row on an open pipe is not waited on. */
function hasFirstRow(file: TextFile, locator: Locator, loaded: LoadedMap, options: QueryOptions): boolean {
  try {
    streamOf(file, locator, loaded, { ...options, onNote: undefined });
    return file.head.trim().includes('\n');
  } catch {
    return false;
  }
}

function markedQuery({ map, marks, files }: LoadedMap): QueryStream {
  if (!marks) throw new InputError(`${files[0]} is a map. Give a file of queries after it`);
  if (marks.starts.length !== 1 || marks.goals.length !== 1) {
    throw InputError.at(
      files[0],
      undefined,
      'without a file of queries, one cell must be marked 1 (the start) and one 3 (the goal)',
    );
  }
  const [[start], [goal]] = [marks.starts, marks.goals];
  const list = new QueryList();
  list.row.raw(`1,${placeOf(map, start)},${placeOf(map, goal)}`);
  list.add(start, goal);
  list.end();
  return { extraColumns: [], batches: list.batches([undefined]) };
}
