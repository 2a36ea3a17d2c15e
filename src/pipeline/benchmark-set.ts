// Several maps and their queries, as `study` and `audit` take them.

import { basename, dirname } from 'node:path';
import { InputError, quote } from '../base/errors.js';
import { type Given, type Option, path } from '../base/option.js';
import { stratifiedSample } from '../base/random.js';
import { TextList, textAt } from '../base/text-column.js';
import type { QueryOptions } from '../formats/options.js';
import { realPath } from '../formats/paths.js';
import { joinQueries, type Queries, queryAt, queryId } from '../formats/queries/query-list.js';
import type { QuerySource } from '../formats/queries/query-source.js';
import { openQueries } from '../formats/queries/read-queries.js';
import { isScenario } from '../formats/queries/scenario.js';
import { findScenarioMap, isFolder, listMapFolder, scenariosIn, stemOf } from '../formats/queries/scenario-files.js';
import type { RouteMap } from '../map/map.js';
import type { Inputs } from './inputs.js';

export const SET_OPTIONS = {
  maps: path("The folder that has the scenarios' maps, at any depth"),
  sample: {
    syntax: 'text',
    help: 'Take this many queries from each scenario, or a share such as 1%, seeded and spread evenly over their lengths',
    check(flag, given) {
      const [, amount, percent] = /^(\d+|\d*\.\d+(?= ?%)) ?(%?)$/.exec(String(given)) ?? [];
      if (Number(amount) > 0 && !(percent && Number(amount) > 100)) return given as string | number;
      throw new InputError(`${flag} must be a count such as 20, or a share such as 1%, not ${quote(String(given))}`);
    },
  } satisfies Option<string | number>,
};

/** A map and its queries. It has a `name` if it is one of a set. */
export interface Member {
  name?: string;
  map: string | RouteMap;
  queries?: string;
}

export function holdsScenarios(file: string): boolean {
  return isFolder(file) || isScenario({ path: file, head: '' });
}

/** `given` are scenarios, folders of them, or a map and then any of those or tables of queries. */
export async function membersOf(
  given: (string | RouteMap | undefined)[],
  { maps, encoding }: Given<typeof SET_OPTIONS> & { encoding?: string },
): Promise<Member[]> {
  const [first, ...rest] = given.filter((own) => own !== undefined) as [string | RouteMap, ...string[]];
  if (first === undefined) throw new InputError('give a map, a scenario or a folder');

  const map = typeof first === 'string' && holdsScenarios(first) ? undefined : first;
  const paths = map === undefined ? [first as string, ...rest] : rest;
  if (map !== undefined && maps !== undefined)
    throw new InputError('--maps is for scenarios that are given without a map');
  if (map !== undefined && paths.length === 0) return [{ map }];

  const among = maps === undefined ? undefined : listMapFolder(maps);
  const listed = paths.flatMap((own) => (isFolder(own) ? scenariosIn(own) : [{ name: stemOf(own), path: own }]));
  const files = [...new Map(listed.map((file) => [realPath(file.path), file])).values()];
  const isSet = paths.length > 1 || isFolder(paths[0]);
  const members: Member[] = [];
  for (const [i, name] of distinctNames(files).entries()) {
    const queries = files[i].path;
    if (map === undefined && !holdsScenarios(queries))
      throw InputError.of(queries, 'beside a scenario or a folder, each file must be a .scen');
    const own = map ?? (await findScenarioMap(queries, { encoding, among, advice: 'Give its folder with --maps' }));
    members.push({ name: isSet ? name : undefined, map: own, queries });
  }
  return members;
}

/** A name that repeats gets its folder's before it, and if that is not enough a number. */
function distinctNames(files: { name: string; path: string }[]): string[] {
  const repeats = (names: string[], i: number): boolean => names.indexOf(names[i]) !== names.lastIndexOf(names[i]);
  const plain = files.map(({ name }) => name);
  const longer = plain.map((name, i) =>
    repeats(plain, i) ? `${basename(dirname(realPath(files[i].path)))}-${name}` : name,
  );
  return longer.map((name, i) => (repeats(longer, i) ? `${name}-${i + 1}` : name));
}

export async function readAllQueries(
  loaded: Inputs,
  options: QueryOptions,
): Promise<QuerySource & { queries: Queries }> {
  const source = await openQueries(loaded.queries, loaded, options);
  const batches: Queries[] = [];
  try {
    for await (const batch of source.batches) batches.push(batch);
  } finally {
    source.close();
  }
  if (batches.length === 0) throw InputError.of(loaded.queries ?? loaded.files[0], 'there are no queries');
  return { ...source, queries: joinQueries(batches) };
}

/** The known cost of each query, or else the number of its bucket. Undefined if some query has neither. */
export function statedLengths({ length, references, copied }: Queries, ownColumns: string[]): Float64Array | undefined {
  const buckets = copied[ownColumns.indexOf('bucket')];
  const columns = [
    (query: number) => references?.[2 * query] ?? NaN,
    (query: number) => (buckets ? Number(textAt(buckets, query) || NaN) : NaN),
  ].map((lengthOf) => Float64Array.from({ length }, (_, query) => lengthOf(query)));
  return columns.find((lengths) => !lengths.some(Number.isNaN));
}

/** Ranks the queries by length, and draws one from each of so many equal stretches. They keep their ids and their order. */
export function sampleOf(queries: Queries, lengths: Float64Array, sample: string | number, seed: number): Queries {
  const amount = Number.parseFloat(String(sample));
  const count = String(sample).endsWith('%') ? Math.max(1, Math.round((amount * queries.length) / 100)) : amount;
  if (count >= queries.length) return queries;
  const ranked = [...lengths.keys()].sort((a, b) => lengths[a] - lengths[b] || a - b);
  const picked = stratifiedSample(count, ranked.length, seed)
    .map((rank) => ranked[rank])
    .sort();
  const ids = new TextList();
  for (const query of picked) ids.push(queryId(queries, query));
  return {
    ...joinQueries(Array.from(picked, (query) => queryAt(queries, query))),
    first: 0,
    ids: ids.take(),
  };
}
