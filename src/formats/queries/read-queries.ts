import { InputError } from '../../base/errors.js';
import { isDefaultMovement } from '../../map/grid/moves.js';
import { Locator } from '../../map/locator.js';
import { openTable, openTableFile } from '../layers/formats.js';
import type { LoadedMap } from '../maps/read-map.js';
import type { QueryOptions } from '../options.js';
import type { TableLayout } from '../table/dialect.js';
import type { Table } from '../table/table.js';
import { TextTable } from '../table/text-table.js';
import { TextFile } from '../text-file.js';
import { isP2p, readP2p } from './p2p.js';
import { withNamedPlaces } from './points.js';
import { parsedBatches } from './query-batch.js';
import type { TableHead } from './query-lines.js';
import { rowOptionsOf } from './query-lines.js';
import { QueryList, type QueryStream } from './query-list.js';
import type { QuerySource } from './query-source.js';
import { queryLayout, queryRows } from './query-table.js';
import { isScenario, readScenario } from './scenario.js';
import { TextBatches } from './text-batches.js';
import { readTours } from './tours.js';

type Stream = QueryStream & Partial<Pick<QuerySource, 'lazyBatches' | 'head'>>;

/** Starts to read the queries at `path`, or without one the query that the map's marks give. `advice` ends an error that there are none. */
export async function openQueries(
  path: string | undefined,
  loaded: LoadedMap,
  given: QueryOptions,
  advice = '',
): Promise<QuerySource> {
  const locator = new Locator(loaded.map);
  const options = await withNamedPlaces(given, loaded.map);
  locator.named = options.named?.ids;
  if (path !== undefined && options.tour !== undefined) return readTours(path, locator, options);
  if (path === undefined && loaded.marks) refuseTableOptions(options, loaded.files[0]);
  if (path === undefined)
    return sourceOf(markedQuery(loaded, locator, advice), locator, { progress: 1, close: () => {} });
  const file = await openTableFile(path, options.encoding, (start) => hasFirstRow(start, locator, loaded, options));
  const layout = (): TableLayout => {
    const own = queryLayout(locator, options);
    return { ...own, expected: own.expected + advice };
  };
  const input = file instanceof TextFile && !isTable(file) ? file : await openTable(file, layout(), options);
  try {
    return {
      ...sourceOf(streamOf(input, locator, loaded, options), locator, input),
      linesRead:
        input instanceof TextTable || input instanceof TextFile ? () => (file as TextFile).linesRead : undefined,
    };
  } catch (error) {
    input.close();
    throw error;
  }
}

function sourceOf(stream: Stream, locator: Locator, input: Pick<Table, 'progress' | 'close'>): QuerySource {
  let [count, finished] = [0, false];
  async function* counted<Batch extends { length: number }>(batches: AsyncGenerator<Batch>): AsyncGenerator<Batch> {
    for await (const batch of batches) {
      count += batch.length;
      yield batch;
    }
    finished = true;
  }
  return {
    ...stream,
    locator,
    batches: counted(stream.batches),
    lazyBatches: counted(stream.lazyBatches ?? parsedBatches(stream.batches)),
    expected: () => (finished ? count : Math.round(count / input.progress)),
    close: () => input.close(),
  };
}

function tableStream(table: Table, locator: Locator, options: QueryOptions): Stream {
  const rows = table.locating(() => queryRows(table, locator, options));
  const { list, onRow, ...columnsRead } = rows;
  const stream = { ...columnsRead, batches: list.batches(table.scan(onRow)) };
  if (!(table instanceof TextTable)) return stream;

  const head: TableHead = {
    delimiter: table.dialect.delimiter,
    names: table.header?.names,
    sample: table.sample,
    crs: table.crs,
    options: rowOptionsOf(options),
  };
  return { ...stream, head, lazyBatches: new TextBatches(table, rows, locator.map, head).batches() };
}

function isTable(file: TextFile): boolean {
  return !isP2p(file) && !isScenario(file);
}

function streamOf(
  file: TextFile | Table,
  locator: Locator,
  { map, altered }: LoadedMap,
  options: QueryOptions,
): Stream {
  if (!(file instanceof TextFile)) return tableStream(file, locator, options);
  refuseTableOptions(options, file.path);
  if (isP2p(file)) return readP2p(file, locator);
  const lengthsHold = map.kind === 'grid' && isDefaultMovement(map) && map.minCost === 1 && !map.cost && !altered;
  return readScenario(file, locator, lengthsHold);
}

/** Whether the lines so far show the format and a row. A stalled pipe is then read, and a bad row is reported. */
function hasFirstRow(file: TextFile, locator: Locator, loaded: LoadedMap, options: QueryOptions): boolean {
  try {
    const quiet = { ...options, onNote: undefined };
    streamOf(isTable(file) ? new TextTable(file, queryLayout(locator, quiet), quiet) : file, locator, loaded, quiet);
    return file.head.trim().includes('\n');
  } catch {
    return false;
  }
}

function markedQuery({ marks, files }: LoadedMap, locator: Locator, advice: string): QueryStream {
  if (!marks) throw new InputError(`${files[0]} is a map. Give a file of queries after it${advice}`);
  if (marks.starts.length !== 1 || marks.goals.length !== 1) {
    throw InputError.of(
      files[0],
      'without a file of queries, one cell must be marked 1 (the start) and one 3 (the goal)',
    );
  }
  const list = new QueryList();
  locator.addCell(list.start, marks.starts[0]);
  locator.addCell(list.goal, marks.goals[0]);
  return { ownColumns: [], batches: list.batches([undefined]) };
}

function refuseTableOptions(options: QueryOptions, path: string): void {
  const stray = (['columns', 'keep', 'volume', 'places', 'tour'] as const).find(
    (name) => options[name]?.length && options[name] !== 'none' && !options.lenient?.includes(name),
  );
  if (stray) throw InputError.of(path, `--${stray} applies only to a table of queries`);
}
